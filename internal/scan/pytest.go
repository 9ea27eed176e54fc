package scan

import "strings"

// partOfFailure returns the kind of line n within its failure. pytest marks every
// line of one message with an E, and ends with the place; none is a further failure.
func (r *Report) partOfFailure(n int) Kind {
	if r.kinds[n] != Cause {
		return r.kinds[n]
	}
	if isTestTitle(r.doc.Text(n)) {
		return Detail
	}
	depth, marked := r.messageDepth(n)
	if !marked {
		if _, below := r.messageDepth(n - 2); below && r.kinds[n-1] == Blank && strings.Contains(r.doc.Text(n), ".py:") {
			return Frame
		}
		return Cause
	}
	if depth == len(r.doc.Text(n))-1 {
		return Blank
	}
	for above := n - 1; above >= n-maxContext; above-- {
		switch outer, marked := r.messageDepth(above); {
		case !marked:
			return Cause
		case outer < depth:
			return Detail
		}
	}
	return Detail
}

// messageDepth returns the indent after the E that starts line n, if one does.
func (r *Report) messageDepth(n int) (depth int, marked bool) {
	if r.Kind(n) == Blank {
		return 0, false
	}
	rest, marked := strings.CutPrefix(r.doc.Text(n), "E")
	return indentOf(rest), marked && (rest == "" || strings.HasPrefix(rest, "   "))
}

// isTestTitle matches the line with which pytest starts each failure.
func isTestTitle(text string) bool {
	return strings.HasPrefix(text, "__") && strings.HasSuffix(text, "__") && strings.Contains(text, "_ ")
}
