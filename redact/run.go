package redact

import (
	"slices"
	"sync"

	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/text/filetype"
)

// A Run describes where an output comes from. Every field may be left out.
type Run struct {
	// Command is the argv, or one line for a shell.
	Command []string
	// File is the file that the output is, if it is one.
	File string
	// ReadFile returns a source file that the command or its output names, or nil. The name may be a pattern,
	// such as *.go. It lets a line of code be told from the other output round it.
	// It is called only about a line that would be masked otherwise.
	ReadFile func(name string) []byte
	// Settings returns the contents of files that may hold the run's secrets, such as the project's .env.
	// It is called at most once, when there is something to check.
	Settings func() [][]byte
}

// ForRun returns a Redactor for the streams and the arguments of one run. What it masks in any of them, or finds in
// the run's settings, it masks in all of them from then on. It judges each line by the file that the line comes from,
// and gives source code the rules of [Options.Source]. Its memory is bounded.
func (r *Redactor) ForRun(about Run) *Redactor {
	derived := *r
	state := &run{Run: about}
	state.reading = sync.OnceValue(state.readCommand)
	state.known = sync.OnceValue(func() *memory { return state.learnFirst(r) })
	derived.run = state
	return &derived
}

type run struct {
	Run
	reading func() reading
	known   func() *memory
	library library
}

// A reading is what a command says about the lines that it prints.
type reading struct {
	shell.Inputs
	allCode bool
	// asksSecret is set when the command prints a secret with no name beside it.
	asksSecret bool
	// namesSecret is set when it might.
	namesSecret bool
}

func (r *run) readCommand() (c reading) {
	if c.Inputs = shell.InputsOf(r.Command); r.File != "" {
		c.Inputs = shell.Inputs{Files: []string{r.File}, OnlyReads: true, Complete: true}
	}
	c.allCode = c.Complete && filetype.AllCode(c.Files)
	c.asksSecret = slices.ContainsFunc(c.Files, filetype.HoldsSecret) || slices.ContainsFunc(shell.Parse(r.Command).Parts, func(part shell.Part) bool {
		return slices.ContainsFunc(part.Stages, asksForSecret)
	})
	c.namesSecret = slices.ContainsFunc(r.Command, namesSecret)
	return c
}

// learnFirst returns a memory of the secrets in the run's command line and settings.
func (r *run) learnFirst(rules *Redactor) *memory {
	known := new(memory)
	rules.learnArgs(r.Command, known)
	values := SecretValues(shell.Parse(r.Command).Assigns)
	if r.Settings != nil {
		for _, text := range r.Settings() {
			values = append(values, namedSecrets(text)...)
		}
	}
	for _, value := range values {
		known.add(value)
	}
	return known
}
