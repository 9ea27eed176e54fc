package main

import (
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// embeddingProgress returns what draws a bar while a person waits for embeddings, or nil.
func (a *app) embeddingProgress() func(done, total int) {
	if !term.IsTerminal(int(a.stderr.Fd())) {
		return nil
	}
	var bar *progressbar.ProgressBar
	return func(done, total int) {
		if bar == nil && done < total {
			bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(a.stderr), progressbar.OptionSetDescription("embedding"),
				progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(), progressbar.OptionSetRenderBlankState(true))
		}
		if bar != nil {
			_ = bar.Set(done)
		}
	}
}
