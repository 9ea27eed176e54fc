package main

import (
	"fmt"
	"os"
	"sync"

	"golang.org/x/term"
)

// A progressLine rewrites one line of a terminal, and prints nothing anywhere
// else. It is safe for concurrent use.
type progressLine struct {
	out *os.File

	mu     sync.Mutex
	shown  string
	silent bool
}

func (a *app) newProgressLine() *progressLine {
	return &progressLine{out: a.stderr, silent: !term.IsTerminal(int(a.stderr.Fd()))}
}

// show replaces the line with text. An empty text erases it.
func (p *progressLine) show(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.replace(text)
}

func (p *progressLine) replace(text string) {
	if text != p.shown && !p.silent {
		_, _ = fmt.Fprintf(p.out, "\r%*s\r%s", len(p.shown), "", text)
		p.shown = text
	}
}

// end erases the line for good, since a transfer that timed out may still report.
func (p *progressLine) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.replace("")
	p.silent = true
}

// transfer returns what shows how many bytes of a job are done.
func (p *progressLine) transfer(job string) func(done, total int64) {
	return func(done, total int64) {
		p.show(fmt.Sprintf("%s: %3d%% of %s", job, 100*done/max(total, 1), size(total)))
	}
}

// embedding shows how many lines are embedded, until all are.
func (p *progressLine) embedding(done, total int) {
	if done < total {
		p.show(fmt.Sprintf("embedding: %d of %d lines", done, total))
	} else {
		p.show("")
	}
}
