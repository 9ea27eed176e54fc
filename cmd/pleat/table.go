package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// A table prints aligned columns when it is flushed.
type table struct{ *tabwriter.Writer }

func newTable(out io.Writer, headings ...string) table {
	t := table{tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)}
	t.row(headings...)
	return t
}

func (t table) row(cells ...string) {
	_, _ = fmt.Fprintln(t, strings.Join(cells, "\t")) // Flush reports the error
}
