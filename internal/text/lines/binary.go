package lines

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Samples spread over the whole output decide whether it is text.
const (
	sniffs     = 16
	sniffBytes = 1024
)

// padding is a run of NULs that says nothing either way: a hole in a rotated log, or filler in an archive.
var padding = strings.Repeat("\x00", 16)

// Binary reports whether the content is not meant to be read as text. NULs, the
// separators of find -print0, a few Latin-1 letters or a dumped body do not make
// a log binary: that would hide it for no reason.
func (d *Doc) Binary() bool {
	samples, texts := 0, 0
	for at := 0; at < len(d.text); at += max(sniffBytes, len(d.text)/sniffs) {
		sample := d.text[at:min(len(d.text), at+sniffBytes)]
		if sample = strings.ReplaceAll(sample, padding, ""); len(sample) < min(len(padding), len(d.text)) {
			continue
		}
		if samples++; isText(sample) {
			texts++
		}
	}
	if samples == 0 && len(d.text) > 0 {
		rest := strings.Trim(d.text, "\x00")
		return rest == "" || !isText(rest[:min(len(rest), sniffBytes)])
	}
	return texts*4 < samples
}

func isText(sample string) bool {
	controls, invalid := 0, 0
	for _, r := range sample {
		switch {
		case r == utf8.RuneError:
			invalid++
		case r < ' ' && (r < '\a' || r > '\r') && r != escape:
			controls++
		}
	}
	noisy := controls*50 > len(sample) && invalid*10 > len(sample)
	return controls*10 <= len(sample) && !noisy
}

// showNULs writes each run of NULs as a symbol, with its length if it is long.
func showNULs(line string) string {
	var out strings.Builder
	for {
		at := strings.IndexByte(line, 0)
		if at < 0 {
			return out.String() + line
		}
		rest := strings.TrimLeft(line[at:], "\x00")
		out.WriteString(line[:at])
		if run := len(line) - at - len(rest); run > 3 {
			out.WriteString("␀×" + strconv.Itoa(run) + " ")
		} else {
			out.WriteString(strings.Repeat("␀", run))
		}
		line = rest
	}
}
