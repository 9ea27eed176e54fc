package formats

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// A dialect is one way to read separated values.
type dialect struct {
	separator rune
	width     int      // cells in a row
	start     int      // the line of the header or, without one, of the first row
	header    []string // nil when there is none
}

// separatedValues handles CSV and TSV, with any usual separator and with titles above the header.
func separatedValues(in Input) (Result, bool) {
	named := in.hasExtension(".csv", ".tsv", ".psv")
	if in.Failed || !named && in.reportsRun() {
		return Result{}, false
	}
	var best dialect
	for _, separator := range "\t;,|" {
		d, ok := in.tryDialect(separator, named)
		if headed := d.header != nil; ok && (headed && best.header == nil || headed == (best.header != nil) && d.width > best.width) {
			best = d
		}
	}
	if best.width == 0 || best.header == nil && !named && (best.width < 3 || in.looksLikeLog()) {
		return Result{}, false
	}
	names := best.header
	if names == nil {
		names = make([]string, best.width)
	}
	t := newTable(in, names)
	err := readRecords(in.Doc.Content(), best.separator, func(span lines.Span, cells []string) {
		if span.First > best.start || span.First == best.start && best.header == nil {
			t.add(span, cells)
		}
	})
	if err != nil {
		return Result{}, false
	}
	if best.separator == '\t' {
		return t.result("tsv")
	}
	return t.result("csv")
}

// tryDialect reports whether separator cuts the first records into rows of one width.
func (in Input) tryDialect(separator rune, named bool) (dialect, bool) {
	const sampleLines, sampleBytes, maxTitles = 60, 256 << 10, 10
	head := in.Doc.Slice(lines.Span{First: 1, Last: sampleLines})
	var starts []int
	var records [][]string
	// The sample may end inside a quoted cell; the full pass finds real faults.
	_ = readRecords(head[:min(len(head), sampleBytes)], separator, func(span lines.Span, cells []string) {
		starts, records = append(starts, span.First), append(records, slices.Clone(cells))
	})
	if len(records) < 5 {
		return dialect{}, false
	}
	d := dialect{separator: separator, width: len(records[len(records)*2/3])}
	first, regular, spaced := -1, 0, 0
	for i, cells := range records {
		if len(cells) != d.width || d.width < 2 {
			continue
		}
		// A spreadsheet pads a title with empty cells.
		if first < 0 && filled(cells) >= 2 && filled(cells)*2 > len(cells) {
			first = i
		}
		if regular++; strings.HasPrefix(cells[1], " ") || strings.HasSuffix(cells[0], " ") {
			spaced++
		}
	}
	if first < 0 || first > maxTitles || regular*10 < (len(records)-first)*8 {
		return dialect{}, false
	}
	if d.start = starts[first]; in.isHeader(d.start, records[first]) {
		d.header = records[first]
	}
	// Without a header or a file name, only the regularity of the rows says that they are rows.
	regularEnough := d.header != nil || first == 0 && regular >= len(records)-1 && separator != '|' && records[0][0] != ""
	// A space beside the separator is how sentences and drawn tables are written.
	return d, named || regularEnough && spaced*2 < regular
}

func filled(cells []string) int {
	count := 0
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			count++
		}
	}
	return count
}

// readRecords passes on each record that is not empty. The cells are only valid during the call.
func readRecords(text string, separator rune, each func(lines.Span, []string)) error {
	text = strings.TrimPrefix(text, byteOrderMark)
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord, reader.LazyQuotes = separator, -1, true, true
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		first, _ := reader.FieldPos(0)
		last, _ := reader.FieldPos(len(cells) - 1)
		if filled(cells) > 0 {
			each(lines.Span{First: first, Last: last + strings.Count(strings.TrimSuffix(cells[len(cells)-1], "\n"), "\n")}, cells)
		}
	}
}
