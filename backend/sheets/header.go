package sheets

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"ladder/backend"
)

const absent = -1

// header says where each field is in a table's rows.
type header struct {
	want     *request
	line     int
	width    int       // of the header's own row, with any blank cells at its end
	names    []string  // of the columns, by which a caller chooses them
	headings []heading // likewise one for each column
	sample   []record  // the first rows below, whose cells settle what a header leaves open

	column [fieldCount]int // or absent
	parts  []namedColumn   // that each hold the score of one part
	others []namedColumn   // that a roster keeps
	end    field           // whose column has the moment that ends the time since fieldStartedAt

	hasStaffNumbers bool           // see Row.IsStaffNumber
	question        *backend.Error // that has to be answered before the rows can be read
	doubts          []Column       // that any question is about
	badChoice       *backend.Error // a chosen column that this row does not have
}

// namedColumn is a column that holds no field.
type namedColumn struct {
	index int
	name  string
}

// newHeader names the columns of a row, and assigns none of them.
func newHeader(row record, sample []record, want *request) *header {
	h := &header{want: want, line: row.line, width: len(row.cells), sample: sample}
	for f := range h.column {
		h.column[f] = absent
	}
	isHeader := map[string]bool{}
	for i := range max(filledWidth(row), filledWidth(sample...)) {
		name := strings.TrimSpace(row.cell(i))
		if name == "" || isHeader[name] || columnNumber(name) > 0 || isTooLong(name) {
			name = "#" + strconv.Itoa(i+1)
		}
		isHeader[name] = true
		h.names = append(h.names, name)
	}
	h.headings = make([]heading, len(h.names))
	for i, name := range h.names {
		if isSubcolumn(name, isHeader) {
			h.headings[i] = heading{text: row.cell(i)}
		} else {
			h.headings[i] = parseHeading(row.cell(i))
		}
	}
	return h
}

// columnNumber reads a name such as #3. It returns 0 for any other.
func columnNumber(name string) int {
	digits, isNumbered := strings.CutPrefix(name, "#")
	if !isNumbered || !isDigits(digits) {
		return 0
	}
	return integer(digits)
}

// find returns the column that a caller means. Case and spaces count only where they tell two apart.
func (h *header) find(name string) int {
	if number := columnNumber(name); number > 0 && number <= len(h.names) {
		return number - 1
	}
	if exact := slices.Index(h.names, name); exact != absent {
		return exact
	}
	wanted := strings.Fields(fold(name))
	return slices.IndexFunc(h.names, func(other string) bool { return slices.Equal(strings.Fields(fold(other)), wanted) })
}

// assignChosen gives the fields the columns that the caller chose.
func (h *header) assignChosen() {
	for f := range fieldLink {
		headers := h.want.headers[f.choice()]
		if f == fieldOtherName && len(headers) > 0 {
			headers = headers[1:]
		}
		if len(headers) > 0 {
			h.column[f] = h.findChosen(headers[0])
		}
	}
	for _, name := range h.want.headers[partChoice] {
		if column := h.findChosen(name); column != absent {
			h.addPart(column)
		}
	}
}

func (h *header) findChosen(name string) int {
	column := h.find(name)
	switch {
	case column == absent:
		h.badChoice = cmp.Or(h.badChoice, errUnknownHeader.With(quoted(name), quotedList(h.names)))
	case h.isTaken(column):
		h.badChoice = cmp.Or(h.badChoice, errColumnTwice.With(quoted(name)))
		return absent
	}
	return column
}

func (h *header) ask(question *backend.Error) { h.question = cmp.Or(h.question, question) }

func (h *header) has(f field) bool { return h.column[f] != absent }

// gives reports whether the rows have a field, in its own column or worked out from others.
func (h *header) gives(f field) bool {
	switch f {
	case fieldPart:
		return h.has(f) || len(h.parts) > 0
	case fieldScore:
		return h.has(f) || len(h.parts) > 0 || h.has(fieldStartedAt) && h.spanField() == f
	case fieldTimeSpent:
		return h.has(f) || h.has(fieldStartedAt) && h.spanField() == f
	default:
		return h.has(f)
	}
}

func (h *header) isTaken(column int) bool {
	return slices.Contains(h.column[:], column) || slices.ContainsFunc(h.parts, func(c namedColumn) bool { return c.index == column })
}

