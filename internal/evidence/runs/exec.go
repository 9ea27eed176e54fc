package runs

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/pleat/pleat/internal/app/child"
	"github.com/pleat/pleat/internal/evidence"
)

// An Exec is an agent to run as the next attempt.
type Exec struct {
	Argv         []string
	Redacted     []string // the command line to save
	Stage        string
	Mode         evidence.Mode // "" keeps the run's
	ResumePaused bool

	Stdin          *os.File
	Stdout, Stderr io.Writer
}

// An Outcome says how an attempt ended.
type Outcome struct {
	Status   int
	Problems []error
}

// Exec runs the agent and passes its output on unchanged. It moves this process
// into the workspace if it is outside. It returns an error only if it refuses
// to run the agent.
func (r *Run) Exec(e Exec) (Outcome, error) {
	if err := r.store.Confined(); err != nil {
		return Outcome{}, err
	}
	argv, err := r.enterWorkspace(e.Argv)
	if err != nil {
		return Outcome{}, err
	}
	attempt, err := r.begin(e)
	if err != nil {
		return Outcome{}, err
	}
	defer attempt.release()

	meter := newMeter(attempt.usage)
	var pidErr error
	result := child.Run(child.Command{
		Argv: argv, Env: append(os.Environ(), r.store.Environ(attempt.Mode, attempt.ID)...),
		Stdin: e.Stdin, Stdout: io.MultiWriter(meter, e.Stdout), Stderr: e.Stderr,
		Started: func(pid int) {
			pidErr = attempt.update(func(saved *savedAttempt) { saved.Agent = process{pid, birthOf(pid)} })
		},
	})
	usageErr := errors.Join(meter.Close(), attempt.usage.Sync())
	saveErr := attempt.update(func(saved *savedAttempt) {
		saved.ExitCode = &result.Status
		if result.StartErr != nil {
			r.settle(saved, notStarted)
		} else {
			r.settle(saved, completed)
		}
	})
	outcome := Outcome{Status: result.Status}
	if result.StartErr != nil {
		outcome.Problems = append(outcome.Problems, result.StartErr)
	}
	if err := cmp.Or(saveErr, usageErr, pidErr); err != nil {
		outcome.Problems = append(outcome.Problems, fmt.Errorf("attempt %s is not fully recorded: %w", attempt.ID, err))
	}
	return outcome, nil
}

// enterWorkspace returns argv with a program that the move cannot change.
func (r *Run) enterWorkspace(argv []string) ([]string, error) {
	if current, err := evidence.Folder("."); err == nil && evidence.Within(r.store.Workspace, current) {
		return argv, nil
	}
	if found, err := exec.LookPath(argv[0]); err == nil && !filepath.IsAbs(found) {
		if absolute, err := filepath.Abs(found); err == nil {
			argv = slices.Concat([]string{absolute}, argv[1:])
		}
	}
	return argv, errors.Join(os.Chdir(r.store.Workspace), os.Setenv("PWD", r.store.Workspace))
}

// A liveAttempt is an attempt of this process, which holds its lock.
type liveAttempt struct {
	savedAttempt
	run   *Run
	index int
	lock  *flock.Flock
	usage *os.File
}

func (r *Run) begin(e Exec) (attempt *liveAttempt, err error) {
	err = r.locked(func() error {
		s, err := r.load()
		if errors.Is(err, errNoRun) {
			s = &saved{Version: formatVersion, Name: r.name, Mode: cmp.Or(e.Mode, evidence.Conservative)}
		} else if err != nil {
			return err
		}
		if e.Mode != "" && e.Mode != s.Mode {
			if err := r.allowModeChange(s, e); err != nil {
				return err
			}
			s.Mode = e.Mode
		}
		index := len(s.Attempts)
		// The random part keeps the records of a deleted run out of its successor.
		id := evidence.AttemptID(fmt.Sprintf("%s/%d-%s", r.name, index+1, strings.ToLower(rand.Text()[:6])))
		attempt = &liveAttempt{run: r, index: index, lock: flock.New(r.attemptPath(index, lockSuffix))}
		attempt.Attempt = Attempt{ID: id, Stage: e.Stage, Mode: s.Mode, State: active, StartedAt: now()}
		attempt.Command = e.Redacted
		s.Attempts = append(s.Attempts, attempt.savedAttempt)
		if err = attempt.open(); err == nil {
			err = r.save(s)
		}
		if err != nil {
			attempt.release()
		}
		return err
	})
	return attempt, err
}

func (r *Run) allowModeChange(s *saved, e Exec) error {
	if !e.ResumePaused {
		return fmt.Errorf("run %s keeps its %s mode; to change it to %s, add --resume-paused", r.name, s.Mode, e.Mode)
	}
	for index, attempt := range s.Attempts {
		switch r.stateOf(s, index) {
		case active:
			return fmt.Errorf("the mode cannot change while attempt %s is active; wait for it to end", attempt.ID)
		case uncertain:
			return fmt.Errorf("the mode cannot change while attempt %s is uncertain; settle it with: pleat run reconcile %s", attempt.ID, r.name)
		}
	}
	return nil
}

func (a *liveAttempt) open() error {
	held, err := a.lock.TryLock()
	if err != nil {
		return err
	}
	if !held {
		return fmt.Errorf("%s is held by an attempt that run.json does not list; wait for it, or use another run name", a.lock.Path())
	}
	// What has this name already belongs to an attempt that was never saved.
	path := a.run.attemptPath(a.index, usageSuffix)
	_ = os.Remove(path)
	a.usage, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	return err
}

// update changes this attempt, and keeps what others have saved meanwhile.
func (a *liveAttempt) update(change func(*savedAttempt)) error {
	return a.run.locked(func() error {
		s, err := a.run.load()
		if err == nil && (a.index >= len(s.Attempts) || s.Attempts[a.index].ID != a.ID) || errors.Is(err, errNoRun) {
			return fmt.Errorf("%s was removed or replaced while the agent ran; keep clean-up commands away from .pleat", a.run.savedPath())
		} else if err != nil {
			return err
		}
		change(&s.Attempts[a.index])
		return a.run.save(s)
	})
}

func (a *liveAttempt) release() {
	_ = a.usage.Close()
	_ = a.lock.Unlock()
}
