package lines

import "unicode/utf8"

// sniffBytes is how much of the start decides whether an output is text.
const sniffBytes = 8192

// Binary reports whether the content is not meant to be read as text. A stray
// NUL, the separators of find -print0 or a few Latin-1 letters do not make a
// log binary: that would hide it for no reason.
func (d *Doc) Binary() bool {
	sample := d.text[:min(len(d.text), sniffBytes)]
	controls, invalid := 0, 0
	for _, r := range sample {
		switch {
		case r == utf8.RuneError:
			invalid++
		case r < ' ' && (r < '\a' || r > '\r') && r != escape:
			controls++
		}
	}
	return controls*10 > len(sample) || controls*50 > len(sample) && invalid*10 > len(sample)
}
