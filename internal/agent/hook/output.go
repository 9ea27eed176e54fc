package hook

import (
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/agent/own"
	"github.com/pleat/pleat/internal/app/dedup"
	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/text/render"
)

// An output is what a host captured from its shell.
type output struct {
	text   string
	stream string
	// file holds the whole output, when text is only a part of it.
	file string
	// cut holds when the host has dropped a part for good.
	cut bool
	// doubt says what the host may have left out without a word.
	doubt string
	exit  *int // nil when the host does not say
}

// A change says what became of an output.
type change int

const (
	untouched change = iota
	masked           // the host's text, without its secrets
	displayed        // a display of the whole output
)

// knowReader turns deduplication on, for a host that tells its subagents apart.
func (h handler) knowReader() {
	h.Reader = dedup.Reader{Conversation: cmp.Or(h.Session, h.Settings.Session), Agent: h.Agent, Call: h.Call}
}

func (h handler) source(exit *int) fold.Source {
	line := field[string](h.Input, "command")
	source := fold.Source{Command: shell.Plain(line), Exit: exit}
	if source.Command == nil && line != "" {
		source.Command = []string{line}
	}
	return source
}

// noteUnseen tells deduplication of a run that gets no display, so that the next
// output of its command is not called unchanged.
func (h handler) noteUnseen(streams ...string) {
	if h.Reader.Conversation == "" {
		return
	}
	for _, stream := range streams {
		h.Show(pipeline.Request{Source: h.source(nil), Stream: stream, Dir: h.Dir})
	}
}

// show returns the display of o, and how it differs from what the host has.
func (h handler) show(o output) (string, change) {
	line, source := field[string](h.Input, "command"), h.source(o.exit)
	switch share := own.ShareOf(line); {
	case share == own.All:
		return o.text, untouched
	case o.text == "" && o.file == "":
		h.noteUnseen(o.stream)
		return o.text, untouched
	case share == own.Some:
		// Part of it is pleat's own and must stay as it is. The rest may hold a secret.
		return h.mask(o, source)
	}
	return h.display(o, source)
}

// display is show for an output of which the source is known.
func (h handler) display(o output, source fold.Source) (string, change) {
	if ref, folded := own.CompleteRef(o.text); folded && !o.cut && o.file == "" && o.exit != nil && h.Reader.Conversation != "" {
		if text := h.Repeat(pipeline.Request{Source: source, Stream: o.stream, Dir: h.Dir}, o.text, ref); text != o.text {
			return text, displayed
		}
		return h.maskShown(o, source)
	}
	// What the host has cut is short already, and the host's own note says what is missing.
	if o.cut || own.EndsInBanner(o.text) || h.LeavesAlone(source.Command) {
		return h.mask(o, source)
	}
	source.Partial = o.doubt
	original, err := h.capture(o, source)
	if err != nil {
		return h.mask(o, source)
	}
	result := h.Show(pipeline.Request{
		Original: original, Source: source, Stream: o.stream, Dir: h.Dir,
		ChangedBytes: h.Host.HookBytes, MayHaveFailed: o.exit == nil, Relayed: o.doubt != "",
	})
	if result.Label == fold.Fallback {
		return h.mask(o, source)
	}
	if result.Text == o.text {
		return o.text, untouched
	}
	return result.Text, displayed
}

// mask leaves the host's own cut, if any, in place. Its note keeps a reader from
// writing the mask back as if it were the value.
func (h handler) mask(o output, source fold.Source) (string, change) {
	h.noteUnseen(o.stream)
	return h.maskShown(o, source)
}

// maskShown is mask for a run that deduplication knows of already.
func (h handler) maskShown(o output, source fold.Source) (string, change) {
	data, values := h.Redactor(source).Bytes([]byte(o.text))
	if string(data) == o.text {
		return o.text, untouched
	}
	return strings.TrimSuffix(string(data), "\n") + "\n[pleat: " + render.MaskedNote(values) + "]\n", masked
}

func (h handler) capture(o output, source fold.Source) (fold.Original, error) {
	var whole io.Reader = strings.NewReader(o.text)
	if o.file != "" {
		if info, err := os.Stat(o.file); err != nil || !info.Mode().IsRegular() {
			return fold.Original{}, cmp.Or(err, os.ErrInvalid)
		}
		file, err := os.Open(o.file)
		if err != nil {
			return fold.Original{}, err
		}
		defer func() { _ = file.Close() }()
		whole = file
	}
	limit := min(h.Settings.MaxStdoutBytes, h.Settings.StashLimits.MaxBlobBytes)
	if o.stream == "stderr" {
		limit = min(h.Settings.MaxStderrBytes, h.Settings.StashLimits.MaxBlobBytes)
	}
	capture := fold.NewCapture(h.Redactor(source), int(limit), nil)
	_, err := io.Copy(capture, whole)
	return capture.Finish(), err
}
