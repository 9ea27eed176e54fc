package formats

import (
	"encoding/json"
	"strings"
	"unsafe"

	"github.com/pleat/pleat/internal/text/lines"
)

// maxAround is how many lines may come before or after a document: HTTP
// headers, a warning, the echo of a script.
const maxAround = 40

// jsonDocument handles one value, or several that each span lines.
func jsonDocument(in Input) (Result, bool) {
	first, ok := in.firstLine(func(text string) bool {
		rest := strings.TrimLeft(text[min(1, len(text)):], " ")
		return strings.HasPrefix(text, "{") && (rest == "" || rest[0] == '"') ||
			strings.HasPrefix(text, "[") && (rest == "" || strings.ContainsAny(rest[:1], `{["`) || in.Doc.Len() == 1)
	})
	if !ok || in.looksLikeJSONLines() {
		return Result{}, false
	}
	var last int
	walk := func(v visitor) bool {
		s := jsonScanner{text: strings.TrimPrefix(in.Doc.Content()[in.Doc.Offset(first):], byteOrderMark), line: first}
		for last = 0; s.atContainer() && (last == 0 || s.startsValue()); last = s.closedAt {
			if !s.walk(v) {
				return false
			}
		}
		return last > 0
	}
	t := newTree(in, "values")
	if !walk(t) {
		return Result{}, false
	}
	data := lines.Span{First: first, Last: last}
	if !in.isMostly(data) {
		return Result{}, false
	}
	return t.result("json", data, walk), true
}

// firstLine returns the line at which a document starts, if that is near the top.
func (in Input) firstLine(starts func(text string) bool) (int, bool) {
	for n := 1; n <= min(maxAround, in.Doc.Len()); n++ {
		if starts(strings.TrimRight(strings.TrimPrefix(in.Doc.Raw(n), byteOrderMark), "\r")) {
			return n, true
		}
	}
	return 0, false
}

// isMostly reports whether the output is data and little else.
func (in Input) isMostly(data lines.Span) bool {
	return in.Doc.Len()-data.Last <= maxAround && len(in.Doc.Slice(data))*10 >= len(in.Doc.Content())*7
}

func isJSONRecord(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, `{`) && strings.HasSuffix(text, "}") || strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]")
}

func (in Input) looksLikeJSONLines() bool {
	numbers, _ := in.sample(16)
	records := 0
	for _, n := range numbers {
		if text := in.Doc.Text(n); lines.Indent(text) == 0 && isJSONRecord(text) {
			records++
		}
	}
	return records >= 2 && records*10 >= len(numbers)*7
}

// jsonLines handles a record on each line. Other lines, such as a panic's, stay.
func jsonLines(in Input) (Result, bool) {
	if !in.looksLikeJSONLines() {
		return Result{}, false
	}
	t := newTree(in, "records")
	var others []int
	for n, text := range in.Doc.Lines(in.Doc.All()) {
		switch s := (jsonScanner{text: text, line: n}); {
		case isJSONRecord(text) && isValidJSON(text):
			if s.checked = true; !s.atContainer() || !s.walk(t) {
				return Result{}, false
			}
		case strings.TrimSpace(text) != "":
			t.interrupt()
			if others = append(others, n); len(others) > maxAround+n/3 {
				return Result{}, false
			}
		}
	}
	if t.shapes.document() == nil {
		return Result{}, false
	}
	result := in.data("ndjson", t.omissions(), func(p *page) {
		p.Share(2, func() {
			for _, span := range t.errors.lines() {
				p.Show(span)
			}
		})
		p.Share(3, func() { t.errors.describe(p) })
		p.Share(2, func() { showOthers(p, others) })
		p.Show(lines.One(1))
		p.Show(lines.One(in.Doc.Len()))
		t.describe(p)
	})
	result.Errors = t.errors.list()
	if in.Failed && len(others) > 0 {
		// The program died of something that it did not log, which the fold ranks better.
		result.Describe = nil
	}
	return result, true
}

func showOthers(p *page, others []int) {
	for _, failuresOnly := range []bool{true, false} {
		for _, n := range others {
			if (!failuresOnly || p.in.Kinds.Kind(n).IsFailure()) && !p.Show(lines.One(n)) {
				return
			}
		}
	}
}

// isValidJSON also takes the NaN and Infinity that Python writes.
func isValidJSON(text string) bool {
	if json.Valid(unsafe.Slice(unsafe.StringData(text), len(text))) { // which only reads, so 50 MB need no copy
		return true
	}
	finite := strings.ReplaceAll(strings.ReplaceAll(text, "NaN", "0"), "Infinity", "0")
	return len(finite) < len(text) && json.Valid([]byte(finite))
}

// A jsonScanner cuts JSON into tokens, and leaves the grammar to json.Valid.
// A json.Decoder's Token gives no line numbers, and allocates for every value.
type jsonScanner struct {
	text     string
	at, line int
	closedAt int  // the last line of the value just walked
	checked  bool // text is known to be valid
}

// atContainer skips white space and reports whether an object or array follows.
func (s *jsonScanner) atContainer() bool {
	for ; s.at < len(s.text) && s.text[s.at] <= ' '; s.at++ {
		if s.text[s.at] == '\n' {
			s.line++
		}
	}
	return s.at < len(s.text) && (s.text[s.at] == '{' || s.text[s.at] == '[')
}

// startsValue tells a further value from a line such as "[INFO] done".
func (s *jsonScanner) startsValue() bool {
	return s.text[s.at] == '{' || strings.ContainsAny(s.text[s.at+1:min(len(s.text), s.at+2)], "\r\n {[]\"")
}

// walk reads the object or array that comes next.
func (s *jsonScanner) walk(v visitor) bool {
	start := s.at
	lists := make([]bool, 0, 16)
	key, keyed := "", false
	for s.at < len(s.text) {
		c := s.text[s.at]
		switch c {
		case '\n':
			s.line++
			fallthrough
		case ' ', '\t', '\r', ',', ':':
			s.at++
			continue
		case '{', '[':
			if len(lists) == maxDepth {
				return false
			}
			v.open(key, c == '[', s.line)
			lists = append(lists, c == '[')
			s.at++
		case '}', ']':
			v.close(s.line)
			lists = lists[:len(lists)-1]
			if s.at++; len(lists) == 0 {
				s.closedAt = s.line
				return s.checked || isValidJSON(s.text[start:s.at])
			}
		default:
			token := s.token()
			if !keyed && !lists[len(lists)-1] {
				if c != '"' {
					return false
				}
				key, keyed = jsonString(token), true
				continue
			}
			v.value(key, token, lines.One(s.line))
		}
		key, keyed = "", false
	}
	return false
}

// token reads a string, with its quotes, or a number or constant.
func (s *jsonScanner) token() string {
	start, end := s.at, s.at+1
	if s.text[start] == '"' {
		for ; end < len(s.text) && s.text[end] != '"'; end++ {
			if s.text[end] == '\\' {
				end++
			}
		}
		end++
	} else {
		for end < len(s.text) && s.text[end] > ' ' && s.text[end] != ',' && s.text[end]|0x20 != '}' {
			end++
		}
	}
	s.at = min(end, len(s.text))
	return s.text[start:s.at]
}

// jsonString returns the text of a string token, and any other token as it is.
func jsonString(token string) string {
	if len(token) < 2 || token[0] != '"' {
		return token
	}
	if !strings.Contains(token, `\`) {
		return token[1 : len(token)-1]
	}
	var text string
	if json.Unmarshal([]byte(token), &text) != nil {
		return token
	}
	return text
}
