//go:build unix

package runner

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/app/settings"
)

// newRunner returns a Runner with a stash of its own, and what reads all that it has printed.
func newRunner(t *testing.T) (r *Runner, printed func() string) {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CONFIG_HOME", dir)
	t.Setenv("PLEAT_STASH_DIR", filepath.Join(dir, "stash"))
	out, err := os.Create("printed")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = out.Close() })
	return &Runner{Pipeline: pipeline.New(settings.Load()), Stdout: out, Stderr: out}, func() string {
		data, _ := os.ReadFile("printed")
		return string(data)
	}
}

func TestStashSeesTheTypedCommand(t *testing.T) {
	r, printed := newRunner(t)
	typed := []string{"make test"}
	outcome := r.Run(Command{Argv: []string{"sh", "-c", `seq 20000; echo "error: $CAUSE"; exit 3`}, Typed: typed, Env: append(os.Environ(), "CAUSE=no rule")})
	if !outcome.Started || outcome.Status != 3 || !strings.Contains(printed(), "error: no rule\n") {
		t.Fatalf("%+v printed %q", outcome, printed())
	}
	if got := outcome.Results[0].Location.LastRun().Command; !slices.Equal(got, typed) {
		t.Errorf("the stash has the command %q", got)
	}
}

func TestOtherDescriptorsPassOn(t *testing.T) {
	r, printed := newRunner(t)
	// Unlike os.Create, this leaves the descriptor open across exec, as an inherited one is.
	fd, err := syscall.Open("state", syscall.O_CREAT|syscall.O_WRONLY, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = syscall.Close(fd) }()
	r.Run(Command{Argv: []string{"bash", "-c", "echo kept >&" + strconv.Itoa(fd)}})
	if state, _ := os.ReadFile("state"); string(state) != "kept\n" {
		t.Errorf("the descriptor got %q; printed %q", state, printed())
	}
}

func TestCommandThatNeverRanPrintsNothing(t *testing.T) {
	r, printed := newRunner(t)
	if outcome := r.Run(Command{Argv: []string{"./missing"}}); outcome.Started || outcome.Status != 127 || outcome.Err == nil {
		t.Errorf("a missing program gives %+v", outcome)
	}
	r.Settings = nil
	if outcome := r.Run(Command{Argv: []string{"touch", "ran"}}); outcome.Started || outcome.Err == nil {
		t.Errorf("a fault before the start gives %+v", outcome)
	}
	if _, err := os.Stat("ran"); err == nil || printed() != "" {
		t.Errorf("the command ran, or printed %q", printed())
	}
}

func TestFaultAfterTheStartShowsTheRedactedOutput(t *testing.T) {
	r, printed := newRunner(t)
	r.OnStashed = append(r.OnStashed, nil)
	outcome := r.Run(Command{Argv: []string{"sh", "-c", "seq 20000; echo password=$0$0; exit 4", "k7Qx92"}})
	if !outcome.Started || outcome.Status != 4 || !strings.Contains(printed(), "\n9999\n") || !strings.Contains(printed(), "password=<redacted>\npleat: internal fault") {
		t.Errorf("status %d; printed %q", outcome.Status, printed()[max(0, len(printed())-200):])
	}
}
