// Package runs keeps saved runs: named series of attempts by an agent, whose
// commands share one evidence store and one output mode. docs/evidence.md
// describes the files, which every later release will read.
package runs

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/gofrs/flock"

	"github.com/pleat/pleat/internal/evidence"
)

const formatVersion = 1

// A Run is the folder of one saved run. Any number of processes may share it.
type Run struct {
	name  string
	dir   string
	store *evidence.Store
}

const maxNameBytes = 100

// Open returns the run called name in a workspace. It creates nothing.
func Open(workspace, name string) (*Run, error) {
	unfit := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
	}
	if len(name) > maxNameBytes || !filepath.IsLocal(name) || name[0] == '.' || name[0] == '-' || strings.ContainsFunc(name, unfit) {
		return nil, fmt.Errorf("%.120q cannot name a run; use up to %d letters, digits, dots, dashes and underscores, with no dot or dash first", name, maxNameBytes)
	}
	workspace, err := evidence.Folder(workspace)
	if err != nil {
		return nil, err
	}
	return &Run{name, filepath.Join(workspace, ".pleat", "runs", name), evidence.Open(workspace)}, nil
}

// A State says where an attempt stands.
type State string

const (
	active     State = "active"
	completed  State = "completed"   // pleat saw the agent end, with any status
	notStarted State = "not_started" // the agent could not be run
	abandoned  State = "abandoned"   // it was uncertain, and has been reconciled
	// uncertain is never saved: it is an active attempt whose lock nobody holds.
	uncertain State = "uncertain"
)

// An Attempt is one start of the agent.
type Attempt struct {
	ID        evidence.AttemptID `json:"id"`
	Stage     string             `json:"stage"`
	Mode      evidence.Mode      `json:"mode"`
	State     State              `json:"state"`
	StartedAt time.Time          `json:"started_at"`
	EndedAt   time.Time          `json:"ended_at,omitzero"`
	ExitCode  *int               `json:"exit_code"`
	// Output is fixed when the attempt ends, so it outlives the records.
	Output *evidence.Totals `json:"output"`
}

type savedAttempt struct {
	Attempt
	Command []string `json:"command"`
	Agent   process  `json:"agent,omitzero"`
}

// saved is run.json. Attempts are only ever added, so an index names one for good.
type saved struct {
	Version  int            `json:"version"`
	Name     string         `json:"name"`
	Mode     evidence.Mode  `json:"mode,omitempty"`
	Attempts []savedAttempt `json:"attempts"`
}

func (r *Run) savedPath() string { return filepath.Join(r.dir, "run.json") }
func (r *Run) lockPath() string  { return filepath.Join(r.dir, "run.lock") }

func (r *Run) attemptPath(index int, suffix string) string {
	return filepath.Join(r.dir, "attempt-"+strconv.Itoa(index+1)+suffix)
}

const (
	lockSuffix  = ".lock"
	usageSuffix = ".usage"
)

var errNoRun = errors.New("no saved run")

func (r *Run) load() (*saved, error) {
	data, err := os.ReadFile(r.savedPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is %w called %s in %s; check the name, or give --workspace", errNoRun, r.name, r.store.Workspace)
	} else if err != nil {
		return nil, err
	}
	s, err := decodeSaved(data)
	if err != nil {
		return nil, fmt.Errorf("%s %w", r.savedPath(), err)
	}
	return s, nil
}

func decodeSaved(data []byte) (*saved, error) {
	var s saved
	err := json.Unmarshal(data, &s)
	switch {
	case s.Version > formatVersion:
		return nil, fmt.Errorf("has format version %d, and this pleat reads %d; upgrade pleat", s.Version, formatVersion)
	case err == nil && s.Version < 1:
		err = errors.New("it has no version")
	case err == nil:
		// Without a mode, nobody agreed to have anything left out.
		s.Mode, err = evidence.ParseMode(string(cmp.Or(s.Mode, evidence.Raw)))
	}
	if err != nil {
		return nil, fmt.Errorf("is damaged (%w); restore it, or use another run name", err)
	}
	return &s, nil
}

func (r *Run) save(s *saved) error {
	return evidence.WriteSynced(r.dir, r.savedPath(), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(s)
	})
}

// locked makes the run's folder and calls change while no other process can.
func (r *Run) locked(change func() error) error {
	lock := flock.New(r.lockPath())
	err := evidence.MakeIgnored(r.store.Workspace, filepath.Dir(r.dir))
	if err == nil {
		err = evidence.MakeIgnored(r.store.Workspace, r.dir)
	}
	if err == nil {
		err = lock.Lock()
	}
	if err != nil {
		return fmt.Errorf("cannot save run %s: %w; make the workspace's .pleat/runs a writable folder", r.name, err)
	}
	defer func() { _ = lock.Unlock() }()
	return change()
}

// existingLock names a lock without creating its file.
func existingLock(path string) *flock.Flock { return flock.New(path, flock.SetFlag(os.O_RDONLY)) }

// stateOf tells an active attempt from one whose pleat has died. The system
// releases a dead process's lock, however it died.
func (r *Run) stateOf(s *saved, index int) State {
	if state := s.Attempts[index].State; state != active {
		return state
	}
	lock := existingLock(r.attemptPath(index, lockSuffix))
	free, err := lock.TryRLock()
	_ = lock.Unlock()
	if free || errors.Is(err, fs.ErrNotExist) {
		return uncertain
	}
	return active
}

// settle ends an attempt, and fixes its totals. They stay nil if the records cannot be listed.
func (r *Run) settle(attempt *savedAttempt, state State) {
	attempt.State, attempt.EndedAt, attempt.Agent = state, now(), process{}
	if totals, err := r.store.Totals(attempt.ID); err == nil {
		attempt.Output = &totals
	}
}

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }
