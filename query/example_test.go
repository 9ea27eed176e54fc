package query_test

import (
	"fmt"
	"log"

	"github.com/pleat/pleat/query"
)

func Example() {
	output := query.New([]byte("compiling cart\nerror: no rule for libcart.a\ncleaning up\n"))
	matches, err := output.Grep([]string{"NO RULE"}, query.GrepOptions{IgnoreCase: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(matches.Text)
	// Output: 2:error: no rule for libcart.a
}
