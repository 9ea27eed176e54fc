package index

import (
	"errors"
	"hash/maphash"
	"math"
	"slices"
	"strconv"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/document"
	"github.com/blevesearch/bleve/v2/index/scorch"
	bleve "github.com/blevesearch/bleve_index_api"

	"github.com/pleat/pleat/internal/ask/terms"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/text/lines"
)

// A template numbers a wording: lines that differ only in their values share
// one, and bleve has one document for each. Lines without a word share 0.
type template uint32

// A table is what ranking needs beside bleve's postings.
type table struct {
	templates []template  // by line, from 1
	kinds     []scan.Kind // by line, from 1
	lengths   []uint8     // in words, by template
	clues     []scan.Clue // best first
	// unindexed counts the lines that came past maxWords. They have template 0.
	unindexed int
}

const (
	field = "text"
	// batchSize bounds memory. Most logs fit one batch, and so need no merge.
	batchSize = 30_000
	maxClues  = 400
	// maxWords bounds a build to seconds when no two lines are alike. 16 MB of CI logs need about half.
	maxWords = 600_000
)

// survey fills a table, and hands add the document of each template.
func survey(doc *lines.Doc, add func(bleve.Document) error) (table, error) {
	t := table{templates: make([]template, doc.Len()+1), lengths: []uint8{0}}
	scored := make(chan table, 1)
	go func() { scored <- scoreFailures(doc) }()
	known := map[uint64]template{0: 0}
	seed, analyzer := maphash.MakeSeed(), new(logAnalyzer)
	var words []string
	room := maxWords
	err := add(newDocument(0, "", analyzer)) // bleve cannot build an empty index
	for n, text := range doc.Lines(doc.All()) {
		words = terms.AppendAllWords(words[:0], text)
		var wording uint64
		for _, word := range words {
			wording = wording*31 + maphash.String(seed, word)
		}
		id, seen := known[wording]
		if !seen && len(words) > room {
			t.unindexed++
		} else if !seen && err == nil {
			room -= len(words)
			id = template(len(t.lengths))
			known[wording], t.lengths = id, append(t.lengths, uint8(min(len(words), math.MaxUint8)))
			err = add(newDocument(id, text, analyzer))
		}
		t.templates[n] = id
	}
	failures := <-scored
	t.kinds, t.clues = failures.kinds, failures.clues
	return t, err
}

func scoreFailures(doc *lines.Doc) table {
	report := scan.Scan(doc)
	t := table{kinds: make([]scan.Kind, doc.Len()+1)}
	for n := range t.kinds {
		t.kinds[n] = report.Kind(n)
	}
	t.clues = report.Evidence()
	t.clues = t.clues[:min(len(t.clues), maxClues)]
	return t
}

func newDocument(id template, text string, analyzer analysis.Analyzer) bleve.Document {
	d := document.NewDocument(strconv.FormatUint(uint64(id), 10))
	// Nothing is stored, and a line is too short for counts or positions to matter.
	return d.AddField(document.NewTextFieldCustom(field, nil, []byte(text), bleve.IndexField|bleve.SkipFreqNorm, analyzer))
}

// A logAnalyzer lets bleve use the terms of logs and code. One goroutine may use it at a time.
type logAnalyzer struct {
	terms.Analyzer
	found []string
}

func (a *logAnalyzer) Analyze(text []byte) analysis.TokenStream {
	a.found = a.AppendTerms(a.found[:0], string(text))
	slices.Sort(a.found)
	a.found = slices.Compact(a.found)
	tokens, stream := make([]analysis.Token, len(a.found)), make(analysis.TokenStream, len(a.found))
	for i, term := range a.found {
		tokens[i].Term, stream[i] = []byte(term), &tokens[i]
	}
	return stream
}

// buildOnDisk writes bleve's files to dir, using scratch for what it merges.
func buildOnDisk(doc *lines.Doc, dir, scratch string) (table, error) {
	builder, err := scorch.NewBuilder(map[string]any{"path": dir, "buildPathPrefix": scratch, "batchSize": batchSize})
	if err != nil {
		return table{}, err
	}
	t, err := survey(doc, builder.Index)
	if err != nil {
		return table{}, err
	}
	return t, builder.Close()
}

func buildInMemory(doc *lines.Doc) (*postings, table, error) {
	queue := bleve.NewAnalysisQueue(1)
	defer queue.Close()
	engine, err := openEngine(map[string]any{"path": ""}, queue)
	if err != nil {
		return nil, table{}, err
	}
	batch := bleve.NewBatch()
	t, err := survey(doc, func(d bleve.Document) error {
		if len(batch.IndexOps) == batchSize {
			if err := engine.Batch(batch); err != nil {
				return err
			}
			batch = bleve.NewBatch()
		}
		batch.Update(d)
		return nil
	})
	if err = errors.Join(err, engine.Batch(batch)); err != nil {
		return nil, table{}, errors.Join(err, engine.Close())
	}
	p, err := newPostings(engine)
	return p, t, err
}
