package sheets

import (
	"slices"
	"strings"

	"ladder/backend"
)

const absent = -1

// header says where each field is in a table's rows.
type header struct {
	want     purpose
	line     int
	width    int
	headings []heading
	column   [fieldCount]int // or absent
	known    int             // how many fields have a column
	clash    *backend.Error  // set when it is not clear which column holds a field

	more            []namedColumn // those of a game's listed parts, or a roster's other columns
	hasStaffNumbers bool          // see Row.IsStaffNumber
}

// namedColumn is a column that holds no field.
type namedColumn struct {
	index int
	name  string
}

func parseHeader(row record, want purpose) *header {
	parsed := &header{want: want, line: row.line, width: len(row.cells), headings: make([]heading, len(row.cells))}
	for i, cell := range row.cells {
		if cell != "" && len(cell) <= maxHeadingBytes {
			parsed.headings[i] = parseHeading(cell)
		}
	}
	for f := range parsed.column {
		parsed.column[f] = absent
	}
	parsed.assignListedParts(row.cells)
	parsed.assignWho()
	parsed.assignGroups()
	if want.isRoster {
		parsed.assign(fieldLink, heading.surely)
		parsed.keepOtherColumns(row.cells)
	} else {
		parsed.assignResult()
		parsed.checkListedParts(row.cells)
	}
	return parsed
}

func (h *header) assignWho() {
	h.assign(fieldName, heading.surely)
	h.assign(fieldUserID, heading.surely)
	h.assign(fieldName, heading.probably)
	switch {
	case h.has(fieldUserID):
	case h.has(fieldName):
		h.assignFirst(fieldUserID, heading.possibly)
		h.hasStaffNumbers = h.has(fieldUserID)
	case h.names(fieldDepartment, heading.surely) && h.names(fieldUserID, heading.possibly):
		h.assign(fieldUserID, heading.possibly) // a team column is then these people's team, and not their name
	default:
		h.assign(fieldName, heading.possibly)
		if !h.has(fieldName) {
			h.assign(fieldUserID, heading.possibly)
		}
	}
}

// assignGroups takes a lone team column for the department where players go by name. It tells namesakes
// apart there, so reading it in another way would change who the rows of an existing sheet are about.
func (h *header) assignGroups() {
	h.assign(fieldDepartment, heading.surely)
	h.assign(fieldDepartment, func(candidate heading, f field) bool { return candidate.probably(f) && !candidate.surely(fieldTeam) })
	if h.want.rules.IdentifyBy == backend.ByName {
		h.assign(fieldDepartment, heading.probably)
	}
	h.assignFirst(fieldTeam, heading.surely)
}

func (h *header) assignResult() {
	rules := h.want.rules
	if rules.ScoreType == backend.Cumulative && len(h.more) == 0 {
		h.assign(fieldPart, heading.surely)
		if rules.Parts.Days {
			h.assign(fieldPart, heading.possibly)
		}
		if rules.Parts.IsSet() {
			h.assign(fieldPart, heading.probably)
		}
	}
	for _, matches := range []func(heading, field) bool{heading.surely, heading.probably} {
		for _, f := range []field{fieldScore, fieldTimeSpent, fieldSubmittedAt} {
			h.assign(f, matches)
		}
	}
	if rules.Format == backend.AsTime && !h.has(fieldScore) {
		h.column[fieldScore], h.column[fieldTimeSpent] = h.column[fieldTimeSpent], absent
	}
	date, clock := h.heading(fieldSubmittedAt), h.heading(fieldTimeSpent)
	if date.is("date", "日期") && clock.is("time", "时间") {
		h.clash = errTimeOfDay.With(quoted(date.text), quoted(clock.text)).At(h.line)
	}
}

const maxHeadingBytes = 200

