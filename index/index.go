// Package index ranks the lines of one output against a question, with a bleve
// index of its words and, optionally, embeddings of its lines.
//
// Call [Open] for a blob in a store, or [New] for any text, then [Index.Search].
// What is stored is derived data: it is rebuilt when it is missing, damaged or
// of another version, and goes when its blob goes.
package index

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/text/lines"
)

// An Index answers questions about one text. It is not safe for concurrent use,
// but any number of them, in any number of processes, may be open on one blob.
type Index struct {
	table
	postings *postings
	doc      *lines.Doc
	// store is nil for an index that must leave nothing on disk.
	store  *cas.Store
	digest cas.Digest
	// meaning is set by Embed.
	meaning meaning
}

// New indexes text in memory. The text must not change afterwards.
func New(text []byte) (*Index, error) { return Open(nil, cas.Digest{}, text) }

// Open returns the index of text, which is blob d of store, and builds it if it
// has to. When the store is nil, an archive or not writable, it builds in memory.
func Open(store *cas.Store, d cas.Digest, text []byte) (*Index, error) {
	x := &Index{doc: lines.New(text)}
	if store != nil && !store.IsArchive() {
		x.store, x.digest = store, d
		if x.openStored() {
			return x, nil
		}
	}
	var err error
	if x.postings, x.table, err = buildInMemory(x.doc); err != nil {
		return nil, fmt.Errorf("cannot index the output: %w; use --grep", err)
	}
	return x, nil
}

func (x *Index) openStored() bool {
	dir := filepath.Join(x.store.DerivedDir(x.digest), textFolder)
	_, absent := os.Lstat(dir)
	if absent == nil && (x.load(dir) || os.RemoveAll(dir) != nil) {
		return x.postings != nil
	}
	// If another process got there first, its index is as good.
	_ = save(x.store, x.digest, x.doc)
	return x.load(dir)
}

func (x *Index) load(dir string) bool {
	p, t, err := load(dir)
	if err != nil {
		return false
	}
	if len(t.templates) != x.doc.Len()+1 {
		_ = p.close()
		return false
	}
	x.postings, x.table = p, t
	return true
}

// Close releases the index.
func (x *Index) Close() error { return x.postings.close() }
