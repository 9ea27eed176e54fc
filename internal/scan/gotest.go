package scan

import "strings"

// failedGoTest returns the name in a verdict of go test, or "".
func failedGoTest(text string) string {
	rest, found := strings.CutPrefix(trimIndent(text), "--- FAIL: ")
	if !found {
		return ""
	}
	name, _, _ := strings.Cut(rest, " ")
	return name
}

// testHeaders finds, for each failed Go test among anchors, the lines such as
// "=== NAME TestX" under which it logged. Under -v, a subtest or a parallel
// test prints there, long before its verdict.
func (r *Report) testHeaders(anchors []anchor) map[string][]int {
	headers := map[string][]int{}
	for _, a := range anchors {
		if name := failedGoTest(r.doc.Text(a.line)); name != "" {
			headers[name] = nil
		}
	}
	for n := 1; n < r.doc.Len() && len(headers) > 0; n++ {
		if next := r.kinds[n+1]; r.kinds[n] != Pass || next == Pass || next == Failed {
			continue
		}
		if text := r.doc.Text(n); strings.HasPrefix(text, "=== ") {
			name := text[strings.LastIndexByte(text, ' ')+1:]
			if known, failed := headers[name]; failed {
				headers[name] = append(known, n)
			}
		}
	}
	return headers
}

// addTestLog adds the last things that a failed Go test logged.
func (g gatherer) addTestLog(verdict int, score float64, distinct bool) {
	headers, weight := g.headers[failedGoTest(g.doc.Text(verdict))], 0.85
	for i := len(headers) - 1; i >= 0 && weight > 0.4; i-- {
		last := headers[i]
		for kind := g.Kind(last + 1); last < verdict && kind != Pass && kind != Failed; kind = g.Kind(last + 1) {
			last++
		}
		for n := last; n > headers[i] && weight > 0.4; n-- {
			explains := distinct && g.kinds[n] >= Detail
			distinct = distinct && !explains
			g.add(Clue{n, score * weight, explains})
			weight *= 0.96
		}
	}
}
