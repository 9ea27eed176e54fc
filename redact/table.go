package redact

import "bytes"

// A table is the state of the rows below a header that names a secret, as in CSV or what psql and mysql print.
type table struct {
	separator string
	width     int    // cells in a row
	secret    uint64 // a bit for each column of secrets
	hasMargin bool   // a tool has put something before each line; without one, a row's first cell may look like that
}

const maxColumns = 64

var cellSeparators = [...]string{"\t", "|", "│", ",", ";"}

// openTable starts a table if the name ends a cell of its header.
func (s *scanner) openTable(name span) {
	if name.start < s.tableEnd {
		return
	}
	rest := bytes.TrimLeft(s.text[name.end:min(len(s.text), name.end+maxName)], ` "`)
	var t table
	for _, separator := range cellSeparators {
		if hasPrefix(rest, separator) || isLineEnd(at(rest, 0)) && contains(lineBefore(s.text, name.start, maxName), separator) {
			t.separator = separator
			break
		}
	}
	if t.separator == "" {
		return
	}
	s.tableEnd = lineEnd(s.text, name.end)
	header := lineBefore(s.text, s.tableEnd, lookBehind)
	margin := marginEnd(header)
	header, t.hasMargin = header[margin:], margin > 0
	headings := 0
	for i, cell := range cells(header, t.separator) {
		heading := bytes.TrimPrefix(header[cell.start:cell.end], []byte("\ufeff"))
		if !(nameByte|blank).all(heading) && string(heading) != "(index)" || blank.count(heading) > 3 {
			return
		}
		if kind := classify(heading); (kind == secretName || kind == passwordName || string(heading) == "token") && i < maxColumns {
			t.secret |= 1 << i
		}
		t.width, headings = i+1, headings+min(1, len(heading))
	}
	if t.secret != 0 && headings > 1 {
		s.open(nest{kind: tableNest, table: t})
	}
}

// maskCells masks the secrets in a row, and reports whether the table may go on.
func (s *scanner) maskCells(t table) bool {
	margin := 0
	if t.hasMargin {
		margin = marginEnd(s.text)
	}
	row := cells(s.text[margin:], t.separator)
	if len(row) != t.width {
		return !alnum.some(s.text[margin:]) // a rule
	}
	for i, cell := range row[:min(len(row), maxColumns)] {
		cell = cell.shift(margin)
		value := s.text[cell.start:cell.end]
		if t.secret&(1<<i) != 0 && (isChosen(value) || isGenerated(value) && !blank.some(value) && !isSecretsName(value)) {
			s.mask(cell, suspected)
		}
	}
	return true
}

// cells returns the contents of a row's cells, without their padding and quotes.
func cells(row []byte, separator string) (all []span) {
	for i := 0; i <= len(row); i += len(separator) {
		for at(row, i) == ' ' {
			i++
		}
		cell, quoted := span{i, i}, oneOf(at(row, i), `"'`)
		if quoted {
			cell = span{i + 1, closingQuote(row, i+1, string(row[i]))}
		}
		before, _, _ := bytes.Cut(row[cell.end:], []byte(separator))
		if i = cell.end + len(before); !quoted {
			cell.end = max(cell.start, blank.skipBack(row, i))
		}
		all = append(all, cell)
	}
	return all
}
