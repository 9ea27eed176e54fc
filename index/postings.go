package index

import (
	"errors"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/document"
	bleve "github.com/blevesearch/bleve_index_api"
	segment "github.com/blevesearch/scorch_segment_api/v2"
	zap "github.com/blevesearch/zapx/v17"
)

// postings say which templates have a term. They are bleve's segments, with the
// templates as their documents, in order. Its engine is not used: a line is
// scored with its neighbours, which a query cannot express, nothing is ever
// updated, and loading the engine would add 4 ms to the start of every command.
type postings []segment.Segment

const (
	field = "text"
	// segmentTerms bounds the memory of a build. Most logs fit one segment.
	segmentTerms = 60_000
)

func buildPostings(s summary) (p postings, _ error) {
	termOf := make([]analysis.Token, 0, s.vocabulary.len())
	for _, e := range s.vocabulary.all() {
		termOf = append(termOf, analysis.Token{Term: []byte(e.term)})
	}
	var batch []bleve.Document
	var errs []error
	size := 0
	flush := func() {
		built, _, err := new(zap.ZapPlugin).New(batch)
		p, errs, batch, size = append(p, built), append(errs, err), nil, 0
	}
	for _, ids := range s.wordings.all(len(termOf)) {
		if size >= segmentTerms {
			flush()
		}
		tokens := make(analyzed, len(ids))
		for i, id := range ids {
			tokens[i] = &termOf[id]
		}
		batch, size = append(batch, newDocument(tokens)), size+len(ids)+documentTerms
	}
	flush()
	return p, errors.Join(errs...)
}

// documentTerms is how many terms take as much memory as an empty document.
const documentTerms = 4

// analyzed is an analyzer for a text whose tokens are already known.
type analyzed analysis.TokenStream

func (a analyzed) Analyze([]byte) analysis.TokenStream { return analysis.TokenStream(a) }

func newDocument(tokens analyzed) bleve.Document {
	// A line is too short for counts or positions to matter.
	text := document.NewTextFieldCustom(field, nil, nil, bleve.IndexField|bleve.SkipFreqNorm, tokens)
	text.Analyze()
	// A segment wants an id, though a document's place in it is its template.
	return document.NewDocument("").AddField(document.NewTextFieldCustom("_id", nil, nil, bleve.StoreField, nil)).AddField(text)
}

// with returns the templates that have any of terms. One may come twice.
func (p postings) with(terms ...string) (found []template, _ error) {
	var first template
	for _, s := range p {
		dictionary, err := s.Dictionary(field)
		if err != nil {
			return nil, err
		}
		for _, term := range terms {
			list, err := dictionary.PostingsList([]byte(term), nil, nil)
			if err != nil {
				return nil, err
			}
			for hits := list.Iterator(false, false, false, nil); ; {
				hit, err := hits.Next()
				if err != nil {
					return nil, err
				} else if hit == nil {
					break
				}
				found = append(found, first+template(hit.Number()))
			}
		}
		first += template(s.Count())
	}
	return found, nil
}

// close unmaps the segments that are files. Those in memory may be shared.
func (p postings) close() (err error) {
	for _, s := range p {
		if file, ok := s.(*zap.Segment); ok {
			err = errors.Join(err, file.Close())
		}
	}
	return err
}
