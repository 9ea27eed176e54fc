package redact

import (
	"bytes"
	"slices"
)

// A table is the state of the rows below a header that names a secret, as in CSV or what psql and mysql print.
type table struct {
	separator string
	width     int    // cells in a row
	secret    uint64 // a bit for each column of secrets
	hasMargin bool   // a tool has put something before each line; without one, a row's first cell may look like that
}

const maxColumns = 64

// padding separates columns that are only aligned.
const padding = "  "

var cellSeparators = [...]string{"\t", "|", "│", "┃", ",", ";", padding}

// openTable starts a table if the name ends a cell of its header.
func (s *scanner) openTable(name span) {
	if name.start < s.tableEnd || s.openColumnList(name) {
		return
	}
	rest := bytes.TrimLeft(s.text[name.end:min(len(s.text), name.end+maxName)], ` "`)
	var t table
	for _, separator := range cellSeparators {
		if hasPrefix(rest, separator) || hasPrefix(s.text[name.end:], separator) || isLineEnd(at(rest, 0)) && contains(lineBefore(s.text, name.start, maxName), separator) {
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
	if t.hasMargin = margin > 0; t.readHeadings(header[margin:]) {
		if t.separator == "┃" { // only the header is drawn in bold
			t.separator = "│"
		}
		s.open(nest{kind: tableNest, table: t})
	}
}

// readHeadings reports whether header is one, and has a column of secrets.
func (t *table) readHeadings(header []byte) bool {
	headings := 0
	for i, cell := range cells(header, t.separator) {
		heading := bytes.Trim(header[cell.start:cell.end], "\ufeff`[]")
		if !(nameByte|blank).all(heading) && string(heading) != "(index)" || blank.count(heading) > 3 || isMixed(heading) && isGenerated(heading) {
			return false
		}
		if kind := classify(heading); (kind == secretName || kind == passwordName || string(heading) == "token") && i < maxColumns {
			t.secret |= 1 << i
		}
		t.width, headings = i+1, headings+min(1, len(heading))
	}
	return t.secret != 0 && headings > 1
}

// maskCells masks the secrets in a row, and reports whether the table may go on.
func (s *scanner) maskCells(t table) bool {
	margin := 0
	if t.hasMargin {
		margin = marginEnd(s.text)
	}
	row := cells(s.text[margin:], t.separator)
	if t.separator == padding && len(row) == t.width+1 && digit.all(s.text[margin:][row[0].start:row[0].end]) {
		row = row[1:] // the index of a data frame has no heading
	}
	if len(row) != t.width {
		return !alnum.some(s.text[margin:]) // a rule
	}
	first := slices.IndexFunc(row, func(cell span) bool { return cell.len() > 0 })
	for i, cell := range row {
		// What seemed a header may be a row of a list of settings or of a help page, with more names below it.
		cell = cell.shift(margin)
		if mayBeName := i == first || t.separator == padding; !mayBeName || isMixed(s.text[cell.start:cell.end]) || t.separator == "," {
			s.maskCell(t, i, cell)
		}
	}
	return true
}

func (s *scanner) maskCell(t table, column int, cell span) {
	value := s.text[cell.start:cell.end]
	if t.secret&(1<<column) != 0 && (isChosen(value) || isGenerated(value) && !blank.some(value) && !isSecretsName(value)) {
		s.mask(cell, suspected)
	}
}

// cells returns the contents of a row's cells, without their padding and quotes.
func cells(row []byte, separator string) (all []span) {
	if separator == padding {
		row = bytes.TrimRight(row, " ")
	}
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
