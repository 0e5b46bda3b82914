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
	"ladder/backend/calendar"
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

// Export is one board of one round. Each sequence reads the log when it is ranged over.
type Export struct {
	Game      *backend.Game
	Round     int
	Span      calendar.Span
	Standings iter.Seq2[ranking.Row, error]
	Attempts  iter.Seq2[ranking.Attempt, error]
	Groups    func(backend.GroupKind) ([]ranking.GroupRow, error)
	// Uses is complete once Standings has yielded a row, since every player has to be read before that.
	Uses *Uses
}

// Uses says which columns the players of a table need, besides those that every table has.
type Uses struct{ IDs, Teams bool }

// Invitation is a person on the roster, with the link that lets them enter scores.
type Invitation struct {
	backend.Person
	Link    string   `json:"link"`
	GivenID string   `json:"-"` // see backend.Invitee
	Cells   []string `json:"-"` // of the roster's other columns
}

// Layout is how an exported table is presented.
type Layout struct {
	Language string        // an Accept-Language header; the headers are Chinese if it starts with zh
	Rules    backend.Rules // of the round
}

// column is one column of an export. Its value is a string, a backend.Decimal, a time.Time, or nil for an
// empty cell.
type column[T any] struct {
	title backend.Text
	width float64 // in characters
	value func(T) any
}

// typed is the title of a column that someone has named.
func typed(name string) backend.Text { return backend.Text{English: name, Chinese: name} }

var (
	rankLabel    = backend.Text{English: "rank", Chinese: "名次"}
	membersLabel = backend.Text{English: "members", Chinese: "人数"}
	groupLabels  = map[backend.GroupKind]backend.Text{
		backend.Department: labels[fieldDepartment],
		backend.Team:       labels[fieldTeam],
		backend.Region:     {English: "region", Chinese: "地区"},
	}
)

// WriteStandings writes a leaderboard as CSV or XLSX. It reads uses after the first row.
func WriteStandings(w io.Writer, f Format, layout Layout, uses *Uses, rows iter.Seq2[ranking.Row, error]) error {
	next, stop := iter.Pull2(rows)
	defer stop()
	row, err, ok := next()
	if err != nil {
		return err
	}
	return writeTable(w, f, layout, layout.standingsColumns(f, *uses), func(yield func(ranking.Row, error) bool) {
		for ok && yield(row, err) {
			row, err, ok = next()
		}
	})
}

func (l Layout) standingsColumns(f Format, uses Uses) []column[ranking.Row] {
	submitted := labels[fieldSubmittedAt]
	if zone := l.Rules.Zone().String(); f == XLSX && namedZone(zone) != nil { // a date cell has no zone, so its header carries it
		submitted.English += " (" + zone + ")"
		submitted.Chinese += "（" + zone + "）"
	}
	first, last := personColumns(l, uses, func(r ranking.Row) backend.Person {
		return backend.Person{UserID: r.UserID, Name: r.Name, Groups: r.Groups}
	})
	rank := []column[ranking.Row]{{rankLabel, 8, func(r ranking.Row) any { return whole(r.Rank) }}}
	result := []column[ranking.Row]{
		{labels[fieldScore], 18, func(r ranking.Row) any { return l.score(r.Score) }},
		{labels[fieldTimeSpent], 14, func(r ranking.Row) any { return unlessZero(r.TimeSpent) }},
		{submitted, 32, func(r ranking.Row) any { return unlessZero(r.SubmittedAt) }},
	}
	columns := slices.Concat(rank, first, result, last)
	for _, part := range l.Rules.Parts.Names {
		columns = append(columns, column[ranking.Row]{typed(part), 14, func(r ranking.Row) any {
			if score, has := r.Parts[part]; has {
				return l.score(score)
			}
			return nil
		}})
	}
	return columns
}

