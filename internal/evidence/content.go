package evidence

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// chunkBytes is how much of an original is in memory at once.
const chunkBytes = 256 << 10

// A content is the part of a reply that may be larger than memory.
type content struct {
	bytes  *io.SectionReader
	binary bool // JSON cannot hold it as it is
}

func textContent(text string) content {
	return content{bytes: io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))}
}

// inspect reads through r to tell text from binary: text is UTF-8 with no NUL.
func inspect(r *io.SectionReader) (content, error) {
	errBinary := errors.New("binary")
	err := eachChunk(r, func(chunk []byte) error {
		if !utf8.Valid(chunk) || bytes.IndexByte(chunk, 0) >= 0 {
			return errBinary
		}
		return nil
	})
	if errors.Is(err, errBinary) {
		return content{r, true}, nil
	}
	return content{r, false}, err
}

// eachChunk visits all of r, in pieces that do not split a character.
func eachChunk(r *io.SectionReader, visit func([]byte) error) error {
	buffer := make([]byte, min(chunkBytes, r.Size()))
	for offset := int64(0); offset < r.Size(); {
		chunk := buffer[:min(int64(len(buffer)), r.Size()-offset)]
		if n, err := r.ReadAt(chunk, offset); n < len(chunk) {
			return fmt.Errorf("the kept output cannot be read back (%w); check the disk, and that no program shortens its file", err)
		}
		if offset+int64(len(chunk)) < r.Size() {
			end := len(chunk) - 1
			for end > len(chunk)-utf8.UTFMax && !utf8.RuneStart(chunk[end]) {
				end--
			}
			chunk = chunk[:end]
		}
		if err := visit(chunk); err != nil {
			return err
		}
		offset += int64(len(chunk))
	}
	return nil
}

// writeReply prints reply as one line of JSON, with c in place of its last
// value, which must be an empty string.
func writeReply(w io.Writer, reply any, c content) error {
	var frame bytes.Buffer
	if err := newEncoder(&frame).Encode(reply); err != nil {
		return err
	}
	gap := bytes.LastIndexByte(frame.Bytes(), '"')
	out := bufio.NewWriterSize(w, 64<<10) // keeps its first error for Flush
	_, _ = out.Write(frame.Bytes()[:gap])
	if err := c.escape(out); err != nil {
		return err
	}
	_, _ = out.Write(frame.Bytes()[gap:])
	return out.Flush()
}

// escape writes c as the inside of a JSON string.
func (c content) escape(w io.Writer) error {
	if c.binary {
		encoder := base64.NewEncoder(base64.StdEncoding, w)
		if err := c.copyTo(encoder); err != nil {
			return err
		}
		return encoder.Close()
	}
	var quoted bytes.Buffer
	encoder := newEncoder(&quoted)
	return eachChunk(c.bytes, func(chunk []byte) error {
		quoted.Reset()
		if err := encoder.Encode(string(chunk)); err != nil {
			return err
		}
		_, err := w.Write(quoted.Bytes()[len(`"`) : quoted.Len()-len("\"\n")])
		return err
	})
}

func (c content) copyTo(w io.Writer) error {
	return eachChunk(c.bytes, func(chunk []byte) error {
		_, err := w.Write(chunk)
		return err
	})
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}
