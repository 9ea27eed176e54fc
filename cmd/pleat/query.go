package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/internal/app/expand"
	"github.com/pleat/pleat/internal/app/indexer"
	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/app/stash"
)

func addQuery(a *app, root *cobra.Command) {
	root.AddCommand(newExpandRef(a), newSearch(a), newDiff(a), newIndexer(a), newModel(a))
	a.OnStashed = append(a.OnStashed, func(blob stash.Location) { indexer.Schedule(a.Settings, blob) })
}

// service returns what answers the queries of the command line.
func (a *app) service() expand.Service {
	return expand.Service{Pipeline: a.Pipeline, Progress: a.newProgressLine().embedding}
}

// A replyFormat is how a reply is printed.
type replyFormat int

const (
	asText replyFormat = iota
	asBare             // for a program: notes go to stderr
	asJSON
)

func formatOf(json, bare bool) replyFormat {
	switch {
	case json:
		return asJSON
	case bare:
		return asBare
	}
	return asText
}

// printReply is the one place where a query's reply is printed.
func (a *app) printReply(reply expand.Reply, format replyFormat) error {
	var text string
	switch format {
	case asJSON:
		text = reply.JSON()
	case asBare:
		text = reply.Text
		for _, note := range reply.AllNotes() {
			a.warn(errors.New(note))
		}
		if reply.New != nil {
			a.warn(errors.New("still running; to read what is new: " + reply.New.Command()))
		}
	case asText:
		text = reply.Render(expand.AsCommands)
	}
	_, err := io.WriteString(a.stdout, text)
	a.BookExpansion(reply.Ref, text)
	if err == nil && !reply.Found {
		return noMatch
	}
	return err
}

// answerRead prints what --lines and --prompt select from a file that was just read.
func (a *app) answerRead(blob stash.Blob, request pipeline.Request, flags readFlags) error {
	reply, err := a.service().ExpandBlob(context.Background(), blob,
		expand.Request{Lines: flags.lines, Prompts: flags.prompts, Budget: request.Options.Budget})
	if err != nil {
		return err
	}
	if blob.Store == nil && request.Original.Dropped() > 0 {
		reply.Notes = append(reply.Notes, "the middle was dropped at the capture limit, so later line numbers differ from the input's")
	}
	return a.printReply(reply, formatOf(flags.json, false))
}
