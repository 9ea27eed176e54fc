package rules

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

func load(t *testing.T, text string) (*Rule, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "tool.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return LoadFile(path)
}

func display(rule *Rule, output string) string {
	sheet := NewSheet(lines.New([]byte(output)))
	rule.Pin(sheet)
	rule.Apply(sheet)
	rule.Trim(sheet)
	return render.Layout{Gaps: render.Gaps(sheet.Omissions(func(int) bool { return false }))}.Display(sheet.Doc)
}

func TestApply(t *testing.T) {
	// In an input and a display, | ends a line.
	for _, c := range []struct{ name, rule, input, want string }{
		{"bare patterns", "drop = ['^a', '^b']\nkeep = 'b2'\nlabel = 'chatter'", "a|b1|b2|c", "[… 1-2: chatter]|b2|c"},
		{"inline table", "drop = [{lines = '^a', label = 'rows', count = true}]", "a||a|c", "[… 1-3: 2 rows]|c"},
		{"while", "[[drop]]\nlines = '^a'\nwhile = '^ '", "a| 1| 2|b| 3", "[… 1-3]|b| 3"},
		{"until", "[[drop]]\nlines = '^a'\nuntil = '^z'", "a|1|z|a|2", "[… 1-2]|z|a|2"},
		{"to", "[[drop]]\nlines = '^a'\nto = '^z'", "a|1|z|b|a|2", "[… 1-3]|b|a|2"},
		{"containing", "[[drop]]\nlines = '^a'\nto = '^z'\ncontaining = 'ok'", "a|no|z|a|ok|z", "a|no|z|[… 4-6]"},
		{"kept block", "drop = '.'\n[[keep]]\nlines = '^a'\nwhile = '^ '", "x|a| 1|y", "[… 1]|a| 1|[… 4]"},
		{"sections", "[[drop]]\nlines = 'x'\nafter = 'on'\nbefore = 'off'", "x|on|x|off|x|on|x", "x|on|[… 3]|off|x|on|[… 7]"},
		{"if", "[[drop]]\nlines = 'x'\nif = 'boom'", "x|y", "x|y"},
		{"first of each key", "[[drop]]\nlines = '^w (?P<key>.)'\nfirst = 1", "w a1|w b1|w a2|w b2", "w a1|w b1|[… 3-4]"},
		{"leave", "[[drop]]\nlines = '^a'\nwhile = '^ '\nleave = 2", "a| 1| 2|a", "a| 1|[… 3]|a"},
		{"heading", "[[drop]]\nlines = ' ok'\n[[drop]]\nlines = '^g'\nwhile = '^ '\nheading = true", "g1| ok|g2| no| ok|g3", "[… 1-2]|g2| no|[… 5]|g3"},
		{"head and tail", "head = 2\ntail = 1\ndrop = 'x'", "1|x|2|3|4|5|x", "1|[… 2]|2|[… 4-5]|5|[… 7]"},
		{"head past the end", "head = 9\ntail = 9", "1|2", "1|2"},
		{"share", "[[share]]\nlines = '^F (?P<key>.*)'\nwhile = '^ '", "F a| 1| x| y| z|F b| 2| x| y| z|F c| x| y| q", "F a| 1| x| y| z|F b| 2|[… 8-10: as in a]|F c| x| y| q"},
	} {
		rule, err := load(t, "command = 'tool'\n"+c.rule)
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		got := display(rule, strings.ReplaceAll(c.input, "|", "\n"))
		if got = strings.ReplaceAll(strings.TrimSuffix(got, "\n"), "\n", "|"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"\ndorp = 'x'":                       `:3: unknown key "dorp"`,
		"[[drop]]\nlines = 'x'\nlable = 'y'": `:4: unknown key "drop.lable"`,
		"drop = [\n'a',\n\"\\\\d(\",\n]":     ":4: bad pattern: missing closing )",
		"drop = '(?=x)'":                     ":2: bad pattern",
		"drop = ''":                          ":2: a pattern must be",
		"drop = '(abcdefghij){999}'":         ":2: the pattern is too large",
		"head = 'ten'":                       `:2: "head" has a value of the wrong type`,
		"tail = -1":                          ":2: tail cannot be negative",
		"drop = 'x":                          ":2: ",
		"label = \"x]\\nPASS\"":              ":2: a label takes",
		"[[drop]]\nlines = 'x'\n[[drop]]\nlabel = 'y'":   ":4: set lines",
		"[[drop]]\nlines = 'x'\nto = 'a'\nuntil = 'b'":   ":2: set only one",
		"[footer]\npass = 'ok'":                          ":2: a footer needs both",
		"[[example]]\ninput = 'x'":                       ":2: an example needs",
		"except = ['']":                                  ":2: a command is empty",
		"# " + strings.Repeat("x", maxFileBytes):         "at most 64 KiB",
		"drop = [" + strings.Repeat("'x',", 300) + "\n]": ":2: a rule takes at most 200",
	} {
		if _, err := load(t, "command = 'tool'\n"+text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "tool.toml") {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
	if _, err := load(t, "drop = 'x'"); err == nil {
		t.Error("a rule that matches nothing was accepted")
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const text = "command = 'tool'\r\ndrop = '^a$'\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{text, "\ufeff" + text, wide} {
		if rule, err := load(t, saved); err != nil || display(rule, "a\nb\n") != "[… 1]\nb\n" {
			t.Errorf("%q: %v", saved, err)
		}
	}
}

func TestLoadDirSkipsOnlyWhatIsWrong(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "folder.toml"), 0o700); err != nil {
		t.Fatal(err)
	}
	names := []string{"a] b.toml", "notes.txt"}
	for i := range maxFiles {
		names = append(names, fmt.Sprintf("rule%d.TOML", i))
	}
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("command = 'tool'"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if loaded, problems := LoadDir(dir); len(loaded) != maxFiles-2 || len(problems) != 3 {
		t.Errorf("loaded %d, with problems %v", len(loaded), problems)
	}
	if loaded, problems := LoadDir(filepath.Join(dir, "absent")); loaded != nil || problems != nil {
		t.Errorf("a missing folder gave %v, %v", loaded, problems)
	}
}

func FuzzLiteralCheckNeverLosesAMatch(f *testing.F) {
	f.Add(`^(ok  |FAIL)\t\S+`, "FAIL\tx")
	f.Add(`(?i)k(a|)+b?`, "K")
	f.Add(`a\x{FFFD}`, "a\xff")
	f.Fuzz(func(t *testing.T, source, text string) {
		var ps patterns
		_ = ps.UnmarshalText([]byte(source))
		if ps[0].check() == nil && ps.match(text) != regexp.MustCompile(source).MatchString(text) {
			t.Errorf("%q on %q differs from package regexp", source, text)
		}
	})
}

func FuzzRule(f *testing.F) {
	f.Add("command = 'a'\nhead = 1\nkeep = 'k'\n[[drop]]\nlines = 'a'\nwhile = ' '\nleave = 1\n[[share]]\nlines = 'b'\nto = 'c'", "a\n b\nk\n\nc")
	f.Fuzz(func(t *testing.T, text, output string) {
		rule, err := Parse("fuzz", []byte(text))
		if err != nil || Check(rule, []byte(text)) != nil {
			return
		}
		if got := display(rule, output); strings.Count(got, "\n") > lines.New([]byte(output)).Len() {
			t.Errorf("the display has more lines than the output:\n%s", got)
		}
	})
}
