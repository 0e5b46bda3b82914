package sheets

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"unicode"

	"ladder/backend"
)

// Roster is a list of people.
type Roster struct {
	Reading Reading
	Rows    []Row
	Columns []string // the headers of their Cells
}

// ReadRoster reads a list of people: names, and their ids and groups if the file has them. It keeps every
// other column that has a header, as text.
func ReadRoster(data []byte, rules backend.Rules, choices Choices) (Roster, error) {
	results, err := read(data, &request{isRoster: true, rules: rules, Choices: choices})
	if err != nil {
		return Roster{}, err
	}
	roster := Roster{Reading: results.Reading, Rows: make([]Row, results.Len())}
	for _, column := range results.header.others {
		roster.Columns = append(roster.Columns, kept(column.name, results.Reading.Format == CSV))
	}
	size := 0
	for i := range roster.Rows {
		roster.Rows[i] = results.Row(i)
		for _, cell := range roster.Rows[i].Cells {
			size += len(cell)
		}
		if size > maxOtherMB<<20 {
			return Roster{}, withReading(errRosterTooLarge.With(maxOtherMB), results.Reading)
		}
	}
	return roster, nil
}

// keepOtherColumns takes the columns that have a header and hold no field.
func (h *header) keepOtherColumns() {
	for i, other := range h.headings {
		switch {
		case isBlank(other.text) || h.isTaken(i):
		case len(h.others) == maxOtherColumns:
			h.ask(errTooManyColumns.With(maxOtherColumns).At(h.line))
			return
		case isTooLong(other.text):
			h.ask(errCellTooLong.With(quoted(other.text)).At(h.line))
		default:
			h.others = append(h.others, namedColumn{i, other.text})
		}
	}
}

// keep returns the cells of a row's other columns.
func (c *converter) keep(e *entry) []string {
	for i, cell := range e.more {
		e.more[i] = kept(cell, c.numbers.dialect != workbook)
		if isTooLong(e.more[i]) {
			e.problem.add(rowProblem(errCellTooLong, quoted(cell)))
			e.more[i] = ""
		}
	}
	return e.more
}

// kept returns a cell of another column as text that every store and spreadsheet can hold.
func kept(cell string, isGuarded bool) string {
	if isGuarded {
		cell = unguard(cell)
	}
	printable := func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || r == 0xFFFE || r == 0xFFFF {
			return -1
		}
		return r
	}
	return strings.TrimSpace(strings.Map(printable, cell))
}

// WriteRoster writes each person's link as CSV or XLSX, followed by the roster's other columns.
func WriteRoster(w io.Writer, f Format, layout Layout, needsIDs bool, others []string, people []Invitation) error {
	// Without the column itself, another with a like header would be read in its place.
	resembles := func(w *words) bool {
		return slices.ContainsFunc(others, func(name string) bool {
			other := parseHeading(name)
			return other.fits(w)
		})
	}
	uses := Uses{
		IDs:   needsIDs || slices.ContainsFunc(people, func(p Invitation) bool { return p.GivenID != "" }) || resembles(staffNumberWords) || resembles(userIDWords),
		Teams: slices.ContainsFunc(people, func(p Invitation) bool { return p.Team != "" }) || resembles(teamWords),
	}
	first, last := personColumns(layout, uses, func(p Invitation) backend.Person {
		p.UserID = cmp.Or(p.GivenID, p.UserID)
		return p.Person
	})
	link := []column[Invitation]{{labels[fieldLink], 80, func(p Invitation) any { return p.Link }}}
	columns := slices.Concat(first, link, last)
	for i, name := range others {
		columns = append(columns, column[Invitation]{typed(name), 24, func(p Invitation) any {
			if i >= len(p.Cells) {
				return nil
			}
			return p.Cells[i]
		}})
	}
	return writeTable(w, f, layout, columns, each(people...))
}
