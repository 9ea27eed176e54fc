package query

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/redact"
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
			text.WriteString(withValidValues(raw))
			text.WriteByte('\n')
		}
	}
	s := &jsonStream{text: text.String()}
	s.scalars = !strings.ContainsAny(s.text[:min(len(s.text), 1)], "{[") && allScalars(s.text)
	s.lineAt = func(offset int) int { return nthLine(spans, strings.Count(s.text[:offset], "\n")) }
	return s
}

// bareValues are what redaction and Python leave where JSON allows no word, and what jq makes of them.
var bareValues = [...][2]string{{redact.Marker, `"` + redact.Marker + `"`}, {"NaN", "null"}, {"Infinity", "1.7976931348623157e308"}}

func withValidValues(line string) string {
	if !slices.ContainsFunc(bareValues[:], func(value [2]string) bool { return strings.Contains(line, value[0]) }) {
		return line
	}
	var out strings.Builder
	copied, inString := 0, false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case !inString:
			for _, value := range bareValues {
				if strings.HasPrefix(line[i:], value[0]) {
					out.WriteString(line[copied:i] + value[1])
					copied = i + len(value[0])
				}
			}
		}
	}
	return out.String() + line[copied:]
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
			if err == nil && strings.HasPrefix(rest[end:], ",\n") {
				end++ // an item of an array, selected by its lines
			}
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
