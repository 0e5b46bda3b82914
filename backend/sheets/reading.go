package sheets

import (
	"slices"
	"strings"
)

// Reading says how a file was read.
type Reading struct {
	Format    Format   `json:"format"`
	Encoding  string   `json:"encoding,omitempty"`
	Sheet     string   `json:"sheet,omitempty"`
	Sheets    []string `json:"sheets"`
	HeaderRow int      `json:"header_row,omitempty"`
	Headers   []string `json:"headers"`
	Columns   []Column `json:"columns"`
	Ignored   []string `json:"ignored"`
	// Undecided lists the columns that have to be chosen between, which are in neither Columns nor Ignored.
	Undecided []string `json:"undecided,omitempty"`
	// UndecidedFields has the field that each of them could hold. To ignore a column, a caller names that field.
	UndecidedFields []string   `json:"undecided_fields,omitempty"`
	Dates           string     `json:"dates,omitempty"`
	Timezone        string     `json:"timezone"`
	FirstRows       []FirstRow `json:"first_rows"`
	LeftOut         []LeftOut  `json:"left_out"`
}

// Column says which field a column holds.
type Column struct {
	Field  string `json:"field"`
	Header string `json:"header"`
}

// FirstRow is one of the first rows of a file, with the text of every cell.
type FirstRow struct {
	Line  int      `json:"line"`
	Cells []string `json:"cells"`
}

// LeftOut is a row that sums up the others, such as an average, or an attempt that was not handed in.
type LeftOut struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

// How much of a file a Reading shows.
const (
	shownRows    = 5
	shownTopRows = 10 // where no header was found
	shownLeftOut = 100
	shownLength  = 200 // characters of a cell
)

func newReading(want *request) Reading {
	return Reading{
		Timezone: want.zone.String(),
		Sheets:   []string{}, Headers: []string{}, Columns: []Column{}, Ignored: []string{},
		FirstRows: []FirstRow{}, LeftOut: []LeftOut{},
	}
}

// describe shows the columns, and the rows under them.
func (r *Reading) describe(h *header) {
	r.HeaderRow = h.line
	r.Headers = append(r.Headers, h.names...)
	for f := range fieldLink {
		if h.has(f) {
			r.Columns = append(r.Columns, Column{f.choice(), h.names[h.column[f]]})
		}
	}
	for _, part := range h.parts {
		r.Columns = append(r.Columns, Column{partChoice, h.names[part.index]})
	}
	for i, name := range h.names {
		if !h.isTaken(i) || i == h.column[fieldLink] {
			r.Ignored = append(r.Ignored, name)
		}
	}
	r.show(h.sample[:min(len(h.sample), shownRows)], len(h.names))
}

// setAside takes back what was proposed for the columns in doubt.
func (r *Reading) setAside(doubts []Column) {
	for _, doubt := range doubts {
		if !slices.Contains(r.Undecided, doubt.Header) {
			r.Undecided = append(r.Undecided, doubt.Header)
			r.UndecidedFields = append(r.UndecidedFields, doubt.Field)
		}
	}
	r.Columns = slices.DeleteFunc(r.Columns, func(c Column) bool { return slices.Contains(r.Undecided, c.Header) })
	r.Ignored = slices.DeleteFunc(r.Ignored, func(name string) bool { return slices.Contains(r.Undecided, name) })
}

// describeTop shows the rows among which no header was found.
func (r *Reading) describeTop(top []record) {
	top = top[:min(len(top), shownTopRows)]
	r.show(top, filledWidth(top...))
}

func (r *Reading) show(rows []record, width int) {
	for _, row := range rows {
		cells := make([]string, width)
		for i := range cells {
			cells[i] = strings.Clone(shortened(row.cell(i), shownLength))
		}
		r.FirstRows = append(r.FirstRows, FirstRow{row.line, cells})
	}
}

func (r *Reading) leaveOut(line int, label string) {
	if len(r.LeftOut) < shownLeftOut {
		r.LeftOut = append(r.LeftOut, LeftOut{line, strings.Clone(strings.TrimSpace(label))})
	}
}
