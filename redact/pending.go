package redact

import (
	"bytes"
	"slices"
)

// Pending returns as much of the text that is held back as is safe to show, such as the prompt of a command that has
// gone quiet. It is redacted, and cut before anything that could be the start of a secret, so it is a prefix of what
// the Writer passes on later. Two things can break that: a caller's pattern that spans words and starts with no fixed
// text, and a value that is only later shown to be a secret. Pending changes no state.
func (w *Writer) Pending() []byte {
	if len(w.waiting) > 0 {
		return w.trial(w.waiting[:lineEnd(w.waiting, 0)])
	}
	if len(w.held) == 0 || w.state.block.kind == keyBlock || w.state.nest.kind == tableNest && contains(w.held, w.state.nest.table.separator) || contains(w.held, blockOpener, "\x00") {
		return nil
	}
	w.prepare(w.held)
	shown := w.trial(w.held[:w.settledLength()])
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
var endings = []string{
	"", "x", gibberish + gibberish + gibberish, gibberish + `"'`, gibberish + "@host", "=" + gibberish, "(", ",", "${", ";}",
	" and a password", "ing more plain words", `"sensitive":true}`, `"},"kind":"Secret"}`, " | sudo -S",
}

const gibberish = "7Qz9Xk2J"

// trial redacts a line as the Writer would, and leaves the Writer alone. It stops before a value that is undecided.
func (w *Writer) trial(line []byte) []byte {
	trying := Writer{r: w.r, state: w.state, known: w.known, allSource: w.allSource, longIsSource: w.longIsSource, unmentioned: w.unmentioned}
	v := trying.judge(slices.Clone(line), &surroundings{earlier: w.history}, w.sent, 0, new(memory))
	if !v.undecided {
		return v.line
	}
	same := 0
	for same < min(len(line), len(v.line)) && line[same] == v.line[same] {
		same++
	}
	return v.line[:same]
}

// settledLength returns the length of the held line without an ending that more bytes could turn into a secret.
func (w *Writer) settledLength() int {
	var v view
	v.load(w.held)
	text := v.text
	end := bytes.LastIndexAny(text, " \t") + 1
	if word := text[end:]; hasSuffix(word, ">", "?", "]", "...", ":") && len(word) <= minFragment && !digit.some(word) && len(w.r.patterns) == 0 {
		end = len(text) // a prompt
	}
	if i := bytes.LastIndex(text, []byte(cdata)); i >= 0 && !contains(text[i:], closerOf(cdata)) {
		end = min(end, i)
	}
	if number := (digit | blank).skipBack(text, end); digit.count(text[number:end]) >= 4 {
		end = digit.find(text, number) // the first groups of a card number
	}
	end = min(end, w.r.literalsFor(text).unfinished(text), w.known.unfinished(text))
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
