package cas

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"time"

	"github.com/pleat/pleat/internal/disk/regular"
)

// A Run says where a blob came from. Several runs may print the same bytes.
// The caller redacts it.
type Run struct {
	Time    time.Time `json:"time"`
	Command []string  `json:"command,omitempty"`
	File    string    `json:"file,omitempty"`
	Dir     string    `json:"dir,omitempty"`
	Stream  string    `json:"stream,omitempty"`    // stdout or stderr, when they were apart
	Exit    *int      `json:"exit_code,omitempty"` // nil when unknown
	// Dropped counts the bytes that a capture cap cut from the middle.
	Dropped int64 `json:"dropped_bytes,omitempty"`
	// State is empty when the output is all that the command printed.
	State RunState `json:"state,omitempty"`
	// Spool is the ref that the output had while the command ran, and Sibling that of its other stream.
	Spool   Ref `json:"spool,omitzero"`
	Sibling Ref `json:"sibling,omitzero"`
}

// A RunState says why an output is not, or may not be, all that its command printed.
type RunState string

// The states of a run.
const (
	Running RunState = "running"
	Killed  RunState = "killed"  // the process that kept the output died
	Cut     RunState = "cut"     // reading stopped before the output ended
	Relayed RunState = "relayed" // an agent passed the output on, and may have left some out
)

// maxRunsBytes bounds the record of a command that is polled all day.
const maxRunsBytes = 32 << 10

// Record notes that run produced blob d.
func (s *Store) Record(d Digest, run Run) error {
	path := s.Path(d) + runsSuffix
	if info, err := os.Stat(path); err == nil && info.Size() > maxRunsBytes {
		runs := s.Runs(d)
		return s.SetRuns(d, append(runs[len(runs)-len(runs)/4:], run))
	}
	line, err := encodeRuns(run)
	if err != nil {
		return err
	}
	s.addUsage(int64(len(line)))
	return appendFile(path, line)
}

// Runs returns the runs recorded for d, oldest first, without unreadable ones.
func (s *Store) Runs(d Digest) []Run {
	data, _ := regular.ReadSmall(s.Path(d) + runsSuffix)
	var runs []Run
	for line := range bytes.Lines(data) {
		var run Run
		if json.Unmarshal(line, &run) == nil {
			runs = append(runs, run)
		}
	}
	return runs
}

// SetRuns replaces the runs recorded for d.
func (s *Store) SetRuns(d Digest, runs []Run) error {
	data, err := encodeRuns(runs...)
	if err != nil {
		return err
	}
	return s.writeFile(s.Path(d)+runsSuffix, data)
}

func encodeRuns(runs ...Run) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for _, run := range runs {
		if err := encoder.Encode(run); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}

// appendFile adds line in one write, which parallel writers cannot interleave.
func appendFile(path string, line []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(line)
	return errors.Join(err, f.Close())
}
