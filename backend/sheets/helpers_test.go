package sheets

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/calendar/zones"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var (
	shanghai = must(zones.Load("Asia/Shanghai"))
	newYork  = must(zones.Load("America/New_York"))
)

func allRows(results *Results, err error) (rows []Row, _ error) {
	if err != nil {
		return nil, err
	}
	for i := range results.Len() {
		rows = append(rows, results.Row(i))
	}
	return rows, nil
}

// readAll and readRoster make no choices.
func readAll(data []byte, rules backend.Rules) ([]Row, error) {
	return allRows(ReadScores(data, rules, Choices{}))
}

func readRoster(data []byte, rules backend.Rules) (Roster, error) {
	return ReadRoster(data, rules, Choices{})
}

// summary shows a row as "who/department/score/time/submitted", or as its problem's line and code.
func summary(row Row) string {
	if row.Problem != nil {
		return fmt.Sprintf("%d: %s", row.Problem.Line, row.Problem.Code)
	}
	who, submitted := row.Name, ""
	if row.UserID != "" {
		who += "#" + row.UserID
	}
	if !row.SubmittedAt.IsZero() {
		submitted = row.SubmittedAt.Format(time.RFC3339Nano)
	}
	return strings.TrimRight(strings.Join([]string{who, row.Department, row.Score, row.TimeSpent, submitted}, "/"), "/")
}

func wantRows(t *testing.T, rows []Row, err error, want ...string) {
	t.Helper()
	check(t, err)
	var got []string
	for _, row := range rows {
		got = append(got, summary(row))
		if row.Problem != nil {
			checkMessage(t, row.Problem)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func wantScores[T string | []byte](t *testing.T, file T, want ...string) {
	t.Helper()
	rows, err := readAll([]byte(file), quizIn(shanghai))
	wantRows(t, rows, err, want...)
}

func wantRefusal[T string | []byte](t *testing.T, file T, want *backend.Error, mentions ...string) {
	t.Helper()
	rows, err := readAll([]byte(file), quizIn(shanghai))
	got, ok := errors.AsType[*backend.Error](err)
	if !ok || got.Code != want.Code || rows != nil {
		t.Fatalf("got %d rows and %v, want %s", len(rows), err, want.Code)
	}
	checkMessage(t, got, mentions...)
}

func checkMessage(t *testing.T, got *backend.Error, mentions ...string) {
	t.Helper()
	for _, message := range []string{got.Text.English, got.Text.Chinese, got.Wording().English, got.Wording().Chinese} {
		if strings.Contains(message, "%!") || strings.Contains(message, "%s") || strings.Contains(message, "%d") {
			t.Errorf("%q is not filled in", message)
		}
	}
	for _, message := range []string{got.Text.English, got.Text.Chinese} {
		for _, mention := range mentions {
			if !strings.Contains(message, mention) {
				t.Errorf("%q does not mention %s", message, mention)
			}
		}
	}
}

// formatted is a number with a built-in (int) or custom (string) format.
type formatted struct {
	value  float64
	format any
}

func fillWorksheet(t testing.TB, book *excelize.File, name string, rows ...[]any) {
	t.Helper()
	must(book.NewSheet(name))
	for r, row := range rows {
		for c, value := range row {
			at := must(excelize.CoordinatesToCellName(c+1, r+1))
			cell, isFormatted := value.(formatted)
			if !isFormatted {
				check(t, book.SetCellValue(name, at, value))
				continue
			}
			style := &excelize.Style{}
			if code, custom := cell.format.(string); custom {
				style.CustomNumFmt = &code
			} else {
				style.NumFmt = cell.format.(int)
			}
			check(t, book.SetCellDefault(name, at, fmt.Sprintf("%.17g", cell.value)))
			check(t, book.SetCellStyle(name, at, at, must(book.NewStyle(style))))
		}
	}
}

func saved(book *excelize.File) []byte { return must(book.WriteToBuffer()).Bytes() }

func workbookOf(t testing.TB, rows ...[]any) []byte {
	t.Helper()
	book := excelize.NewFile()
	fillWorksheet(t, book, "Sheet1", rows...)
	return saved(book)
}

func quizIn(zone *time.Location) backend.Rules {
	return backend.Rules{IdentifyBy: backend.ByName, Calendar: calendar.Calendar{Timezone: zone.String()}}
}

func gameIn(zone *time.Location) backend.Rules {
	rules := quizIn(zone)
	rules.IdentifyBy = backend.ByID
	return rules
}

func lines(rows ...string) string { return strings.Join(rows, "\n") }

// readAs shows a file's rows, or else its error's code and the parameter that it names. It also reads the file
// again with the reading as the choices, as the console does, which must change nothing.
func readAs(t *testing.T, file string, rules backend.Rules, choices Choices) string {
	t.Helper()
	results, err := ReadScores([]byte(file), rules, choices)
	if question, ok := errors.AsType[*backend.Error](err); ok {
		checkMessage(t, question, question.Field+"=")
		return question.Code + " " + question.Field
	}
	rows := must(allRows(results, err))
	reading := results.Reading
	choices.Sheet, choices.Encoding, choices.HeaderRow = reading.Sheet, reading.Encoding, reading.HeaderRow
	choices.Dates, choices.Timezone = reading.Dates, reading.Timezone
	for _, column := range reading.Columns {
		choices.Columns = append(choices.Columns, column.Field+":"+column.Header)
	}
	choices.Columns = slices.DeleteFunc(choices.Columns, func(choice string) bool { // the same, written otherwise
		return !strings.HasSuffix(choice, ":") && !slices.ContainsFunc(reading.Columns, func(c Column) bool { return choice == c.Field+":"+c.Header })
	})
	again, err := allRows(ReadScores([]byte(file), rules, choices))
	if err != nil || !reflect.DeepEqual(again, rows) {
		t.Errorf("with %+v got %+v and %v, want %+v", choices, again, err, rows)
	}
	return summaries(rows)
}

func summaries(rows []Row) string {
	var all []string
	for _, row := range rows {
		text := summary(row)
		if row.Team != "" {
			text += " team=" + row.Team
		}
		if row.Part != "" {
			text += " part=" + row.Part
		}
		all = append(all, text)
	}
	return strings.Join(all, "; ")
}

const headerXML = `<row><c t="str"><v>name</v></c><c t="str"><v>score</v></c><c t="str"><v>user_id</v></c></row>`

// rawWorkbook packs rows and shared strings that no library would write.
func rawWorkbook(t testing.TB, rows, shared string) []byte {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range map[string]string{
		"xl/workbook.xml":            `<workbook><sheets><sheet name="Results" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="x/worksheet" Target="/xl/results.xml"/></Relationships>`,
		"xl/results.xml":             "<worksheet><sheetData>" + rows + "</sheetData></worksheet>",
		"xl/sharedStrings.xml":       "<sst>" + shared + "</sst>",
	} {
		must(io.WriteString(must(archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})), content))
	}
	check(t, archive.Close())
	return out.Bytes()
}
