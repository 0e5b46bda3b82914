package sheets

import (
	"errors"
	"io"
	"iter"
	"strconv"
	"time"

	"github.com/xuri/excelize/v2"

	"ladder/backend"
)

// worksheetWriter gives each value the type and format that keep it exact.
type worksheetWriter struct {
	stream            *excelize.StreamWriter
	zone              *time.Location
	title, text, date int // styles
}

// writeWorkbook takes the first row as the header. A large worksheet waits in a temporary file, and
// nothing reaches w until every row has been read.
func writeWorkbook(w io.Writer, zone *time.Location, widths []float64, rows iter.Seq2[[]any, error]) (err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	sheet, err := newWorksheetWriter(book, zone, widths)
	if err != nil {
		return err
	}
	line := 0
	for values, err := range rows {
		if err != nil {
			return err
		}
		if line++; line > excelize.TotalRows {
			return errTooManyRows.With(excelize.TotalRows)
		}
		if err := sheet.writeRow(line, values); err != nil {
			return err
		}
	}
	if err := sheet.stream.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}

func newWorksheetWriter(book *excelize.File, zone *time.Location, widths []float64) (*worksheetWriter, error) {
	const textFormat = 49 // stays text even when the cell is edited
	title, titleErr := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	text, textErr := book.NewStyle(&excelize.Style{NumFmt: textFormat})
	date, dateErr := book.NewStyle(&excelize.Style{CustomNumFmt: new("yyyy-mm-dd hh:mm:ss.000")})
	stream, err := book.NewStreamWriter(book.GetSheetName(0))
	if err := errors.Join(titleErr, textErr, dateErr, err); err != nil {
		return nil, err
	}
	for i, width := range widths {
		if err := stream.SetColWidth(i+1, i+1, width); err != nil {
			return nil, err
		}
	}
	frozenHeader := &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	return &worksheetWriter{stream: stream, zone: zone, title: title, text: text, date: date}, stream.SetPanes(frozenHeader)
}

func (s *worksheetWriter) writeRow(line int, values []any) error {
	cells := make([]any, len(values))
	for i, value := range values {
		if line == 1 {
			cells[i] = excelize.Cell{StyleID: s.title, Value: value}
		} else {
			cells[i] = s.cell(value)
		}
	}
	return s.stream.SetRow("A"+strconv.Itoa(line), cells)
}

func (s *worksheetWriter) cell(value any) any {
	switch value := value.(type) {
	case string:
		return unless(value == "", excelize.Cell{StyleID: s.text, Value: value})
	case backend.Decimal:
		number, err := strconv.ParseFloat(value.String(), 64)
		if err != nil || significantDigits(value.String()) > spreadsheetDigits {
			return s.cell(value.String()) // as a number, Excel would round it
		}
		return number
	case time.Time:
		wall := wallClockAt(value, s.zone).Truncate(time.Millisecond)
		days := wall.Sub(epoch1900).Hours() / 24
		if _, fault := inZone(wall, s.zone); fault != nil || days < minExportDays || days >= maxDays {
			return s.cell(csvCell(value, s.zone)) // only its offset tells a repeated hour apart
		}
		return excelize.Cell{StyleID: s.date, Value: days}
	default:
		return nil
	}
}

// minExportDays is 1 March 1900. Excel counts a 29 February before it that never was.
const minExportDays = 61
