// Package redact replaces secrets in text with [Marker] and keeps the line count.
package redact

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Marker stands where a secret was.
const Marker = "<redacted>"

// Options adds to the built-in rules.
type Options struct {
	// Patterns are regular expressions. The first group, if any, is the value to mask.
	Patterns []string
	// Allow are regular expressions. A value that matches one is never masked.
	Allow []string
	// Literals are exact secret values.
	Literals []string
	// Source limits the built-in rules to provider keys and private keys.
	Source bool
}

// A Redactor masks secrets. It is safe for concurrent use, and its zero value applies the built-in rules.
type Redactor struct {
	patterns, allow []*regexp.Regexp
	source          bool
}

// New returns a Redactor. On a bad pattern it returns the error and a usable Redactor with every other rule.
func New(o Options) (*Redactor, error) {
	var errs []error
	compile := func(exprs []string) (res []*regexp.Regexp) {
		for _, expr := range exprs {
			re, err := regexp.Compile(expr)
			if err != nil {
				errs = append(errs, fmt.Errorf("redaction pattern %q is skipped: %w", expr, err))
				continue
			}
			res = append(res, re)
		}
		return res
	}
	r := &Redactor{patterns: compile(o.Patterns), allow: compile(o.Allow), source: o.Source}
	for _, l := range o.Literals {
		if l != "" {
			r.patterns = append(r.patterns, compile([]string{regexp.QuoteMeta(l)})...)
		}
	}
	return r, errors.Join(errs...)
}

type rule struct {
	hints   []string
	certain bool
	re      func() *regexp.Regexp
}

func lazy(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var rules = []rule{
	{[]string{"AKIA", "ASIA"}, true, lazy(`\bA[KS]IA[A-Z2-7]{16}\b`)},
	{[]string{"ghp_", "gho_", "ghs_", "ghu_", "github_pat_"}, true, lazy(`gh[posu]_\w{36,}|github_pat_\w{82}`)},
	{[]string{"k_live_", "k_test_"}, true, lazy(`\b[sr]k_(?:live|test)_\w{10,}`)},
	{[]string{"uthorization:"}, false, lazy(`uthorization: *(?:\w+ )?([\w.+/=-]{8,})`)},
	{[]string{"TOKEN=", "SECRET=", "PASSWORD=", "API_KEY=", "api_key=", "password="}, false, lazy(`(?i)(?:token|secret|password|api_key)=["']?([\w+/=-]{8,})`)},
}

// Bytes returns b with its secrets masked, and how many there were. It returns b itself when nothing is masked.
func (r *Redactor) Bytes(b []byte) (out []byte, masked int) {
	var buf bytes.Buffer
	w := r.NewWriter(&buf)
	_, _ = w.Write(b)
	_ = w.Close()
	if w.masked == 0 {
		return b, 0
	}
	return buf.Bytes(), w.masked
}

// String returns s with its secrets masked.
func (r *Redactor) String(s string) string {
	out, _ := r.Bytes([]byte(s))
	return string(out)
}

// Args returns a command line with its secrets masked.
func (r *Redactor) Args(argv []string) []string {
	out := make([]string, len(argv))
	for i, arg := range argv {
		out[i] = r.String(arg)
		if i > 0 && (argv[i-1] == "--password" || argv[i-1] == "--token") {
			out[i] = Marker
		}
	}
	return out
}

// SecretValues returns the values of the secret-named variables in environ that are worth masking.
func SecretValues(environ []string) []string {
	var values []string
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		secret := func(s string) bool { return strings.HasSuffix(name, s) }
		if len(value) >= 8 && value[0] != '/' && slices.ContainsFunc([]string{"TOKEN", "SECRET", "PASSWORD", "API_KEY"}, secret) {
			values = append(values, value)
		}
	}
	return values
}

const maxLine = 1 << 20

// A Writer masks secrets in a stream, line by line.
type Writer struct {
	r      *Redactor
	dst    io.Writer
	held   []byte
	inKey  bool
	masked int
}

// NewWriter returns a Writer that passes redacted text on to w.
func (r *Redactor) NewWriter(w io.Writer) *Writer { return &Writer{r: r, dst: w} }

// Write passes on every line that p completes.
func (w *Writer) Write(p []byte) (int, error) {
	w.held = append(w.held, p...)
	n := bytes.LastIndexByte(w.held, '\n') + 1
	if len(w.held)-n > maxLine {
		n = len(w.held)
	}
	return len(p), w.flush(n)
}

// Close passes on the unfinished last line. It does not close the underlying writer.
func (w *Writer) Close() error { return w.flush(len(w.held)) }

// Masked reports how many values were masked so far.
func (w *Writer) Masked() int { return w.masked }

// Pending returns the part of the unfinished line that is safe to show. It changes no state.
func (w *Writer) Pending() []byte {
	view := *w
	return view.redact(w.held[:bytes.LastIndexByte(w.held, ' ')+1])
}

func (w *Writer) flush(n int) error {
	if n == 0 {
		return nil
	}
	_, err := w.dst.Write(w.redact(w.held[:n]))
	w.held = append(w.held[:0], w.held[n:]...)
	return err
}

func (w *Writer) redact(text []byte) []byte {
	var active []*regexp.Regexp
	for _, rule := range rules {
		has := func(h string) bool { return bytes.Contains(text, []byte(h)) }
		if (rule.certain || !w.r.source) && slices.ContainsFunc(rule.hints, has) {
			active = append(active, rule.re())
		}
	}
	active = append(active, w.r.patterns...)
	var out []byte
	for line := range bytes.Lines(text) {
		body := bytes.TrimRight(line, "\r\n")
		end := line[len(body):]
		switch {
		case bytes.Contains(body, []byte("PRIVATE KEY-----")):
			w.inKey = !bytes.Contains(body, []byte("-----END"))
		case w.inKey && len(body) > 0 && !bytes.Contains(body, []byte(" ")) && string(body) != Marker:
			body = []byte(Marker)
			w.masked++
		default:
			w.inKey = w.inKey && string(body) == Marker
		}
		for _, re := range active {
			for _, m := range slices.Backward(re.FindAllSubmatchIndex(body, -1)) {
				if len(m) > 2 {
					m = m[2:]
				}
				if m[0] < m[1] && !slices.ContainsFunc(w.r.allow, func(a *regexp.Regexp) bool { return a.Match(body[m[0]:m[1]]) }) {
					body = slices.Concat(body[:m[0]], []byte(Marker), body[m[1]:])
					w.masked++
				}
			}
		}
		out = append(append(out, body...), end...)
	}
	return out
}
