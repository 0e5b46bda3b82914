package sheets

import (
	"regexp"
	"slices"
	"strings"

	"ladder/backend"
)

// converter turns typed cells into values, by the habits of the file as a whole.
type converter struct {
	header    *header
	exported  bool
	numbers   numberStyle
	durations durationStyle
	times     durationStyle // of the scores, in a game of times
	dates     dateStyle
}

func (t *table) converter() *converter {
	t.settleTimeColumn()
	c := &converter{
		header: t.header, exported: t.looksExported(),
		numbers: numberStyle{dialect: t.dialect}, dates: dateStyle{zone: t.header.want.rules.Zone()},
	}
	for i := range t.entries {
		cells := &t.entries[i].cells
		c.numbers.observe(cells[fieldScore])
		c.numbers.observe(cells[fieldTimeSpent])
		c.dates.observe(cells[fieldSubmittedAt])
		if t.header.want.rules.Parts.Days {
			c.dates.observe(cells[fieldPart])
		}
		for _, cell := range t.entries[i].more {
			c.numbers.observe(cell)
		}
	}
	c.durations = newDurationStyle(c.numbers, t.header.heading(fieldTimeSpent).note)
	c.times = newDurationStyle(c.numbers, t.header.heading(fieldScore).note)
	c.dates.adoptZone(t.header.heading(fieldSubmittedAt).text)
	return c
}

// convert returns a row for each score in a sheet of results.
func (t *table) convert() ([]Row, error) {
	c := t.converter()
	rows := make([]Row, 0, len(t.entries))
	for i := range t.entries {
		if row := c.row(&t.entries[i]); len(t.header.more) == 0 || row.Problem != nil {
			rows = append(rows, row)
		} else {
			rows = append(rows, c.split(row, &t.entries[i])...)
		}
		if len(rows) > maxRows {
			return nil, errTooLong.With(i)
		}
	}
	if len(rows) == 0 {
		return nil, errNoRows
	}
	return rows, nil
}

// looksExported reports whether the header is that of exported standings, though a column may have been deleted.
func (t *table) looksExported() bool {
	ranked := slices.ContainsFunc(t.header.headings, func(h heading) bool { return h.is(rankLabel.English, rankLabel.Chinese) })
	return t.header.heading(fieldSubmittedAt).surely(fieldSubmittedAt) && (ranked || t.header.has(fieldTimeSpent))
}

// settleTimeColumn decides by its cells whether a column headed just "time" holds dates.
func (t *table) settleTimeColumn() {
	if t.header.has(fieldSubmittedAt) || t.header.heading(fieldTimeSpent).surely(fieldTimeSpent) {
		return
	}
	first := slices.IndexFunc(t.entries, func(e entry) bool { return !isBlank(e.cells[fieldTimeSpent]) })
	if first < 0 || !looksLikeDate(t.entries[first].cells[fieldTimeSpent]) {
		return
	}
	t.header.column[fieldSubmittedAt], t.header.column[fieldTimeSpent] = t.header.column[fieldTimeSpent], absent
	for i := range t.entries {
		cells := &t.entries[i].cells
		cells[fieldSubmittedAt], cells[fieldTimeSpent] = cells[fieldTimeSpent], ""
	}
}

// row reads every cell it can, and reports the first that it cannot.
func (c *converter) row(e *entry) Row {
	row := Row{Line: e.line, ID: e.id, Voided: e.voided, Hidden: e.hidden, Source: e.source, Exported: c.exported}
	row.IsStaffNumber = c.header.hasStaffNumbers
	row.Metadata = e.metadata
	var faults [fieldCount]*backend.Error
	row.Name, faults[fieldName] = c.text(e.cells[fieldName])
	row.UserID, faults[fieldUserID] = c.userID(e.cells[fieldUserID])
	row.Department, faults[fieldDepartment] = c.text(e.cells[fieldDepartment])
	row.Team, faults[fieldTeam] = c.text(e.cells[fieldTeam])
	row.Part, faults[fieldPart] = c.part(e.cells[fieldPart])
	row.Score, faults[fieldScore] = c.score(e.cells[fieldScore])
	row.TimeSpent, faults[fieldTimeSpent] = c.durations.seconds(optional(e.cells[fieldTimeSpent]))
	row.SubmittedAt, faults[fieldSubmittedAt] = c.dates.instant(optional(e.cells[fieldSubmittedAt]))

	problem := e.problem
	for f, fault := range faults {
		if fault != nil && problem == nil {
			problem = fault.On(field(f).String(), shown(e.cells[f]))
		}
	}
	if problem != nil {
		row.Problem = problem.At(e.line)
	}
	return row
}

func (c *converter) score(cell string) (string, *backend.Error) {
	if c.header.want.rules.Format == backend.AsTime {
		return c.times.seconds(optional(cell))
	}
	return c.numbers.score(cell)
}

func (c *converter) part(cell string) (string, *backend.Error) {
	if c.header.want.rules.Parts.Days {
		return c.dates.day(strings.TrimPrefix(fold(cell), "'"))
	}
	return c.text(cell)
}

// text passes a name through, unless a spreadsheet has turned it into a date, as it does with 3-1.
func (c *converter) text(cell string) (string, *backend.Error) {
	if c.numbers.dialect == exact {
		return cell, nil
	}
	if _, isDate := parseSerial(cell); isDate {
		return "", errNotText
	}
	if c.numbers.dialect == workbook {
		return cell, nil
	}
	return unguard(cell), nil
}

var shortenedID = regexp.MustCompile(`^\d\.\d+E\+\d\d$`)

// userID refuses a long number that a spreadsheet has rounded, and takes a staff number such as N/A for none.
// Either would merge different people.
func (c *converter) userID(cell string) (string, *backend.Error) {
	if c.header.hasStaffNumbers {
		if optional(cell) == "" {
			return "", nil
		}
		cell = strings.TrimSpace(cell)
	}
	if c.numbers.dialect != exact && shortenedID.MatchString(cell) {
		return "", errShortened
	}
	return c.text(cell)
}

var placeholders = wordSet("- -- / n/a na nan null none 无")

// optional folds a cell that may be left out, and empties one that only says so.
func optional(cell string) string {
	cell = fold(cell)
	if placeholders[cell] {
		return ""
	}
	return strings.TrimPrefix(cell, "'")
}

// shown is a cell as a message names it.
func shown(cell string) any {
	if _, ok := parseSerial(cell); ok {
		return backend.Text{English: "(a cell formatted as a date or time)", Chinese: "（日期或时间格式的单元格）"}
	}
	return quoted(cell)
}
