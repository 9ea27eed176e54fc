package buffer

import (
	"bytes"
	"fmt"
	"unicode/utf8"
)

// NoteBytes is the most that [JoinEnds] adds.
const NoteBytes = 80

// JoinEnds appends to the head of an output of total bytes a line that counts
// the missing ones, and then its tail. It cuts between lines where it can.
func JoinEnds(head, tail []byte, total int64) (data []byte, dropped int64) {
	head, tail = head[:lastBreak(head)], tail[firstBreak(tail):]
	dropped = total - int64(len(head)+len(tail))
	if !bytes.HasSuffix(head, []byte("\n")) {
		head = append(head, '\n')
	}
	head = fmt.Appendf(head, "[pleat: %d bytes dropped here, past the capture limit]\n", dropped)
	return append(head, tail...), dropped
}

// breakSearch is how far a cut moves to fall between lines, not just characters.
const breakSearch = 4096

func lastBreak(head []byte) int {
	from := max(0, len(head)-breakSearch)
	if i := bytes.LastIndexByte(head[from:], '\n'); i >= 0 {
		return from + i + 1
	}
	end := max(0, len(head)-1)
	for end > max(0, len(head)-utf8.UTFMax) && !utf8.RuneStart(head[end]) {
		end--
	}
	return end
}

func firstBreak(tail []byte) int {
	if i := bytes.IndexByte(tail[:min(len(tail)/2, breakSearch)], '\n'); i >= 0 {
		return i + 1
	}
	start := 0
	for start < min(len(tail), utf8.UTFMax-1) && !utf8.RuneStart(tail[start]) {
		start++
	}
	return start
}
