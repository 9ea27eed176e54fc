package fold

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// A pytestRun knows which failure lines are about the same test: pytest gives each a verdict,
// a section and a line in the closing list. The zero value knows of no line.
type pytestRun struct {
	doc     *lines.Doc
	report  lines.Span   // from the first section to the totals
	naming  map[int]bool // the verdicts and the list
	failing [][]int      // for each failure, the lines that name it
}

// readPytest returns the zero value unless the output holds one run, whose list agrees with its totals.
func readPytest(doc *lines.Doc, failures *scan.Report) pytestRun {
	run := pytestRun{doc: doc, naming: map[int]bool{}}
	for n := 0; ; {
		from := doc.Offset(n + 1)
		at := strings.Index(doc.Content()[from:], "===")
		if at < 0 {
			break
		}
		n = doc.LineAt(from + at)
		text := doc.Text(n)
		if !strings.HasPrefix(text, "===") {
			continue
		}
		switch title := strings.Trim(text, "= "); {
		case run.report.Last > 0 && (title == "ERRORS" || title == "FAILURES"), run.report.First > 0 && title == "test session starts":
			return pytestRun{}
		case run.report.First == 0 && (title == "ERRORS" || title == "FAILURES"):
			run.report.First = n
		case run.report.First > 0 && title == "short test summary info":
			run.report.Last = n
		}
	}
	if run.report.Last == 0 {
		return pytestRun{}
	}
	byVerdict := map[string]int{}
	for n, text := range doc.Lines(lines.Span{First: run.report.Last + 1, Last: doc.Len()}) {
		if strings.HasPrefix(text, "FAILED ") || strings.HasPrefix(text, "ERROR ") {
			verdict, _, _ := strings.Cut(text, " - ")
			byVerdict[verdict], run.naming[n] = len(run.failing), true
			run.failing = append(run.failing, []int{n})
		} else if failures.Kind(n) == scan.Summary {
			run.report.Last = n
			break
		}
	}
	if len(run.failing) == 0 || failedTotal(doc.Text(run.report.Last)) != len(run.failing) {
		return pytestRun{}
	}
	for n := range failures.FailureLines(lines.Span{First: 1, Last: run.report.First - 1}) {
		if i, listed := byVerdict[verdictOf(doc.Text(n))]; listed {
			run.failing[i], run.naming[n] = append(run.failing[i], n), true
		}
	}
	return run
}

// failedTotal adds up the failures in "4 failed, 303 passed, 1 error in 0.75s".
func failedTotal(totals string) (total int) {
	count := 0
	for word := range strings.FieldsSeq(totals) {
		if word = strings.TrimSuffix(word, ","); word == "failed" || word == "error" || word == "errors" {
			total += count
		}
		count, _ = strconv.Atoi(word)
	}
	return total
}

// verdictOf spells a line of pytest -v, or of pytest-xdist, as the closing list does.
func verdictOf(text string) string {
	for _, status := range [...]string{"FAILED", "ERROR"} {
		if before, after, found := strings.Cut(text+" ", " "+status+" "); found {
			if strings.HasPrefix(before, "[gw") {
				before = after
			}
			return status + " " + strings.TrimSpace(before)
		}
	}
	return ""
}

// account words what the run's hidden lines amount to, and returns the other lines.
func (r pytestRun) account(hidden []int, isShown func(n int) bool) (note string, others []int) {
	details := false
	for _, n := range hidden {
		switch {
		case r.naming[n]:
			details = details || strings.Contains(r.doc.Text(n), " - ")
		case r.report.Contains(n):
			details = details || !strings.HasPrefix(r.doc.Text(n), "__") && !strings.HasPrefix(r.doc.Text(n), "==")
		default:
			others = append(others, n)
		}
	}
	unnamed := 0
	for _, naming := range r.failing {
		if !slices.ContainsFunc(naming, isShown) {
			unnamed++
		}
	}
	switch {
	case unnamed > 0:
		note = fmt.Sprintf("%d of %s hidden", unnamed, render.Counted(len(r.failing), "failures"))
	case details:
		note = "every failure named, details hidden"
	}
	return note, others
}
