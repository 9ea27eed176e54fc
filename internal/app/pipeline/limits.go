package pipeline

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/internal/shell"
)

// LeavesAlone reports whether the user has turned folding off, for all commands or for this one.
func (p *Pipeline) LeavesAlone(command []string) bool {
	line := shell.Parse(command)
	if on, err := settings.ParseSwitch(line.Assigned(settings.FoldVariable)); err == nil {
		return !on
	}
	for _, words := range p.Settings.LeaveAlone {
		pattern := shell.ParsePattern(words)
		for _, part := range line.Parts {
			if slices.ContainsFunc(part.Stages, func(call shell.Call) bool { return call.Matches(pattern) }) {
				return true
			}
		}
	}
	return p.Settings.FoldOff
}

// options returns those of r, completed from the settings and the host's limits.
func (p *Pipeline) options(r Request) fold.Options {
	options := r.Options
	threshold, readThreshold := p.Settings.ChosenThresholds()
	options.Threshold, options.ReadThreshold = cmp.Or(options.Threshold, threshold), readThreshold
	options.Mode, options.RuleDirs = cmp.Or(options.Mode, p.Settings.Mode), p.Settings.RuleDirs()
	options.MaxBytes, options.MaxLines = p.room(r), cmp.Or(options.MaxLines, p.Host.Lines)
	options.Whole = p.LeavesAlone(r.Source.Command)
	return options
}

// room returns how many bytes the display of r may take, or 0 for any number.
func (p *Pipeline) room(r Request) int {
	return r.roomLeft(cmp.Or(r.Options.MaxBytes, p.Host.Room(r.failed())))
}

// ShowAll folds each stream of one command on its own. They share the limits:
// the smaller one may take half, and the larger one gets the rest.
func (p *Pipeline) ShowAll(requests []Request) []Result {
	order := []int{0, 1}[:len(requests)]
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Compare(len(requests[i].Original.Bytes()), len(requests[j].Original.Bytes()))
	})
	results := make([]Result, len(requests))
	bytesLeft, tokensLeft := p.room(requests[0]), requests[0].Options.Budget
	for done, i := range order {
		request, sharers := requests[i], len(order)-done
		if bytesLeft > 0 {
			request.Options.MaxBytes, request.TakenBytes = max(1, bytesLeft/sharers), 0
		}
		if tokensLeft > 0 {
			request.Options.Budget = max(1, tokensLeft/fold.Tokens(sharers))
		}
		results[i] = p.Show(request)
		bytesLeft -= min(len(results[i].Text), bytesLeft/2)
		tokensLeft -= min(results[i].TokensShown, tokensLeft/2)
	}
	return results
}
