package fold_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
)

func Example() {
	dir, err := os.MkdirTemp("", "stash")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	capture := fold.NewCapture(nil, 50<<20, nil) // give it to exec.Cmd as Stdout
	for i := range 5000 {
		_, _ = fmt.Fprintln(capture, "compiling unit", i)
	}
	_, _ = fmt.Fprintln(capture, "error: no rule for x")

	exit := 1
	display := fold.Fold(capture.Finish(), fold.Source{Exit: &exit}, fold.In(cas.Open(dir, cas.Limits{})), fold.Options{})
	fmt.Println(display.Lines, "lines under ref", display.Ref)
	fmt.Println("shows the error:", strings.Contains(display.Text, "error: no rule for x"))
	// Output:
	// 5001 lines under ref 635b8b203ece
	// shows the error: true
}
