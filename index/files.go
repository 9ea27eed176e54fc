package index

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	zap "github.com/blevesearch/zapx/v17"
	"github.com/gofrs/flock"

	"github.com/pleat/pleat/cas"
)

// An index lies in its blob's derived folder:
//
//	text-v3        its table; see encoding.go
//	bleve-v3-N     its postings, if the blob is large
//
// Raise the version whenever the same text would give other terms or another table.
const (
	tableFile     = "text-v3"
	segmentPrefix = "bleve-v3-"
	earlierFolder = "text-v1"
)

var (
	errDamaged  = errors.New("the index is damaged")
	errBlobGone = errors.New("the blob has been removed")
)

// keepsPostings is false for a blob whose postings would outweigh it on disk,
// and take only a few milliseconds to make again from its table.
func (x *Index) keepsPostings() bool { return len(x.doc.Content()) >= 128<<10 }

func (b Blob) derived(name string) string {
	return b.Store.DerivedDir(b.Digest) + string(filepath.Separator) + name
}

// load reports whether the stored index is there and sound.
func (x *Index) load() bool {
	if x.store == nil {
		return false
	}
	blob := Blob{x.store, x.digest}
	data, _ := os.ReadFile(blob.derived(tableFile))
	t, sums, err := decodeTable(data)
	if err != nil || len(t.templates) != x.doc.Len()+1 {
		return false
	}
	var p postings
	if len(sums) == 0 {
		p, err = buildPostings(t.summary)
	} else {
		p, err = openPostings(blob, sums)
	}
	if err == nil {
		x.contents = contents{t, p}
	}
	return err == nil
}

// A checksum is the CRC-32 of a file.
type checksum uint32

// openPostings checks each file first, since bleve trusts them.
func openPostings(blob Blob, sums []checksum) (p postings, _ error) {
	for i, want := range sums {
		path := blob.derived(segmentPrefix + strconv.Itoa(i))
		if sum, _, err := checksumOf(path); err != nil || sum != want {
			return nil, errors.Join(errDamaged, p.close())
		}
		opened, err := new(zap.ZapPlugin).Open(path)
		if err != nil {
			return nil, errors.Join(err, p.close())
		}
		p = append(p, opened)
	}
	return p, nil
}

func checksumOf(path string) (_ checksum, size int64, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, 0, err
	}
	hash := crc32.NewIEEE()
	size, err = io.Copy(hash, file)
	return checksum(hash.Sum32()), size, errors.Join(err, file.Close())
}

// save writes the index of a blob aside, and moves it into place, the table last.
func save(blob Blob, t table, p postings) error {
	scratch, err := newScratch(blob.Store)
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	var built []string
	var sums []checksum
	var total int64
	for i, s := range p {
		path := filepath.Join(scratch, segmentPrefix+strconv.Itoa(i))
		if err := s.(*zap.SegmentBase).Persist(path); err != nil {
			return err
		}
		sum, size, err := checksumOf(path)
		if err != nil {
			return err
		}
		built, sums, total = append(built, path), append(sums, sum), total+size
	}
	encoded, path := t.encode(sums), filepath.Join(scratch, tableFile)
	if err := os.WriteFile(path, encoded, 0o600); err != nil {
		return err
	}
	_ = os.RemoveAll(blob.derived(earlierFolder))
	return install(blob, total+int64(len(encoded)), append(built, path)...)
}

// newScratch makes a folder in which to build. The pid in its name tells a sweep when it is abandoned.
func newScratch(store *cas.Store) (string, error) {
	temp, err := store.TempDir()
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(temp, strconv.Itoa(os.Getpid())+"-index-")
}

// install moves files into the derived folder of a blob, which then takes size bytes more.
func install(blob Blob, size int64, files ...string) error {
	err := os.MkdirAll(blob.derived(""), 0o700)
	for _, file := range files {
		if err == nil {
			err = os.Rename(file, blob.derived(filepath.Base(file)))
		}
	}
	// The blob may have been scrubbed or removed meanwhile, and its words must go with it.
	if current, gone := blob.Store.Resolve(blob.Digest.Ref()); gone != nil || current != blob.Digest {
		return errors.Join(errBlobGone, os.RemoveAll(blob.derived("")))
	}
	if err == nil {
		blob.Store.Grew(blob.Digest, size)
	}
	return err
}

// awaitOtherBuilder waits while someone else indexes this blob, but only about
// as long as a build takes: the background indexer may be starved of time.
func (x *Index) awaitOtherBuilder() (done func()) {
	const perMegabyte, least = 300 * time.Millisecond, 300 * time.Millisecond
	if x.store == nil || !x.keepsPostings() {
		return func() {}
	}
	temp, _ := x.store.TempDir() // without it there is no lock, and no wait
	lock := flock.New(filepath.Join(temp, fmt.Sprintf("index-%s.lock", x.digest)))
	ctx, cancel := context.WithTimeout(context.Background(), least+perMegabyte*time.Duration(len(x.doc.Content())>>20))
	defer cancel()
	held, _ := lock.TryLockContext(ctx, 5*time.Millisecond)
	return func() {
		if _ = lock.Close(); held {
			_ = os.Remove(lock.Path())
		}
	}
}
