package pipeline

import (
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/app/stash"
)

// Keep stashes an output with its run, and shows nothing.
func (p *Pipeline) Keep(r Request) (stash.Location, error) {
	location, err := p.Stash.Put(r.Original.Bytes())
	if err != nil {
		return location, err
	}
	// The blob is safe; without its run it only lists less well.
	_ = location.Store.Record(location.Digest, cas.Run{
		Time: time.Now().UTC(), Command: p.redactor.Args(r.Source.Command), File: p.redactor.String(r.Source.File),
		Dir: p.redactor.String(r.dir()), Stream: r.Stream, Exit: r.Source.Exit, Dropped: r.Original.Dropped(),
	})
	return location, nil
}

// Announce calls OnStashed.
func (p *Pipeline) Announce(location stash.Location) {
	for _, stashed := range p.OnStashed {
		stashed(location)
	}
}
