package sheets

import (
	"bytes"
	"slices"
	"strings"
)

// merge is a cell that is merged down several rows, often a department. Only its top row has the value.
type merge struct{ column, top, bottom int }

func readMerges(x *xmlReader) (merges []merge) {
	x.each("mergeCell", func() {
		first, last, _ := bytes.Cut([]byte(x.attribute("ref")), []byte(":"))
		column, top := parseReference(first)
		_, bottom := parseReference(last)
		if len(merges) == maxRows {
			x.fail(errTooManyMerges.With(maxRows))
		} else if bottom > top && column != absent {
			merges = append(merges, merge{column, top, bottom})
		}
	})
	return merges
}

// mergesToFill returns those that start below the header in a column that is read, from the top down.
func (h *header) mergesToFill(all []merge) (merges []merge) {
	for _, m := range all {
		isKept := slices.ContainsFunc(h.others, func(c namedColumn) bool { return c.index == m.column })
		if m.top > h.line && (h.isTaken(m.column) || isKept) {
			merges = append(merges, m)
		}
	}
	slices.SortFunc(merges, func(a, b merge) int { return a.top - b.top })
	return merges
}

// mergedCells gives a merged cell's value to each of its rows, as they pass from the top down.
type mergedCells struct {
	waiting []merge
	active  []mergedValue // at most one for each column
}

type mergedValue struct {
	merge
	text string
	kind cellKind
}

// fill reports whether it has changed the row.
func (m *mergedCells) fill(row *record) bool {
	m.active = slices.DeleteFunc(m.active, func(v mergedValue) bool { return v.bottom < row.line })
	for _, value := range m.active {
		row.set(value.column, value.text, value.kind)
	}
	isChanged := len(m.active) > 0
	for len(m.waiting) > 0 && m.waiting[0].top <= row.line {
		next := m.waiting[0]
		m.waiting = m.waiting[1:]
		overlaps := slices.ContainsFunc(m.active, func(v mergedValue) bool { return v.column == next.column })
		if next.top == row.line && !overlaps {
			m.active = append(m.active, mergedValue{next, bounded(row.cell(next.column)), row.kind(next.column)})
		}
	}
	return isChanged
}

// bounded keeps a huge cell from being gone through again for each of its rows. It stays too long to read.
func bounded(cell string) string {
	if len(cell) <= maxCellLength {
		return cell
	}
	return shortened(strings.TrimSpace(cell), maxCellLength)
}
