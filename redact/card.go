package redact

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// findCards tries each group of digits that could be part of a card number.
func (s *scanner) findCards() {
	for i := nextDigits(s.text, 0); i < len(s.text); {
		const longest = len("4111 1111 1111 1111 111")
		text := s.text[:min(len(s.text), i+longest)]
		start := max(0, i-longest)
		start += (digit | blank | joiner).skipBack(s.text[start:i], i-start)
		var end int
		for j := digit.find(text, max(start, s.cardEnd)); j <= i+1 && j < len(text); j = digit.find(text, min(end, len(text))) {
			end = digit.skip(s.text, j)
			if grouped := end-j == 4 && oneOf(at(s.text, end), " -") && digit.has(at(s.text, end+3)); grouped && digit.has(at(s.text, end+4)) || end-j >= shortestCard {
				end = max(end, s.findCard(j))
			}
			s.cardEnd = end
		}
		i = nextDigits(s.text, max(i+1, s.cardEnd))
	}
}

const shortestCard = 13

// nextDigits returns a position from i on whose eight bytes could lie inside a card number, and passes over none.
// In a card number four digits or more stand between separators. In the timestamp of every log line, fewer do.
func nextDigits(text []byte, i int) int {
	const ones, low, high = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x8080808080808080
	for ; i >= 0 && i < len(text)-7; i += shortestCard - 7 {
		// Each digit becomes its value, and any other byte then carries into its top bit.
		values := binary.LittleEndian.Uint64(text[i:i+8:i+8]) ^ '0'*ones
		others := (values&low + (0x80-10)*ones | values) & high
		if others&(others>>8|others>>16|others>>24|others>>32) == 0 && (digit | blank | joiner).all(text[i:i+8]) {
			return i
		}
	}
	return len(text)
}

// listsPorts reports whether groups of four digits are ports, or numbers that count up.
func (s *scanner) listsPorts(number span) bool {
	groups := bytes.Fields(s.text[number.start:number.end])
	usual, steps := 0, 0
	for i, group := range groups {
		if hasSuffix(group, "00", "80", "443") || among(group, "1433 2181 3306 3389 4222 4317 4318 5173 5432 5601 5672 6379 8025 8081 8888 9042 9090 9092 9229") {
			usual++
		}
		if i > 0 && group[0] != '0' && bytes.Equal(group[:2], groups[i-1][:2]) && bytes.Compare(group, groups[i-1]) > 0 {
			steps++
		}
	}
	label := bytes.ToLower(lineBefore(s.text, number.start, maxName))
	isLabelled := slices.ContainsFunc(bytes.FieldsFunc(label, func(r rune) bool { return r < 'a' || r > 'z' }), func(word []byte) bool {
		return among(word, "port ports expose listening pid pids")
	})
	return len(groups) > 1 && (isLabelled || usual+steps >= 3 && !contains(s.text[number.start:number.end], " 0"))
}

// findCard masks the card number that holds the digit at position i, and returns the end of what it read.
func (s *scanner) findCard(i int) int {
	start, end := digit.skipBack(s.text, i), digit.skip(s.text, i)
	var store [6]int
	groups := append(store[:0], end-start)
	separator := at(s.text, end)
	if end-start == 4 && oneOf(separator, " -") {
		for at(s.text, end) == separator && digit.has(at(s.text, end+1)) {
			next := digit.skip(s.text, end+1)
			if len(groups) == cap(groups) { // a table of numbers
				return next
			}
			groups, end = append(groups, next-end-1), next
		}
	}
	for _, layout := range cardLayouts {
		if len(groups) < len(layout) || len(groups) > len(layout)+1 || !slices.Equal(groups[:len(layout)], layout) {
			continue
		}
		number := span{start, start + len(layout) - 1}
		for _, n := range layout {
			number.end += n
		}
		if isCardNumber(s.text[number.start:number.end]) && s.standsAlone(number) && !s.listsPorts(number) {
			s.mask(number, unlearned)
			break
		}
	}
	if len(groups) == 1 || groups[1] != 4 && groups[1] != 6 {
		return start + groups[0]
	}
	return end
}

// cardLayouts are the groups of digits in which card numbers are written. One more group may follow, such as a date.
var cardLayouts = [][]int{{16}, {15}, {14}, {13}, {19}, {4, 4, 4, 4, 3}, {4, 4, 4, 4}, {4, 6, 5}, {4, 6, 4}, {4, 4, 4, 3}, {4, 4, 4, 2}}

// standsAlone tells a card number from a fraction, a part of a name and an id. One in ten of those passes Luhn.
func (s *scanner) standsAlone(number span) bool {
	before, after := at(s.text, number.start-1), at(s.text, number.end)
	if before == 'n' && at(s.text, number.start-2) == '\\' {
		before = '\n'
	}
	const glue = alnum | joiner | dot
	if glue.has(before) && !isLineEnd(at(s.text, number.start-2)) || alnum.has(before) || before == '/' || after == '/' ||
		alnum.has(after) || glue.has(after) && alnum.has(at(s.text, number.end+1)) {
		return false
	}
	// Few cards have 13 or 19 digits or are a bare number in JSON, and timestamps and database ids often are.
	label, plain := lineBefore(s.text, number.start, maxName), digit.all(s.text[number.start:number.end])
	if plain && (number.len() == 13 || number.len() == 19 || hasSuffix(label, `":`, `": `)) {
		return contains(bytes.ToLower(label[bytes.LastIndexByte(label, ',')+1:]), "card", "visa", "pan", "cc", "number")
	}
	kind := s.nameBefore(number.start)
	return kind != publicName && kind != digestName
}

func isCardNumber(text []byte) bool {
	digits := slices.DeleteFunc(slices.Clone(text), func(b byte) bool { return !digit.has(b) })
	prefix, sum := 0, 0
	for i, b := range digits {
		d := int(b - '0')
		if i < 4 {
			prefix = prefix*10 + d
		}
		if (len(digits)-i)%2 == 0 {
			d = d*2%10 + d/5
		}
		sum += d
	}
	return sum%10 == 0 && slices.ContainsFunc(issuers, func(r issuerRange) bool {
		return r.first <= prefix && prefix <= r.last && slices.Contains(r.lengths, len(digits))
	})
}

// An issuerRange covers the first four digits of a number.
type issuerRange struct {
	first, last int
	lengths     []int
}

var issuers = []issuerRange{
	{4000, 4999, []int{13, 16, 19}},                  // Visa
	{5100, 5599, []int{16}}, {2221, 2720, []int{16}}, // Mastercard
	{3400, 3499, []int{15}}, {3700, 3799, []int{15}}, // American Express
	{6011, 6011, []int{16, 19}}, {6440, 6599, []int{16, 19}}, // Discover
	{3528, 3589, []int{16, 19}},                                                           // JCB
	{3000, 3059, []int{14, 16}}, {3600, 3699, []int{14, 16}}, {3800, 3999, []int{14, 16}}, // Diners Club
	{6200, 6299, []int{16, 19}}, // UnionPay
}
