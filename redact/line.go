package redact

// maxPasses bounds the rescans of a line, which go on while masking one value uncovers another.
const maxPasses = 8

// A verdict is what becomes of one line.
type verdict struct {
	line   []byte
	masked int
	state  state // for the next line
	// undecided is set when a later line may yet spare a value, which is masked in line.
	undecided    bool
	readMentions bool
}

// judge masks the secrets that start in a raw line, apart from its first head and last tail bytes, and adds them to
// learner. It scans its own result until nothing changes, so that redacting twice gives the same text as once.
func (w *Writer) judge(line []byte, around *surroundings, head, tail int, learner *memory) verdict {
	v := verdict{line: line}
	entering := w.state
	w.line.load(line)
	source := w.isSource(w.line.text, around, &entering.hunk, head > 0)
	for pass := range maxPasses {
		s := w.scanLine(entering, around, source)
		if secrets := s.merged(); pass == 0 && !source && len(secrets) > 0 && s.quotesSource(secrets, w.unmentioned+len(around.before)) {
			source, v.readMentions = true, s.readMentions
			s = w.scanLine(entering, around, source)
		}
		v.undecided, v.readMentions = v.undecided || s.undecided, v.readMentions || s.readMentions
		// A caller's rule may mask the very line that opens a block.
		if pass == 0 {
			v.state = s.state
		} else if s.block.kind == keyBlock || v.state.block.kind != keyBlock {
			v.state.block = s.block
		}
		if !v.undecided {
			s.teach(learner)
		}
		if s.findKnown(learner); learner != w.known {
			s.findKnown(w.known)
		}
		var out []byte
		copied, limit := 0, len(v.line)-tail
		for _, secret := range s.merged() {
			raw := w.line.rawSpan(secret)
			if raw.start < head || raw.start >= limit {
				continue
			}
			out, copied = w.line.appendMarker(append(out, v.line[copied:raw.start]...), secret), raw.end
			if pass == 0 || !contains(s.text[secret.start:secret.end], Marker) {
				v.masked++
			}
		}
		if copied == 0 {
			break
		}
		tail = min(tail, len(v.line)-copied)
		v.line = append(out, v.line[copied:]...)
		w.line.load(v.line)
	}
	return v
}

// isSource reports whether the command or a header says that the line is source code, and moves h past it.
func (w *Writer) isSource(text []byte, around *surroundings, h *hunk, resumed bool) bool {
	if resumed {
		return w.longIsSource
	}
	if s := (scanner{text: text, around: around}); s.opensSourceDiff() {
		h.inFile = true
	}
	w.longIsSource = h.advance(text) || w.allSource || w.r.run.isSearchHit(text)
	return w.longIsSource
}

func (w *Writer) scanLine(entering state, around *surroundings, source bool) *scanner {
	s := &scanner{r: w.r, text: w.line.text, source: source, around: around, state: entering}
	if source {
		s.nest = nest{}
	}
	s.findBlocks()
	s.continueNest()
	s.scan()
	if !source && s.asksSecret() {
		s.findAskedSecret()
	}
	return s
}

func (s *scanner) teach(m *memory) {
	for _, l := range s.lessons {
		for _, value := range l.values() {
			m.add(value)
		}
	}
}
