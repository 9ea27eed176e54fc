package words

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A piece is a word or part of one, in lower case, with its row in the model.
type piece struct {
	text string
	id   int
}

const (
	maxVocabularyBytes = 32 << 20
	// maxPieceBytes is far more than any word has.
	maxPieceBytes = 100
	// maxPieces bounds a table to 12 MB for a model of the usual width. A vocabulary lists its common tokens first.
	maxPieces = 60_000
)

// readVocabularyList reads a vocab.txt, which has one token a line.
func readVocabularyList(text string) ([]piece, error) {
	var tokens []piece
	for line := range strings.Lines(text) {
		if len(tokens) == maxRows {
			return nil, fmt.Errorf("it has more than %d tokens", maxRows)
		}
		tokens = append(tokens, piece{strings.TrimSpace(line), len(tokens)})
	}
	return choosePieces(tokens)
}

// readTokenizer reads a tokenizer.json.
func readTokenizer(text string) ([]piece, error) {
	var file struct {
		Model struct {
			Type   string
			Prefix string `json:"continuing_subword_prefix"`
			Vocab  json.RawMessage
		}
	}
	if json.Unmarshal([]byte(text), &file) != nil {
		return nil, errors.New("it is not a tokenizer's JSON")
	}
	// Early files name no type.
	if model := file.Model; model.Prefix != continuation || model.Type != "" && model.Type != "WordPiece" {
		return nil, fmt.Errorf("its tokenizer is %.20q, and only WordPiece is read", cmp.Or(model.Type, "unnamed"))
	}
	var ids map[string]uint32
	if json.Unmarshal(file.Model.Vocab, &ids) != nil {
		return nil, errors.New("its vocabulary does not give each token a number")
	}
	var tokens []piece
	for text, id := range ids {
		tokens = append(tokens, piece{text, int(id)})
	}
	slices.SortFunc(tokens, func(a, b piece) int { return a.id - b.id })
	return choosePieces(slices.CompactFunc(tokens, func(a, b piece) bool { return a.id == b.id }))
}

// choosePieces returns, sorted, the tokens that are all letters. Of those that
// differ only in case, it takes the one in lower case, or else the first.
func choosePieces(tokens []piece) ([]piece, error) {
	var pieces []piece
	places := map[string]int{}
	for _, token := range tokens {
		letters := strings.TrimPrefix(token.text, continuation)
		if letters == "" || len(letters) > maxPieceBytes || strings.ContainsFunc(letters, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }) {
			continue
		}
		lower := strings.ToLower(token.text)
		if place, seen := places[lower]; seen && lower == token.text {
			pieces[place].id = token.id
		} else if !seen && len(pieces) < maxPieces {
			places[lower], pieces = len(pieces), append(pieces, piece{lower, token.id})
		}
	}
	if len(pieces) < 2 {
		return nil, errors.New("it has no words")
	}
	slices.SortFunc(pieces, func(a, b piece) int { return strings.Compare(a.text, b.text) })
	return pieces, nil
}
