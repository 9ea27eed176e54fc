package index_test

import (
	"fmt"
	"log"

	"github.com/pleat/pleat/index"
)

func Example() {
	x, err := index.New([]byte("fetching sources\nConnectionRefusedError: port 5432\ncleaning up\n"))
	if err != nil {
		log.Fatal(err)
	}
	result, err := x.Search("was a connection refused?")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Relevant, result.Hits[0].Line, x.Close())
	// Output: true 2 <nil>
}
