package expand

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/query"
	"github.com/pleat/pleat/redact"
)

// A Reply answers a request.
type Reply struct {
	// Ref is the blob that was read; zero for a search, and for input that could not be stashed.
	Ref cas.Ref `json:"ref,omitzero"`
	// Found is false when nothing matched.
	Found bool `json:"found"`
	// Text is the answer, without Notes and Next.
	Text       string       `json:"text"`
	Lines      []query.Line `json:"lines,omitempty"`
	TotalLines int          `json:"total_lines,omitempty"`
	// Matches counts the lines that Grep found.
	Matches *int           `json:"matches,omitempty"`
	Answers []query.Answer `json:"answers,omitempty"`
	Hits    []Hit          `json:"hits,omitempty"`
	Changes *query.Changes `json:"failures,omitempty"`
	Causes  []query.Cause  `json:"causes,omitzero"`
	Notes   []string       `json:"notes,omitempty"`
	// More says what the budget left out, and Next or NextDiff asks for it.
	More     string       `json:"more,omitempty"`
	Next     *Request     `json:"next,omitempty"`
	NextDiff *DiffRequest `json:"next_diff,omitempty"`
	// State says why the output is not complete, and Exit how a command that was followed has ended.
	State cas.RunState `json:"state,omitempty"`
	Exit  *int         `json:"exit_code,omitempty"`
	// New asks for what a running command prints next.
	New *Request `json:"new,omitempty"`
}

// AllNotes returns Notes, and a warning if the text has masks.
func (r Reply) AllNotes() []string {
	if n := strings.Count(r.Text, redact.Marker); n > 0 {
		return append(slices.Clip(r.Notes), render.MaskedNote(n))
	}
	return r.Notes
}

// A Wording says how a reader makes requests.
type Wording struct {
	Call func(Call) string
	// Hint rewrites a note, which names flags and commands.
	Hint func(string) string
}

// AsCommands is the wording for a shell.
var AsCommands = Wording{Call: Call.Command, Hint: func(note string) string { return note }}

// Render returns all that a reader is shown. Its last line is the request for the next page or for what is new.
func (r Reply) Render(word Wording) string {
	var out strings.Builder
	out.WriteString(r.Text)
	if r.Text != "" && !strings.HasSuffix(r.Text, "\n") {
		out.WriteByte('\n')
	}
	for _, note := range r.AllNotes() {
		out.WriteString("[pleat: " + word.Hint(note) + "]\n")
	}
	switch next := r.nextPage(); {
	case next != nil:
		out.WriteString("[pleat: " + r.More + "; next page:]\n" + word.Call(next) + "\n")
	case r.More != "":
		out.WriteString("[pleat: " + r.More + word.Hint("; raise --budget to see more") + "]\n")
	}
	if r.New != nil {
		out.WriteString("[pleat: still running; to read what is new:]\n" + word.Call(*r.New) + "\n")
	}
	return out.String()
}

func (r Reply) nextPage() Call {
	switch {
	case r.Next != nil:
		return *r.Next
	case r.NextDiff != nil:
		return *r.NextDiff
	}
	return nil
}

// JSON returns the reply as one line, with the shell command for its next page.
func (r Reply) JSON() string {
	r.Notes = r.AllNotes()
	var command, newCommand string
	if r.New != nil {
		newCommand = r.New.Command()
	}
	if next := r.nextPage(); next != nil {
		command = next.Command()
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(struct { // strings, numbers and times always encode
		Reply
		NextCommand string `json:"next_command,omitempty"`
		NewCommand  string `json:"new_command,omitempty"`
	}{r, command, newCommand})
	return out.String()
}
