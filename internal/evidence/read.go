package evidence

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pleat/pleat/redact"
)

// defaultLines is the length of a conservative read that names no last line.
const defaultLines = 200

// Options are what a capture and a read share.
type Options struct {
	Redactor     *redact.Redactor // for the output
	NameRedactor *redact.Redactor // for command lines, paths and messages
	// NoRedact keeps every byte of the output, and changes nothing else.
	NoRedact bool
	// Known is a hash whose content the caller says that it holds, or nil.
	Known *Hash
}

func (o Options) outputRedactor() *redact.Redactor {
	if o.NoRedact {
		return nil
	}
	return o.Redactor
}

// fallbackNote says in a reply why nothing was left out of it.
func (o Options) fallbackNote(err error) string {
	return o.NameRedactor.String("the complete output is shown, because storage failed: " + err.Error())
}

// A ReadReply is what [Session.Read] prints.
type ReadReply struct {
	File         string    `json:"file"`
	Original     *Retained `json:"original"`
	Unchanged    bool      `json:"unchanged"`
	Redactions   int       `json:"redactions"`
	NoRedact     bool      `json:"no_redact,omitempty"`
	StorageError string    `json:"storage_error,omitempty"`
	Retrieval    *string   `json:"retrieval"`
	Excerpt
}

// Read retains a file under the current folder, and prints a part of it to w.
func (s *Session) Read(w io.Writer, path string, want Range, options Options) error {
	file, err := s.openUnder(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	original := newSpool(nil)
	defer original.close()
	reply := ReadReply{File: options.NameRedactor.String(path), NoRedact: options.NoRedact}
	reply.Redactions = original.fill(options.outputRedactor(), func(w io.Writer) { _, err = io.Copy(w, file) })
	if err != nil {
		return err
	}

	conservative := s.Mode == Conservative
	if retained, blob, err := s.retain(original, options.NoRedact); err != nil {
		reply.StorageError, want, conservative = options.fallbackNote(err), Range{}, false
	} else {
		_ = blob.Close()
		reply.Original, reply.Retrieval = retained, new("pleat output retrieve "+retained.SHA256.String())
	}
	shown, err := cut(original.all(), want.span(0))
	if err != nil {
		return err
	}
	rawBytes, kind := shown.bytes.Size(), kindOutside
	switch {
	case conservative && original.sum().is(options.Known):
		reply.Unchanged, kind = true, kindUnchanged
		shown.span, shown.bytes = nothing, textContent("").bytes
	case conservative && want.span(defaultLines).Last < shown.span.Last:
		if shown, err = cut(original.all(), want.span(defaultLines)); err != nil {
			return err
		}
	}
	var c content
	if reply.Excerpt, c, err = shown.describe(kind); err != nil {
		return err
	}
	return s.recorded(w, opRead, original.sum(), rawBytes, func(w io.Writer) error { return writeReply(w, reply, c) })
}

// openUnder opens a regular file that lies under the current folder.
func (s *Session) openUnder(path string) (*os.File, error) {
	resolved := resolve(from(s.Dir, path))
	rel, err := filepath.Rel(s.Dir, resolved)
	if err != nil || !filepath.IsLocal(rel) {
		return nil, fmt.Errorf("%s leads outside the current folder; read it from a folder that holds it", path)
	}
	// The root holds even if a link is changed after the check above.
	root, err := os.OpenRoot(s.Dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	info, err := root.Stat(rel)
	if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file; name one, or use pleat capture for a stream", path)
	}
	var file *os.File
	if err == nil {
		file, err = root.Open(rel)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot read %s: %w; check the path", path, failed.Err)
	}
	return file, err
}

// A RetrieveReply is what [Session.Retrieve] prints.
type RetrieveReply struct {
	Original *Retained `json:"original"`
	Excerpt
}

// Retrieve verifies a blob and prints lines of it to w: as a reply, or if bare
// is set, as their exact bytes.
func (s *Session) Retrieve(w io.Writer, h Hash, want Range, bare bool) error {
	retained, blob, err := s.open(h)
	if err != nil {
		return err
	}
	defer func() { _ = blob.Close() }()
	shown, err := cut(io.NewSectionReader(blob, 0, retained.Bytes), want.span(0))
	if err != nil {
		return err
	}
	// A retrieval saves nothing: all that it prints is a cost.
	return s.recorded(w, opRetrieve, h, 0, func(w io.Writer) error {
		if bare {
			return content{bytes: shown.bytes}.copyTo(w)
		}
		described, c, err := shown.describe(kindOutside)
		if err != nil {
			return err
		}
		return writeReply(w, RetrieveReply{retained, described}, c)
	})
}
