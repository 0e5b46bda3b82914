package sheets

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"ladder/backend"
)

// converter turns typed cells into values, by the habits of the file as a whole.
type converter struct {
	numbers   numberStyle
	durations durationStyle
	dates     dateStyle
}

func (t *table) convert(zone *time.Location) []Row {
	t.settleTimeColumn()
	c := converter{numbers: numberStyle{dialect: t.dialect}, dates: dateStyle{zone: zone}}
	for i := range t.entries {
		cells := &t.entries[i].cells
		c.numbers.observe(cells[fieldScore])
		c.numbers.observe(cells[fieldTimeSpent])
		c.dates.observe(cells[fieldSubmittedAt])
	}
	c.durations = newDurationStyle(c.numbers, t.header.heading(fieldTimeSpent).note)
	c.dates.adoptZone(t.header.heading(fieldSubmittedAt).text)

	rows := make([]Row, len(t.entries))
	exported := t.looksExported()
	for i := range t.entries {
		rows[i] = c.row(&t.entries[i])
		rows[i].Exported = exported
	}
	return rows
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
	row := Row{Line: e.line, ID: e.id, Voided: e.voided, Hidden: e.hidden, Source: e.source}
	row.Metadata = e.metadata
	var faults [fieldCount]*backend.Error
	row.Name, faults[fieldName] = c.text(e.cells[fieldName])
	row.UserID, faults[fieldUserID] = c.userID(e.cells[fieldUserID])
	row.Department, faults[fieldDepartment] = c.text(e.cells[fieldDepartment])
	row.Score, faults[fieldScore] = c.numbers.score(e.cells[fieldScore])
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

// userID refuses a long number that a spreadsheet has rounded, which would merge different people.
func (c *converter) userID(cell string) (string, *backend.Error) {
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
