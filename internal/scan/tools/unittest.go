package tools

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pleat/pleat/internal/scan/rules"
	"github.com/pleat/pleat/internal/text/lines"
)

var (
	pythonName     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^python(\d+(\.\d+)*)?(\.exe)?$`) })
	unittestFooter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^-{70}\nRan \d+ tests? in [\d.]+s\n\n(OK|FAILED)( \([a-z ]+=\d+(, [a-z ]+=\d+)*\))?$`)
	})
)

// PassingUnittests returns the lines of doc that say only that a test passed. It
// reports false unless argv is python[version] -m unittest, and doc ends with
// that runner's footer, and the footer agrees with the exit status.
func PassingUnittests(doc *lines.Doc, argv []string, exit int) ([]lines.Span, bool) {
	if len(argv) < 3 || !pythonName().MatchString(filepath.Base(argv[0])) || argv[1] != "-m" || argv[2] != "unittest" {
		return nil, false
	}
	last := doc.Len()
	for last > 0 && strings.TrimSpace(doc.Text(last)) == "" {
		last--
	}
	footer := unittestFooter().FindStringSubmatch(strings.Join([]string{doc.Text(last - 3), doc.Text(last - 2), doc.Text(last - 1), doc.Text(last)}, "\n"))
	if footer == nil || (footer[1] != "OK" || exit != 0) && (footer[1] != "FAILED" || exit != 1) {
		return nil, false
	}
	builtin, sheet := builtinRules(), rules.NewSheet(doc)
	builtin[slices.IndexFunc(builtin, func(r *rules.Rule) bool { return r.Name == "unittest" })].Apply(sheet)
	var passing []lines.Span
	for n := 1; n <= last; n++ {
		if sheet.KindAt(n) == "passing tests" {
			passing = append(passing, lines.One(n))
		}
	}
	return lines.Merge(passing), true
}
