package index

import (
	"context"
	"errors"
	"strconv"

	"github.com/blevesearch/bleve/v2/index/scorch"
	bleve "github.com/blevesearch/bleve_index_api"
)

// postings say which templates have a term. They come straight from bleve's
// engine, because a line is scored with its neighbours, which a query cannot express.
type postings struct {
	engine bleve.Index
	reader bleve.IndexReader
}

func openEngine(config map[string]any, queue *bleve.AnalysisQueue) (bleve.Index, error) {
	engine, err := scorch.NewScorch(scorch.Name, config, queue)
	if err != nil {
		return nil, err
	}
	return engine, engine.Open()
}

func openPostings(dir string) (*postings, error) {
	engine, err := openEngine(map[string]any{"path": dir, "read_only": true, "bolt_timeout": "1s"}, nil)
	if err != nil {
		return nil, err
	}
	return newPostings(engine)
}

func newPostings(engine bleve.Index) (*postings, error) {
	reader, err := engine.Reader()
	if err != nil {
		return nil, errors.Join(err, engine.Close())
	}
	return &postings{engine, reader}, nil
}

func (p *postings) close() error { return errors.Join(p.reader.Close(), p.engine.Close()) }

// with returns the templates that have term.
func (p *postings) with(term string) (found []template, err error) {
	reader, err := p.reader.TermFieldReader(context.Background(), []byte(term), field, false, false, false)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, reader.Close()) }()
	for reused := new(bleve.TermFieldDoc); ; {
		hit, err := reader.Next(reused.Reset())
		if hit == nil || err != nil {
			return found, err
		}
		name, err := p.reader.ExternalID(hit.ID)
		if err != nil {
			return nil, err
		}
		id, err := strconv.ParseUint(name, 10, 32)
		if err != nil {
			return nil, err
		}
		found = append(found, template(id))
	}
}

// near returns the terms that are one slip of the keyboard from term.
func (p *postings) near(term string) (found []string, err error) {
	dictionary, err := p.reader.(bleve.IndexReaderFuzzy).FieldDictFuzzy(field, term, 1, "")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, dictionary.Close()) }()
	for {
		entry, err := dictionary.Next()
		if entry == nil || err != nil {
			return found, err
		}
		found = append(found, entry.Term)
	}
}
