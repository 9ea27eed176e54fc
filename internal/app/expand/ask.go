package expand

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/index"
	"github.com/pleat/pleat/internal/app/heap"
	"github.com/pleat/pleat/internal/app/indexer"
	"github.com/pleat/pleat/internal/app/model"
	"github.com/pleat/pleat/internal/ask/ollama"
	"github.com/pleat/pleat/query"
)

func (e *expansion) ask(ctx context.Context) error {
	// A question is echoed, and may be embedded.
	e.Prompts = slices.Clone(e.Prompts)
	for i, prompt := range e.Prompts {
		e.Prompts[i] = e.Redactor(fold.Source{}).String(prompt)
	}
	questions, err := query.Questions(e.Prompts...)
	if err != nil {
		return err
	}
	defer heap.Bound(len(e.blob.Data))()
	x, err := index.Open(e.blob.Store, e.blob.Digest, e.blob.Data)
	if err != nil {
		return err
	}
	defer func() { _ = x.Close() }()
	e.embed(ctx, x, questions)
	words := e.wordModel()
	answers, err := e.output.Ask(x, questions, query.AskOptions{Within: e.spans, Page: e.Page, Budget: e.pageBudget(), WordVectors: words.vectors})
	if err != nil {
		return err
	}
	e.show(answers.Page)
	e.reply.Answers = answers.Each
	e.reply.Found = slices.ContainsFunc(answers.Each, func(a query.Answer) bool { return a.Found && len(a.Lines)+len(a.Near)+len(a.Above) > 0 })
	if !e.reply.Found && e.Page > 1 {
		e.reply.Notes = append(e.reply.Notes, "the earlier pages had every relevant line")
	}
	firstPage := e.Page <= 1
	if firstPage && slices.ContainsFunc(answers.Each, func(a query.Answer) bool { return a.Weak }) {
		e.reply.Notes = append(e.reply.Notes, "if the answer is not here, ask again with the literal words that you expect in it")
	}
	missed := slices.ContainsFunc(answers.Each, func(a query.Answer) bool { return !a.Found })
	e.reply.Notes = append(e.reply.Notes, words.notes(firstPage && missed)...)
	if len(answers.Rest) > 0 {
		next := e.Request
		next.Page = max(e.Page, 1) + 1
		e.reply.Next, e.reply.More = &next, "more lines match"
	}
	return nil
}

// A wordModel is the word vectors of one request. A server so sees a model that is pulled while it runs.
type wordModel struct {
	shelf   model.Shelf
	inUse   model.Model
	vectors *index.WordVectors
}

func (s Service) wordModel() wordModel {
	shelf := model.ShelfOf(s.Settings)
	inUse, _ := shelf.InUse()
	return wordModel{shelf, inUse, inUse.Vectors()}
}

// notes say what kept word vectors from a question that needed them.
func (w wordModel) notes(missed bool) []string {
	if err := w.vectors.Err(); err != nil {
		return []string{"answered from full text: " + w.inUse.Explain(err).Error()}
	} else if missed && w.vectors == nil && !w.shelf.Off() {
		return []string{"to also find other words for the same thing, run: " + w.shelf.Wanted().PullCommand()}
	}
	return nil
}

// embed readies x to rank by meaning too, if a model is named, or notes why it cannot.
func (e *expansion) embed(ctx context.Context, x *index.Index, questions []string) {
	if e.Settings.EmbedModel == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, e.Settings.EmbedTimeout)
	defer cancel()
	var done, total int
	model, err := ollama.Connect(ctx, e.Settings.Ollama())
	if err == nil {
		err = x.Embed(ctx, model, index.EmbedOptions{Questions: questions, Progress: func(d, t int) {
			if done, total = d, t; e.Progress != nil {
				e.Progress(done, total)
			}
		}})
	}
	if done < total && e.Progress != nil {
		e.Progress(total, total)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		indexer.Schedule(e.Settings, e.blob.Location)
		err = fmt.Errorf("no reply from Ollama within %s; raise PLEAT_EMBED_TIMEOUT to wait", e.Settings.EmbedTimeout)
		if done > 0 {
			err = fmt.Errorf("only %d of %d lines were embedded within %s; ask again later, or raise PLEAT_EMBED_TIMEOUT", done, total, e.Settings.EmbedTimeout)
		}
	}
	if err != nil {
		e.reply.Notes = append(e.reply.Notes, "answered from full text: "+e.Redactor(fold.Source{}).String(err.Error()))
	}
}
