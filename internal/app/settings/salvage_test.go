package settings

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestSlipKeepsRedactionPatterns(t *testing.T) {
	const list = `patterns = ['ACME-[0-9]{6}', "badge=(\\d+)"]`
	for name, text := range map[string]string{
		"above":               "stash_ttl = 14d\n[redact]\n" + list,
		"below":               "[redact]\n" + list + " # ours\nstash_ttl = 14d\n",
		"in the header":       "[redact\n" + list,
		"misspelt header":     "[redaction]\n" + list,
		"no header":           list,
		"misspelt key":        "[redact]\n" + strings.Replace(list, "patterns", "pattern", 1),
		"dotted":              "x = \nredact." + list,
		"inline":              "x = \nredact = { " + list + " }",
		"twice":               "[redact]\npatterns = ['ACME-[0-9]{6}']\n[redact]\npatterns = ['badge=(\\d+)']",
		"no comma":            "[redact]\npatterns = [\n  'ACME-[0-9]{6}' # don't\n  'badge=(\\d+)'\n]\n[other]\nx = 'abc'",
		"no bracket":          "[redact]\npatterns = ['ACME-[0-9]{6}', 'badge=(\\d+)'\nallow = [.*]",
		"no closing quote":    "[redact]\npatterns = [\n  'ACME-[0-9]{6},\n  'badge=(\\d+)]",
		"no opening quote":    "[redact]\npatterns = [ACME-[0-9]{6}', 'badge=(\\d+)']",
		"a single backslash":  "[redact]\npatterns = [\"ACME-[0-9]{6}\", \"badge=(\\d+)\"]",
		"curly quotes":        "[redact]\npatterns = [“ACME-[0-9]{6}”, ‘badge=(\\d+)’]",
		"a colon":             "[redact]\n" + strings.Replace(list, " =", ":", 1),
		"as Windows saves it": "\ufeffstash_ttl = 14d\r\n[redact]\r\n" + list + "\r\n",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, fileName), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		var s Settings
		s.readFile(dir, s.table(), false)
		if want := []string{`ACME-[0-9]{6}`, `badge=(\d+)`}; !slices.Equal(s.RedactPatterns, want) || len(s.RedactAllow) > 0 {
			t.Errorf("%s: patterns %q, allow %q", name, s.RedactPatterns, s.RedactAllow)
		}
		if _, found := errors.AsType[RedactionProblem](errors.Join(s.Problems...)); !found {
			t.Errorf("%s: problems %v", name, s.Problems)
		}
	}
}
