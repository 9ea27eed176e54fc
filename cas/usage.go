package cas

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// The usage file lets a put decide on a sweep without walking the store. Its
// first line is the time of the last sweep, and each later line a number of
// bytes added. It is only a hint: when it makes no sense, a sweep rewrites it.
const (
	usageFile     = "usage"
	maxUsageBytes = 64 << 10
	sweepInterval = time.Hour
)

// Grew tells the store that bytes were added for blob d, in its derived folder
// or the cache, and sweeps if that is due. The sweep spares d.
func (s *Store) Grew(d Digest, bytes int64) {
	if s.archive {
		return
	}
	s.addUsage(bytes)
	if s.sweepDue() {
		// A failed sweep costs disk space, not the caller's data.
		_, _ = s.sweep(d, false)
	}
}

func (s *Store) usagePath() string { return filepath.Join(s.root, usageFile) }

func (s *Store) addUsage(bytes int64) {
	if bytes != 0 {
		_ = appendFile(s.usagePath(), fmt.Appendf(nil, "%d\n", bytes))
	}
}

func (s *Store) resetUsage(bytes int64) error {
	return s.writeFile(s.usagePath(), fmt.Appendf(nil, "%s\n%d\n", s.now().UTC().Format(time.RFC3339Nano), bytes))
}

func (s *Store) sweepDue() bool {
	if s.limits.TTL == 0 && s.limits.MaxDirBytes == 0 {
		return false
	}
	data, err := os.ReadFile(s.usagePath())
	if err != nil || len(data) > maxUsageBytes {
		return true
	}
	stamp, sizes, _ := strings.Cut(string(data), "\n")
	swept, err := time.Parse(time.RFC3339Nano, stamp)
	age := s.now().Sub(swept)
	if err != nil || age < 0 || age > sweepInterval || s.limits.TTL > 0 && age > s.limits.TTL {
		return true
	}
	var total int64
	for field := range strings.FieldsSeq(sizes) {
		size, err := strconv.ParseInt(field, 10, 64)
		if err != nil || size < 0 {
			return true
		}
		total += size
	}
	return s.limits.MaxDirBytes > 0 && total > s.limits.MaxDirBytes
}
