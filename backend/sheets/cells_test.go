package sheets

import (
	"errors"
	"strings"
	"testing"
	"time"

	"ladder/backend"
)

// checkCells reads a column of cells, given as "cell | cell", and compares the values or problem codes.
func checkCells(t *testing.T, separator string, f field, zone *time.Location, cases map[string]string) {
	t.Helper()
	for cells, want := range cases {
		lines := []string{"name" + separator + "score"}
		before := "Ann" + separator
		if f != fieldScore {
			lines[0] += separator + f.String()
			before += "1" + separator
		}
		for cell := range strings.SplitSeq(cells, " | ") {
			lines = append(lines, before+`"`+strings.ReplaceAll(cell, `"`, `""`)+`"`)
		}
		var got []string
		rows, err := readAll([]byte(strings.Join(lines, "\n")), quizIn(zone))
		if question, ok := errors.AsType[*backend.Error](err); ok {
			got = append(got, question.Code)
		}
		for _, row := range rows {
			got = append(got, valueOf(row, f))
		}
		if strings.Join(got, " | ") != want {
			t.Errorf("%s %q: got %q, want %q", f, cells, got, want)
		}
	}
}

func valueOf(row Row, f field) string {
	switch {
	case row.Problem != nil:
		return row.Problem.Code
	case f == fieldScore:
		return row.Score
	case f == fieldTimeSpent:
		return row.TimeSpent
	default:
		return row.SubmittedAt.Format("2006-01-02 15:04:05.999")
	}
}

func TestScores(t *testing.T) {
	checkCells(t, ",", fieldScore, nil, map[string]string{
		"": "", "0": "0", "-0.0": "0", "007": "7", "+5": "5", "−5": "-5", "'-5": "-5", ".5": "0.5",
		"８７．５０": "87.5", "100 分": "100", "12 pts": "12", "90%": "90", "\u00A090\u200B": "90",
		"9007199254740993": "9007199254740993", "9007199254.740991": "9007199254.740991",
		"0.1234567": "0.1234567", "0.30000000000000004": "0.3", "74.99999999999999": "75",
		"0.3333333333333333": "0.3333333333333333",
		"1.5E+3":             "1500", "1.23457E+11": "cell_shortened",
		"12,5": "12.5", "0,125": "0.125", "1.234": "1.234", "1,234,567": "1234567", "1 234": "1234",
		"1,234.5": "1234.5", "1.234,5": "1234.5",
		"1,234":       "cell_ambiguous_number",
		"1,234 | 2.5": "1234 | 2.5",
		"1,234 | 2,5": "1.234 | 2.5",
		"1.234 | 2,5": "cell_ambiguous_number | 2.5",
		"90/100 | 7.50 / 10 | 8分/10分 | 1,5 / 2,0": "90 | 7.5 | 8 | 1.5",
		"-- / 10 | 1/2/3 | 9/ | 9/x":              "cell_not_number | cell_not_number | cell_not_number | cell_not_number",
		"1 2":                                     "cell_not_number",
		"1,2,3":                                   "cell_not_number",
		"--5":                                     "cell_not_number",
		"2²":                                      "cell_not_number",
		"NaN | - | 分":                             "cell_not_number | cell_not_number | cell_not_number",
		"0x10 | 1e999":                            "cell_not_number | cell_not_number",
	})
	checkCells(t, ";", fieldScore, nil, map[string]string{
		"1.234":       "cell_ambiguous_number",
		"1.234 | 2.5": "1.234 | 2.5",
	})
}

func TestDurations(t *testing.T) {
	checkCells(t, ",", fieldTimeSpent, nil, map[string]string{
		"": "", "—": "", "N/A": "", "0": "0", "-3": "-3", "12.3456": "12.3456", "12,5 s": "12.5",
		"45秒": "45", "45 sec.": "45", "1500ms": "1.5", "2分钟": "120", "1.5 min": "90",
		"2分05秒": "125", "2分5": "125", "1h 2m 3.5s": "3723.5", "1小时2分": "3720", "2′05″": "125",
		"２：０５": "125", "90:00": "5400", "0:00:07": "7", "25:00:00": "90000", "02:05.250": "125.25",
		"1:75": "cell_not_duration", "1:5": "cell_not_duration", "1:75:00": "cell_not_duration",
		"12秒34": "cell_not_duration", "5s 1m": "cell_not_duration", "3 laps": "cell_not_duration",
		"+": "cell_not_duration", "2026-03-14": "cell_not_duration", "1,500 ms": "cell_ambiguous_number",
	})
}

func TestDates(t *testing.T) {
	checkCells(t, ",", fieldSubmittedAt, shanghai, map[string]string{
		"2026-03-14T09:30:00.123Z":         "2026-03-14 09:30:00.123",
		"2026-03-14 09:30:00 -0400":        "2026-03-14 13:30:00",
		"2026-03-14 09:30 UTC":             "2026-03-14 09:30:00",
		"2026-03-14T09:30:00.5":            "2026-03-14 01:30:00.5",
		"2026/3/14 9:30":                   "2026-03-14 01:30:00",
		"2026年3月14日 下午9:30":                "2026-03-14 13:30:00",
		"2026年3月14日9时30分":                  "2026-03-14 01:30:00",
		"20260314":                         "2026-03-13 16:00:00",
		"3/14/2026 12:05:00 AM":            "2026-03-13 16:05:00",
		"Mar 14, 2026 9:30 pm":             "2026-03-14 13:30:00",
		"14 March 2026":                    "2026-03-13 16:00:00",
		"04.03.2026 08:00":                 "2026-03-04 00:00:00",
		"1773451800":                       "2026-03-14 01:30:00",
		"4/3/2026 8:00 | 14/3/2026 8:00":   "2026-03-04 00:00:00 | 2026-03-14 00:00:00",
		"4/3/2026 8:00 | 3/14/2026 8:00":   "2026-04-03 00:00:00 | 2026-03-14 00:00:00",
		"4/3/2026":                         "sheet_date_order",
		"4/3/2026 | 14/3/2026 | 3/14/2026": "sheet_date_order",
		"3/3/2026 8:00":                    "2026-03-03 00:00:00",
		"3/14/26 8:00":                     "2026-03-14 00:00:00",
		"26/3/14":                          "sheet_date_order",
		"14-Mar-26 8:00":                   "2026-03-14 00:00:00",
		"14 March 2026  3:01 PM":           "2026-03-14 07:01:00",
		"2026年03月14日 星期六 15:01":            "2026-03-14 07:01:00",
		"2026/03/14 3:01:12 下午 GMT+8":      "2026-03-14 07:01:12",
		"2026/03/14 3:01:12 p.m. GMT-5":    "2026-03-14 20:01:12",
		"14/13/2026":                       "cell_not_date",
		"14/3/26 8:00":                     "2026-03-14 00:00:00",
		"2026-02-30":                       "cell_not_date",
		"2026-03-14 25:00":                 "cell_not_date",
		"2026-03-14 09:30 CST":             "sheet_timezone",
		"2026-03-145":                      "cell_not_date",
		"9:30":                             "cell_not_date",
		"46095.5":                          "cell_not_date",
	})
	checkCells(t, ",", fieldSubmittedAt, newYork, map[string]string{
		"2026-03-08 02:30": "cell_clock_change",
		"2026-03-08 03:00": "2026-03-08 07:00:00",
		"2026-11-01 01:30": "cell_clock_change",
		"2026-11-01 02:00": "2026-11-01 07:00:00",
	})
}
