// Package index ranks the lines of one output against a question, with a bleve
// index of its words and, optionally, word vectors or embeddings of its lines.
//
// Call [Open] for a blob in a store, or [New] for any text, then [Index.Search].
// What is stored is derived data: it is rebuilt when it is missing, damaged or
// of another version, and goes when its blob goes.
package index

import (
	"fmt"
	"hash/maphash"
	"slices"
	"sync"

	"golang.org/x/sync/singleflight"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
)

// An Index answers questions about one text. It is not safe for concurrent use,
// but any number of them, in any number of processes, may be open on one blob.
type Index struct {
	contents
	doc *lines.Doc
	// store is nil for an index that must leave nothing on disk.
	store  *cas.Store
	digest cas.Digest
	// meaning is set by Embed.
	meaning meaning
}

// The contents of an index never change, so indexes that were built together share them.
type contents struct {
	table
	postings postings
}

// New indexes text in memory. The text must not change afterwards.
func New(text []byte) (*Index, error) { return Open(nil, cas.Digest{}, text) }

// Open returns the index of text, which is blob d of store, and builds it if it
// has to. When the store is nil, an archive or not writable, it builds in memory.
// Calls that overlap share one build.
func Open(store *cas.Store, d cas.Digest, text []byte) (*Index, error) {
	x := &Index{doc: lines.New(text)}
	if store != nil && !store.IsArchive() {
		x.store, x.digest = store, d
	}
	if x.load() {
		return x, nil
	}
	defer x.awaitOtherBuilder()()
	if x.load() {
		return x, nil
	}
	var key string
	if x.store != nil {
		key = store.DerivedDir(d)
	} else {
		key = fmt.Sprint(maphash.Bytes(textSeed(), text))
	}
	shared, err, _ := builds.Do(key, func() (any, error) { return x.build(true) })
	if err != nil {
		return nil, fmt.Errorf("cannot index the output: %w; use --grep", err)
	}
	x.contents = shared.(contents)
	return x, nil
}

var (
	builds   singleflight.Group
	textSeed = sync.OnceValue(maphash.MakeSeed)
)

// build makes the contents of the index, and stores them if it may.
func (x *Index) build(withPostings bool) (c contents, err error) {
	scored := make(chan table, 1)
	go func() { scored <- scoreFailures(x.doc) }()
	if c.table = survey(x.doc); withPostings {
		c.postings, err = buildPostings(c.summary)
	}
	if c.setFailures(<-scored); err != nil || x.store == nil {
		return c, err
	}
	var kept postings
	if x.keepsPostings() {
		kept = c.postings
	}
	_ = save(Blob{x.store, x.digest}, c.table, kept) // an unsaved index still answers
	return c, nil
}

// FailureAt returns those lines of the traceback or test section round a line that
// are within reach of it, without the blank ones. Frames in libraries come apart.
func (x *Index) FailureAt(line, reach int) (own, library []int) {
	at := slices.IndexFunc(x.bodies, func(body Span) bool { return body.Contains(line) })
	if at < 0 {
		return nil, nil
	}
	for n := max(x.bodies[at].First, line-reach); n <= min(x.bodies[at].Last, line+reach); n++ {
		switch {
		case n == line || x.kinds[n] == kinds.Blank:
		case x.kinds[n] == kinds.LibraryFrame:
			library = append(library, n)
		default:
			own = append(own, n)
		}
	}
	return own, library
}

// Close releases the index.
func (x *Index) Close() error { return x.postings.close() }
