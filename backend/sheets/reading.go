package sheets

// Choices is what a caller says about how to read a file. Ladder proposes whatever is left out.
type Choices struct {
	Sheet     string
	Encoding  string // a WHATWG label
	HeaderRow int
	Columns   []string // each FIELD:HEADER
	Dates     string   // dmy or mdy
	Timezone  string
}

// Reading says how a file was read.
type Reading struct {
	Format    Format     `json:"format"`
	Encoding  string     `json:"encoding,omitempty"`
	Sheet     string     `json:"sheet,omitempty"`
	Sheets    []string   `json:"sheets"`
	HeaderRow int        `json:"header_row,omitempty"`
	Headers   []string   `json:"headers"`
	Columns   []Column   `json:"columns"`
	Ignored   []string   `json:"ignored"`
	Dates     string     `json:"dates,omitempty"`
	Timezone  string     `json:"timezone"`
	FirstRows []FirstRow `json:"first_rows"`
	LeftOut   []LeftOut  `json:"left_out"`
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

// LeftOut is a row that sums up the others, such as an average.
type LeftOut struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Results is the scores in a file.
type Results struct {
	Reading Reading
	rows    []Row
	header  *header
}

// Len counts the scores.
func (r *Results) Len() int { return len(r.rows) }

// Row returns one score, counting from 0 in the order of the file.
func (r *Results) Row(i int) Row { return r.rows[i] }

// Has reports whether the file says anything about a field, such as "team", so that a blank cell means none.
func (r *Results) Has(name string) bool {
	for f := range fieldCount {
		if f.String() == name && r.header.has(f) {
			return true
		}
	}
	return r.Reading.Format == JSON
}
