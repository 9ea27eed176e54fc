package index

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
	"sort"
	"strings"
)

// A vocabulary lists the tokens of an output, one sorted line each, so that it
// can be searched as it was read:
//
//	fail =         a word that is its own term
//	fail failed    another word with that term
//	readfil        a term that is no word: a whole identifier or a shape
type vocabulary string

// A wordID numbers a line of a vocabulary, from 0.
type wordID uint32

// An entry is one line of a vocabulary.
type entry struct{ term, word string }

func (e entry) line() string {
	if e.word == e.term {
		return e.term + " =\n"
	}
	return e.term + " " + e.word + "\n"
}

func (v vocabulary) len() int { return strings.Count(string(v), "\n") }

// startingWith yields the entries whose lines start with prefix.
func (v vocabulary) startingWith(prefix string) iter.Seq2[wordID, entry] {
	return func(yield func(wordID, entry) bool) {
		text := string(v)
		lineStart := func(offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }
		start := sort.Search(len(text), func(offset int) bool { return text[lineStart(offset):] >= prefix })
		if !strings.HasPrefix(text[start:], prefix) {
			return
		}
		id := wordID(v[:start].len())
		for line := range strings.Lines(text[start:]) {
			var e entry
			if e.term, e.word, _ = strings.Cut(line[:len(line)-1], " "); e.word == "=" {
				e.word = e.term
			}
			if !strings.HasPrefix(line, prefix) || !yield(id, e) {
				return
			}
			id++
		}
	}
}

func (v vocabulary) all() iter.Seq2[wordID, entry] { return v.startingWith("") }

func (v vocabulary) has(term string) bool {
	for range v.startingWith(term + " ") {
		return true
	}
	return false
}

// wordings hold the tokens of each template in order: each wordID plus one as
// a varint, and a zero after each template.
type wordings []byte

func (w wordings) add(ids []wordID) wordings {
	for _, id := range ids {
		w = binary.AppendUvarint(w, uint64(id)+1)
	}
	return append(w, 0)
}

// all yields each template with its tokens, in a slice that it reuses. It
// passes over ids that a vocabulary of that size lacks.
func (w wordings) all(size int) iter.Seq2[template, []wordID] {
	return func(yield func(template, []wordID) bool) {
		var ids []wordID
		var id template
		var value uint64
		var shift uint8
		// Decoding here takes half the time of binary.Uvarint.
		for _, b := range w {
			if value |= uint64(b&0x7f) << (shift & 63); b >= 0x80 {
				shift += 7
				continue
			}
			if value == 0 {
				if !yield(id, ids) {
					return
				}
				id, ids = id+1, ids[:0]
			} else if value <= uint64(size) {
				ids = append(ids, wordID(value-1))
			}
			value, shift = 0, 0
		}
	}
}

// having yields, in order, each template that has one of words, with that word.
// It decodes only what starts like one of them, which is several times as fast as all.
func (w wordings) having(words []wordID) iter.Seq2[template, wordID] {
	return func(yield func(template, wordID) bool) {
		var starts [256]bool
		var room [binary.MaxVarintLen64]byte
		for _, word := range words {
			binary.PutUvarint(room[:], uint64(word)+1)
			starts[room[0]] = true
		}
		var id template
		counted := 0
		for at, b := range w {
			if !starts[b] || at > 0 && w[at-1] >= 0x80 {
				continue
			}
			value, _ := binary.Uvarint(w[at:])
			if word := wordID(value - 1); slices.Contains(words, word) {
				id, counted = id+template(bytes.Count(w[counted:at], []byte{0})), at
				if !yield(id, word) {
					return
				}
			}
		}
	}
}
