package sheets

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
)

// A workbook stores dates and times as a count of days, told from a plain number only by its format.
// excelize's streaming reader returns no formats, only formatted text, rounded for display. So each
// format is replaced before reading: by none for a plain number, and for a count of days by one that
// prints it in full, followed by one of these marks. They are noncharacters, which no text contains.
type serialKind rune

const (
	dateCell       serialKind = '\uFDD0'
	date1904Cell   serialKind = '\uFDD1'
	clockCell      serialKind = '\uFDD2' // shown with seconds
	shortClockCell serialKind = '\uFDD3' // shown as h:mm
)

// maxDays fits a time.Duration, and reaches the year 2173.
const maxDays = 100_000

// serial is the value of a date or time cell.
type serial struct {
	days float64
	kind serialKind
}

func parseSerial(cell string) (serial, bool) {
	mark, size := utf8.DecodeLastRuneInString(cell)
	if kind := serialKind(mark); kind >= dateCell && kind <= shortClockCell {
		days, err := strconv.ParseFloat(cell[:len(cell)-size], 64)
		return serial{days, kind}, err == nil && math.Abs(days) < maxDays
	}
	return serial{}, false
}

// length rounds to the millisecond, which is all that Excel keeps.
func (s serial) length() time.Duration {
	return time.Duration(math.Round(s.days*24*60*60*1000)) * time.Millisecond
}

var (
	epoch1900 = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	epoch1904 = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
)

// wallClock returns the date and time that a date cell shows, as if in UTC.
func (s serial) wallClock() (time.Time, bool) {
	epoch := epoch1900
	if s.kind == date1904Cell {
		epoch = epoch1904
	}
	return epoch.Add(s.length()), s.isDate() && s.days >= 1
}

func (s serial) isDate() bool { return s.kind == dateCell || s.kind == date1904Cell }

// markSerials replaces the formats of an open workbook.
func markSerials(book *excelize.File) error {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return nil
	}
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return err
	}
	date1904 := properties.Date1904 != nil && *properties.Date1904
	codes := map[int]string{}
	if book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			codes[format.NumFmtID] = format.FormatCode
		}
	}
	noFormat := math.MaxInt32 // unknown, since even General would round
	replacements := map[string]*int{"": &noFormat}
	for i, style := range book.Styles.CellXfs.Xf {
		code := ""
		if id := style.NumFmtID; id != nil {
			code = replacementFormat(formatCode(*id, codes), date1904)
		}
		if replacements[code] == nil {
			added, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
			if err != nil {
				return err
			}
			replacements[code] = book.Styles.CellXfs.Xf[added].NumFmtID
		}
		book.Styles.CellXfs.Xf[i].NumFmtID = replacements[code]
	}
	return nil
}

// formatCode stands in for a built-in format with one of the same kind (ECMA-376, 18.8.30).
func formatCode(id int, custom map[int]string) string {
	if code, ok := custom[id]; ok {
		return code
	}
	switch {
	case id == 9, id == 10:
		return "0%"
	case id == 20:
		return "h:mm"
	case id == 18, id == 19, id == 21, id >= 32 && id <= 35, id >= 45 && id <= 47, id == 55, id == 56:
		return "h:mm:ss"
	case id >= 14 && id <= 22, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return "yyyy-mm-dd"
	default:
		return ""
	}
}

var (
	formatLiterals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[(?:[^hms\]][^\]]*|magenta)\]|general|;.*`)
	zeroPadding    = regexp.MustCompile(`^000+$`)
)

// percentPlaces is enough for any score.
const percentPlaces = 9

// replacementFormat returns the format to read a cell with; "" means none.
func replacementFormat(code string, date1904 bool) string {
	code = formatLiterals.ReplaceAllString(strings.ToLower(code), "")
	kind := clockCell
	switch {
	case strings.ContainsAny(code, "yd") && date1904:
		kind = date1904Cell
	case strings.ContainsAny(code, "yd"):
		kind = dateCell
	case strings.Contains(code, ":") && !strings.Contains(code, "s"):
		kind = shortClockCell
	case strings.ContainsAny(code, "hms"):
	case strings.Contains(code, "%"):
		return "0." + strings.Repeat("0", percentPlaces) + "%"
	case zeroPadding.MatchString(code): // an id such as 007
		return code
	default:
		return ""
	}
	return `0.000000000000"` + string(kind) + `"`
}
