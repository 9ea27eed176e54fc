package index

import (
	"cmp"
	"hash/maphash"
	"math"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/ask/terms"
	"github.com/pleat/pleat/internal/rank/clues"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
)

// A template numbers a wording: lines that differ only in their values share
// one, and bleve has one document for each. Lines without a word share 0.
type template uint32

// A summary is the part of an index that a search of many blobs reads.
type summary struct {
	vocabulary vocabulary
	wordings   wordings
	numbers    numberFilter
	// unindexed counts the lines that came past maxWords. They have template 0.
	unindexed int
	failed    bool
}

// A table is what ranking needs beside bleve's postings.
type table struct {
	summary
	templates []template   // by line, from 1
	kinds     []kinds.Kind // by line, from 1
	lengths   []uint8      // in words, by template
	clues     []clues.Clue // best first
	bodies    []Span       // of the failures, in order
}

const (
	maxClues = 400
	// maxWords bounds a build to seconds when no two lines are alike. 16 MB of CI logs need about half.
	maxWords = 600_000
)

// survey fills all of a table but its failures.
func survey(doc *lines.Doc) table {
	t := table{templates: make([]template, doc.Len()+1), lengths: []uint8{0}}
	t.numbers = newNumberFilter(len(doc.Content()))
	known, room := map[uint64]template{0: 0}, maxWords
	collected := newCollector()
	collected.add("")
	seed := maphash.MakeSeed()
	var words []string
	for n, text := range doc.Lines(doc.All()) {
		t.numbers.add(text)
		var wording uint64
		count := 0
		for identifier := range terms.Identifiers(text) {
			words = terms.AppendWords(words[:0], identifier[:min(len(identifier), maxIdentifierBytes)])
			for _, word := range words {
				wording = wording*31 + maphash.String(seed, word)
			}
			count += len(words)
		}
		id, seen := known[wording]
		if !seen && count > room {
			t.unindexed++
		} else if !seen {
			room -= count
			id = template(len(t.lengths))
			known[wording], t.lengths = id, append(t.lengths, uint8(min(count, math.MaxUint8)))
			collected.add(text)
		}
		t.templates[n] = id
	}
	t.vocabulary, t.wordings = collected.sorted()
	return t
}

// maxIdentifierBytes cuts a run of letters only where it alone would overflow maxWords.
const maxIdentifierBytes = 4 * maxWords

// scoreFailures reads the text alone. Many runs and projects may share a stored
// index, so it must not depend on a command, an exit status or a folder's rules.
func scoreFailures(doc *lines.Doc) table {
	report := scan.Read(doc, scan.Run{})
	t := table{kinds: make([]kinds.Kind, doc.Len()+1)}
	for n := range t.kinds {
		t.kinds[n] = report.Kind(n)
	}
	for _, f := range report.Failures {
		t.bodies = append(t.bodies, f.Body)
		// A failure in data, such as a record with "level":50, need not look like one.
		if n := cmp.Or(f.Message, f.Title.First); f.InData && n > 0 {
			t.kinds[n] = max(t.kinds[n], kinds.Error)
		}
	}
	t.clues = clues.Of(report)
	t.clues = t.clues[:min(len(t.clues), maxClues)]
	return t
}

func (t *table) setFailures(from table) {
	t.kinds, t.clues, t.bodies = from.kinds, from.clues, from.bodies
	t.failed = slices.ContainsFunc(t.kinds, kinds.Kind.IsFailure)
}

// A collector numbers the tokens of wordings as they come.
type collector struct {
	ids    map[terms.Token]wordID
	tokens []wordID
	ends   []int // where each wording ends in tokens
}

func newCollector() *collector { return &collector{ids: map[terms.Token]wordID{}} }

func (c *collector) add(text string) {
	for token := range terms.Tokens(text) {
		id, seen := c.ids[token]
		if !seen {
			id = wordID(len(c.ids))
			c.ids[token] = id
		}
		c.tokens = append(c.tokens, id)
	}
	c.ends = append(c.ends, len(c.tokens))
}

// sorted numbers the tokens again, in the order of the vocabulary.
func (c *collector) sorted() (vocabulary, wordings) {
	type numbered struct {
		line string
		id   wordID
	}
	entries := make([]numbered, 0, len(c.ids))
	for token, id := range c.ids {
		entries = append(entries, numbered{entry{token.Term(), token.Word()}.line(), id})
	}
	c.ids = nil
	slices.SortFunc(entries, func(a, b numbered) int { return strings.Compare(a.line, b.line) })
	var text strings.Builder
	renumbered := make([]wordID, len(entries))
	for i, e := range entries {
		text.WriteString(e.line)
		renumbered[e.id] = wordID(i)
	}
	for i, id := range c.tokens {
		c.tokens[i] = renumbered[id]
	}
	var encoded wordings
	start := 0
	for _, end := range c.ends {
		encoded, start = encoded.add(c.tokens[start:end]), end
	}
	return vocabulary(text.String()), encoded
}
