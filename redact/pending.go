package redact

import (
	"bytes"
	"slices"
)

// Pending returns as much of the unfinished line as is safe to show, such as the prompt of a command that has gone
// quiet. It is redacted, and cut before anything that could be the start of a secret, so it is a prefix of what the
// Writer passes on later. Only a caller's pattern that spans words can break that. Pending changes no state.
func (w *Writer) Pending() []byte {
	if w.block.kind == keyBlock || contains(w.held, blockOpener) {
		return nil
	}
	settled := w.held[:w.settledLength()]
	// The rules decide on a value by what follows it. Show what they agree on, whichever way the line goes on.
	var shown []byte
	for i, ending := range []string{"", "x", " and so on", "7Qz9Xk2Jw8Vb4Zq6Kx3J", `7Qz9Xk2J"'`, "7Qz9@host", "=7Qz9", "(", ","} {
		trial := Writer{r: w.r, block: w.block}
		line := trial.redactLine(slices.Concat(w.held, []byte(ending)), w.sent, 0)
		if i == 0 {
			shown = (&Writer{r: w.r, block: w.block}).redactLine(slices.Clone(settled), w.sent, 0)
		}
		same := 0
		for same < min(len(shown), len(line)) && shown[same] == line[same] {
			same++
		}
		shown = shown[:same]
	}
	return shown[min(w.sent, len(shown)):]
}

// settledLength returns the length of the held line without an ending that more bytes could turn into a secret.
func (w *Writer) settledLength() int {
	var v view
	v.load(w.held)
	text := v.text
	end := bytes.LastIndexAny(text, " \t\x00") + 1
	if word := text[end:]; hasSuffix(word, ">", "?", "]", "...", ":") && len(word) < minKey && !digit.some(word) && len(w.r.patterns) == 0 {
		end = len(text) // a prompt
	}
	if number := (digit | blank).skipBack(text, end); digit.count(text[number:end]) >= 4 {
		end = digit.find(text, number) // the first groups of a card number
	}
	if end < len(text) && end > 0 && at(text, end-1) == 0 {
		end = 0 // half a character of UTF-16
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
