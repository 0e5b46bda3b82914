package sheets

// The limits on a file. Each is above what real sheets have. Together they bound the time and memory that
// reading takes, which the size of an upload does not: a small workbook can unpack to any amount of text.
const (
	maxRows       = 2_000_000
	maxRosterRows = 200_000
	maxLines      = 5_000_000 // with the blank ones
	maxColumns    = 2000
	maxWidth      = 16_384 // with the blank ones, as in a worksheet
	maxCellKB     = 256    // Excel and Google Sheets stop at 32,767 and 50,000 characters
	maxCellLength = 1000   // characters, in a column that is read
	maxRowMB      = 1
	maxTextMB     = 200 // of all cells, with a shared string counted each time that it is used

	maxUnpackedMB    = 512 // leaves room for a full worksheet of results
	maxIndexMB       = 32  // for each of a workbook's lists of worksheets, files and styles
	maxArchiveFiles  = 100_000
	maxWorksheets    = 500
	maxSharedStrings = 5_000_000
	maxSharedMB      = 100
	maxNesting       = 64 // of XML. That of JSON is the standard library's, 10,000.

	// A roster's other columns are all kept in one record of the log.
	maxOtherColumns = 50
	maxOtherMB      = 10
)

// checkRow refuses a row that passes a limit. It drops blank cells beyond the last column, of which a
// spreadsheet writes thousands if a whole row is formatted.
func checkRow(row *record) error {
	if row.line > maxLines {
		return errTooLong.With(maxRows)
	}
	if len(row.cells) > maxColumns {
		if len(row.cells) > maxWidth || !allBlank(row.cells[maxColumns:]) {
			return errTooWide.With(row.line, maxColumns).At(row.line)
		}
		row.cells = row.cells[:maxColumns]
	}
	for _, cell := range row.cells {
		if len(cell) > maxCellKB<<10 {
			return errCellTooLarge.With(maxCellKB).At(row.line)
		}
	}
	return nil
}
