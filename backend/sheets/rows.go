package sheets

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// rowKind says what becomes of a row.
type rowKind int

const (
	resultRow  rowKind = iota // it is imported, or reported with its problem
	skippedRow                // a title, the header again, or a row with nothing in the columns that are read
	leftOutRow                // a summary or an unfinished attempt, which is listed
)

// sorter tells a table's results from its other rows, going from the top down.
type sorter struct {
	header *header
	table  *table
	merged mergedCells
	rank   int // the column of that name, or absent
}

func newSorter(h *header, t *table) *sorter {
	return &sorter{header: h, table: t, merged: mergedCells{waiting: h.mergesToFill(t.merges)}, rank: h.rankColumn()}
}

// sort fills an entry from a row, and says what kind of row it is. The label says why one is left out.
func (s *sorter) sort(row *record, e *entry) (kind rowKind, label string) {
	h := s.header
	h.pick(row, e)
	if row.attempt != nil {
		return resultRow, ""
	}
	if row.line < h.line && h.want.HeaderRow == 0 && h.fitsResult(e) {
		e.problem = rowProblem(errAboveHeader, strconv.Itoa(h.line))
		return resultRow, ""
	}
	if row.line <= h.line || h.isRepeatedBy(e) {
		return skippedRow, ""
	}
	s.checkShape(row, e)
	if !e.problem.exists() && h.readsNothingIn(e) {
		return skippedRow, ""
	}
	if s.merged.fill(row) {
		h.pick(row, e)
	}
	if label := cmp.Or(s.summaryLabel(row, e), h.unfinishedLabel(row, e)); label != "" {
		return leftOutRow, label
	}
	if h.isAnotherHeader(row, e) {
		e.problem = rowProblem(errSecondHeader)
	}
	s.checkText(row, e)
	return resultRow, ""
}

// checkShape reports a row of a text file that separators or quotes have put out of line with its header.
func (s *sorter) checkShape(row *record, e *entry) {
	switch {
	case s.table.separator == "":
	case s.swallowsRows(row.source):
		e.problem = rowProblem(errSwallowedRows)
	case s.isShifted(row, e):
		e.problem = rowProblem(errCellCount, strconv.Itoa(len(row.cells)), strconv.Itoa(s.header.width))
	}
}

// swallowsRows tells two stray quotes, with whole rows between them, from a note of several lines.
func (s *sorter) swallowsRows(source string) bool {
	h, rows := s.header, 0
	for line := range strings.Lines(source) {
		if strings.Count(line, s.table.separator)+1 < h.width {
			continue
		}
		cells := record{cells: strings.Split(strings.ReplaceAll(line, `"`, ""), s.table.separator)}
		if !h.has(fieldScore) || h.isScore(cells.cell(h.column[fieldScore])) {
			rows++
		}
	}
	return rows > 1
}

// isShifted reports a row whose cells cannot be under their headers. Empty cells may be left off or
// added at the end, so a short row counts only if it has a number for a name, or nothing that is read.
func (s *sorter) isShifted(row *record, e *entry) bool {
	if len(row.cells) >= s.header.width {
		return !allBlank(row.cells[s.header.width:])
	}
	if isScore(e.cells[fieldName]) || isScore(e.cells[fieldDepartment]) {
		return true
	}
	return s.header.readsNothingIn(e) && !isDigits(row.cells[0])
}

// errorValues are what a spreadsheet shows, and saves as CSV, where a formula fails.
var errorValues = wordSet("#N/A #REF! #VALUE! #NAME? #DIV/0! #NUM! #NULL! #SPILL! #CALC! #ERROR!")

// checkText refuses a name, id or group that a spreadsheet has turned into a date, as it does with 3-1, or
// that is a failed formula. Ladder's own export may have a player who typed #N/A.
func (s *sorter) checkText(row *record, e *entry) {
	h := s.header
	for f := fieldName; f <= fieldPart; f++ {
		kind, cell := row.kind(h.column[f]), e.cells[f]
		isDay := f == fieldPart && h.want.rules.Parts.Days
		looksFailed := errorValues[cell] && !s.isOwnExport()
		switch {
		case kind == errorCell, looksFailed:
			e.problem.add(cellProblem(errFailedFormula, f.String(), cell))
		case kind == timeCell && !isDay:
			e.problem.add(cellProblem(errNotText, f.String(), cell))
		}
	}
}

func (s *sorter) isOwnExport() bool {
	return s.header.isRosterDownload() || s.rank != absent && s.header.heading(fieldSubmittedAt).fit(submittedWords) == sure
}

