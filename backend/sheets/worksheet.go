package sheets

import (
	"errors"
	"strconv"
	"strings"
)

// cellKind marks the cells of a workbook whose text is not what someone typed.
type cellKind uint8

const (
	textCell  cellKind = iota // or a number
	timeCell                  // a date or a time
	errorCell                 // a formula that failed
)

// worksheet reads one worksheet's rows. Each cell becomes the text that it shows, but not rounded.
type worksheet struct {
	table
	book       *book
	name, file string

	row      record // whose slices are reused
	rowSize  int
	textSize int // what this worksheet adds to the book's, however often it is read
	value    []byte
}

func newWorksheet(b *book, name, file string) *worksheet {
	w := &worksheet{book: b, name: name, file: file}
	w.table = table{rows: w.readRows, dialect: workbook}
	return w
}

var (
	errRowOrder  = errors.New("the rows are out of order")
	errReference = errors.New("a cell refers to something that is not there")
)

func (w *worksheet) readRows(yield func(record, error) bool) {
	w.book.textSize -= w.textSize
	w.textSize, w.row = 0, record{}
	var merges []merge
	isWanted := true
	err := w.book.walk(w.file, func(x *xmlReader) bool {
		switch string(x.name) {
		case "sheetData":
			for depth := x.depth(); isWanted && x.nextChild(depth); {
				if x.is("row") && w.readRow(x) {
					isWanted = yield(w.row, nil)
				}
			}
		case "mergeCells":
			merges = readMerges(x)
		}
		return isWanted
	})
	switch {
	case !isWanted:
	case err != nil:
		yield(record{}, err)
	default:
		w.merges = merges
	}
}

// readRow reports whether the row has anything in it.
func (w *worksheet) readRow(x *xmlReader) bool {
	line := w.row.line + 1
	for key, value, ok := x.nextAttribute(); ok; key, value, ok = x.nextAttribute() {
		if string(key) == "r" {
			line, _ = strconv.Atoi(string(value))
			break
		}
	}
	if line <= w.row.line {
		x.fail(errRowOrder)
	}
	w.row = record{line: line, cells: w.row.cells[:0], kinds: w.row.kinds[:0]}
	w.rowSize = 0
	column, count := absent, 0
	for depth := x.depth(); x.nextChild(depth); {
		count++
		if count > maxWidth {
			x.fail(errTooWide.With(line, maxColumns).At(line))
		} else if x.is("c") {
			column = w.readCell(x, column+1)
		}
	}
	// An empty cell costs time too, so it counts as the comma that it would be in CSV.
	w.textSize += w.rowSize + len(w.row.cells)
	w.book.textSize += w.rowSize + len(w.row.cells)
	if w.book.textSize > maxTextMB<<20 {
		x.fail(errTooMuchText.With(maxTextMB))
	}
	if line > maxLines {
		x.fail(errTooLong.With(maxRows))
	}
	return x.err == nil && !allBlank(w.row.cells)
}

// readCell adds a cell to the row, and returns its column. That is the next, unless the cell names another.
func (w *worksheet) readCell(x *xmlReader, column int) int {
	valueType, style := "", 0
	for key, value, ok := x.nextAttribute(); ok; key, value, ok = x.nextAttribute() {
		switch string(key) {
		case "r":
			column, _ = parseReference(value)
		case "s":
			style, _ = strconv.Atoi(string(value))
		case "t":
			valueType = string(value)
		}
	}
	w.value = w.value[:0]
	for depth := x.depth(); x.nextChild(depth); {
		switch string(x.name) {
		case "v":
			w.value = x.appendText(w.value[:0])
		case "is":
			w.value, valueType = x.appendString(w.value[:0]), "inlineStr"
		}
	}
	if len(w.value) > 0 && x.err == nil {
		text, kind := w.cellText(x, valueType, style)
		w.put(x, column, text, kind)
	}
	return column
}

func (w *worksheet) cellText(x *xmlReader, valueType string, style int) (string, cellKind) {
	value := string(x.decoded(w.value))
	switch valueType {
	case "n", "":
		var format cellFormat
		if style >= 0 && style < len(w.book.formats) {
			format = w.book.formats[style]
		}
		return format.show(value, w.book.epoch)
	case "s":
		i, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || i < 0 || i >= w.book.shared.Len() {
			x.fail(errReference)
			return "", textCell
		}
		return strings.Clone(w.book.shared.At(i)), textCell
	case "b":
		return strings.ToUpper(strconv.FormatBool(value != "0")), textCell
	case "e":
		return value, errorCell
	default:
		return value, textCell
	}
}

func (w *worksheet) put(x *xmlReader, column int, text string, kind cellKind) {
	w.rowSize += len(text)
	line := w.row.line
	switch {
	case w.rowSize > maxRowMB<<20:
		x.fail(errRowTooLarge.With(line, maxRowMB).At(line))
	case column < 0:
		x.fail(errReference)
	case column < maxColumns:
		w.row.set(column, text, kind)
	case !isBlank(text):
		x.fail(errTooWide.With(line, maxColumns).At(line))
	}
}

// set puts a cell in a row of a worksheet, which grows to take it.
func (r *record) set(column int, text string, kind cellKind) {
	if missing := column + 1 - len(r.cells); missing > 0 {
		r.cells = append(r.cells, make([]string, missing)...)
		r.kinds = append(r.kinds, make([]cellKind, missing)...)
	}
	r.cells[column], r.kinds[column] = text, kind
}

// parseReference reads a name such as C12. Columns count from 0, and that of a bad name is absent.
func parseReference(name []byte) (column, line int) {
	const maxLetters = len("XFD")
	letters := 0
	for letters < min(len(name), maxLetters) && name[letters] >= 'A' {
		column = column*26 + int(name[letters]|0x20-'a') + 1 // in either case
		letters++
	}
	line, _ = strconv.Atoi(string(name[letters:]))
	return column - 1, line
}
