// Command empty does nothing but load bleve: the least that a start of pleat can cost.
package main

import _ "github.com/blevesearch/bleve/v2"

func main() {}
