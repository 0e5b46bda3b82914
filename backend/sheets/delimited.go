package sheets

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
)

var separators = []rune{',', '\t', ';', '|', '，'}

// delimited is a text file together with one guess at its separator.
type delimited struct {
	file      textFile
	separator rune
}

func (r *Results) readDelimited(data []byte, want *request) error {
	if want.Sheet != "" {
		return asking("sheet", errNoWorksheets)
	}
	file := newTextFile(bytes.TrimSuffix(data, []byte("\x1A")), want.encoding)
	if file.isGuess && !hasChineseHeader(file, want) && !hasChineseHeader(file, want.unchosen()) {
		return asking("encoding", errEncoding)
	}
	r.Reading.Encoding = file.label()
	t := delimited{file, bestSeparator(file, want)}.table()
	if err := r.readHeader(t, want); err != nil {
		return err
	}
	return r.readRows(t)
}

func hasChineseHeader(file textFile, want *request) bool {
	h, _ := delimited{file, bestSeparator(file, want)}.peek(want)
	return h != nil && slices.ContainsFunc(h.headings, func(candidate heading) bool { return candidate.isKnownChinese() })
}

// bestSeparator takes the one under which the file has the best header, or else the most columns.
func bestSeparator(file textFile, want *request) rune {
	var best *header
	chosen, bestWidth := separators[0], 0
	for _, separator := range separators {
		candidate, width := delimited{file, separator}.peek(want)
		if candidate.beats(best) || best.known() == 0 && width > bestWidth {
			chosen, best, bestWidth = separator, candidate, width
		}
	}
	return chosen
}

// peek looks for the header at the start of the file, and counts the columns there.
func (d delimited) peek(want *request) (_ *header, width int) {
	d.file.data = d.file.data[:min(len(d.file.data), maxRowMB<<20)]
	top, err := d.table().top(want.HeaderRow) // a wrong guess may not parse
	if errors.Is(err, errTooWide) {
		return findHeader(top, want), maxWidth
	}
	return findHeader(top, want), filledWidth(top...)
}

func (d delimited) table() *table {
	t := &table{rows: d.rows, dialect: commas, separator: string(d.separator)}
	if d.separator == ';' {
		t.dialect = semicolons
	}
	return t
}

func (d delimited) reader(text io.Reader) *csv.Reader {
	reader := csv.NewReader(text)
	reader.Comma = d.separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = d.separator != '\t' // where it would swallow empty cells
	reader.ReuseRecord = true
	return reader
}

// rows numbers the rows as a spreadsheet does: a blank line is one, and so is a row with line breaks in it.
func (d delimited) rows(yield func(record, error) bool) {
	text := &window{source: d.open()}
	reader := d.reader(text)
	for line := 1; ; line++ {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return
		}
		source := text.take(reader.InputOffset())
		line += leadingLines(source, "\r\n")
		row := record{line: line, cells: cells}
		if text.isFull {
			err = errRowTooLarge.With(line, maxRowMB).At(line)
		} else {
			err = d.finish(&row, bytes.Trim(source, "\r\n"), err)
		}
		if err != nil {
			yield(record{}, err)
			return
		}
		if !allBlank(row.cells) && !yield(row, nil) {
			return
		}
	}
}

// finish checks a row, given its source and what the parser said of it.
func (d delimited) finish(row *record, source []byte, parseErr error) error {
	if err := d.file.check(source, row.line); err != nil {
		return err
	}
	if errors.Is(parseErr, csv.ErrBareQuote) {
		row.cells, parseErr = d.withBareQuotes(string(source))
	}
	if parseErr != nil {
		return errQuote.With(row.line).At(row.line)
	}
	if bytes.IndexByte(source, '\n') >= 0 {
		row.source = string(source)
	}
	return checkRow(row)
}

// withBareQuotes rereads a row with a quote inside a cell, such as 1'15". Only that row is read
// leniently, since over a whole file leniency lets an unclosed quote swallow the rest.
func (d delimited) withBareQuotes(source string) ([]string, error) {
	reader := d.reader(strings.NewReader(source + "\n"))
	reader.LazyQuotes = true
	cells, err := reader.Read()
	if err == nil && strings.HasSuffix(cells[len(cells)-1], "\n") {
		return nil, csv.ErrQuote
	}
	return cells, err
}

// open returns the text. If its first line ends in a bare CR, as in Excel's "CSV (Macintosh)", each CR is a line break.
func (d delimited) open() io.Reader {
	start, _ := io.ReadAll(io.LimitReader(d.file.open(), 64<<10)) // reading from memory does not fail
	firstLine, _, _ := bytes.Cut(start, []byte("\n"))
	if bytes.ContainsRune(bytes.TrimRight(firstLine, "\r"), '\r') {
		return &macLines{source: d.file.open()}
	}
	return d.file.open()
}

// macLines turns CR and CRLF into LF.
type macLines struct {
	source    io.Reader
	isAfterCR bool
}

func (m *macLines) Read(p []byte) (int, error) {
	n, err := m.source.Read(p)
	kept := p[:0]
	for _, b := range p[:n] {
		switch {
		case b == '\r':
			kept = append(kept, '\n')
		case b != '\n' || !m.isAfterCR:
			kept = append(kept, b)
		}
		m.isAfterCR = b == '\r'
	}
	return len(kept), err
}
