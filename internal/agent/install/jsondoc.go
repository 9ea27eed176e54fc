package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// A jsonDoc edits JSON with comments. An addition takes on the layout round it,
// and removing it gives back the same bytes, which hujson's own Patch and Format do not.
type jsonDoc struct {
	*draft
	root hujson.Value
	// unit is one level of the file's indentation.
	unit string
	// made holds the pointers of the containers that this edit added.
	made    map[string]bool
	vacated bool
}

func (d *draft) editJSON(adding bool, edit func(*jsonDoc) error) error {
	if adding {
		if err := d.start(); err != nil {
			return err
		}
	}
	doc := &jsonDoc{draft: d, unit: "  "}
	text, fresh := d.text, strings.TrimSpace(d.text) == ""
	if fresh && !adding {
		return nil
	} else if fresh {
		text = "{}" + d.newline()
	}
	// The parser wants a line break after a last comment.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	doc.root = root
	if items := leadsOf(&doc.root); len(items) > 0 {
		if _, indent, found := lastLine(string(items[0].BeforeExtra)); found {
			doc.unit = indent
		}
	}
	doc.made = map[string]bool{"": fresh}
	if err := edit(doc); err != nil {
		return err
	}
	if d.text = strings.TrimSuffix(doc.root.String(), "\n"); doc.vacated {
		d.vacate()
	}
	return nil
}

func pointer(path []string) string { return strings.Join(append([]string{""}, path...), "/") }

func (doc *jsonDoc) at(path ...string) *hujson.Value { return doc.root.Find(pointer(path)) }

func (doc *jsonDoc) blankKey(path []string) string { return doc.path + "#" + pointer(path) }

