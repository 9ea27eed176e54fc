package expand

import (
	"context"
	"slices"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/index"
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
	x, err := index.Open(e.blob.Store, e.blob.Digest, e.blob.Data)
	if err != nil {
		return err
	}
	defer func() { _ = x.Close() }()
	answers, err := e.output.Ask(x, questions, query.AskOptions{Within: e.spans, Page: e.Page, Budget: e.pageBudget()})
	if err != nil {
		return err
	}
	e.show(answers.Page)
	e.reply.Answers = answers.Each
	e.reply.Found = len(answers.Lines) > 0
	if !e.reply.Found && e.Page > 1 {
		e.reply.Notes = append(e.reply.Notes, "the earlier pages had every relevant line")
	}
	if len(answers.Rest) > 0 {
		next := e.Request
		next.Page = max(e.Page, 1) + 1
		e.reply.Next, e.reply.More = &next, "more lines match"
	}
	return nil
}
