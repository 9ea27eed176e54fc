package failure

import "strings"

// addTestLog adds what a failed Go test logged. Under -v, a subtest or a
// parallel test prints that long before its verdict, after a line with its name.
func (g gatherer) addTestLog(verdict int, score float64, distinct bool) {
	const searchBytes, sections, linesEach = 1 << 20, 3, 12
	rest, isGoTest := strings.CutPrefix(trimIndent(g.doc.Text(verdict)), "--- FAIL: ")
	name, _, _ := strings.Cut(rest, " ")
	if !isGoTest || name == "" {
		return
	}
	end := g.doc.Offset(verdict)
	start := max(0, end-searchBytes)
	for found, tries := 0, 0; found < sections && tries < 50; tries++ {
		at := strings.LastIndex(g.doc.Content()[start:end], " "+name)
		if at < 0 {
			return
		}
		end = start + at
		header := g.doc.LineAt(end)
		text := g.doc.Text(header)
		if !strings.HasPrefix(text, "=== ") || !strings.HasSuffix(text, " "+name) {
			continue
		}
		last := header
		for kind := g.Kind(last + 1); last < verdict && kind != Pass && kind != Failed; kind = g.Kind(last + 1) {
			last++
		}
		weight := 0.85
		for n := last; n > max(header, last-linesEach); n-- {
			explains := distinct && g.kinds[n] >= Detail
			distinct = distinct && !explains
			g.add(Clue{n, score * weight, explains})
			weight *= 0.95
		}
		if last > header {
			found++
		}
		if strings.HasPrefix(text, "=== RUN") {
			return
		}
	}
}
