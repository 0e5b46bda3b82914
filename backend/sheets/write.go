package sheets

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Format is the file type of an export, and its extension.
type Format string

// The formats of an export.
const (
	CSV  Format = "csv"
	XLSX Format = "xlsx"
	JSON Format = "json"
)

var contentTypes = map[Format]string{
	CSV:  "text/csv; charset=utf-8",
	XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	JSON: "application/json",
}

// ContentType returns the media type to serve the format with.
func (f Format) ContentType() string { return cmp.Or(contentTypes[f], "application/octet-stream") }

// Export is one round of a game. Each sequence reads the log when it is ranged over.
type Export struct {
	Game      *backend.Game
	Round     int
	Standings iter.Seq2[ranking.Row, error]
	Attempts  iter.Seq2[ranking.Attempt, error]
}

// Invitation is a person on the roster, with the link that lets them enter scores.
type Invitation struct {
	backend.Person
	Link  string   `json:"link"`
	Cells []string `json:"-"` // of the roster's other columns
}

// Layout is how an exported table is presented.
type Layout struct {
	Language string         // an Accept-Language header; the headers are Chinese if it starts with zh
	Zone     *time.Location // that times are shown in; UTC if nil
	UserIDs  bool           // add a user_id column
}

// column is one column of an export.
type column struct {
	title backend.Text
	width float64 // in characters
}

var rankLabel = backend.Text{English: "rank", Chinese: "名次"}

// WriteStandings writes a leaderboard as CSV or XLSX.
func WriteStandings(w io.Writer, f Format, layout Layout, rows iter.Seq2[ranking.Row, error]) error {
	submitted := vocabulary[fieldSubmittedAt].label
	if zone := layout.Zone.String(); f == XLSX && namedZone(zone) != nil { // a date cell has no zone, so its header carries it
		submitted.English += " (" + zone + ")"
		submitted.Chinese += "（" + zone + "）"
	}
	columns := slices.Concat([]column{{rankLabel, 8}}, layout.personColumns(),
		[]column{{vocabulary[fieldScore].label, 18}, {vocabulary[fieldTimeSpent].label, 14}, {submitted, 32}})
	return writeTable(w, f, layout, columns, func(yield func([]any, error) bool) {
		var values []any
		for row, err := range rows {
			values = append(values[:0], backend.Decimal{Units: int64(row.Rank)})
			values = layout.appendPerson(values, row.UserID, row.Name, row.Department)
			values = append(values, row.Score, unlessZero(row.TimeSpent), unlessZero(row.SubmittedAt))
			if !yield(values, err) {
				return
			}
		}
	})
}

// WriteRoster writes each person's link as CSV or XLSX.
func WriteRoster(w io.Writer, f Format, layout Layout, people []Invitation) error {
	columns := append(layout.personColumns(), column{vocabulary[fieldLink].label, 80})
	return writeTable(w, f, layout, columns, func(yield func([]any, error) bool) {
		for _, person := range people {
			values := layout.appendPerson(nil, person.UserID, person.Name, person.Department)
			if !yield(append(values, person.Link), nil) {
				return
			}
		}
	})
}

func (l Layout) personColumns() []column {
	columns := []column{{vocabulary[fieldUserID].label, 24}, {vocabulary[fieldName].label, 24}, {vocabulary[fieldDepartment].label, 24}}
	if l.UserIDs {
		return columns
	}
	return columns[1:]
}

func (l Layout) appendPerson(values []any, userID, name, department string) []any {
	if l.UserIDs {
		values = append(values, userID)
	}
	return append(values, name, department)
}

func unlessZero[T interface{ IsZero() bool }](value T) any {
	if value.IsZero() {
		return nil
	}
	return value
}

// writeTable takes a value for each column of each row: a string, a backend.Decimal, a time.Time, or nil for
// an empty cell.
func writeTable(w io.Writer, f Format, layout Layout, columns []column, rows iter.Seq2[[]any, error]) error {
	layout.Zone = cmp.Or(layout.Zone, time.UTC)
	switch f {
	case CSV:
		return writeCSV(w, layout, columns, rows)
	case XLSX:
		return writeWorkbook(w, layout, columns, rows)
	default:
		return errFormat.With(quoted(string(f)))
	}
}

// timeWithOffset is exact in any zone, and Excel leaves it as text where it would show a bare time
// with milliseconds as 59:59.9 and save it so.
const timeWithOffset = "2006-01-02 15:04:05.000-07:00"

func writeCSV(w io.Writer, layout Layout, columns []column, rows iter.Seq2[[]any, error]) error {
	buffered := bufio.NewWriter(w) // it keeps its first error, and returns it from every later call
	fmt.Fprint(buffered, byteOrderMark)
	out := csv.NewWriter(buffered)
	out.UseCRLF = true
	cells := make([]string, len(columns))
	for i, column := range columns {
		cells[i] = column.title.In(layout.Language)
	}
	_ = out.Write(cells)
	for values, err := range rows {
		if err != nil {
			return err
		}
		for i, value := range values {
			cells[i] = csvCell(value, layout.Zone)
		}
		if err := out.Write(cells); err != nil {
			return err
		}
	}
	out.Flush()
	return buffered.Flush()
}

func csvCell(value any, zone *time.Location) string {
	switch value := value.(type) {
	case string:
		return guard(value)
	case time.Time:
		return value.In(zone).Format(timeWithOffset)
	case backend.Decimal:
		return value.String()
	default:
		return ""
	}
}

// WriteAttempts writes a JSON array with one attempt on each line. If the attempts fail, the array is
// left open, so that a partial export cannot be imported as a whole one.
func WriteAttempts(w io.Writer, attempts iter.Seq2[ranking.Attempt, error]) error {
	buffered := bufio.NewWriter(w)
	fmt.Fprint(buffered, "[")
	separator := "\n"
	for attempt, err := range attempts {
		if err != nil {
			return err
		}
		line, err := json.Marshal(attempt)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(buffered, "%s%s", separator, line); err != nil {
			return err
		}
		separator = ",\n"
	}
	fmt.Fprint(buffered, "\n]\n")
	return buffered.Flush() // with the first error of any write
}
