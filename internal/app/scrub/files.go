package scrub

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/redact"
)

// inUseFor is far longer than a writer leaves its temp file untouched.
const inUseFor = time.Minute

// removeLeftovers spares only a file that may be in use and holds no secret. An
// index cannot be read for secrets, and its builder loses nothing but time.
func (s *Scrubber) removeLeftovers(store *cas.Store, report *Report) {
	paths, err := store.Leftovers()
	report.fault(err)
	for _, path := range paths {
		info, err := os.Lstat(path)
		if err == nil && info.Mode().IsRegular() && time.Since(info.ModTime()).Abs() < inUseFor {
			if n, err := countSecrets(s.Redactor("", fold.Source{}), path); n == 0 && err == nil {
				continue
			}
		}
		if err == nil && s.remove(path, report) {
			report.Leftovers++
		}
	}
}

// removeVectors empties the cache whether or not a blob changed. A vector does
// not say which text it came from, and outlives the blob that held that text.
func (s *Scrubber) removeVectors(store *cas.Store, report *Report) {
	eachFile(store.CacheDir(), report, func(path string) {
		// An empty file is a marker, such as those of the indexer's queue.
		if info, err := os.Lstat(path); err == nil && info.Size() > 0 && s.remove(path, report) {
			report.Vectors++
		}
	})
}

func (s *Scrubber) remove(path string, report *Report) bool {
	if s.DryRun {
		return true
	}
	err := os.RemoveAll(path)
	report.fault(err)
	return err == nil
}

// A Finding is a file that holds secrets.
type Finding struct {
	Path   string
	Values int
}

// CheckEvidence looks for secrets in the evidence under a project's .pleat
// folder. It rewrites nothing: receipts name those files by their hashes.
func (s *Scrubber) CheckEvidence(projectDir string, report *Report) (findings []Finding) {
	for _, folder := range []string{"evidence", filepath.Join("output", "blobs")} {
		eachFile(filepath.Join(projectDir, folder), report, func(path string) {
			n, err := countSecrets(s.Redactor("", fold.Source{}), path)
			if report.fault(err); n > 0 {
				findings = append(findings, Finding{path, n})
			}
		})
	}
	return findings
}

// eachFile follows no links.
func eachFile(root string, report *Report, visit func(path string)) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if report.fault(err); err == nil && entry.Type().IsRegular() {
			visit(path)
		}
		return nil
	})
}

func countSecrets(redactor *redact.Redactor, path string) (int, error) {
	f, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	w := redactor.NewWriter(io.Discard)
	_, err = io.Copy(w, f)
	err = errors.Join(err, w.Close(), f.Close())
	return w.Masked(), err
}