// ensure makes the objects down to path, and there a container of this kind.
func (doc *jsonDoc) ensure(kind hujson.Kind, path ...string) error {
	for depth := range len(path) + 1 {
		here, want := path[:depth], hujson.Kind('{')
		if depth == len(path) {
			want = kind
		}
		empty := map[hujson.Kind]string{'{': "{}", '[': "[]"}[want]
		if doc.at(here...) == nil {
			doc.push(path[:depth-1], path[depth-1], empty)
			doc.made[pointer(here)] = true
		}
		value := doc.at(here...)
		if value.Value.Kind() != want {
			return fmt.Errorf("the value at /%s is not of the form %s", strings.Join(here, "/"), empty)
		}
		if depth < len(path) {
			if err := checkOnce(value, path[depth]); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkOnce refuses a key that comes twice: an agent reads the last, and we would change the first.
func checkOnce(object *hujson.Value, name string) error {
	if names := namesOf(object); slices.Contains(names[slices.Index(names, name)+1:], name) {
		return fmt.Errorf("it has the key %q twice", name)
	}
	return nil
}

// push appends a value to the container at path, under name if that is an object.
func (doc *jsonDoc) push(path []string, name, text string) {
	container := doc.at(path...)
	leads, items, closing := leadsOf(container), itemsOf(container), closingOf(container)
	indent, multiline := doc.indentOf(path)
	var before string
	switch {
	case multiline:
		comments, space := splitClosing(string(*closing))
		if len(items) == 0 {
			if !doc.made[pointer(path)] {
				doc.blanks[doc.blankKey(path)] = space
			}
			space = doc.newline() + strings.TrimSuffix(indent, doc.unit)
		}
		before, *closing = comments+doc.newline()+indent, hujson.Extra(space)
		var indented bytes.Buffer
		_ = json.Indent(&indented, []byte(text), indent, doc.unit) // text is our own
		text = strings.ReplaceAll(indented.String(), "\n", doc.newline())
	case len(items) == 0 && !doc.made[pointer(path)]:
		_, doc.blanks[doc.blankKey(path)] = splitClosing(string(*closing))
	case len(items) > 1 && bytes.HasSuffix(leads[len(leads)-1].BeforeExtra, []byte(" ")):
		before = " "
	}
	value, _ := hujson.Parse([]byte(text))
	if len(items) > 0 && items[len(items)-1].AfterExtra != nil {
		value.AfterExtra = hujson.Extra{} // the file's trailing comma
	}
	switch container := container.Value.(type) {
	case *hujson.Object:
		if multiline {
			value.BeforeExtra = hujson.Extra(" ")
		}
		key := hujson.Value{BeforeExtra: hujson.Extra(before), Value: hujson.String(name)}
		container.Members = append(container.Members, hujson.ObjectMember{Name: key, Value: value})
	case *hujson.Array:
		value.BeforeExtra = hujson.Extra(before)
		container.Elements = append(container.Elements, value)
	}
}

// indentOf returns the indentation of the items at path, or false if they share a line.
func (doc *jsonDoc) indentOf(path []string) (indent string, multiline bool) {
	if leads := leadsOf(doc.at(path...)); len(leads) > 0 {
		_, indent, multiline = lastLine(string(leads[len(leads)-1].BeforeExtra))
		return indent, multiline
	}
	if len(path) == 0 {
		return doc.unit, true
	}
	indent, multiline = doc.indentOf(path[:len(path)-1])
	return indent + doc.unit, multiline
}

// remove takes out the value at path, and each container that this leaves empty,
// unless it has comments or was there before.
func (doc *jsonDoc) remove(path ...string) {
	parent := path[:len(path)-1]
	container := doc.at(parent...)
	leads, items, closing := leadsOf(container), itemsOf(container), closingOf(container)
	i := slices.Index(items, doc.at(path...))
	comments, _, _ := lastLine(string(leads[i].BeforeExtra))
	if strings.TrimSpace(comments) == "" && len(items) == 1 {
		comments = ""
	}
	next := closing
	switch {
	case i+1 < len(items):
		next = &leads[i+1].BeforeExtra
	case i > 0 && items[i].AfterExtra == nil:
		comments, items[i-1].AfterExtra = string(items[i-1].AfterExtra)+comments, nil
	case i > 0 && items[i-1].AfterExtra == nil:
		items[i-1].AfterExtra = hujson.Extra{} // the file's trailing comma
	}
	*next = doc.join(comments, string(*next))
	switch container := container.Value.(type) {
	case *hujson.Object:
		container.Members = slices.Delete(container.Members, i, i+1)
	case *hujson.Array:
		container.Elements = slices.Delete(container.Elements, i, i+1)
	}
	if len(items) > 1 {
		return
	}
	comments, _ = splitClosing(string(*closing))
	space, wasThere := doc.blanks[doc.blankKey(parent)]
	switch {
	case wasThere:
		*closing = doc.join(comments, space)
	case comments != "":
	case len(parent) > 0:
		doc.remove(parent...)
	default:
		doc.vacated = doc.root.IsStandard()
	}
}

// join keeps a last line comment from swallowing what follows it.
func (doc *jsonDoc) join(comments, rest string) hujson.Extra {
	if !hujson.Extra(comments).IsValid() && !strings.HasPrefix(strings.TrimLeft(rest, " \t\r"), "\n") {
		comments += doc.newline()
	}
	return hujson.Extra(comments + rest)
}

// lastLine splits the space in front of an item into what belongs to the lines
// above it, and its own indentation.
func lastLine(extra string) (above, indent string, found bool) {
	code := strings.TrimRight(extra, " \t")
	if above, found = strings.CutSuffix(code, "\n"); !found {
		return code, "", false
	}
	return strings.TrimSuffix(above, "\r"), extra[len(code):], true
}

// splitClosing splits what stands before a closing bracket into comments and the white space after them.
func splitClosing(extra string) (comments, space string) {
	end := len(strings.TrimRight(extra, " \t\r\n"))
	if i := strings.IndexAny(extra[end:], "\r\n"); i >= 0 && end > 0 {
		end += i
	}
	return extra[:end], extra[end:]
}

// itemsOf returns the values in an array or object, and leadsOf what each item starts with.
func itemsOf(v *hujson.Value) []*hujson.Value {
	return children(v, func(m *hujson.ObjectMember) *hujson.Value { return &m.Value })
}

func leadsOf(v *hujson.Value) []*hujson.Value {
	return children(v, func(m *hujson.ObjectMember) *hujson.Value { return &m.Name })
}

func children(v *hujson.Value, of func(*hujson.ObjectMember) *hujson.Value) (values []*hujson.Value) {
	if v == nil {
		return nil
	}
	switch container := v.Value.(type) {
	case *hujson.Object:
		for i := range container.Members {
			values = append(values, of(&container.Members[i]))
		}
	case *hujson.Array:
		for i := range container.Elements {
			values = append(values, &container.Elements[i])
		}
	}
	return values
}

func namesOf(object *hujson.Value) (names []string) {
	for _, name := range leadsOf(object) {
		names = append(names, decode[string](name))
	}
	return names
}

func closingOf(container *hujson.Value) *hujson.Extra {
	if object, ok := container.Value.(*hujson.Object); ok {
		return &object.AfterExtra
	}
	return &container.Value.(*hujson.Array).AfterExtra
}

// decode returns as much of v as fits T.
func decode[T any](v *hujson.Value) (decoded T) {
	if v != nil {
		plain := v.Clone()
		plain.Minimize()
		_ = json.Unmarshal(plain.Pack(), &decoded)
	}
	return decoded
}

func jsonText[T any](value T) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // only our own types come here
	return strings.TrimSuffix(out.String(), "\n")
}
