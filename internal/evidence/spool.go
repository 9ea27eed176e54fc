package evidence

import (
	"crypto/sha256"
	"hash"
	"io"
	"os"

	"github.com/pleat/pleat/redact"
)

// spillBytes is how much a spool holds in memory before it looks for a file.
const spillBytes = 4 << 20

// A spool collects an original of any size, to be read several times. It cannot
// fail: what its file refuses stays in memory, so a full disk loses nothing.
type spool struct {
	file    *os.File // holds the first inFile bytes
	inFile  int64
	fileErr error  // why the file takes no more
	rest    []byte // what follows them
	isTemp  bool
	hash    hash.Hash
}

// newSpool returns a spool that writes to log. With a nil log it uses memory,
// and then a temp file.
func newSpool(log *os.File) *spool { return &spool{file: log, hash: sha256.New()} }

func (s *spool) Write(p []byte) (int, error) {
	s.hash.Write(p)
	if s.file == nil && s.fileErr == nil && len(s.rest)+len(p) > spillBytes {
		s.spill()
	}
	s.store(p)
	return len(p), nil
}

func (s *spool) spill() {
	if s.file, s.fileErr = os.CreateTemp("", "pleat-spool-"); s.fileErr != nil {
		return
	}
	// Without a name, the file goes when the process does. Windows refuses this.
	s.isTemp = os.Remove(s.file.Name()) != nil
	held := s.rest
	s.rest = nil
	s.store(held)
}

func (s *spool) store(p []byte) {
	if s.file != nil && s.fileErr == nil {
		var n int
		n, s.fileErr = s.file.Write(p)
		s.inFile, p = s.inFile+int64(n), p[n:]
	}
	s.rest = append(s.rest, p...)
}

// fill gives write a way into the spool, through redactor unless that is nil,
// and returns how many values were masked.
func (s *spool) fill(redactor *redact.Redactor, write func(io.Writer)) int {
	if redactor == nil {
		write(s)
		return 0
	}
	masking := redactor.NewWriter(s)
	write(masking)
	_ = masking.Close() // a spool takes everything
	return masking.Masked()
}

// ReadAt reads the file, and then what is in memory.
func (s *spool) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < s.inFile {
		if n, err = s.file.ReadAt(p[:min(int64(len(p)), s.inFile-offset)], offset); err != nil || n == len(p) {
			return n, err
		}
	}
	n += copy(p[n:], s.rest[min(offset+int64(n)-s.inFile, int64(len(s.rest))):])
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

func (s *spool) size() int64            { return s.inFile + int64(len(s.rest)) }
func (s *spool) sum() Hash              { return Hash(s.hash.Sum(nil)) }
func (s *spool) all() *io.SectionReader { return io.NewSectionReader(s, 0, s.size()) }

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
	}
	if s.isTemp {
		_ = os.Remove(s.file.Name())
	}
}
