package sheets

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/xuri/excelize/v2"
)

// maxUnpackedMB leaves room for a full worksheet of results.
const maxUnpackedMB = 512

// readWorkbook reads the one worksheet that has rows to import.
func readWorkbook(data []byte, want purpose) (found *table, err error) {
	if err := checkArchive(data); err != nil {
		return nil, err
	}
	defer func() {
		if failure := recover(); failure != nil { // excelize trusts a file's indexes
			found, err = nil, errDamaged.Because(fmt.Errorf("%v", failure))
		}
	}()
	// With equal limits, excelize keeps every part in memory and writes no temporary file.
	const limit = maxUnpackedMB << 20
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit})
	if err != nil {
		return nil, errDamaged.Because(err)
	}
	defer book.Close()
	if err := markSerials(book); err != nil || book.SheetCount == 0 {
		return nil, errDamaged.Because(err)
	}
	markEnds(book)
	return chooseWorksheet(book, want)
}

// checkArchive verifies sizes and checksums, since excelize ignores a part that fails to unpack.
func checkArchive(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return errDamaged.Because(err)
	}
	room := uint64(maxUnpackedMB << 20)
	for _, part := range archive.File {
		if part.UncompressedSize64 > room { // archive/zip holds a part to the size it declares
			return errUnpacksTooLarge.With(maxUnpackedMB)
		}
		room -= part.UncompressedSize64
		content, err := part.Open()
		if err != nil {
			return errDamaged.Because(err)
		}
		if _, err := io.Copy(io.Discard, content); err != nil {
			return errDamaged.Because(err)
		}
	}
	return nil
}

// endMark is a noncharacter, like the marks of dates.
const endMark = "\uFDEF"

// markEnds adds a last row to each worksheet. excelize stops at broken XML as if at the end, and only
// a missing last row tells the two apart.
func markEnds(book *excelize.File) {
	const lastRow = `<row><c t="str"><v>` + endMark + `</v></c></row>`
	for name, part := range book.Pkg.Range {
		content, _ := part.([]byte)
		closing := bytes.LastIndex(content, []byte("sheetData>")) // the tag may have a prefix
		if end := bytes.LastIndexByte(content[:max(closing, 0)], '<'); end >= 0 {
			book.Pkg.Store(name, slices.Concat(content[:end], []byte(lastRow), content[end:]))
		}
	}
}

func chooseWorksheet(book *excelize.File, want purpose) (*table, error) {
	var (
		found     *table
		foundIn   string
		closest   *header
		populated bool
	)
	for _, name := range book.GetSheetList() {
		top, err := topRows(worksheetRows(book, name))
		if err != nil {
			return nil, err
		}
		populated = populated || len(top) > 0
		sheet := &table{header: findHeader(top, want), dialect: workbook}
		if sheet.header.beats(closest, want) {
			closest = sheet.header
		}
		if !sheet.header.complete(want) {
			continue
		}
		if err := sheet.fill(worksheetRows(book, name)); err != nil {
			return nil, err
		}
		if len(sheet.entries) == 0 {
			continue
		}
		if found != nil {
			return nil, errTwoWorksheets.With(quoted(foundIn), quoted(name))
		}
		found, foundIn = sheet, name
	}
	switch {
	case found == nil && (!populated || closest.complete(want)):
		return nil, errNoRows
	case found == nil:
		return nil, closest.check(want)
	case found.header.clash != nil:
		return nil, found.header.clash
	default:
		return found, found.fillMergedCells(book, foundIn)
	}
}

// worksheetRows yields the rows that are not blank.
func worksheetRows(book *excelize.File, name string) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		rows, err := book.Rows(name)
		if err != nil {
			yield(record{}, errDamaged.Because(err))
			return
		}
		defer rows.Close()
		line := 0
		for rows.Next() {
			line++
			cells, err := rows.Columns()
			switch {
			case err != nil:
				yield(record{}, errDamaged.Because(err))
				return
			case slices.Contains(cells, endMark):
				return
			case !allBlank(cells) && !yield(record{line: line, cells: cells}, nil):
				return
			}
		}
		if line > 0 && line < excelize.TotalRows { // a full worksheet leaves no room for the mark
			yield(record{}, errDamaged.Because(rows.Error()))
		}
	}
}

// fillMergedCells gives a cell that is merged down several rows, often a department, to each of them.
func (t *table) fillMergedCells(book *excelize.File, name string) error {
	if !t.hasGaps() || !hasMergedCells(book) {
		return nil // listing merged cells parses the whole worksheet again
	}
	areas, err := book.GetMergeCells(name, true)
	if err != nil {
		return errDamaged.Because(err)
	}
	for _, area := range areas {
		column, top, startErr := excelize.CellNameToCoordinates(area.GetStartAxis())
		_, bottom, endErr := excelize.CellNameToCoordinates(area.GetEndAxis())
		if err := errors.Join(startErr, endErr); err != nil {
			return errDamaged.Because(err)
		}
		first, ok := slices.BinarySearchFunc(t.entries, top, func(e entry, line int) int { return e.line - line })
		if !ok || !t.header.isTaken(column-1) {
			continue // it starts in a row or a column that is not imported
		}
		for i := first + 1; i < len(t.entries) && t.entries[i].line <= bottom; i++ {
			*t.cellAt(i, column-1) = *t.cellAt(first, column-1)
		}
	}
	return nil
}

// cellAt returns an entry's cell in one of the columns that are read.
func (t *table) cellAt(entry, column int) *string {
	if f := slices.Index(t.header.column[:], column); f >= 0 {
		return &t.entries[entry].cells[f]
	}
	return &t.entries[entry].more[t.header.placeInMore(column)]
}

func (t *table) hasGaps() bool {
	return slices.ContainsFunc(t.entries, func(e entry) bool { return !t.header.isFilledBy(e) || slices.ContainsFunc(e.more, isBlank) })
}

func hasMergedCells(book *excelize.File) bool {
	for _, part := range book.Pkg.Range {
		if content, ok := part.([]byte); ok && bytes.Contains(content, []byte("mergeCell ")) {
			return true
		}
	}
	return false
}