// assign gives a field that has no column yet the free one that matches.
func (h *header) assign(f field, matches func(heading, field) bool) {
	if h.has(f) {
		return
	}
	for i, candidate := range h.headings {
		if !matches(candidate, f) || h.isTaken(i) {
			continue
		}
		if h.has(f) {
			h.clash = errTwoColumns.On(f.String(), quoted(h.heading(f).text), quoted(candidate.text)).At(h.line)
			return
		}
		h.column[f] = i
		h.known++
	}
}

// assignFirst is assign for a field that a sheet may well have twice, and that either column gives.
func (h *header) assignFirst(f field, matches func(heading, field) bool) {
	clash := h.clash
	h.assign(f, matches)
	h.clash = clash
}

// names reports whether any column matches a field.
func (h *header) names(f field, matches func(heading, field) bool) bool {
	return slices.ContainsFunc(h.headings, func(candidate heading) bool { return matches(candidate, f) })
}

func (h *header) isTaken(column int) bool {
	return slices.Contains(h.column[:], column) || h.placeInMore(column) >= 0
}

func (h *header) placeInMore(column int) int {
	return slices.IndexFunc(h.more, func(c namedColumn) bool { return c.index == column })
}

func (h *header) has(f field) bool { return h.column[f] != absent }

func (h *header) heading(f field) heading {
	if !h.has(f) {
		return heading{}
	}
	return h.headings[h.column[f]]
}

// hasWho reports whether some column says who a row is about. A roster needs names.
func (h *header) hasWho(want purpose) bool {
	return h.has(fieldName) || !want.isRoster && h.has(fieldUserID)
}

// pick takes the cells of the known columns from a row.
func (h *header) pick(cells []string) (picked [fieldCount]string) {
	for f, column := range h.column {
		if column != absent && column < len(cells) {
			picked[f] = cells[column]
		}
	}
	return picked
}

// pickMore takes the cells of the columns that hold no field.
func (h *header) pickMore(cells []string) []string {
	picked := make([]string, len(h.more))
	for i, column := range h.more {
		if column.index < len(cells) {
			picked[i] = cells[column.index]
		}
	}
	return picked
}

// maxTitleRows is how many rows that are not blank may come before the header.
const maxTitleRows = 50

// findHeader returns the first complete header among a sheet's top rows, or else the closest thing to
// one, which is nil if no cell names a known column.
func findHeader(top []record, want purpose) *header {
	var closest *header
	for _, row := range top {
		candidate := parseHeader(row, want)
		if candidate.complete(want) {
			return candidate
		}
		if candidate.beats(closest, want) {
			closest = candidate
		}
	}
	return closest
}

// beats ranks attempts at a header: a complete one first, then the one with the most known columns.
func (h *header) beats(other *header, want purpose) bool {
	if h == nil || other == nil {
		return h != nil && h.known > 0
	}
	if h.complete(want) != other.complete(want) {
		return h.complete(want)
	}
	return h.known > other.known
}

func (h *header) complete(want purpose) bool {
	return h != nil && h.hasWho(want) && (want.isRoster || h.has(fieldScore) || len(h.more) > 0)
}

func (p purpose) exampleHeader() backend.Text {
	if p.isRoster {
		return backend.Text{English: "name, department", Chinese: "姓名、部门"}
	}
	return backend.Text{English: "Name, Department, Score, Time spent", Chinese: "姓名、部门、分数、用时"}
}

// check says why the result of findHeader cannot be used.
func (h *header) check(want purpose) error {
	if h == nil {
		return errNoHeader.With(want.exampleHeader())
	}
	if !h.complete(want) {
		missing := fieldName
		if h.hasWho(want) {
			missing = fieldScore
		}
		var found []string
		for _, heading := range h.headings {
			if !isBlank(heading.text) && len(found) < 20 {
				found = append(found, quoted(heading.text))
			}
		}
		return errMissingColumn.On(missing.String(), h.line, strings.Join(found, ", ")).At(h.line)
	}
	if h.clash != nil {
		return h.clash
	}
	return nil
}
