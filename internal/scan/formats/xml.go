package formats

import (
	"bytes"
	"encoding/xml"
	"io"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// textKey is the key of the text in an element that also has attributes or children.
const textKey = "text()"

func xmlDocument(in Input) (Result, bool) {
	first, ok := in.firstLine(func(text string) bool { return len(text) > 2 && text[0] == '<' && text[1] != ' ' })
	if !ok {
		return Result{}, false
	}
	var root string
	data := lines.One(first)
	walk := func(v visitor) (ok bool) {
		root, data.Last, ok = walkXML(in.Doc.Content()[in.Doc.Offset(first):], first, v)
		return ok && in.isMostly(data)
	}
	head := in.Doc.Content()[in.Doc.Offset(first):]
	if strings.Contains(head[:min(len(head), 2048)], "<testsuite") {
		report := &junitReport{in: in}
		if walk(report) && strings.HasPrefix(root, "testsuite") {
			return report.result(data), true
		}
	}
	t := newTree(in, "documents")
	if t.xml = true; !walk(t) {
		return Result{}, false
	}
	return t.result("xml", data, walk), true
}

// An element is opened late, because one that holds only text is a value.
type element struct {
	name   xml.Name
	line   int
	opened bool
	text   string
	textAt lines.Span
}

// walkXML reads one root element, whose first line is number first. A web page is prose, and is refused.
func walkXML(text string, first int, v visitor) (root string, last int, ok bool) {
	decoder := xml.NewDecoder(strings.NewReader(strings.TrimPrefix(text, byteOrderMark)))
	// The declaration may name the encoding of a file that has since been decoded.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	var stack []element
	open := func() {
		if top := len(stack) - 1; top >= 0 && !stack[top].opened {
			stack[top].opened = true
			v.open(stack[top].name.Local, false, stack[top].line)
		}
	}
	for line := first; ; {
		token, err := decoder.RawToken()
		if err != nil {
			return "", 0, false
		}
		end, _ := decoder.InputPos()
		span := lines.Span{First: line, Last: first + end - 1}
		line = span.Last
		switch token := token.(type) {
		case xml.StartElement:
			if len(stack) == maxDepth || len(stack) == 0 && strings.EqualFold(token.Name.Local, "html") {
				return "", 0, false
			}
			open()
			stack = append(stack, element{name: token.Name, line: span.First})
			for _, attribute := range token.Attr {
				if attribute.Name.Space != "xmlns" && attribute.Name.Local != "xmlns" {
					open()
					v.value("@"+attribute.Name.Local, attribute.Value, lines.One(span.First))
				}
			}
		case xml.CharData:
			if top, content := len(stack)-1, bytes.TrimSpace(token); len(content) > 0 && top < 0 {
				return "", 0, false
			} else if len(content) > 0 && stack[top].text == "" {
				stack[top].text, stack[top].textAt = string(content), span
			}
		case xml.EndElement:
			if len(stack) == 0 || stack[len(stack)-1].name != token.Name {
				return "", 0, false
			}
			if len(stack) == 1 {
				open()
			}
			e := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if !e.opened {
				v.value(e.name.Local, e.text, lines.Span{First: e.line, Last: line})
				continue
			}
			if e.text != "" {
				v.value(textKey, e.text, e.textAt)
			}
			if v.close(line); len(stack) == 0 {
				return e.name.Local, line, true
			}
		}
	}
}
