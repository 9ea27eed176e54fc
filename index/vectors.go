package index

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/disk/marks"
)

// A vector is a direction, in one signed byte for each dimension.
type vector []byte

func quantise(values []float32) vector {
	var largest float64
	for _, value := range values {
		largest = max(largest, math.Abs(float64(value)))
	}
	v := make(vector, len(values))
	for i, value := range values {
		v[i] = byte(int8(math.Round(float64(value) / max(largest, math.SmallestNonzeroFloat32) * math.MaxInt8)))
	}
	return v
}

func cosine(a, b vector) float64 {
	var dot, aa, bb int
	for i := range min(len(a), len(b)) {
		x, y := int(int8(a[i])), int(int8(b[i]))
		dot, aa, bb = dot+x*y, aa+x*x, bb+y*y
	}
	return float64(dot) / math.Sqrt(max(1, float64(aa)*float64(bb)))
}

// A vectorKey is the hash of an embedded text.
type vectorKey [16]byte

func keyOf(text string) vectorKey {
	sum := sha256.Sum256([]byte(text))
	return vectorKey(sum[:])
}

type vectors map[vectorKey]vector

// A vectorFile holds one blob's vectors from one model, in the blob's derived
// folder, so that they go when it goes:
//
//	vectors-v1-MODEL  for each text its key, a varint length and its vector; then a CRC-32
//
// The cache has only an empty file, vectors-v1-MODEL/DIGEST, by which later
// blobs find these vectors and copy those that they need.
type vectorFile struct {
	store  *cas.Store // nil when nothing may be stored
	digest cas.Digest
	name   string
	size   int64
}

func (x *Index) vectorFile(modelID string) *vectorFile {
	return &vectorFile{store: x.store, digest: x.digest, name: fmt.Sprintf("vectors-v1-%x", keyOf(modelID))}
}

func (f *vectorFile) path(d cas.Digest) string { return filepath.Join(f.store.DerivedDir(d), f.name) }

// read visits the vectors of blob d, and returns the size of their file. A damaged file has none.
func (f *vectorFile) read(d cas.Digest, visit func(vectorKey, vector)) int64 {
	data, _ := os.ReadFile(f.path(d))
	body := data[:max(0, len(data)-crc32.Size)]
	if len(body) == 0 || crc32.ChecksumIEEE(body) != binary.BigEndian.Uint32(data[len(body):]) {
		return 0
	}
	for len(body) > len(vectorKey{}) {
		key, rest := vectorKey(body), body[len(vectorKey{}):]
		length, size := binary.Uvarint(rest)
		if size <= 0 || length > uint64(len(rest)-size) {
			break
		}
		visit(key, rest[size:][:length])
		body = rest[size:][length:]
	}
	return int64(len(data))
}

// claim reads the file into found until it is complete, or until no other
// process is filling it. Only then is there a claim to release.
func (f *vectorFile) claim(ctx context.Context, found vectors, complete func() bool) (release func(), err error) {
	if f.store == nil {
		return func() {}, nil
	}
	lock := flock.New(f.path(f.digest) + ".lock")
	release = func() { _ = lock.Close() }
	for {
		f.size = f.read(f.digest, func(key vectorKey, v vector) { found[key] = v })
		if complete() {
			return nil, nil
		}
		// In a read-only stash there is no lock, and no one else to wait for.
		if held, err := lock.TryLock(); held || err != nil {
			return release, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(saveInterval / 8):
		}
	}
}

func (f *vectorFile) lendersDir() string { return filepath.Join(f.store.CacheDir(), f.name) }

// borrow copies the vectors of passages from the blobs that were embedded last.
func (f *vectorFile) borrow(ctx context.Context, passages []passage, found vectors) {
	const maxLenders = 200
	if f.store == nil {
		return
	}
	wanted := map[vectorKey]bool{}
	for _, p := range passages {
		wanted[p.key] = true
	}
	lenders := marks.List(f.lendersDir())
	for _, d := range lenders[:min(len(lenders), maxLenders)] {
		if len(wanted) == 0 || ctx.Err() != nil {
			return
		}
		f.read(d, func(key vectorKey, v vector) {
			if wanted[key] {
				found[key] = slices.Clone(v)
				delete(wanted, key)
			}
		})
	}
}

func (f *vectorFile) save(found vectors) error {
	if f.store == nil || len(found) == 0 {
		return nil
	}
	var data []byte
	for key, v := range found {
		data = append(binary.AppendUvarint(append(data, key[:]...), uint64(len(v))), v...)
	}
	data = binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
	scratch, err := newScratch(f.store)
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	built := filepath.Join(scratch, f.name)
	if err := os.WriteFile(built, data, 0o600); err != nil {
		return err
	}
	if err := install(Blob{f.store, f.digest}, max(0, int64(len(data))-f.size), built); err != nil {
		return err
	}
	f.size = int64(len(data))
	return marks.Add(f.lendersDir(), f.digest)
}
