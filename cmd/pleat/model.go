package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/internal/app/model"
	"github.com/pleat/pleat/internal/app/stash"
)

func newModel(a *app) *cobra.Command {
	return newGroup("model", "Manage the word vectors that let questions use other words than the output",
		newModelPull(a), newModelList(a), newModelRemove(a))
}

func newModelPull(a *app) *cobra.Command {
	var pull model.Pull
	cmd := &cobra.Command{
		Use:   "pull [NAME]",
		Short: "Get a model, and use it for questions from now on",
		Long: `Download a model from the Hugging Face hub, or read it from a folder, and keep a small table of its
word vectors. The default is ` + string(model.Default) + `. Another needs a
model.safetensors and a WordPiece vocabulary in tokenizer.json or vocab.txt.

Exit status: 0, or 2 for an error.`,
		Example:           "  pleat model pull\n  pleat model pull --from ~/models/all-MiniLM-L6-v2",
		Args:              wantArgs(0, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			pull.Name = strings.Join(args, "")
			return a.pullModel(cmd.Context(), pull)
		},
	}
	cmd.Flags().StringVar(&pull.From, "from", "", "read the model's files from `DIR`, and download nothing")
	_ = cmd.MarkFlagDirname("from")
	return cmd
}

func (a *app) pullModel(ctx context.Context, pull model.Pull) error {
	line := a.newProgressLine()
	pull.Progress = line.transfer("downloading")
	pull.Warn = func(faults ...error) {
		line.show("")
		a.warn(faults...)
	}
	pulled, err := model.ShelfOf(a.Settings).Pull(ctx, pull)
	if line.end(); err != nil {
		return err
	}
	use := "questions now use it"
	if !pulled.InUse {
		use = "to use it, set PLEAT_WORD_MODEL=" + string(pulled.Name)
	}
	return a.printf("pulled %s (%s); %s\n", pulled.Name, size(pulled.Bytes), use)
}

// offerModel asks a person at a terminal whether to pull a model, and tells anyone else how to.
func (a *app) offerModel(install *cobra.Command, _ []string) error {
	shelf := model.ShelfOf(a.Settings)
	dryRun, _ := install.Flags().GetBool("dry-run")
	if _, pulled := shelf.InUse(); pulled || shelf.Off() || dryRun {
		return nil
	}
	const benefit = "Questions can also find lines that say the same in other words, with a small model"
	command := shelf.Wanted().PullCommand()
	if !a.onTerminal() {
		return a.printf("%s. To get it, run: %s\n", benefit, command)
	}
	if !a.confirm(fmt.Sprintf("%s.\nDownload %s from Hugging Face now?", benefit, shelf.Wanted())) {
		return a.printf("To get it later, run: %s\n", command)
	}
	// The agent is connected whether or not this works.
	if err := a.pullModel(install.Context(), model.Pull{}); err != nil {
		a.warn(err)
	}
	return nil
}

func newModelList(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "ls", Short: "List the pulled models", Args: wantArgs(0, 0),
		RunE: func(*cobra.Command, []string) error { return a.listModels(asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) listModels(asJSON bool) error {
	type row struct {
		model.Model
		Source  string `json:"source,omitempty"`
		Damaged bool   `json:"damaged"`
	}
	shelf, rows := model.ShelfOf(a.Settings), []row{}
	for _, m := range shelf.List() {
		info, err := m.Check()
		rows = append(rows, row{m, info.Source, err != nil})
	}
	if asJSON {
		return a.printJSON(rows)
	} else if len(rows) == 0 {
		return a.printf("No model has been pulled. To get one, run: %s\n", shelf.Wanted().PullCommand())
	}
	table := newTable(a.stdout, "NAME", "STATE", "SIZE", "PULLED", "PATH")
	for _, r := range rows {
		state := "unused"
		if r.Damaged {
			state = "damaged"
		} else if r.InUse {
			state = "in use"
		}
		table.row(string(r.Name), state, size(r.Bytes), fmt.Sprint(stash.Age(r.Pulled), " ago"), r.Path)
	}
	return table.Flush()
}

func newModelRemove(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "rm [NAME]", Short: "Remove a pulled model; the name may be left out if there is only one", Args: wantArgs(0, 1),
		ValidArgsFunction: func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
			for _, m := range model.ShelfOf(a.Settings).List() {
				names = append(names, string(m.Name))
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			removed, err := model.ShelfOf(a.Settings).Remove(strings.Join(args, ""))
			if err != nil {
				return err
			}
			return a.printf("removed %s\n", removed.Name)
		},
	}
}
