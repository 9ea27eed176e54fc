package install

import (
	"fmt"

	"github.com/tailscale/hujson"
)

// A settingKey names a setting in the record, which keeps the value that pleat
// replaced twice: as it was written, to put it back, and as it reads, to chain it.
type settingKey string

func (b blanks) replace(key settingKey, written, value string) {
	b[string(key)+" written"], b[string(key)+" replaced"] = written, value
}

func (b blanks) replaced(key settingKey) string { return b[string(key)+" replaced"] }

// release forgets a setting, and returns what stood there before pleat.
func (b blanks) release(key settingKey) (written string, found bool) {
	written, found = b[string(key)+" written"]
	for _, word := range []string{" written", " replaced", " inherited"} {
		delete(b, string(key)+word)
	}
	return written, found
}

// inherit returns the user's value of a variable that a setting hides. It keeps
// that, because under the agent the variable has the setting's value.
func (b blanks) inherit(key settingKey, value string) string {
	if notOurs(value) != "" {
		b[string(key)+" inherited"] = value
	}
	return b[string(key)+" inherited"]
}

// A settingPart is a string in a JSON file that names a launcher.
type settingPart struct {
	file     string
	names    []string
	launcher string
}

func (s settingPart) path() string { return s.file }

func (s settingPart) key() settingKey { return settingKey(s.file + "#" + pointer(s.names)) }

// current returns the value in the file, or "".
func (s settingPart) current() (value string) {
	if d, err := openDraft(s.file, blanks{}); err == nil {
		_ = d.editJSON(false, func(doc *jsonDoc) error { // a broken file sets nothing
			value = decode[string](doc.at(s.names...))
			return nil
		})
	}
	return value
}

// theirs returns the user's own value, whether or not pleat has replaced it.
func (s settingPart) theirs(record blanks) string {
	if value := s.current(); !isLauncher(value) {
		return value
	}
	return record.replaced(s.key())
}

func (s settingPart) add(d *draft) error {
	parent, name := s.names[:len(s.names)-1], s.names[len(s.names)-1]
	return d.editJSON(true, func(doc *jsonDoc) error {
		if err := doc.ensure('{', parent...); err != nil {
			return err
		}
		if err := checkOnce(doc.at(parent...), name); err != nil {
			return err
		}
		found := doc.at(s.names...)
		if found == nil {
			d.blanks.release(s.key())
			doc.push(parent, name, jsonText(s.launcher))
			return nil
		}
		written, isLiteral := found.Value.(hujson.Literal)
		if !isLiteral {
			return fmt.Errorf("the value at %s is not a string", pointer(s.names))
		}
		if value := decode[string](found); !isLauncher(value) {
			d.blanks.replace(s.key(), string(written), value)
		}
		setString(found, s.launcher)
		return nil
	})
}

func (s settingPart) remove(d *draft) error {
	written, replaced := d.blanks.release(s.key())
	return d.editJSON(false, func(doc *jsonDoc) error {
		switch found := doc.at(s.names...); {
		case !isLauncher(decode[string](found)):
		case replaced && hujson.Literal(written).IsValid():
			found.Value = hujson.Literal(written)
		default:
			doc.remove(s.names...)
		}
		return nil
	})
}
