package index

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/pleat/pleat/internal/ask/terms"
	"github.com/pleat/pleat/internal/scan/kinds"
)

// An Embedder turns texts into vectors of one length, one for each text.
type Embedder interface {
	// ID names the model and all else that the vector of a line depends on.
	ID() string
	EmbedLines(ctx context.Context, texts []string) ([][]float32, error)
	EmbedQuestions(ctx context.Context, texts []string) ([][]float32, error)
}

// EmbedOptions adjust [Index.Embed].
type EmbedOptions struct {
	// Questions are those that Search will be asked.
	Questions []string
	// Progress, if set, is called as lines are embedded.
	Progress func(done, total int)
}

// A passage is a wording as it is embedded, and the first line that has it.
type passage struct {
	text string
	key  vectorKey
	line int
}

// meaning is what ranks lines by what they say.
type meaning struct {
	passages  []passage
	vectors   vectors
	questions map[string]vector
}

const (
	// maxPassages bounds the work on a huge output to a few minutes of a small model.
	maxPassages = 4000
	// A line's start says what it is about, and a model's cost grows with length.
	maxPassageWords, maxPassageBytes = 24, 400
	// A small batch loses little when time runs out.
	embedBatch   = 32
	saveInterval = 2 * time.Second
)

// Embed has later searches for options.Questions rank by meaning as well as by
// words. It embeds each wording once, and only if no recent blob of the store
// has its vector. On an error, such as the end of ctx, the vectors that it got
// are still kept and used.
func (x *Index) Embed(ctx context.Context, model Embedder, options EmbedOptions) error {
	m := &x.meaning
	*m = meaning{passages: x.passages(), vectors: vectors{}, questions: map[string]vector{}}
	asked, err := embedAll(ctx, model.EmbedQuestions, options.Questions)
	if err != nil {
		return err
	}
	for i, v := range asked {
		m.questions[options.Questions[i]] = v
	}
	missing := slices.Clone(m.passages)
	update := func() bool {
		missing = slices.DeleteFunc(missing, func(p passage) bool { return m.vectors[p.key] != nil })
		if options.Progress != nil {
			options.Progress(len(m.passages)-len(missing), len(m.passages))
		}
		return len(missing) == 0
	}
	file := x.vectorFile(model.ID())
	release, err := file.claim(ctx, m.vectors, update)
	if release == nil {
		return err
	}
	defer release()
	defer func() { _ = file.save(m.vectors) }() // unsaved vectors still serve this search
	file.borrow(ctx, missing, m.vectors)
	for saved := time.Now(); !update(); {
		batch := missing[:min(len(missing), embedBatch)]
		texts := make([]string, len(batch))
		for i, p := range batch {
			texts[i] = p.text
		}
		found, err := embedAll(ctx, model.EmbedLines, texts)
		if err != nil {
			return err
		}
		for i, v := range found {
			m.vectors[batch[i].key] = v
		}
		if time.Since(saved) > saveInterval {
			if saved = time.Now(); errors.Is(file.save(m.vectors), errBlobGone) {
				return errBlobGone
			}
		}
	}
	return nil
}

func embedAll(ctx context.Context, embed func(context.Context, []string) ([][]float32, error), texts []string) ([]vector, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	found, err := embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	if len(found) != len(texts) || slices.ContainsFunc(found, func(v []float32) bool { return len(v) == 0 || len(v) != len(found[0]) }) {
		return nil, errors.New("the model did not give one vector for each text; name an embedding model")
	}
	quantised := make([]vector, len(found))
	for i, v := range found {
		quantised[i] = quantise(v)
	}
	return quantised, nil
}

// passages returns the wordings to embed, those most often asked about first.
// They hold words alone, so that a rerun's times and ids leave them unchanged.
func (x *Index) passages() []passage {
	const telling, plain, dull = 0, 1, 2
	var byUse [dull + 1][]passage
	seen, keys := make([]bool, len(x.lengths)), map[vectorKey]bool{}
	for n, id := range x.templates {
		use := plain
		switch kind := x.kinds[n]; {
		case kind == kinds.Pass || kind == kinds.LibraryFrame:
			use = dull
		case kind >= kinds.Warning:
			use = telling
		}
		if id == 0 || seen[id] || len(byUse[use]) == maxPassages {
			continue
		}
		seen[id] = true
		text := passageText(x.doc.Text(n))
		if key := keyOf(text); text != "" && !keys[key] {
			byUse[use], keys[key] = append(byUse[use], passage{text, key, n}), true
		}
	}
	all := slices.Concat(byUse[:]...)
	return all[:min(len(all), maxPassages)]
}

func passageText(line string) string {
	var words []string
	for identifier := range terms.Identifiers(line[:min(len(line), maxPassageBytes)]) {
		if terms.Unspaced(identifier) {
			words = append(words, identifier)
		} else {
			words = terms.AppendWords(words, identifier)
		}
	}
	words = slices.Compact(words)
	return strings.ToLower(strings.Join(words[:min(len(words), maxPassageWords)], " "))
}
