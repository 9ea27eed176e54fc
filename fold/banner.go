package fold

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// placeholderRef sizes a display before its ref is known, with room for a ref
// that a collision has lengthened.
const placeholderRef = "0a1b2c3d4e5f6a"

const queries = " --lines A-B | --grep PAT | --prompt Q"

// Under these limits the usual banner would crowd out the output.
const (
	terseBytes         = 600
	terseTokens Tokens = 150
)

// print returns the whole display of p.
func (j *job) print(p plan, ref string) string {
	name := p.name
	if j.Mode != Task && p.label != Binary {
		name += "·" + string(j.Mode)
	}
	notes, how := p.notes, queries
	switch isTerse := !(rank.Size{Tokens: terseTokens, Bytes: terseBytes}).Fits(j.limits()[scan.Log]); {
	case p.label == Binary:
		how = " --raw"
	case isTerse || j.rerun != nil && len(j.rerun.unchanged) > 0:
		how = ""
	case p.listsMore:
		how = " --failures |" + queries
	case len(notes) == 0:
		folded := j.size.Tokens - tokens.Estimate(p.body)
		for _, span := range j.seen() {
			folded -= tokens.Estimate(j.doc.Slice(span))
		}
		notes = []string{fmt.Sprintf("%s of %s tokens folded", max(0, folded), j.size.Tokens)}
	}
	return p.body + banner(j.original, j.source.Partial, name, notes, ref, how)
}

// Banner returns the line that tells a reader, who has been shown an original
// in some other way, how to query it.
func Banner(original Original, name string, ref cas.Ref) string {
	return banner(original, "", name, nil, ref.String(), queries)
}

func banner(original Original, partial, name string, notes []string, ref, how string) string {
	if original.masked > 0 {
		notes = append(notes, render.MaskedNote(original.masked))
	}
	whole := "complete output"
	if partial != "" {
		notes, whole = append(notes, partial), "what was kept"
	}
	if original.dropped > 0 {
		whole = humanize.Bytes(uint64(original.dropped)) + " dropped past the capture limit; the rest"
	}
	return fmt.Sprintf("[pleat:%s %s: pleat expand-ref %s%s]\n", name, strings.Join(append(notes, whole), "; "), ref, how)
}

// maskedNote follows an output that is shown whole. A reader who writes that
// text back must know that it is not what the command printed.
func (j *job) maskedNote() string {
	if j.original.masked == 0 {
		return ""
	}
	return "[pleat: " + render.MaskedNote(j.original.masked) + "]\n"
}

func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
