package redact

import (
	"bytes"
	"slices"
)

// Pending returns as much of the unfinished line as is safe to show, such as the prompt of a command that has gone
// quiet. It is redacted, and cut before anything that could be the start of a secret, so it is a prefix of what the
// Writer passes on later. A caller's pattern that spans words and starts with no fixed text can break that.
// Pending changes no state.
func (w *Writer) Pending() []byte {
	if w.block.kind == keyBlock || contains(w.held, blockOpener, "\x00") {
		return nil
	}
	shown := w.trial(slices.Clone(w.held[:w.settledLength()]))
	for _, ending := range endings {
		line, same := w.trial(slices.Concat(w.held, []byte(ending))), 0
		for same < min(len(shown), len(line)) && shown[same] == line[same] {
			same++
		}
		shown = shown[:same]
	}
	shown = bytes.TrimSuffix(shown, []byte(Marker)) // the value may go on
	return shown[min(w.sent, len(shown)):]
}

// The rules decide on a value by what follows it. These endings stand for the ways in which a line can go on and
// turn a decision, and Pending shows only what comes out the same with all of them.
var endings = []string{"", "x", noise + noise + noise, noise + `"'`, noise + "@host", "=" + noise, "(", ",", "${", ";}", " and a password"}

const noise = "7Qz9Xk2J"

// trial redacts a line as the Writer would, and leaves the Writer alone.
func (w *Writer) trial(line []byte) []byte {
	return (&Writer{r: w.r, block: w.block}).redactLine(line, w.sent, 0)
}

// settledLength returns the length of the held line without an ending that more bytes could turn into a secret.
func (w *Writer) settledLength() int {
	var v view
	v.load(w.held)
	text := v.text
	end := bytes.LastIndexAny(text, " \t") + 1
	if word := text[end:]; hasSuffix(word, ">", "?", "]", "...", ":") && len(word) < minKey && !digit.some(word) && len(w.r.patterns) == 0 {
		end = len(text) // a prompt
	}
	if number := (digit | blank).skipBack(text, end); digit.count(text[number:end]) >= 4 {
		end = digit.find(text, number) // the first groups of a card number
	}
	for _, literal := range w.r.literals {
		for i := max(0, len(text)-len(literal)+1); i < end; i++ {
			if len(text)-i <= len(literal) && literal[:len(text)-i] == string(text[i:]) {
				end = i
			}
		}
	}
	for _, re := range w.r.patterns {
		if prefix, _ := re.LiteralPrefix(); prefix != "" {
			if i := bytes.Index(text[:end], []byte(prefix)); i >= 0 {
				end = i
			}
		}
	}
	if end == len(text) {
		return len(w.held)
	}
	return v.rawPosition(end)
}
