package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/testkit/fakesecret"
	"github.com/pleat/pleat/redact"
)

// benchPasswords counts the generated passwords that leave eight characters in view, in each syntax.
func benchPasswords(env *environment) {
	// The tests of redact use seeds below 100.
	const firstSeed, samples, inView = 20_000, 500, 8
	var rules redact.Redactor
	heading := []string{fmt.Sprintf("Passwords that leak, of %d", samples)}
	for _, alphabet := range fakesecret.Alphabets() {
		heading = append(heading, alphabet.Name)
	}
	rows := [][]string{append(heading, "Target")}
	for i, syntax := range fakesecret.Syntaxes() {
		generator, row, worst := fakesecret.New(firstSeed+uint64(i)), []string{syntax.Name}, 0
		for _, alphabet := range fakesecret.Alphabets() {
			leaks := 0
			for range samples {
				sample := syntax.Write(generator.Password(alphabet))
				if redacted := rules.String(sample.Text); sample.Shows(redacted, inView) {
					if leaks++; env.verbose {
						fmt.Printf("leaked: %q\n", redacted)
					}
				}
			}
			row, worst = append(row, fmt.Sprint(leaks)), max(worst, leaks)
		}
		rows = append(rows, append(row, "under 0.5%: "+verdict(worst*200 < samples)))
	}
	printTable(rows)
}

// A library is the standard library of a language.
type library struct {
	name, extension string
	// locate prints a folder, and below is where the library stands in it.
	locate []string
	below  string
	// skipped is the folder in it that is no part of it.
	skipped string
}

// A reader is a command that prints every source file below the current folder. EXT stands for their extension.
type reader struct{ name, command string }

// benchLibraries reads Go's and Python's standard libraries through wrap, and counts the lines that change.
func benchLibraries(env *environment) error {
	libraries := []library{
		{"Go", ".go", []string{"go", "env", "GOROOT"}, "src", "cmd"},
		{"Python", ".py", []string{"python3", "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))"}, ".", "site-packages"},
	}
	readers := []reader{
		{name: "`find`, `xargs cat`", command: "find . -name '*EXT' | xargs cat"},
		{name: "`grep -rn`", command: "grep -arn '' ."},
		{name: "`git diff`", command: "git diff --no-index ../empty ."},
		{name: "A loop over `nl` and `sed`", command: `for f in $(find . -name '*EXT'); do echo "== $f"; nl -ba "$f" | sed -n '1,99999p'; done`},
		{name: "A script that names no file", command: "sh ../print-all"},
	}
	root := filepath.Join(env.scratch, "libraries")
	defer func() { _ = os.RemoveAll(root) }()
	if err := os.MkdirAll(filepath.Join(root, "empty"), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(root, "print-all"), []byte("find . -type f | xargs cat\n"), 0o600); err != nil {
		return err
	}
	rows := [][]string{{"Standard library", "Read with", "Lines", "Masked in private keys", "Masked elsewhere", "Target"}}
	for _, l := range libraries {
		dir := filepath.Join(root, l.name)
		if err := l.copyTo(dir); err != nil {
			return fmt.Errorf("copying %s's standard library: %w", l.name, err)
		}
		for _, r := range readers {
			count, err := env.countMasked(dir, strings.ReplaceAll(r.command, "EXT", l.extension))
			if err != nil {
				return err
			}
			target := "none elsewhere: " + verdict(count.elsewhere == 0)
			rows = append(rows, []string{l.name, r.name, fmt.Sprint(count.lines), fmt.Sprint(count.inKeys), fmt.Sprint(count.elsewhere), target})
		}
	}
	printTable(rows)
	return nil
}

// copyTo copies the library's source files, without its test data in other formats.
func (l library) copyTo(dir string) error {
	out, err := exec.Command(l.locate[0], l.locate[1:]...).Output()
	if err != nil {
		return err
	}
	files := os.DirFS(filepath.Join(strings.TrimSpace(string(out)), l.below))
	return fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if path == l.skipped {
			return fs.SkipDir
		}
		if err != nil || !entry.Type().IsRegular() || filepath.Ext(path) != l.extension {
			return err
		}
		text, err := fs.ReadFile(files, path)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Join(dir, filepath.Dir(path)), 0o700); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, path), text, 0o600)
	})
}

type maskedLines struct{ lines, inKeys, elsewhere int }

// countMasked runs a command in dir with and without wrap, and compares the outputs line by line.
func (e *environment) countMasked(dir, command string) (count maskedLines, err error) {
	binary, err := e.binary()
	if err != nil {
		return count, err
	}
	linesOf := func(argv ...string) [][]byte {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Dir, cmd.Env = dir, e.environ("PLEAT_STASH_DIR="+filepath.Join(dir, "..", "stash"))
		out, _ := cmd.Output() // git diff exits with 1; a real failure shows in the line counts
		return slices.Collect(bytes.Lines(out))
	}
	plain, wrapped := linesOf("sh", "-c", command), linesOf(binary, "wrap", "--stream", command)
	if len(plain) == 0 || len(wrapped) != len(plain) {
		return count, fmt.Errorf("%s prints %d lines, and %d through wrap", command, len(plain), len(wrapped))
	}
	inKey := false
	for i, line := range plain {
		if bytes.Contains(line, []byte("-----")) {
			inKey = bytes.Contains(line, []byte("-----BEGIN")) && bytes.Contains(line, []byte("PRIVATE KEY"))
		}
		switch count.lines++; {
		case bytes.Equal(line, wrapped[i]):
		case inKey:
			count.inKeys++
		default:
			if count.elsewhere++; e.verbose {
				fmt.Printf("masked: %.200q\n", wrapped[i])
			}
		}
	}
	return count, nil
}
