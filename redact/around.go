package redact

import (
	"bytes"
	"iter"

	"github.com/pleat/pleat/internal/text/filetype"
)

// A rule may read this much of the lines before and after its own.
const (
	lookBehind     = 8 << 10
	lookAhead      = 32 << 10
	lookAheadLines = 64
)

// A surroundings is the raw text on both sides of a line.
type surroundings struct {
	// earlier and before precede the line, in that order. Each ends at the end of a line.
	earlier, before []byte
	after           []byte
	final           bool // no more will follow after
}

// linesBefore yields the lines that are not blank, nearest first, within limit bytes.
func (s *scanner) linesBefore(limit int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if s.around == nil {
			s.needsContext()
			return
		}
		for _, raw := range [...][]byte{s.around.before, s.around.earlier} {
			for len(raw) > 0 {
				line := lineBefore(raw, len(raw)-1, limit)
				if limit -= len(line) + 1; limit < 0 {
					return
				}
				raw = raw[:len(raw)-len(line)-1]
				if text := visible(line); text != nil && !yield(text) {
					return
				}
			}
		}
	}
}

// linesAfter yields the lines that are not blank. If a rule asks for one that has yet to come, it sets s.undecided,
// and the Writer holds the line back.
func (s *scanner) linesAfter() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if s.around == nil {
			s.needsContext()
			return
		}
		raw := s.around.after
		for i, lines := 0, 0; i < len(raw); {
			end := lineEnd(raw[:min(len(raw), lookAhead)], i)
			if end >= lookAhead {
				return
			}
			if text := visible(raw[i:end]); text != nil {
				if lines++; !yield(text) || lines == lookAheadLines {
					return
				}
			}
			i = end + 1
		}
		s.undecided = s.undecided || !s.around.final
	}
}

func (s *scanner) lineAbove() []byte {
	for line := range s.linesBefore(lookBehind) {
		return line
	}
	return nil
}

// visible returns the text of a raw line, or nil if that is blank.
func visible(raw []byte) []byte {
	var v view
	if v.load(raw); (blank | control).all(v.text) {
		return nil
	}
	return v.text
}

// A layout says where the content of a line stands, past whatever a tool has put in front of it.
type layout struct {
	start  int  // past the margin, the indentation and the sign of a diff
	body   int  // past the dash of a list or the sign of a Terraform plan too
	indent int  // of the body
	item   bool // a dash starts an item of a list
}

func layoutOf(line []byte) (l layout) {
	margin := marginEnd(line)
	l.start = margin
	if first, second := at(line, margin), at(line, margin+1); first == '+' || first == '-' && (second != ' ' || at(line, margin+2) == ' ') && !hasPrefix(line[margin:], "---") && !isFlagAt(line, margin) {
		l.start++
	}
	l.start = blank.skip(line, l.start)
	for l.body = l.start; oneOf(at(line, l.body), "-+~") && at(line, l.body+1) == ' '; l.body = blank.skip(line, l.body+1) {
		l.item = line[l.body] == '-'
	}
	// Terraform's minus marks what it will destroy.
	l.item = l.item && !hasPrefix(line[blank.skip(line, nameByte.skip(line, l.body)):], "= ")
	l.indent = l.body - margin
	return l
}

func isFlagAt(line []byte, i int) bool { return hasPrefix(line[i:], "--") && letter.has(at(line, i+2)) }

// startsLine reports whether nothing but a margin, indentation, a quote or export precedes position i.
func startsLine(text []byte, i int) bool {
	before := lineBefore(text, i, maxJudged)
	line := text[i-len(before) : min(len(text), i+2)]
	lead := before[min(len(before), layoutOf(line).body):]
	return len(before) < maxJudged && (len(lead) == 0 || among(bytes.TrimSpace(lead), `" ' export`))
}

// marginEnd returns the end of what grep, nl, git blame or a log has put before a line.
func marginEnd(line []byte) int {
	line = line[:min(len(line), 2*maxJudged)]
	if _, end := searchPrefix(line); end > 0 {
		return end
	}
	first := blank.skip(line, 0)
	number := digit.skip(line, first)
	word := line[:blank.find(line, 0)]
	switch after := blank.skip(line, len(word)); {
	case number > first && at(line, number) == '\t':
		return number + 1
	case number > first && hasPrefix(line[number:], `) "`): // redis-cli
		return number + len(") ")
	case number > 0 && first == 0 && oneOf(at(line, number), ":-") && !digit.has(at(line, number+1)):
		return number + 1
	case len(word) > 0 && hasPrefix(line[after:], "| ") && nameByte.all(word): // Docker Compose
		return after + len("| ")
	case len(word) > len("abcdef0") && hexDigit.all(word[1:]): // git blame
		for i := after; i < len(line); i++ {
			if line[i] == ')' && digit.has(line[i-1]) {
				return min(len(line), i+len(") "))
			}
		}
	}
	// A timestamp, after the job and the step that gh run view adds.
	start := 0
	if job := bytes.SplitN(line, []byte("\t"), 3); len(job) == 3 && len(job[0]) > 0 {
		start = len(line) - len(job[2])
	}
	if stamp := line[start:blank.find(line, start)]; len(stamp) >= len("2026-01-02T03:04:05") && stamp[4] == '-' && stamp[10] == 'T' {
		return min(len(line), start+len(stamp)+1)
	}
	return 0
}

// searchPrefix reads the file:12: that grep puts before a line, or its file-12- or file:. The file's type must be known.
func searchPrefix(line []byte) (file []byte, end int) {
	for i := 0; i < min(len(line), 2*maxJudged) && !wordEnd.has(line[i]); i++ {
		separator := line[i]
		if separator != ':' && separator != '-' || !dot.some(line[max(0, i-len(".properties")):i]) || !filetype.IsKnown(string(line[:i])) {
			continue
		}
		end = i + 1
		for range 2 { // the line, and perhaps the column
			if number := digit.skip(line, end); number > end && at(line, number) == separator {
				end = number + 1
			}
		}
		// The dash may be part of a longer name, as in vue.js-demo/.env.
		if rest := line[end:wordEnd.find(line, end)]; separator == '-' && end == i+1 && contains(rest, "/", ":") && contains(rest, ".") {
			continue
		}
		return line[:i], end
	}
	return nil, 0
}
