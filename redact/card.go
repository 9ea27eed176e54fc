package redact

import (
	"bytes"
	"slices"
)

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
		if isCardNumber(s.text[number.start:number.end]) && s.standsAlone(number) {
			s.mask(number)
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
