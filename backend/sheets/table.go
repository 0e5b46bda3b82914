package sheets

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"ladder/backend"
)

// record is one row of a sheet, with all its cells.
type record struct {
	line    int
	cells   []string
	problem *backend.Error
}

// entry is a row reduced to the cells that are imported, still as they were typed.
type entry struct {
	line    int
	cells   [fieldCount]string
	more    []string // by the header's
	problem *backend.Error

	id, metadata   string
	source         backend.Source
	voided, hidden bool
}

// table is what every format is read into.
type table struct {
	header  *header
	entries []entry
	dialect dialect
}

// dialect says what a format's own rules settle about its numbers.
type dialect int

const (
	exact      dialect = iota // JSON: a point is a decimal point, and no digit has been dropped
	workbook                  // XLSX: a point is a decimal point
	commas                    // text separated by anything but semicolons
	semicolons                // text as it is saved where the comma is the decimal mark
)

// topRows returns the rows among which the header must be.
func topRows(rows iter.Seq2[record, error]) (top []record, err error) {
	for row, err := range rows {
		if err != nil || len(top) > maxTitleRows {
			return top, err
		}
		top = append(top, row)
	}
	return top, nil
}

// fill gathers the rows of a sheet whose header has been found.
func (t *table) fill(rows iter.Seq2[record, error]) error {
	for row, err := range rows {
		if err != nil {
			return err
		}
		next := entry{line: row.line, cells: t.header.pick(row.cells), more: t.header.pickMore(row.cells), problem: row.problem}
		switch {
		case row.line < t.header.line && t.header.fitsResult(next):
			next.problem = errAboveHeader.With(t.header.line)
		case row.line <= t.header.line, next.problem == nil && t.header.readsNothingIn(next), t.header.isRepeatedBy(next):
			continue
		case t.header.isAnotherHeader(row, next):
			next.problem = errSecondHeader
		case next.isTotals():
			next.problem = errTotalsRow.With(quoted(next.who()))
		}
		if err := t.add(next); err != nil {
			return err
		}
	}
	return nil
}

// These bound an import's memory, which the size of a file of very short rows does not.
const (
	maxRows      = 2_000_000
	maxMoreCells = 5_000_000
)

func (t *table) add(e entry) error {
	if limit := min(maxRows, maxMoreCells/max(len(e.more), 1)); len(t.entries) >= limit {
		return errTooLong.With(limit)
	}
	t.entries = append(t.entries, e)
	return nil
}

func allBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !isBlank(cell) })
}

// readsNothingIn passes over a roster's other columns, which may number the rows that are still empty.
func (h *header) readsNothingIn(e entry) bool {
	return allBlank(e.cells[:]) && (h.want.isRoster || allBlank(e.more))
}

// anyScore returns a row's score, or else that of its first part.
func (h *header) anyScore(e entry) string {
	if h.want.isRoster {
		return ""
	}
	return cmp.Or(e.cells[fieldScore], cmp.Or(e.more...))
}

// isScore reports whether a cell has the shape of one of the game's scores.
func (h *header) isScore(cell string) bool {
	if h.want.rules.Format != backend.AsTime {
		return isScore(cell)
	}
	seconds, _ := newDurationStyle(numberStyle{}, "").seconds(fold(cell))
	return seconds != "" || isScore(cell)
}

func (e *entry) who() string { return cmp.Or(e.cells[fieldName], e.cells[fieldUserID]) }

func (h *header) isFilledBy(e entry) bool {
	for f, cell := range e.cells {
		if h.has(field(f)) && isBlank(cell) {
			return false
		}
	}
	return true
}

// fitsResult tells a result from a title such as "Date:, 2026".
func (h *header) fitsResult(e entry) bool {
	return h.isFilledBy(e) && h.isScore(h.anyScore(e)) && !strings.HasSuffix(fold(e.who()), ":")
}

// isRepeatedBy spots the header again, as in two files joined end to end or a sheet laid out in pages.
func (h *header) isRepeatedBy(e entry) bool {
	for f, cell := range e.cells {
		if strings.TrimPrefix(cell, byteOrderMark) != h.heading(field(f)).text {
			return false
		}
	}
	return true
}

// isAnotherHeader spots the start of a table with other columns. Rows with a digit in them are not parsed as
// headers, which spares nearly all.
func (h *header) isAnotherHeader(row record, e entry) bool {
	if strings.ContainsAny(h.anyScore(e), "0123456789") || e.isSurelyPerson() {
		return false
	}
	if h.want.isRoster && !namesField(e.cells[fieldName]) {
		return false
	}
	other := parseHeader(row, h.want)
	return other.complete(h.want) && other.known > 1
}

func namesField(cell string) bool {
	key := fold(cell)
	for _, known := range vocabulary {
		if known.sure[key] {
			return true
		}
	}
	return false
}

var totalsLabels = wordSet(`total totals subtotal grandtotal sum average avg mean median
	合计 总计 小计 共计 汇总 总和 总分 平均 平均分 平均值 平均数 最高分 最低分 合計 總計`)

func (e *entry) isTotals() bool {
	label := strings.ReplaceAll(strings.TrimSuffix(fold(e.who()), ":"), " ", "")
	return totalsLabels[label] && !e.isSurelyPerson()
}

// isSurelyPerson holds whatever the name is, since only a person's row has a date or a link.
func (e *entry) isSurelyPerson() bool {
	return strings.ContainsAny(e.cells[fieldSubmittedAt], "0123456789") || strings.Contains(e.cells[fieldLink], "/")
}
