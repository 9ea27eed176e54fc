package formats

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// maxChoices is how many different values a field has before it is free text.
const maxChoices = 12

// A field sums up the values of one column or key.
type field struct {
	count   int
	choices []choice // the first few different values
	varied  bool     // there are more than those

	numbers   int
	nulls     int // values that are missing, which say nothing about the others
	low, high bound
}

type choice struct {
	text  string
	count int
}

// add returns the index of text among the choices, or -1 in free text.
func (f *field) add(text string) int {
	f.count++
	if isNull(text) {
		f.nulls++
	} else if value, ok := parseNumber(text); ok {
		b := bound{text, value}
		if f.numbers++; f.numbers == 1 || b.compare(f.low) < 0 {
			f.low = b
		}
		if f.numbers == 1 || b.compare(f.high) > 0 {
			f.high = b
		}
	}
	if f.varied {
		return -1
	}
	i := slices.IndexFunc(f.choices, func(c choice) bool { return c.text == text })
	if i < 0 {
		if f.varied = len(f.choices) == maxChoices; f.varied {
			return -1
		}
		i, f.choices = len(f.choices), append(f.choices, choice{text: text})
	}
	f.choices[i].count++
	return i
}

// merge adds the values of other to f.
func (f *field) merge(other *field) {
	if other.numbers > 0 {
		if f.numbers == 0 || other.low.compare(f.low) < 0 {
			f.low = other.low
		}
		if f.numbers == 0 || other.high.compare(f.high) > 0 {
			f.high = other.high
		}
	}
	f.count, f.numbers, f.varied = f.count+other.count, f.numbers+other.numbers, f.varied || other.varied
	f.nulls += other.nulls
	for _, c := range other.choices {
		if i := slices.IndexFunc(f.choices, func(own choice) bool { return own.text == c.text }); i >= 0 {
			f.choices[i].count += c.count
		} else if len(f.choices) < maxChoices {
			f.choices = append(f.choices, c)
		} else {
			f.varied = true
		}
	}
}

// String gives the one value, the few values with their counts, the range or an example.
func (f *field) String() string {
	const width, few = 48, 6
	show := func(text string) string { return cmp.Or(render.Clip(text, width), `""`) }
	switch {
	case f.count == 0:
		return ""
	case len(f.choices) == 1:
		return show(f.choices[0].text)
	case f.numbers > 0 && f.numbers+f.nulls == f.count && (f.varied || len(f.choices) > 3 || f.count < 2*len(f.choices)):
		return f.low.text + ".." + f.high.text + f.missing()
	case f.varied || f.count < 2*len(f.choices):
		example := max(0, slices.IndexFunc(f.choices, func(c choice) bool { return !isNull(c.text) }))
		return "e.g. " + show(f.choices[example].text) + f.missing()
	}
	choices := slices.Clone(f.choices)
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(b.count, a.count) })
	var parts []string
	for _, c := range choices[:min(len(choices), few)] {
		parts = append(parts, show(c.text)+" ×"+strconv.Itoa(c.count))
	}
	if len(choices) > few {
		parts = append(parts, "…")
	}
	return strings.Join(parts, " | ")
}

func (f *field) missing() string {
	if f.nulls == 0 {
		return ""
	}
	return " (" + number(f.nulls) + " null)"
}

func isNull(text string) bool {
	return len(text) <= 6 && (text == "" || lines.Among(strings.ToLower(text), `null none nil nan na n/a ~ \n <nil> <none>`))
}

// A role is what the name of a key or column says about its values.
type role uint8

const (
	plainRole   role = iota
	errorRole        // any value is an error
	stateRole        // some values are
	successRole      // false is
	nameRole
	messageRole
)

var roles = sync.OnceValue(func() map[string]role {
	byName := map[string]role{}
	for r, names := range map[role]string{
		errorRole: "error errors err exception exceptions failure failures failed fault faultstring problems " +
			"errormessage errormessages errormsg errmsg errordetail errordetails errordescription errorcode errortext lasterror " +
			"failuremessage failuremessages failurereason traceback stacktrace excinfo " +
			"fehler fehlermeldung erreur erreurs errore erro fout błąd ошибка 错误 エラー 오류",
		stateRole: "status state level lvl levelname loglevel severity severitytext result outcome conclusion phase reason " +
			"health statuscode httpstatus exitcode type kind ergebnis zustand statut état estado stato статус 状态",
		successRole: "ok success successful succeeded passed healthy",
		nameRole:    "name id title key uid uuid nodeid fullname",
		messageRole: "message msg event detail description",
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = r
		}
	}
	return byName
})

func roleOf(key string) role {
	if len(key) > 32 {
		return plainRole
	}
	return roles()[strings.Map(func(r rune) rune {
		if strings.ContainsRune("_-.@ ", r) {
			return -1
		}
		return r
	}, strings.ToLower(key))]
}

func unquoted(text string) string { return strings.Trim(text, `"' `) }

// alarming reports whether text, as the value of key, says that something failed.
func alarming(r role, key, text string) bool {
	switch r {
	case errorRole:
		return !isNothing(text)
	case successRole:
		return strings.EqualFold(unquoted(text), "false")
	case stateRole:
		return isBadState(key, unquoted(text))
	}
	return false
}

func isNothing(text string) bool {
	text = unquoted(text)
	return len(text) <= 6 && slices.ContainsFunc(
		[]string{"", "null", "false", "0", "0.0", "[]", "{}", "~", "-", "none", "<none>", "nil", "<nil>", "n/a", "no", "ok"},
		func(nothing string) bool { return strings.EqualFold(text, nothing) })
}

func isBadState(key, state string) bool {
	if state == "" || len(state) > 40 {
		return false
	}
	if lines.IsDigit(state[0]) {
		code, err := strconv.Atoi(state)
		switch key = strings.ToLower(key); {
		case err != nil:
			return false
		case strings.HasPrefix(key, "exit"):
			return code != 0
		case key == "level":
			return code == 50 || code == 60 // error and fatal, in pino and bunyan
		}
		return strings.Contains(key, "status") && code >= 500 && code < 600
	}
	state = strings.ToLower(state)
	return lines.StartsWithAny(state, "err", "fail", "fatal", "crit", "panic", "severe", "emerg", "crash", "unhealthy", "oomkilled", "evicted",
		"timeout", "timed", "notready", "fehl", "échec", "échou", "fall", "falh", "ошибк", "失败", "错误", "エラー", "失敗") ||
		strings.HasSuffix(state, "error") || strings.HasSuffix(state, "backoff") || strings.HasSuffix(state, "failed") || strings.HasSuffix(state, "failure")
}

// isBase64 recognises an embedded image, certificate or archive by its middle.
func isBase64(text string) bool {
	const long, probe = 600, 200
	if len(text) < long {
		return false
	}
	middle := strings.ReplaceAll(text[len(text)/2:][:probe], `\n`, "")
	return strings.Trim(middle, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/") == "" &&
		strings.ToLower(middle) != middle
}
