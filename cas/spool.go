package cas

import (
	"errors"
	"fmt"
	"hash"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/pleat/pleat/internal/disk/spool"
)

const spoolFolder = "spools"

// A Spool is an output on its way to being a blob. Any process can read it with
// [Store.ReadSpool], no sweep evicts it, and [Store.Salvage] saves it if its
// writer dies. It is not safe for concurrent use.
type Spool struct {
	store *Store
	ref   Ref
	files *spool.Writer
	hash  hash.Hash
	// counted is how much of it the store's usage includes.
	counted  int64
	counting sync.WaitGroup
}

// NewSpool starts the output of run, under the ref in run.Spool, which the caller
// draws at random. Past limit bytes, a spool keeps its start and its end.
func (s *Store) NewSpool(run Run, limit int64) (*Spool, error) {
	if run.Spool.IsZero() || s.archive {
		return nil, errors.New("a spool needs a ref, and a store that is not an archive")
	}
	record, err := encodeRuns(run)
	if err != nil {
		return nil, err
	}
	files, err := spool.Create(s.spoolDir(run.Spool), record, limit)
	if err != nil {
		return nil, err
	}
	return &Spool{store: s, ref: run.Spool, files: files, hash: s.newHash()}, nil
}

func (s *Store) spoolDir(ref Ref) string { return filepath.Join(s.root, spoolFolder, ref.hex) }

// Write appends p, which the caller has redacted. After an error, discard the spool.
func (sp *Spool) Write(p []byte) (int, error) {
	n, err := sp.files.Write(p)
	sp.hash.Write(p[:n])
	// A spool may pass the store's limit by the share that a sweep leaves free.
	step := sp.store.limits.MaxDirBytes / 100 * (100 - sweepToPercent)
	if grown := sp.files.Bytes() - sp.counted; step > 0 && grown >= step {
		sp.counted += grown
		sp.counting.Go(func() { sp.store.Grew(Digest{}, grown) }) // the command must not wait for a sweep
	}
	return n, err
}

// WriteAhead lets readers see p, such as an unfinished line, before Write brings it.
func (sp *Spool) WriteAhead(p []byte) error { return sp.files.WriteAhead(p) }

// Discard deletes the spool, whose ref then names nothing.
func (sp *Spool) Discard() {
	sp.counting.Wait()
	sp.files.Remove()
}

// Abandon leaves the spool for [Store.Salvage].
func (sp *Spool) Abandon() {
	sp.counting.Wait()
	sp.files.Close()
}

// PutSpool is Put and Record for data that was written to sp, whose ref then
// leads to the blob. Where it can, it takes the spool's file and hash, and so
// neither writes nor hashes data again. After an error, sp is still there.
func (s *Store) PutSpool(sp *Spool, data []byte, run Run) (Digest, error) {
	sp.counting.Wait()
	d, adopted := Digest(sp.hash.Sum(nil)), false
	if sp.store.root == s.root && run.Dropped == 0 {
		// A link, not a rename: a kill at any point must leave the spool whole.
		link := filepath.Join(s.spoolDir(sp.ref), "blob")
		size := int64(len(data))
		adopted = sp.files.Link(link, size) == nil && s.commit(link, d, size-sp.counted) == nil
	}
	if !adopted {
		var err error
		if d, err = s.Put(data); err != nil {
			return Digest{}, err
		}
	}
	run.Spool = sp.ref
	_ = s.Record(d, run) // the blob is safe; without its run it only lists less well
	if err := s.lead(sp.ref, d); err != nil {
		return Digest{}, err
	}
	sp.files.Remove()
	return d, nil
}

// lead makes a spool's ref name blob d.
func (s *Store) lead(ref Ref, d Digest) error {
	if err := os.MkdirAll(s.shard(ref.hex), 0o700); err != nil {
		return err
	}
	return s.writeFile(s.redirectOf(ref), fmt.Appendf(nil, "%s\n", d))
}

// redirectOf pads a spool's ref to a digest, so that it is followed as a scrub's redirect is.
func (s *Store) redirectOf(ref Ref) string {
	return filepath.Join(s.shard(ref.hex), ref.hex+strings.Repeat("0", digestDigits-len(ref.hex))+movedSuffix)
}
