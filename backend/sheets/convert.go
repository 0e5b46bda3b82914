package sheets

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"ladder/backend"
)

// converter turns typed cells into values, by the habits of the file as a whole.
type converter struct {
	header    *header
	numbers   numberStyle
	dates     dateStyle
	durations durationStyle
	times     durationStyle // of the scores, in a game of times

	question  *backend.Error // the first that a cell raises about the whole file
	partNames []string       // by header.parts
	splitRows []Row
}

func newConverter(h *header, d dialect) *converter {
	c := &converter{header: h, numbers: numberStyle{dialect: d}, dates: newDateStyle(h.want, h.heading(fieldSubmittedAt).text)}
	c.durations = newDurationStyle(&c.numbers, h.heading(fieldTimeSpent).note)
	c.times = newDurationStyle(&c.numbers, h.heading(fieldScore).note)
	if h.want.rules.Parts.Days {
		for _, column := range h.parts {
			c.dates.observe(column.name)
		}
	}
	var e entry
	for i := range h.sample {
		h.pick(&h.sample[i], &e)
		c.observe(&e)
	}
	return c
}

// observe notes what a row reveals about how the file writes numbers and dates.
func (c *converter) observe(e *entry) {
	if c.header.want.isRoster {
		return
	}
	c.numbers.observe(e.cells[fieldScore])
	c.numbers.observe(e.cells[fieldTimeSpent])
	for _, cell := range e.more {
		c.numbers.observe(cell)
	}
	c.dates.observe(e.cells[fieldSubmittedAt])
	if c.header.has(fieldStartedAt) {
		c.dates.observe(e.cells[fieldStartedAt])
		c.dates.observe(e.cells[c.header.end])
	}
	if c.header.want.rules.Parts.Days {
		c.dates.observe(e.cells[fieldPart])
	}
}

// habits is what the rows so far have revealed.
type habits struct {
	marks  decimalMarks
	orders dateOrders
}

func (c *converter) habits() habits { return habits{c.numbers.seen, c.dates.seen} }

// row reads every cell that it can, and leaves in the entry the first problem that it finds.
func (c *converter) row(e *entry) Row {
	h := c.header
	row := Row{Line: e.line}
	if e.attempt != nil {
		e.attempt.copyTo(&row, &e.problem)
	}
	row.Name = c.name(e)
	row.UserID = c.userID(e)
	row.Department = c.text(e.cells[fieldDepartment])
	row.Team = c.text(e.cells[fieldTeam])
	if h.want.isRoster {
		row.Cells = c.keep(e)
		return row
	}
	row.Part = c.part(e)
	row.Score = c.figure(e, fieldScore)
	row.TimeSpent = c.figure(e, fieldTimeSpent)
	if !c.endsAtTimeOfDay(e) {
		row.SubmittedAt = c.instant(e, fieldSubmittedAt)
	}
	return row
}

// blame records a cell's fault, if it has one.
func (c *converter) blame(e *entry, f field, cell string, fault *backend.Error) {
	if fault != nil && !c.asks(fault, cell, e.line) && !e.problem.exists() {
		e.problem = cellProblem(fault, f.String(), cell)
	}
}

var answeredBy = map[*backend.Error]string{errDateOrder: "dates", errWhichZone: "timezone"}

// asks reports whether a cell's fault is one that a choice for the whole file puts right, and notes the first.
func (c *converter) asks(fault *backend.Error, cell string, line int) bool {
	parameter := answeredBy[fault]
	if parameter != "" && c.question == nil {
		c.question = asking(parameter, fault.With(quoted(cell), line).At(line))
	}
	return parameter != ""
}

// text passes a name through, without the guard that a CSV export gave it.
func (c *converter) text(cell string) string {
	if c.numbers.dialect == exact || c.numbers.dialect == workbook {
		return cell
	}
	return unguard(cell)
}

// name joins a name that is in two columns. A Chinese one has the family name first, and no space.
func (c *converter) name(e *entry) string {
	first := c.text(e.cells[fieldName])
	if !c.header.has(fieldOtherName) {
		return first
	}
	first = strings.TrimSpace(first)
	second := strings.TrimSpace(c.text(e.cells[fieldOtherName]))
	isChinese := !strings.ContainsFunc(first+second, func(r rune) bool { return !isHan(r) })
	switch {
	case first == "" || second == "":
		return cmp.Or(first, second)
	case !isChinese:
		return first + " " + second
	case c.header.heading(fieldOtherName).fits(familyNameWords), c.header.heading(fieldName).fits(givenNameWords):
		return second + first
	default:
		return first + second
	}
}

var shortenedID = regexp.MustCompile(`^\d\.\d+E\+\d\d$`)

// userID refuses a long number that a spreadsheet has rounded, and takes a staff number such as N/A for none.
// Either would merge different people.
func (c *converter) userID(e *entry) string {
	cell := e.cells[fieldUserID]
	if c.header.hasStaffNumbers {
		if optional(cell) == "" {
			return ""
		}
		cell = strings.TrimSpace(cell)
	}
	if c.numbers.dialect != exact && shortenedID.MatchString(cell) {
		c.blame(e, fieldUserID, cell, errShortened)
		return ""
	}
	return c.text(cell)
}

func (c *converter) part(e *entry) string {
	cell := e.cells[fieldPart]
	if !c.header.want.rules.Parts.Days {
		return c.text(cell)
	}
	day, fault := c.dates.day(strings.TrimPrefix(fold(cell), "'"))
	c.blame(e, fieldPart, cell, fault)
	return day
}

// figure reads a row's score or its time spent.
func (c *converter) figure(e *entry, f field) (value string) {
	var fault *backend.Error
	cell := e.cells[f]
	switch {
	case c.header.has(fieldStartedAt) && c.header.spanField() == f:
		return c.span(e)
	case f == fieldTimeSpent:
		value, fault = c.durations.seconds(optional(cell))
	case len(c.header.parts) > 0:
		value, fault = c.score(optional(cell)) // a total, which may be left out
	default:
		value, fault = c.score(cell)
	}
	c.blame(e, f, cell, fault)
	return value
}

func (c *converter) score(cell string) (string, *backend.Error) {
	if c.header.want.scoresAreTimes() {
		return c.times.seconds(optional(cell))
	}
	return c.numbers.score(cell)
}

func (c *converter) instant(e *entry, f field) time.Time {
	cell := e.cells[f]
	instant, fault := c.dates.instant(cell)
	c.blame(e, f, cell, fault)
	return instant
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
