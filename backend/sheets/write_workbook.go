package sheets

import (
	"archive/zip"
	"errors"
	"io"
	"strconv"
	"time"

	"github.com/xuri/excelize/v2"

	"ladder/backend"
	"ladder/backend/calendar"
)

// worksheetWriter gives each value the type and format that keep it exact.
type worksheetWriter struct {
	stream     *excelize.StreamWriter
	zone       *time.Location
	text, date int // styles
}

// writeWorkbook keeps a large worksheet in a temporary file. Nothing reaches w until every row has been read.
func writeWorkbook(w io.Writer, table grid) (err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	sheet, err := newWorksheetWriter(book, table)
	if err != nil {
		return err
	}
	line := 1
	for values, err := range table.rows {
		if err != nil {
			return err
		}
		line++
		if line > excelize.TotalRows {
			return errTooManyRows.With(excelize.TotalRows)
		}
		for i, value := range values {
			values[i] = sheet.cell(value)
		}
		if err := sheet.stream.SetRow("A"+strconv.Itoa(line), values); err != nil {
			return err
		}
	}
	if err := sheet.stream.Flush(); err != nil {
		return err
	}
	// Left to itself, the library would gather the whole archive in a buffer before it wrote any of it.
	return book.SetZipWriter(func(io.Writer) excelize.ZipWriter { return zip.NewWriter(w) }).Write(io.Discard)
}

// newWorksheetWriter starts a worksheet with its header, which stays in view.
func newWorksheetWriter(book *excelize.File, table grid) (*worksheetWriter, error) {
	const textFormat = 49 // stays text even when the cell is edited
	title, titleErr := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	text, textErr := book.NewStyle(&excelize.Style{NumFmt: textFormat})
	date, dateErr := book.NewStyle(&excelize.Style{CustomNumFmt: new("yyyy-mm-dd hh:mm:ss.000")})
	stream, err := book.NewStreamWriter(book.GetSheetName(0))
	if err := errors.Join(titleErr, textErr, dateErr, err); err != nil {
		return nil, err
	}
	var titles []any
	for i, words := range table.titles {
		titles = append(titles, excelize.Cell{StyleID: title, Value: words})
		err = errors.Join(err, stream.SetColWidth(i+1, i+1, table.widths[i]))
	}
	frozenHeader := &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	err = errors.Join(err, stream.SetPanes(frozenHeader), stream.SetRow("A1", titles))
	return &worksheetWriter{stream: stream, zone: table.zone, text: text, date: date}, err
}

func (s *worksheetWriter) cell(value any) any {
	switch value := value.(type) {
	case string:
		if value == "" {
			return nil
		}
		return excelize.Cell{StyleID: s.text, Value: value}
	case backend.Decimal:
		number, err := strconv.ParseFloat(value.String(), 64)
		if err != nil || significantDigits(value.String()) > spreadsheetDigits {
			return s.cell(value.String()) // as a number, Excel would round it
		}
		return number
	case time.Time:
		wall := calendar.WallTime(value.In(s.zone)).Truncate(time.Millisecond)
		days := wall.Sub(epoch1900).Hours() / 24
		if _, fault := inZone(wall, s.zone, ""); fault != nil || days < minExportDays || days >= maxDays {
			return s.cell(csvCell(value, s.zone)) // only its offset tells a repeated hour apart
		}
		return excelize.Cell{StyleID: s.date, Value: days}
	default:
		return nil
	}
}

// minExportDays is 1 March 1900. Excel counts a 29 February before it that never was.
const minExportDays = 61
