package sheets

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// cellFormat is what a number's format says about its meaning. A workbook stores a date or a time as a count
// of days, which only the format tells from a plain number.
type cellFormat struct {
	kind   formatKind
	digits uint8 // to which zeros pad an id such as 007
}

type formatKind uint8

const (
	plainFormat formatKind = iota
	percentFormat
	dateFormat
	clockFormat      // shown with seconds
	shortClockFormat // shown as h:mm
)

// builtInFormat follows ECMA-376, 18.8.30.
func builtInFormat(id int) cellFormat {
	switch {
	case id == 9, id == 10:
		return cellFormat{kind: percentFormat}
	case id == 20:
		return cellFormat{kind: shortClockFormat}
	case id == 18, id == 19, id == 21, id >= 32 && id <= 35, id >= 45 && id <= 47, id == 55, id == 56:
		return cellFormat{kind: clockFormat}
	case id >= 14 && id <= 22, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return cellFormat{kind: dateFormat}
	default:
		return cellFormat{}
	}
}

var (
	formatLiterals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[(?:[^hms\]][^\]]*|magenta)\]|general|;.*`)
	zeroPadding    = regexp.MustCompile(`^0{3,30}$`)
)

// maxFormatBytes is above Excel's 255 characters.
const maxFormatBytes = 1000

func parseFormat(code string) cellFormat {
	code = formatLiterals.ReplaceAllString(strings.ToLower(code[:min(len(code), maxFormatBytes)]), "")
	switch {
	case strings.ContainsAny(code, "yd"):
		return cellFormat{kind: dateFormat}
	case strings.Contains(code, ":") && !strings.Contains(code, "s"):
		return cellFormat{kind: shortClockFormat}
	case strings.ContainsAny(code, "hms"):
		return cellFormat{kind: clockFormat}
	case strings.Contains(code, "%"):
		return cellFormat{kind: percentFormat}
	case zeroPadding.MatchString(code):
		return cellFormat{digits: uint8(len(code))}
	default:
		return cellFormat{}
	}
}

var (
	epoch1900 = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	epoch1904 = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
)

// maxDays fits a time.Duration, and reaches the year 2173.
const maxDays = 100_000

// show writes a stored number as a sheet with this format shows it, but not rounded, and in the one form that
// every reader takes the same way. So a workbook and its CSV agree: Excel stores a typed 1:15 as an hour and a
// quarter, but still shows 1:15.
func (f cellFormat) show(stored string, epoch time.Time) (string, cellKind) {
	if f.kind == plainFormat && len(stored) <= spreadsheetDigits && isDigits(stored) {
		return strings.Repeat("0", max(int(f.digits)-len(stored), 0)) + stored, textCell
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(stored), 64)
	switch {
	case err != nil:
		return stored, textCell
	case f.kind == percentFormat:
		return showNumber(value*100) + "%", textCell
	case f.kind == plainFormat:
		return showNumber(value), textCell
	case !(math.Abs(value) < maxDays):
		return "########", timeCell // as Excel shows it
	}
	length := time.Duration(math.Round(value*24*60*60*1000)) * time.Millisecond // Excel keeps no more
	switch {
	case f.kind != dateFormat || value < 1:
		return f.showLength(length), timeCell
	case length%(24*time.Hour) == 0:
		return epoch.Add(length).Format(time.DateOnly), timeCell
	default:
		return epoch.Add(length).Format(time.DateTime + ".999"), timeCell
	}
}

// showNumber keeps the digits that a spreadsheet does. Where that loses whole ones, the notation shows it.
func showNumber(value float64) string {
	if math.Abs(value) >= 1e15 {
		return strconv.FormatFloat(value, 'E', spreadsheetDigits-1, 64)
	}
	shortest := strconv.FormatFloat(value, 'f', -1, 64)
	if len(shortest) <= spreadsheetDigits {
		return shortest
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'E', spreadsheetDigits-1, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func (f cellFormat) showLength(length time.Duration) string {
	if length < 0 {
		return "-" + f.showLength(-length)
	}
	layout := ":04:05.999"
	if f.kind == shortClockFormat && length%time.Minute == 0 {
		layout = ":04"
	}
	return fmt.Sprint(int(length.Hours())) + time.Time{}.Add(length).Format(layout)
}
