package index

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/text/lines"
)

// An index is a folder in its blob's derived folder:
//
//	text-v1/bleve/  a scorch index, with one document for each template
//	text-v1/table   varints: the fields of a table, each list after its
//	                length; then a CRC-32 of bleve's files and of those varints
//
// Raise the version whenever the same text would give other terms or another table.
const (
	textFolder  = "text-v1"
	bleveFolder = "bleve"
	tableFile   = "table"
)

var (
	errDamaged  = errors.New("the index is damaged")
	errBlobGone = errors.New("the blob has been removed")
)

// load opens the index in dir. bleve trusts its files, so they are checked first.
func load(dir string) (*postings, table, error) {
	data, err := os.ReadFile(filepath.Join(dir, tableFile))
	if err != nil {
		return nil, table{}, err
	}
	body := data[:max(0, len(data)-crc32.Size)]
	sum, _, err := checksum(dir, body)
	if err != nil || string(sum) != string(data[len(body):]) {
		return nil, table{}, errDamaged
	}
	t, err := decodeTable(body)
	if err != nil {
		return nil, table{}, err
	}
	p, err := openPostings(filepath.Join(dir, bleveFolder))
	return p, t, err
}

func checksum(dir string, encodedTable []byte) (sum []byte, size int64, err error) {
	entries, err := os.ReadDir(filepath.Join(dir, bleveFolder))
	if err != nil {
		return nil, 0, err
	}
	hash := crc32.NewIEEE()
	for _, entry := range entries {
		file, err := os.Open(filepath.Join(dir, bleveFolder, entry.Name()))
		if err != nil {
			return nil, 0, err
		}
		n, err := io.Copy(hash, file)
		if size += n; errors.Join(err, file.Close()) != nil {
			return nil, 0, errDamaged
		}
	}
	hash.Write(encodedTable)
	return hash.Sum(nil), size + int64(len(encodedTable)), nil
}

// save builds the index of blob d aside, and moves it into place.
func save(store *cas.Store, d cas.Digest, doc *lines.Doc) error {
	scratch, err := newScratch(store)
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	built := filepath.Join(scratch, textFolder)
	t, err := buildOnDisk(doc, filepath.Join(built, bleveFolder), scratch)
	if err != nil {
		return err
	}
	encoded := t.encode()
	sum, size, err := checksum(built, encoded)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(built, tableFile), append(encoded, sum...), 0o600); err != nil {
		return err
	}
	return install(store, d, built, size)
}

// newScratch makes a folder in which to build. The pid in its name tells a sweep when it is abandoned.
func newScratch(store *cas.Store) (string, error) {
	temp, err := store.TempDir()
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(temp, strconv.Itoa(os.Getpid())+"-index-")
}

// install moves a file or folder into the derived folder of blob d.
func install(store *cas.Store, d cas.Digest, built string, size int64) error {
	derived := store.DerivedDir(d)
	if err := os.MkdirAll(derived, 0o700); err != nil {
		return err
	}
	err := os.Rename(built, filepath.Join(derived, filepath.Base(built)))
	// The blob may have been scrubbed or removed meanwhile, and its words must go with it.
	if current, gone := store.Resolve(d.Ref()); gone != nil || current != d {
		return errors.Join(errBlobGone, os.RemoveAll(derived))
	}
	if err == nil {
		store.Grew(d, size)
	}
	return err
}

const kindBits = 4

func (t table) encode() []byte {
	var out []byte
	put := func(value uint64) { out = binary.AppendUvarint(out, value) }
	put(uint64(len(t.lengths)))
	for _, length := range t.lengths {
		put(uint64(length))
	}
	put(uint64(len(t.templates)))
	for n, id := range t.templates {
		put(uint64(id)<<kindBits | uint64(t.kinds[n]))
	}
	put(uint64(t.unindexed))
	put(uint64(len(t.clues)))
	for _, clue := range t.clues {
		put(uint64(clue.Line))
		put(math.Float64bits(clue.Score))
	}
	return out
}

func decodeTable(data []byte) (t table, err error) {
	next := func(limit uint64) uint64 {
		value, size := binary.Uvarint(data)
		if size <= 0 || value >= limit {
			err = errDamaged
			return 0
		}
		data = data[size:]
		return value
	}
	t.lengths = make([]uint8, next(uint64(len(data))))
	for i := range t.lengths {
		t.lengths[i] = uint8(next(math.MaxUint8 + 1))
	}
	t.templates = make([]template, next(uint64(len(data))))
	t.kinds = make([]scan.Kind, len(t.templates))
	for n := range t.templates {
		value := next(uint64(len(t.lengths)) << kindBits)
		t.templates[n], t.kinds[n] = template(value>>kindBits), scan.Kind(value%(1<<kindBits))
	}
	t.unindexed = int(next(uint64(len(t.templates))))
	t.clues = make([]scan.Clue, next(uint64(len(data))))
	for i := range t.clues {
		t.clues[i].Line = int(next(uint64(len(t.templates))))
		t.clues[i].Score = math.Float64frombits(next(math.MaxUint64))
	}
	return t, err
}
