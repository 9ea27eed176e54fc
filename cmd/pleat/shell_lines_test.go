//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// shellLines returns the lines of testdata, and then pairs of them up to count.
// There \n is a line break, unless it is for printf.
func shellLines(t *testing.T, count int) []string {
	data, err := os.ReadFile("testdata/shell-lines.txt")
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimRight(line, "\r\n"); !strings.HasPrefix(line, "printf") {
			line = strings.NewReplacer(`\\\n`, "\\\n", `\n`, "\n").Replace(line)
		}
		lines = append(lines, line)
	}
	forms := []string{"%s\n%s", "{ %s\n} && { %s\n}", "{ %s\n} || { %s\n}", "(%s\n) >saved 2>&1; %s", "x=$(%s\n); echo \"$? $x\"; %s"}
	random, singles := rand.New(rand.NewPCG(1, 2)), len(lines)
	for len(lines) < count {
		lines = append(lines, fmt.Sprintf(forms[random.IntN(len(forms))], lines[random.IntN(singles)], lines[random.IntN(singles)]))
	}
	return lines
}

// effectOf runs line in a fresh folder, which always has the same path.
func (c caller) effectOf(line string, through bool) effect {
	work := filepath.Join(c.dir, "work")
	c.check(os.RemoveAll(work))
	c.check(os.MkdirAll(filepath.Join(work, "sub"), 0o700))
	c.check(os.Mkdir(filepath.Join(work, "two words"), 0o700))
	c.check(os.Symlink("sub", filepath.Join(work, "link")))
	c.check(os.WriteFile(filepath.Join(work, "words"), []byte("pear\napple\nfig\n"), 0o600))
	c.check(os.WriteFile(filepath.Join(work, "settings.sh"), []byte("FROM_FILE=read\n"), 0o600))
	c.check(os.Symlink("../plain-script", filepath.Join(work, "plain-script")))

	cmd := c.call(line, through)
	cmd.Dir = work
	e := c.run(cmd)
	c.check(filepath.Walk(work, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			e.files += fmt.Sprintln(path, info.Mode())
		}
		if err == nil && info.Mode().IsRegular() {
			e.files += c.read(path)
		}
		return err
	}))
	return e
}

func TestShellLinesDoTheSameThroughTheEntry(t *testing.T) {
	for _, run := range []struct {
		agent, shell string
		lines        int
	}{{"claude", "bash", 300}, {"claude", "zsh", 300}, {"codex", "bash", 0}, {"codex", "zsh", 0}, {"opencode", "bash", 0}, {"opencode", "zsh", 0}} {
		t.Run(run.agent+"/"+run.shell, func(t *testing.T) {
			t.Parallel()
			c := newCaller(t, run.agent, run.shell)
			c.expectJob(c.run(c.call(failingJob, true)), true) // so the entry is in the way
			c.writeProgram(filepath.Join(c.dir, "plain-script"), `echo "$# $2"`, 0o700)
			if race, _ := scriptCondition("race"); race {
				run.lines = 0 // each start takes ten times as long
			}
			for _, line := range shellLines(t, run.lines) {
				if got, want := c.effectOf(line, true), c.effectOf(line, false); got != want {
					if got.files == want.files {
						got.files, want.files = "", ""
					}
					t.Errorf("%s\n got %.700q\nwant %.700q", line, fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want))
				}
			}
		})
	}
}
