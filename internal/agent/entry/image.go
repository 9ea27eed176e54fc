package entry

import (
	"bytes"
	"io"
)

// An imageTap passes on a data URI that opens the output, which Claude Code
// shows as a picture. Whatever follows it goes through the pipeline.
type imageTap struct {
	image, rest    io.Writer
	begun, inImage bool
}

func (t *imageTap) Write(data []byte) (int, error) {
	end := 0
	if !t.begun {
		end = imageHeader(data)
		t.begun, t.inImage = true, end > 0
	}
	if !t.inImage {
		return t.rest.Write(data)
	}
	for end < len(data) && isBase64(data[end]) {
		end++
	}
	if t.inImage = end == len(data); !t.inImage && data[end] == '\n' {
		end++
	}
	if n, err := t.image.Write(data[:end]); err != nil || end == len(data) {
		return n, err
	}
	n, err := t.rest.Write(data[end:])
	return end + n, err
}

// imageHeader returns the length of the "data:image/png;base64," that data starts with, or 0.
func imageHeader(data []byte) int {
	rest, isImage := bytes.CutPrefix(data, []byte("data:image/"))
	rest, isEncoded := bytes.CutPrefix(bytes.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz+.-"), []byte(";base64,"))
	if !isImage || !isEncoded {
		return 0
	}
	return len(data) - len(rest)
}

func isBase64(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == '+' || b == '/' || b == '='
}
