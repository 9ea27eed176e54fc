// Command outside uses each of pleat's public packages from another module. It
// folds a log into the stash that its argument names, and asks it a question.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/index"
	"github.com/pleat/pleat/query"
	"github.com/pleat/pleat/redact"
)

func main() {
	capture := fold.NewCapture(must(redact.New(redact.Options{Patterns: []string{`vault-\d+`}})), 0, nil)
	for i := range 5000 {
		fmt.Fprintln(capture, "compiling unit", i)
	}
	fmt.Fprintln(capture, "error: no rule for libcart.a in vault-42")

	store := cas.Open(os.Args[1], cas.Limits{})
	display := fold.Fold(capture.Finish(), fold.Source{Exit: new(1)}, fold.In(store), fold.Options{})
	fmt.Print(display.Text)

	digest := must(store.Resolve(display.Ref))
	text := must(store.Get(digest))
	words := must(index.Open(store, digest, text))
	defer words.Close()
	best := must(words.Search("which rule is missing for libcart")).Hits[0].Line
	page := must(query.New(text).Lines([]query.Span{{First: best, Last: best}}, query.LinesOptions{}))
	fmt.Print("answer: ", page.Text)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
