package redact

import (
	"encoding/binary"
	"sync"
)

// An anchor is fixed text that every match of a provider rule holds.
type anchor struct {
	text string
	rule int
}

// distinct tells an anchor such as ghp_ from one such as AKIA or s., which turns up by chance in base64 and in code.
func (a anchor) distinct() bool { return len(a.text) >= 4 && !alnum.all([]byte(a.text)) }

const filterBits = 13

// An anchorIndex finds anchors by their first bytes, in any letter case.
type anchorIndex struct {
	// filter is indexed by a hash of three bytes, and has a bit for each fourth byte that may follow them.
	filter  [1 << filterBits]uint16
	byStart map[uint32][]anchor
	short   []anchor // those of two bytes
}

var providerAnchors = sync.OnceValue(func() *anchorIndex {
	index := &anchorIndex{byStart: make(map[uint32][]anchor, len(providerRules))}
	for rule := range providerRules {
		for _, text := range providerRules[rule].anchors {
			if len(text) < 3 {
				index.short = append(index.short, anchor{text, rule})
				continue
			}
			start, fourth := foldedStart([]byte(text)), uint16(0xffff)
			if len(text) > 3 {
				fourth = 1 << (text[3] & 15)
			}
			index.filter[filterSlot(start)] |= fourth
			index.byStart[start] = append(index.byStart[start], anchor{text, rule})
		}
	}
	return index
})

const foldCase = 0x202020

func foldedStart(text []byte) uint32 {
	return uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | foldCase
}

// filterSlot hashes the low three bytes of start.
func filterSlot(start uint32) uint32 {
	return (start | foldCase) * (0x5bd1e9 << 8) >> (32 - filterBits)
}

// next returns the first position from i on at which an anchor may start, or the end of text.
//
//go:noinline
func (index *anchorIndex) next(text []byte, i int) int {
	filter := &index.filter
	for ; i >= 0 && i < len(text)-3; i++ {
		four := binary.LittleEndian.Uint32(text[i : i+4 : i+4])
		if uint32(filter[filterSlot(four)])&(1<<(four>>24&15)) != 0 {
			return i
		}
	}
	return len(text)
}