func (h *header) heading(f field) *heading {
	if !h.has(f) {
		return &heading{}
	}
	return &h.headings[h.column[f]]
}

// firstValue returns the first cell of a column that says something, folded.
func (h *header) firstValue(column int) string {
	for _, row := range h.sample {
		if value := optional(shortened(row.cell(column), shownLength)); value != "" {
			return value
		}
	}
	return ""
}

// hasWho reports whether some column says who a row is about. A roster needs names.
func (h *header) hasWho() bool {
	return h.has(fieldName) || !h.want.isRoster && h.has(fieldUserID)
}

func (h *header) isComplete() bool {
	return h != nil && h.badChoice == nil && h.hasWho() && (h.want.isRoster || h.gives(fieldScore))
}

// known counts the columns that are read.
func (h *header) known() int {
	if h == nil {
		return 0
	}
	count := len(h.parts)
	for f := range fieldCount {
		if h.has(f) {
			count++
		}
	}
	return count
}

// beats ranks attempts at a header: a complete one first, then the one with the most known columns.
func (h *header) beats(other *header) bool {
	if h.isComplete() != other.isComplete() {
		return h.isComplete()
	}
	return h.known() > other.known()
}

// looksExported reports whether the header is that of exported standings, though a column may have been deleted.
func (h *header) looksExported() bool {
	return h.heading(fieldSubmittedAt).fit(submittedWords) == sure && (h.rankColumn() != absent || h.has(fieldTimeSpent))
}

func (h *header) rankColumn() int {
	return slices.IndexFunc(h.headings, func(candidate heading) bool { return candidate.isRank() })
}

const (
	maxTitleRows = 50  // how many rows that are not blank may come before a header that is not chosen
	sampleRows   = 100 // how many rows below a header are looked at before the rest
)

// findHeader returns the chosen row of a sheet's top rows, or the first complete header, or else the closest
// thing to one. That is nil if no cell names a known column.
func findHeader(top []record, want *request) *header {
	if want.HeaderRow > 0 {
		if len(top) == 0 || top[0].line != want.HeaderRow {
			return nil
		}
		return parseHeader(top[0], top[1:], want)
	}
	var closest *header
	for i, row := range top[:min(len(top), maxTitleRows+1)] {
		candidate := parseHeader(row, top[i+1:], want)
		if candidate.isOnlyNumbered(row) {
			continue
		}
		if candidate.isComplete() {
			return candidate
		}
		if candidate.beats(closest) || closest == nil && candidate.badChoice != nil {
			closest = candidate
		}
	}
	return closest
}

// isOnlyNumbered reports a title or a result that would pass for the header only by choices such as #3, which
// any row satisfies. Taking a result for the header would lose it.
func (h *header) isOnlyNumbered(row record) bool {
	var numbered []int
	for _, headers := range h.want.headers {
		for _, name := range headers {
			if number := columnNumber(name); number > 0 {
				numbered = append(numbered, number-1)
			}
		}
	}
	for _, column := range h.column {
		if column != absent && !slices.Contains(numbered, column) {
			return false
		}
	}
	isNoHeading := func(column int) bool { return isBlank(row.cell(column)) || h.isScore(row.cell(column)) }
	isTitle := filledWidth(row) < min(2, len(h.names))
	return len(numbered) > 0 && (isTitle || slices.ContainsFunc(numbered, isNoHeading))
}

// check says why the result of findHeader cannot be used.
func (h *header) check(want *request) error {
	switch {
	case h == nil && want.HeaderRow > 0:
		return asking("header_row", errNoSuchRow.With(want.HeaderRow))
	case h == nil && want.isRoster:
		return asking("header_row", errNoHeader.With(backend.Text{English: "name, department", Chinese: "姓名、部门"}))
	case h == nil:
		return asking("header_row", errNoHeader.With(backend.Text{English: "Name, Department, Score, Time spent", Chinese: "姓名、部门、分数、用时"}))
	case h.badChoice != nil:
		return asking("column", h.badChoice)
	case !h.hasWho():
		return asking("column", h.missing(fieldName))
	case !h.isComplete():
		return asking("column", h.missing(fieldScore))
	default:
		return nil
	}
}

func (h *header) missing(f field) *backend.Error {
	return errMissingColumn.On(f.String(), h.line, quotedList(h.names), f.choice()).At(h.line)
}
