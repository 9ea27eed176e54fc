package fold

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// placeholderRef sizes a display before its ref is known, with room for a ref
// that a collision has lengthened.
const placeholderRef = "0a1b2c3d4e5f6a"

const queries = ` --lines A-B | --grep PAT | --prompt "q1, q2"`

// Under these limits the usual banner would crowd out the output.
const (
	terseBytes         = 600
	terseTokens Tokens = 150
)

// print returns the whole display of p.
func (f *folder) print(p plan, ref string) string {
	name := p.name
	if f.Mode != Task && p.label != Binary {
		name += "·" + string(f.Mode)
	}
	notes, how := p.notes, queries
	if p.label == Binary {
		how = " --raw"
	} else {
		folded := max(0, f.size-tokens.Estimate(p.body))
		notes = append([]string{fmt.Sprintf("%s of %s tokens folded", folded, f.size)}, notes...)
	}
	if f.MaxBytes > 0 && f.MaxBytes < terseBytes || f.Threshold < terseTokens {
		notes, how = p.notes, ""
	}
	return p.body + banner(f.original, f.source.Partial, name, notes, ref, how)
}

// Banner returns the line that tells a reader, who has been shown an original
// in some other way, how to query it.
func Banner(original Original, name string, ref cas.Ref) string {
	return banner(original, "", name, nil, ref.String(), queries)
}

func banner(original Original, partial, name string, notes []string, ref, how string) string {
	if original.masked > 0 {
		notes = append(notes, maskedCount(original.masked))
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
func (f *folder) maskedNote() string {
	if f.original.masked == 0 {
		return ""
	}
	return "[pleat: " + maskedCount(f.original.masked) + "]\n"
}

func maskedCount(n int) string { return render.Counted(n, "values") + " masked" }

func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
