package sheets

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"ladder/backend"
)

// Limits on a roster's other columns, which are all kept in one record of the log.
const (
	maxOtherColumns = 50
	maxCellLength   = 1000 // characters
	maxOtherMB      = 10
)

// Roster is a list of people.
type Roster struct {
	Reading Reading
	Rows    []Row
	Columns []string // the headers of their Cells
}

// ReadRoster reads a list of people: names, and their ids and groups if the file has them. It keeps every
// other column that has a header, as text.
func ReadRoster(data []byte, rules backend.Rules, _ Choices) (Roster, error) {
	found, err := readTable(data, purpose{isRoster: true, rules: rules})
	if err != nil {
		return Roster{}, err
	}
	if len(found.entries) == 0 {
		return Roster{}, errNoRows
	}
	c := found.converter()
	roster := Roster{Rows: make([]Row, len(found.entries))}
	for _, column := range found.header.more {
		roster.Columns = append(roster.Columns, c.kept(column.name))
	}
	size := 0
	for i := range found.entries {
		row := c.row(&found.entries[i])
		for _, cell := range found.entries[i].more {
			text := c.kept(cell)
			if row.Problem == nil && utf8.RuneCountInString(text) > maxCellLength {
				row.Problem = errCellTooLong.With(quoted(text), maxCellLength).At(row.Line)
			}
			row.Cells = append(row.Cells, text)
			size += len(text)
		}
		roster.Rows[i] = row
	}
	if size > maxOtherMB<<20 {
		return Roster{}, errTooMuchText.With(maxOtherMB)
	}
	return roster, nil
}

// keepOtherColumns takes the columns that have a header and hold no field.
func (h *header) keepOtherColumns(cells []string) {
	for i, cell := range cells {
		switch {
		case isBlank(cell) || h.isTaken(i):
		case len(h.more) == maxOtherColumns:
			h.clash = errTooManyColumns.With(maxOtherColumns).At(h.line)
			return
		case utf8.RuneCountInString(cell) > maxCellLength:
			h.clash = errCellTooLong.With(quoted(cell), maxCellLength).At(h.line)
		default:
			h.more = append(h.more, namedColumn{i, cell})
		}
	}
}

// kept returns a cell of another column as text that every store and spreadsheet can hold.
func (c *converter) kept(cell string) string {
	if value, ok := parseSerial(cell); ok {
		return value.text()
	}
	if c.numbers.dialect == workbook {
		cell = asTyped(cell)
	} else {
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

// asTyped drops the zeros with which replacementFormat pads a percentage.
func asTyped(cell string) string {
	number, isPercentage := strings.CutSuffix(cell, "%")
	whole, fraction, _ := strings.Cut(number, ".")
	if isPercentage && len(fraction) == percentPlaces && isDigits(fraction) {
		return plain(whole, fraction) + "%"
	}
	return cell
}

// text writes a date or time cell in the one form that every reader takes the same way.
func (s serial) text() string {
	wall, isDate := s.wallClock()
	hours := strconv.Itoa(int(s.length().Hours()))
	switch {
	case isDate && s.length()%(24*time.Hour) == 0:
		return wall.Format(time.DateOnly)
	case isDate:
		return wall.Format(time.DateTime)
	case s.kind == shortClockCell:
		return hours + wall.Format(":04")
	default:
		return hours + wall.Format(":04:05.999")
	}
}

// WriteRoster writes each person's link as CSV or XLSX, followed by the roster's other columns.
func WriteRoster(w io.Writer, f Format, layout Layout, needsIDs bool, others []string, people []Invitation) error {
	// Without the column itself, another with a like header would be read in its place.
	resembles := func(f field, matches func(heading, field) bool) bool {
		return slices.ContainsFunc(others, func(name string) bool { return matches(parseHeading(name), f) })
	}
	uses := Uses{
		IDs:   needsIDs || slices.ContainsFunc(people, func(p Invitation) bool { return p.GivenID != "" }) || resembles(fieldUserID, heading.possibly),
		Teams: slices.ContainsFunc(people, func(p Invitation) bool { return p.Team != "" }) || resembles(fieldTeam, heading.surely),
	}
	first, last := personColumns(layout, uses, func(p Invitation) backend.Person {
		p.UserID = cmp.Or(p.GivenID, p.UserID)
		return p.Person
	})
	link := []column[Invitation]{{vocabulary[fieldLink].label, 80, func(p Invitation) any { return p.Link }}}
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
