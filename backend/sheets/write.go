package sheets

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"iter"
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

// ContentType returns the media type to serve the format with.
func (f Format) ContentType() string {
	switch f {
	case CSV:
		return "text/csv; charset=utf-8"
	case XLSX:
		return "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	case JSON:
		return "application/json"
	default:
		return "application/octet-stream"
	}
}

// Layout is how an exported table is presented.
type Layout struct {
	Language string         // an Accept-Language header; the headers are Chinese if it starts with zh
	Zone     *time.Location // that times are shown in; UTC if nil
	UserIDs  bool           // add a user_id column
}

// column is one column of an export of Ts.
type column[T any] struct {
	title backend.Text
	width float64     // in characters
	value func(T) any // a string, backend.Decimal or time.Time, or nil for an empty cell
}

var rankLabel = backend.Text{English: "rank", Chinese: "名次"}

// WriteStandings writes a leaderboard as CSV or XLSX.
func WriteStandings(w io.Writer, f Format, layout Layout, rows iter.Seq2[ranking.Row, error]) error {
	columns := []column[ranking.Row]{{
		rankLabel, 8,
		func(row ranking.Row) any { return backend.Decimal{Units: int64(row.Rank)} },
	}}
	columns = append(columns, personColumns(layout, func(row ranking.Row) backend.Person {
		return backend.Person{UserID: row.UserID, Name: row.Name, Groups: row.Groups}
	})...)
	columns = append(columns, []column[ranking.Row]{
		{vocabulary[fieldScore].label, 18, func(row ranking.Row) any { return row.Score }},
		{vocabulary[fieldTimeSpent].label, 14, func(row ranking.Row) any { return unless(row.TimeSpent.Units == 0, row.TimeSpent) }},
		{vocabulary[fieldSubmittedAt].label, 32, func(row ranking.Row) any { return unless(row.SubmittedAt.IsZero(), row.SubmittedAt) }},
	}...)
	if zone := orUTC(layout.Zone).String(); f == XLSX && namedZone(zone) != nil {
		// A date cell has no zone, so its header carries it.
		title := &columns[len(columns)-1].title
		title.English += " (" + zone + ")"
		title.Chinese += "（" + zone + "）"
	}
	return writeTable(w, f, layout, columns, rows)
}

// WriteRoster writes each person's link as CSV or XLSX.
func WriteRoster(w io.Writer, f Format, layout Layout, people []Invitation) error {
	columns := append(personColumns(layout, func(invited Invitation) backend.Person { return invited.Person }),
		column[Invitation]{vocabulary[fieldLink].label, 80, func(invited Invitation) any { return invited.Link }})
	return writeTable(w, f, layout, columns, func(yield func(Invitation, error) bool) {
		for _, invited := range people {
			if !yield(invited, nil) {
				return
			}
		}
	})
}

func personColumns[T any](layout Layout, person func(T) backend.Person) []column[T] {
	columns := []column[T]{
		{vocabulary[fieldUserID].label, 24, func(item T) any { return person(item).UserID }},
		{vocabulary[fieldName].label, 24, func(item T) any { return person(item).Name }},
		{vocabulary[fieldDepartment].label, 24, func(item T) any { return person(item).Department }},
	}
	if !layout.UserIDs {
		return columns[1:]
	}
	return columns
}

func unless(missing bool, value any) any {
	if missing {
		return nil
	}
	return value
}

func writeTable[T any](w io.Writer, f Format, layout Layout, columns []column[T], items iter.Seq2[T, error]) error {
	titles, widths := make([]any, len(columns)), make([]float64, len(columns))
	for i, column := range columns {
		titles[i], widths[i] = column.title.In(layout.Language), column.width
	}
	rows := func(yield func([]any, error) bool) {
		if !yield(titles, nil) {
			return
		}
		values := make([]any, len(columns))
		for item, err := range items {
			for i, column := range columns {
				values[i] = column.value(item)
			}
			if !yield(values, err) {
				return
			}
		}
	}
	switch f {
	case CSV:
		return writeCSV(w, orUTC(layout.Zone), rows)
	case XLSX:
		return writeWorkbook(w, orUTC(layout.Zone), widths, rows)
	default:
		return errFormat.With(quoted(string(f)))
	}
}

// timeWithOffset is exact in any zone, and Excel leaves it as text where it would show a bare time
// with milliseconds as 59:59.9 and save it so.
const timeWithOffset = "2006-01-02 15:04:05.000-07:00"

func writeCSV(w io.Writer, zone *time.Location, rows iter.Seq2[[]any, error]) error {
	buffered := bufio.NewWriter(w)
	if _, err := buffered.WriteString(byteOrderMark); err != nil {
		return err
	}
	out := csv.NewWriter(buffered)
	out.UseCRLF = true
	var cells []string
	for values, err := range rows {
		if err != nil {
			return err
		}
		cells = cells[:0]
		for _, value := range values {
			cells = append(cells, csvCell(value, zone))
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
	if err := buffered.WriteByte('['); err != nil {
		return err
	}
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
	if _, err := buffered.WriteString("\n]\n"); err != nil {
		return err
	}
	return buffered.Flush()
}
