package sheets

import (
	"iter"
	"slices"
	"unicode/utf8"

	"ladder/backend/lib/packed"
)

// record is one row of a sheet, with all its cells.
type record struct {
	line  int
	cells []string

	kinds   []cellKind // of a workbook's cells
	source  string     // a text file's row as it is written, if it has line breaks
	attempt *attempt   // what JSON has besides its cells
}

func (r *record) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func (r *record) kind(column int) cellKind {
	if column < 0 || column >= len(r.kinds) {
		return textCell
	}
	return r.kinds[column]
}

// filledWidth counts the columns up to the last that has something in it.
func filledWidth(rows ...record) (width int) {
	for _, row := range rows {
		last := len(row.cells)
		for last > width && isBlank(row.cells[last-1]) {
			last--
		}
		width = max(width, last)
	}
	return width
}

// table is a file, or one worksheet, in any format.
type table struct {
	// rows yields the rows that are not blank, from the top each time. A row's slices last until the next.
	rows      iter.Seq2[record, error]
	dialect   dialect
	separator string  // of a text file
	merges    []merge // a worksheet lists these after its rows, so they are known once all have been read
}

// dialect says what a format's own rules settle about its numbers.
type dialect int

const (
	exact      dialect = iota // JSON: a point is a decimal point, and no digit has been dropped
	workbook                  // XLSX: a point is a decimal point
	commas                    // text separated by anything but semicolons
	semicolons                // text as it is saved where the comma is the decimal mark
)

// top returns the rows from a line on, among which are the header and a sample of the rest.
func (t *table) top(from int) (top []record, _ error) {
	for row, err := range t.rows {
		if err != nil || len(top) > maxTitleRows+sampleRows {
			return top, err
		}
		if row.line >= from {
			top = append(top, record{line: row.line, cells: slices.Clone(row.cells)})
		}
	}
	return top, nil
}

// readHeader finds a table's header, and describes as much as it finds.
func (r *Results) readHeader(t *table, want *request) error {
	top, err := t.top(want.HeaderRow)
	r.header = findHeader(top, want)
	if r.header != nil {
		r.Reading.describe(r.header)
	} else if want.HeaderRow == 0 {
		r.Reading.describeTop(top)
	} else if top, err = t.top(0); err == nil {
		r.Reading.describeTop(top)
	}
	if err != nil {
		return err
	}
	if len(top) == 0 {
		return errNoRows
	}
	return r.header.check(want)
}

// readRows reads the table under r.header. How a file writes numbers and dates is taken from its first rows.
// Where a later row shows more, or the end of a worksheet lists merged cells, the rows are read a second time.
func (r *Results) readRows(t *table) error {
	h := r.header
	if h.question != nil && slices.ContainsFunc(h.sample, h.readsSomethingIn) {
		return asking("column", h.question)
	}
	c := newConverter(h, t.dialect)
	r.exported = t.dialect != exact && h.looksExported()
	habits := c.habits()
	if err := r.convertRows(t, c); err != nil {
		return err
	}
	if c.habits() != habits || len(h.mergesToFill(t.merges)) > 0 {
		if err := r.convertRows(t, c); err != nil {
			return err
		}
	}
	r.Reading.Dates = c.dates.shownOrder()
	if named := c.dates.zone.String(); named != "" {
		r.Reading.Timezone = named
	}
	h.sample, r.scratch = nil, nil
	switch {
	case r.Len() == 0:
		return errNoRows
	case h.question != nil:
		return asking("column", h.question)
	case c.question != nil:
		return c.question
	default:
		return nil
	}
}

// readsSomethingIn tells a row to import from one of an empty template, about which nothing need be asked.
func (h *header) readsSomethingIn(row record) bool {
	var e entry
	h.pick(&row, &e)
	return !h.readsNothingIn(&e)
}

// convertRows is one pass over the table.
func (r *Results) convertRows(t *table, c *converter) (err error) {
	r.rows, r.Reading.LeftOut, c.question = packed.List{}, []LeftOut{}, nil
	if c.partNames, err = c.nameParts(); err != nil {
		return err
	}
	sorter := newSorter(r.header, t)
	var e entry
	for row, err := range t.rows {
		if err != nil {
			return err
		}
		switch kind, label := sorter.sort(&row, &e); kind {
		case leftOutRow:
			r.Reading.leaveOut(row.line, label)
		case resultRow:
			if err := r.convert(c, &e); err != nil {
				return err
			}
		}
	}
	return nil
}

// convert adds the scores in one row, or else its problem.
func (r *Results) convert(c *converter, e *entry) error {
	c.observe(e)
	row := c.row(e)
	if len(r.header.parts) == 0 || e.problem.exists() {
		return r.add(&row, e.problem)
	}
	parts := c.split(&row, e)
	if e.problem.exists() {
		return r.add(&row, e.problem)
	}
	for i := range parts {
		if err := r.add(&parts[i], problem{}); err != nil {
			return err
		}
	}
	return nil
}

// entry is a row reduced to the cells that are imported, still as they were typed.
type entry struct {
	line    int
	cells   [fieldCount]string
	more    []string // of the columns for parts, or a roster's other columns
	attempt *attempt
	problem problem
}

// pick fills an entry from a row. It reuses the entry's memory.
func (h *header) pick(row *record, e *entry) {
	*e = entry{line: row.line, attempt: row.attempt, more: e.more[:0]}
	for f, column := range h.column {
		if column != absent {
			e.cells[f] = e.checked(field(f), row.cell(column))
		}
	}
	for _, column := range h.parts {
		e.more = append(e.more, e.checked(fieldScore, row.cell(column.index)))
	}
	for _, column := range h.others {
		e.more = append(e.more, row.cell(column.index))
	}
}

// checked keeps a cell that no field could hold away from the parsers, and out of memory.
func (e *entry) checked(f field, cell string) string {
	cell = bounded(cell)
	if isTooLong(cell) {
		e.problem.add(cellProblem(errTooLongToRead, f.String(), cell))
		return shortened(cell, shownLength)
	}
	return cell
}

func isTooLong(cell string) bool {
	return len(cell) > maxCellLength && utf8.RuneCountInString(cell) > maxCellLength
}