// personColumns returns the columns that say who a row is about. The last are those that only some tables
// have. They go at the end, so that a program finds each of the others in the same place in every table.
func personColumns[T any](layout Layout, uses Uses, person func(T) backend.Person) (first, last []column[T]) {
	id := column[T]{labels[fieldUserID], 24, func(item T) any { return person(item).UserID }}
	if layout.Rules.IdentifyBy == backend.ByID {
		first = append(first, id)
	} else if uses.IDs {
		last = append(last, id)
	}
	first = append(first,
		column[T]{labels[fieldName], 24, func(item T) any { return person(item).Name }},
		column[T]{labels[fieldDepartment], 24, func(item T) any { return person(item).Department }})
	if uses.Teams {
		last = append(last, column[T]{labels[fieldTeam], 24, func(item T) any { return person(item).Team }})
	}
	return first, last
}

// WriteGroups writes a table of groups.
func WriteGroups(w io.Writer, f Format, layout Layout, kind backend.GroupKind, rows []ranking.GroupRow) error {
	if f == JSON {
		return WriteJSON(w, each(rows...))
	}
	rank := func(r ranking.GroupRow) any {
		if r.Rank == nil {
			return nil
		}
		return whole(*r.Rank)
	}
	score := func(r ranking.GroupRow) any {
		if !r.Score.Units.IsInt64() {
			return r.Score.String()
		}
		return layout.score(backend.Decimal{Units: r.Score.Units.Int64(), Places: r.Score.Places})
	}
	return writeTable(w, f, layout, []column[ranking.GroupRow]{
		{rankLabel, 8, rank},
		{groupLabels[kind], 24, func(r ranking.GroupRow) any { return r.Name }},
		{labels[fieldScore], 18, score},
		{membersLabel, 10, func(r ranking.GroupRow) any { return backend.Decimal{Units: r.Members} }},
	}, each(rows...))
}

// score writes a time as text, since a spreadsheet's time cell holds nothing finer than a millisecond.
func (l Layout) score(score backend.Decimal) any {
	if l.Rules.Format == backend.AsTime {
		return score.Clock()
	}
	return score
}

func whole(number int) backend.Decimal { return backend.Decimal{Units: int64(number)} }

func each[T any](items ...T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}

func unlessZero[T interface{ IsZero() bool }](value T) any {
	if value.IsZero() {
		return nil
	}
	return value
}

func writeTable[T any](w io.Writer, f Format, layout Layout, columns []column[T], items iter.Seq2[T, error]) error {
	out := grid{zone: layout.Rules.Zone()}
	for _, column := range columns {
		out.titles = append(out.titles, column.title.In(layout.Language))
		out.widths = append(out.widths, column.width)
	}
	out.rows = func(yield func([]any, error) bool) {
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
		return writeCSV(w, out)
	case XLSX:
		return writeWorkbook(w, out)
	default:
		return errFormat.With(quoted(string(f)))
	}
}

// grid is a table as each format is given it.
type grid struct {
	titles []string
	widths []float64
	zone   *time.Location // that times are shown in
	rows   iter.Seq2[[]any, error]
}

// timeWithOffset is exact in any zone, and Excel leaves it as text where it would show a bare time
// with milliseconds as 59:59.9 and save it so.
const timeWithOffset = "2006-01-02 15:04:05.000-07:00"

func writeCSV(w io.Writer, table grid) error {
	buffered := bufio.NewWriter(w) // it keeps its first error, and returns it from every later call
	fmt.Fprint(buffered, byteOrderMark)
	out := csv.NewWriter(buffered)
	out.UseCRLF = true
	cells := make([]string, len(table.titles))
	for i, title := range table.titles {
		cells[i] = guard(title)
	}
	_ = out.Write(cells)
	for values, err := range table.rows {
		if err != nil {
			return err
		}
		for i, value := range values {
			cells[i] = csvCell(value, table.zone)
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

// WriteJSON writes an array with one item on each line. If the items fail, the array is
// left open, so that a partial export cannot be imported as a whole one.
func WriteJSON[T any](w io.Writer, items iter.Seq2[T, error]) error {
	buffered := bufio.NewWriter(w)
	fmt.Fprint(buffered, "[")
	separator := "\n"
	for item, err := range items {
		if err != nil {
			return err
		}
		line, err := json.Marshal(item)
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
