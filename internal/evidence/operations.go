package evidence

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pleat/pleat/internal/disk/aside"
)

type operation string

const (
	opCapture  operation = "capture"
	opRead     operation = "read"
	opRetrieve operation = "retrieve"
)

// A record accounts for one operation. Each has a file of its own, so writers
// need no lock and damage costs one record.
type record struct {
	Version   int       `json:"version"`
	Time      time.Time `json:"time"`
	Operation operation `json:"operation"`
	Mode      Mode      `json:"mode"`
	Attempt   AttemptID `json:"attempt,omitempty"`
	SHA256    Hash      `json:"sha256"`
	// RawBytes is the size of the content that the request has in raw mode.
	RawBytes       int64 `json:"raw_bytes"`
	DisplayedBytes int64 `json:"displayed_bytes"`
}

// tag is in the names of an attempt's records, so that they are found, even
// when damaged, without opening the others.
func (a AttemptID) tag() string {
	if a == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(a))
	return fmt.Sprintf(".%x", sum[:8])
}

type countingWriter struct {
	io.Writer
	bytes int64
}

func (c *countingWriter) Write(p []byte) (int, error) {
	n, err := c.Writer.Write(p)
	c.bytes += int64(n)
	return n, err
}

// recorded prints a reply and records what it cost. Only printing can fail.
func (s *Session) recorded(w io.Writer, op operation, h Hash, rawBytes int64, reply func(io.Writer) error) error {
	counted := &countingWriter{Writer: w}
	err := reply(counted)
	if s.prepare(operationsFolder) == nil {
		r := record{formatVersion, time.Now().UTC(), op, s.Mode, s.Attempt, h, rawBytes, counted.bytes}
		name := r.Time.Format("20060102T150405Z-") + rand.Text()[:12] + s.Attempt.tag() + ".json"
		_ = aside.Writer{Dir: filepath.Join(s.dir, tempFolder)}.Write(filepath.Join(s.dir, operationsFolder, name),
			func(f io.Writer) error { return newEncoder(f).Encode(r) })
	}
	return err
}

// Totals add up records. They count bytes, not tokens or money.
type Totals struct {
	Operations        int   `json:"operations"`
	RawBytes          int64 `json:"raw_bytes"`
	DisplayedBytes    int64 `json:"displayed_bytes"`
	ByteDifference    int64 `json:"byte_difference"`
	RetrievalCalls    int   `json:"retrieval_calls"`
	UnreadableRecords int   `json:"unreadable_records"`
}

// Add adds more to t.
func (t *Totals) Add(more Totals) {
	t.Operations += more.Operations
	t.RawBytes += more.RawBytes
	t.DisplayedBytes += more.DisplayedBytes
	t.ByteDifference = t.RawBytes - t.DisplayedBytes
	t.RetrievalCalls += more.RetrievalCalls
	t.UnreadableRecords += more.UnreadableRecords
}

// Totals adds up the records of one attempt or, given "", all of them.
func (s *Store) Totals(attempt AttemptID) (Totals, error) {
	dir := filepath.Join(s.dir, operationsFolder)
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Totals{}, fmt.Errorf("cannot list the records: %w; make that a readable folder", err)
	}
	var totals Totals
	tag := attempt.tag()
	for _, entry := range entries {
		// A dot file is a file manager's, not a record.
		if strings.HasPrefix(entry.Name(), ".") || !strings.Contains(entry.Name(), tag) {
			continue
		}
		var data []byte
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && info.Size() <= maxRecordBytes {
			data, _ = os.ReadFile(filepath.Join(dir, entry.Name()))
		}
		totals.Add(totalsOf(data))
	}
	return totals, nil
}

const maxRecordBytes = 1 << 20

func totalsOf(data []byte) Totals {
	r := record{RawBytes: -1, DisplayedBytes: -1} // a missing size is not 0
	if json.Unmarshal(data, &r) != nil || r.Version != formatVersion || r.Operation == "" || r.RawBytes < 0 || r.DisplayedBytes < 0 {
		return Totals{UnreadableRecords: 1}
	}
	totals := Totals{Operations: 1, RawBytes: r.RawBytes, DisplayedBytes: r.DisplayedBytes}
	if r.Operation == opRetrieve {
		totals.RetrievalCalls = 1
	}
	return totals
}
