//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/pleat/pleat/internal/testkit/fakesecret"
)

// holdsNone checks that no file under dir holds any of the texts.
func (s sandbox) holdsNone(dir string, texts ...string) {
	s.Helper()
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		for _, text := range texts {
			if bytes.Contains(data, []byte(text)) {
				s.Errorf("%s holds %q", path, text)
			}
		}
		return nil
	})
}

func TestKilledRunLosesNothingPrintedASecondEarlier(t *testing.T) {
	t.Parallel()
	const quick, atOnce = 8, 8
	rounds, tries := killRounds(quick), 1
	if rounds == quick {
		tries = 3 // a busy machine may not run pleat at all for a second
	}
	var next, due atomic.Int64
	var workers sync.WaitGroup
	for range atOnce {
		workers.Go(func() {
			for round := next.Add(1); round <= int64(rounds); round = next.Add(1) {
				t.Run(strconv.FormatInt(round, 10), func(t *testing.T) {
					kept, owed := 0, 1
					for try := 0; try < tries && kept < owed; try++ {
						kept, owed = killOnce(newLiveSandbox(t), uint64(round))
					}
					if due.Add(int64(min(owed, 1))); kept < owed {
						t.Errorf("%d lines were kept of the %d printed a second before the kill", kept, owed)
					}
				})
			}
		})
	}
	workers.Wait()
	if t.Logf("in %d of %d kills, output was a second old", due.Load(), rounds); due.Load() == 0 {
		t.Error("so nothing was checked")
	}
}

// killOnce feeds lines with secrets through pleat, cut at random places, and kills
// it. It returns how many lines can be read afterwards, and how many must be.
func killOnce(s sandbox, seed uint64) (kept, owed int) {
	r, secrets := rand.New(rand.NewPCG(seed, 15)), fakesecret.New(seed)
	token, password := secrets.GitHubToken(), secrets.Token(20)+"7"
	var fed strings.Builder
	for n := range 20_000 {
		fmt.Fprintf(&fed, [...]string{"step %d done\n", "step %d pushed with " + token + "\n", "step %d password=" + password + "\n"}[n%3], n)
	}
	want := strings.NewReplacer(token, "<redacted>", password, "<redacted>").Replace(fed.String())

	// tee writes to pleat first, so what arrives here has been printed.
	echoes, echo, err := os.Pipe()
	s.check(err)
	cmd := s.command("wrap", "--", "tee", "/dev/fd/3")
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{echo}, &syscall.SysProcAttr{Setpgid: true}
	var screen bytes.Buffer
	cmd.Stdout, cmd.Stderr = &screen, &screen
	in, err := cmd.StdinPipe()
	s.check(err)
	s.check(cmd.Start())
	s.check(echo.Close())
	var printedAt []time.Time // by line
	var reading sync.WaitGroup
	started := make(chan struct{})
	reading.Go(func() {
		defer func() { _ = echoes.Close() }()
		start, buffer := sync.OnceFunc(func() { close(started) }), make([]byte, 64<<10)
		defer start()
		for n, err := echoes.Read(buffer); err == nil; n, err = echoes.Read(buffer) {
			for range bytes.Count(buffer[:n], []byte("\n")) {
				printedAt = append(printedAt, time.Now())
			}
			start()
		}
	})
	_, _ = io.WriteString(in, fed.String()[:20])
	<-started

	// Some runs trickle and some burst. A third end just before the kill, which then meets pleat as it stores the blob.
	most, killAt := [...]int{40, 2000, 60_000}[r.IntN(3)], time.Now().Add(time.Duration(r.Float64()*float64(2800*time.Millisecond)))
	for rest := fed.String()[20:]; time.Now().Before(killAt); time.Sleep(min(time.Until(killAt), time.Duration(r.IntN(150))*time.Millisecond)) {
		n := min(len(rest), r.IntN(most))
		_, _ = io.WriteString(in, rest[:n])
		if rest = rest[n:]; !time.Now().Add(150*time.Millisecond).Before(killAt) && seed%3 == 0 {
			_, _ = io.WriteString(in, rest[:strings.IndexByte(rest, '\n')+1])
			_ = in.Close()
			time.Sleep(time.Duration(r.IntN(20_000)) * time.Microsecond)
			break
		}
	}
	killed := time.Now()
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it may have ended
	_ = cmd.Wait()
	reading.Wait()
	for owed < len(printedAt) && killed.Sub(printedAt[owed]) >= time.Second {
		owed++
	}

	fragments := []string{token[4:12], token[len(token)-8:], password[:8], password[len(password)-8:]}
	s.holdsNone(s.dir, fragments...)
	var rows []struct{ Ref string }
	s.check(json.Unmarshal([]byte(s.succeed("stash", "ls", "--json")), &rows))
	got := screen.String() // a short run that ended was shown whole
	if ref := refIn(got); ref != "" || len(rows) > 0 {
		if ref == "" {
			ref = rows[0].Ref
		}
		raw, err := s.command("expand-ref", ref, "--raw").Output()
		if got = string(raw); err != nil || len(rows) != 1 || !strings.HasPrefix(want, got) {
			s.Errorf("ref %s of %d gives %v and ends with %q", ref, len(rows), err, got[max(0, len(got)-80):])
		}
	}
	s.holdsNone(s.dir, fragments...)
	return strings.Count(got, "\n"), owed
}
