package sheets

import (
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"strings"
)

var separators = []rune{',', '\t', ';', '|', '，'}

// delimited is a text file together with one guess at its separator.
type delimited struct {
	text      string
	separator rune
	header    *header // nil until it is found
}

// readDelimited takes the separator under which the file has the best header.
func readDelimited(data []byte, want purpose) (*table, error) {
	if len(data) == 0 {
		return nil, errNoRows
	}
	text, err := decodeText(data)
	if err != nil {
		return nil, err
	}
	if isBlank(text) {
		return nil, errNoRows
	}
	if firstLine, _, _ := strings.Cut(text, "\n"); strings.Contains(strings.TrimRight(firstLine, "\r"), "\r") {
		text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text) // Excel's "CSV (Macintosh)"
	}
	file := delimited{text: strings.TrimSuffix(text, "\x1A"), separator: separators[0]}
	for _, separator := range separators {
		top, _ := topRows(delimited{text: text, separator: separator}.rows()) // a wrong guess may not parse
		if candidate := findHeader(top, want); candidate.beats(file.header, want) {
			file.separator, file.header = separator, candidate
		}
	}
	if err := file.header.check(want); err != nil {
		if _, brokenQuote := topRows(file.rows()); brokenQuote != nil && file.header == nil {
			return nil, brokenQuote
		}
		return nil, err
	}
	found := &table{header: file.header, dialect: commas}
	if file.separator == ';' {
		found.dialect = semicolons
	}
	return found, found.fill(file.rows())
}

func (d delimited) reader(text string) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = d.separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = d.separator != '\t' // where it would swallow empty cells
	return reader
}

// rows yields the rows that are not blank.
func (d delimited) rows() iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		reader := d.reader(d.text)
		for {
			row, err := d.next(reader)
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				yield(row, err)
				return
			}
			if !allBlank(row.cells) && !yield(row, nil) {
				return
			}
		}
	}
}

func (d delimited) next(reader *csv.Reader) (record, error) {
	start := reader.InputOffset()
	cells, err := reader.Read()
	source := strings.Trim(d.text[start:reader.InputOffset()], "\r\n")
	row := record{cells: cells}
	if failure, failed := errors.AsType[*csv.ParseError](err); failed {
		row.line = failure.StartLine
		if row.cells = d.withBareQuotes(source, failure); row.cells == nil {
			return row, errQuote.With(row.line).At(row.line)
		}
	} else if err != nil {
		return row, err
	} else {
		row.line, _ = reader.FieldPos(0)
	}
	switch {
	case d.header == nil:
	case d.swallowsRows(source):
		row.problem = errSwallowedRows
	case d.isShifted(row.cells):
		row.problem = errCellCount.With(len(row.cells), d.header.width)
	}
	return row, nil
}

// withBareQuotes rereads a row with a quote inside a cell, such as 1'15". Only that row is read
// leniently, since over a whole file leniency lets an unclosed quote swallow the rest.
func (d delimited) withBareQuotes(source string, failure *csv.ParseError) []string {
	if !errors.Is(failure, csv.ErrBareQuote) {
		return nil
	}
	reader := d.reader(source + "\n")
	reader.LazyQuotes = true
	cells, err := reader.Read()
	if err != nil || strings.HasSuffix(cells[len(cells)-1], "\n") {
		return nil
	}
	return cells
}

// swallowsRows tells two stray quotes, with whole rows between them, from a note of several lines.
func (d delimited) swallowsRows(source string) bool {
	if !strings.Contains(source, "\n") {
		return false
	}
	rows := 0
	for line := range strings.Lines(source) {
		cells := strings.Split(strings.ReplaceAll(line, `"`, ""), string(d.separator))
		if len(cells) >= d.header.width && (!d.header.has(fieldScore) || d.header.isScore(cells[d.header.column[fieldScore]])) {
			rows++
		}
	}
	return rows > 1
}

// isShifted reports a row whose cells cannot be under their headers. Empty cells may be left off or
// added at the end, so a short row counts only if it has a number for a name, or nothing that is read.
func (d delimited) isShifted(cells []string) bool {
	if len(cells) >= d.header.width {
		return !allBlank(cells[d.header.width:])
	}
	picked := d.header.pick(cells)
	return isScore(picked[fieldName]) || isScore(picked[fieldDepartment]) || allBlank(picked[:]) && !isDigits(cells[0])
}