// readsNothingIn passes over a roster's other columns, which may number the rows that are still empty.
func (h *header) readsNothingIn(e *entry) bool {
	return allBlank(e.cells[:]) && (h.want.isRoster || allBlank(e.more))
}

// anyScore returns a row's score, or else that of its first part.
func (h *header) anyScore(e *entry) string {
	if h.want.isRoster {
		return ""
	}
	return cmp.Or(e.cells[fieldScore], cmp.Or(e.more...))
}

// isScore reports whether a cell has the shape of one of the game's scores.
func (h *header) isScore(cell string) bool {
	if !h.want.scoresAreTimes() || len(cell) > maxNumberLength {
		return isScore(cell)
	}
	seconds, _ := newDurationStyle(&numberStyle{}, "").seconds(fold(cell))
	return seconds != "" || isScore(cell)
}

func (e *entry) who() string {
	return cmp.Or(e.cells[fieldName], e.cells[fieldOtherName], e.cells[fieldUserID])
}

// fitsResult tells a result from a title such as "Date:, 2026".
func (h *header) fitsResult(e *entry) bool {
	for f, cell := range e.cells {
		if h.has(field(f)) && isBlank(cell) {
			return false
		}
	}
	return h.isScore(h.anyScore(e)) && !strings.HasSuffix(fold(e.who()), ":")
}

// isRepeatedBy spots the header again, as in two files joined end to end or a sheet laid out in pages.
func (h *header) isRepeatedBy(e *entry) bool {
	for f, column := range h.column {
		if column != absent && strings.TrimPrefix(e.cells[f], byteOrderMark) != h.headings[column].text {
			return false
		}
	}
	return true
}

// isAnotherHeader spots the start of a table with other columns. Only a row with no digit in its score and a
// known word in it is parsed as a header, which spares nearly all.
func (h *header) isAnotherHeader(row *record, e *entry) bool {
	if hasDigit(h.anyScore(e)) || e.hasDateOrLink() {
		return false
	}
	cells := row.cells
	if h.want.isRoster {
		cells = e.cells[fieldName : fieldName+1]
	}
	if !slices.ContainsFunc(cells, isKnownWord) {
		return false
	}
	other := parseHeader(*row, nil, h.want.unchosen())
	return other.isComplete() && other.known() > 1
}

func isKnownWord(cell string) bool {
	key := letters(cell)
	return key != "" && slices.ContainsFunc(ownWords, func(known *words) bool { return known.has(key) })
}

// maxLabelBytes is longer than any header or label that we know, with a remark after it.
const maxLabelBytes = 60

// letters reduces a short cell to the form in which words are listed, without a remark in brackets.
func letters(cell string) string {
	if cell == "" || len(cell) > maxLabelBytes {
		return ""
	}
	cell, _, _ = strings.Cut(fold(cell), "(")
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == ':' || r == '_' {
			return -1
		}
		return r
	}, cell)
}

// summaryLabel returns the word, such as "Average", by which a row says that it sums up the others. It stands
// in place of the name, or else in any column of a row that is about nobody.
func (s *sorter) summaryLabel(row *record, e *entry) string {
	if e.hasDateOrLink() || s.rank != absent && isDigits(row.cell(s.rank)) {
		return ""
	}
	if isBlank(e.who()) {
		if i := slices.IndexFunc(row.cells, isSummaryLabel); i != absent {
			return row.cells[i]
		}
		return ""
	}
	label := ""
	for _, cell := range e.cells[fieldName : fieldUserID+1] {
		switch {
		case isSummaryLabel(cell):
			label = cmp.Or(label, cell)
		case optional(cell) != "":
			return "" // the other half of a name, or an id
		}
	}
	return label
}

func isSummaryLabel(cell string) bool { return summaryLabels[letters(cell)] }

// unfinishedLabel names an attempt that has no score, if a cell says that it was not handed in. Moodle lists
// these with the results, and nobody could give them a score.
func (h *header) unfinishedLabel(row *record, e *entry) string {
	if !h.has(fieldScore) || e.problem.exists() || optional(h.anyScore(e)) != "" {
		return ""
	}
	state := slices.IndexFunc(row.cells, func(cell string) bool { return unfinishedStates[letters(cell)] })
	if state == absent {
		return ""
	}
	who := strings.TrimSpace(e.cells[fieldName] + " " + e.cells[fieldOtherName])
	return cmp.Or(who, e.who()) + " (" + strings.TrimSpace(row.cells[state]) + ")"
}

// hasDateOrLink holds only of a person's row, whatever the name is.
func (e *entry) hasDateOrLink() bool {
	return hasDigit(e.cells[fieldSubmittedAt]) || strings.Contains(e.cells[fieldLink], "/")
}
