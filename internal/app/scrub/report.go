package scrub

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/internal/app/stash"
	"github.com/pleat/pleat/internal/text/render"
)

// maxListedChanges keeps the report of a large stash short. Changes that call for action are always listed.
const maxListedChanges = 20

// Everything scrubs the stores, checks the project's evidence, and passes its report to say line by line.
// It returns what keeps the scrub from being complete. That includes the settings' problems with redaction,
// since a pattern that is lost leaves its secrets in place.
func (s Scrubber) Everything(stores []*cas.Store, problems []error, say func(line string)) (faults []error) {
	changes, unlisted := 0, 0
	s.OnChange = func(change Change) {
		if changes++; changes > maxListedChanges && !change.Pushed && !change.Damaged {
			unlisted++
		} else {
			say(change.String())
		}
	}
	report := s.Scrub(stores)
	if unlisted > 0 {
		say(fmt.Sprintf("and %d more", unlisted))
	}
	for _, dir := range settings.PleatDirs() {
		for _, found := range s.CheckEvidence(dir, &report) {
			say(fmt.Sprintf("%s: %s in evidence, which is never rewritten; delete the file if you can spare it",
				s.Redactor("", fold.Source{}).String(found.Path), render.Counted(found.Values, "secret values")))
		}
	}
	if _, found := errors.AsType[settings.RedactionProblem](errors.Join(problems...)); found {
		report.fault(errors.New("config.toml has a fault, so some of your patterns may not have been applied"))
	}
	say(report.summary(s.DryRun))
	for _, fault := range report.Faults {
		faults = append(faults, fmt.Errorf("%w; fix that and run pleat scrub-cache again", fault))
	}
	return faults
}

// String describes the change in one line.
func (c Change) String() string {
	var parts []string
	if c.Values > 0 {
		parts = append(parts, render.Counted(c.Values, "values"))
	}
	if c.Runs > 0 {
		parts = append(parts, render.Counted(c.Runs, "run records"))
	}
	if len(parts) == 0 {
		parts = []string{"left by an interrupted scrub"}
	}
	line := fmt.Sprintf("%s: %s", c.Ref, strings.Join(parts, ", "))
	if !c.Run.Time.IsZero() {
		line += " (" + stash.Describe(c.Run) + ")"
	}
	if c.Damaged {
		line += "; damaged and unreadable, so it goes whole"
	}
	if c.Pushed {
		line += fmt.Sprintf("; it was pushed as it stood, so withdraw it with: pleat stash rm --remote %s", c.Ref)
	}
	return line
}

func (r Report) summary(dryRun bool) string {
	mask, remove := "masked", "removed"
	if dryRun {
		mask, remove = "would mask", "would remove"
	}
	var masked, removed []string
	add := func(list *[]string, n int, what string) {
		if n > 0 {
			*list = append(*list, what)
		}
	}
	add(&masked, r.Blobs, render.Counted(r.Values, "values")+" in "+render.Counted(r.Blobs, "blobs"))
	add(&masked, r.Runs, "secrets in "+render.Counted(r.Runs, "run records"))
	add(&removed, r.Indexes, render.Counted(r.Indexes, "index folders"))
	add(&removed, r.Vectors, render.Counted(r.Vectors, "vector files"))
	add(&removed, r.Leftovers, render.Counted(r.Leftovers, "leftover files"))
	summary := "checked " + render.Counted(r.Checked, "blobs")
	if len(masked) > 0 {
		summary += "; " + mask + " " + strings.Join(masked, " and ")
	} else if len(r.Faults) == 0 {
		summary += "; nothing to mask"
	}
	if len(removed) > 0 {
		summary += "; " + remove + " " + strings.Join(removed, ", ")
	}
	return summary
}
