package query

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/pleat/pleat/internal/lines"
)

// A jsonStream yields the JSON values of an output, and passes over the lines
// that tools print round them. It is a gojq.Iter.
type jsonStream struct {
	text   string
	offset int
	// lineAt maps an offset in text to a line of the output.
	lineAt func(offset int) int
	// scalars is set when every line is JSON; among other text, a number is a stray word.
	scalars               bool
	skipped, firstSkipped int
	fault                 error
}

func newJSONStream(o *Output, within []Span) *jsonStream {
	var text strings.Builder
	spans := o.within(within)
	for _, span := range spans {
		for raw := range strings.Lines(o.doc.Slice(span)) {
			// A test event is itself the JSON that is wanted.
			if raw = strings.TrimSuffix(raw, "\n"); !o.doc.TestEvents() || !strings.HasPrefix(raw, "{") {
				raw = o.doc.Tidy(raw)
			}
			text.WriteString(raw)
			text.WriteByte('\n')
		}
	}
	s := &jsonStream{text: text.String()}
	s.scalars = !strings.ContainsAny(s.text[:min(len(s.text), 1)], "{[") && allScalars(s.text)
	s.lineAt = func(offset int) int { return nthLine(spans, strings.Count(s.text[:offset], "\n")) }
	return s
}

func allScalars(text string) bool {
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" && !json.Valid([]byte(line)) {
			return false
		}
	}
	return true
}

func nthLine(spans []lines.Span, n int) int {
	for _, span := range spans {
		if n < span.Len() {
			return span.First + n
		}
		n -= span.Len()
	}
	return 0
}

// Next returns the next value.
func (s *jsonStream) Next() (value any, ok bool) {
	for {
		rest := strings.TrimLeft(s.text[s.offset:], " \t\r\n\x1e")
		if s.offset = len(s.text) - len(rest); rest == "" {
			return nil, false
		}
		bad := 0
		if rest[0] == '{' || rest[0] == '[' || s.scalars {
			decoder := json.NewDecoder(strings.NewReader(rest))
			decoder.UseNumber()
			err := decoder.Decode(&value)
			end := int(decoder.InputOffset())
			// "[1] 4242" is a line of text.
			if err == nil && strings.ContainsAny(strings.TrimLeft(rest[end:], " \t")[:1], "\n\r{[") {
				s.offset += end
				return value, true
			}
			bad = s.broken(rest, err)
		}
		end := bad + strings.IndexByte(rest[bad:], '\n') + 1
		if s.skipped == 0 {
			s.firstSkipped = s.lineAt(s.offset)
			s.fault = cmp.Or(s.fault, fmt.Errorf("line %d is other text", s.firstSkipped))
		}
		s.skipped += strings.Count(rest[:end], "\n")
		s.offset += end
	}
}

// broken returns an offset in the last line of the broken value that rest starts
// with. Its inner objects must not be taken for values of their own.
func (s *jsonStream) broken(rest string, err error) int {
	if s.fault == nil && err != nil {
		s.fault = fmt.Errorf("the value on line %d: %w", s.lineAt(s.offset), err)
	}
	end := 0
	for line := range strings.Lines(rest) {
		if end > 0 && !strings.ContainsAny(line[:1], " \t]}\"") {
			break
		}
		end += len(line)
	}
	return end - 1
}
