package sheets

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"ladder/backend/ranking"
)

// listedPart returns the part on the game's list that a cell of a header names, or "".
func (r *request) listedPart(cell string) string {
	if len(r.parts) == 0 || len(cell) > maxCellLength {
		return ""
	}
	if part := r.parts[ranking.Comparable(cell)]; part != "" {
		return part
	}
	return r.parts[ranking.Comparable(unguard(cell))]
}

// partOf returns the part that a column is headed by, if the game has it: one on its list, or a day.
func (h *header) partOf(column int) string {
	text := h.headings[column].text
	if h.want.rules.Parts.Days && len(text) <= maxHeadingBytes && looksLikeDate(text) {
		return strings.TrimSpace(text)
	}
	return h.want.listedPart(text)
}

func (h *header) proposesParts() bool {
	_, isChosen := h.want.headers[partChoice]
	return !isChosen && len(h.want.headers[fieldPart.choice()]) == 0
}

// proposePartColumns gives each part the last column that has its name. An export has the parts last, so it
// reads back even if one of them is called "Team" or "Score".
func (h *header) proposePartColumns() {
	if !h.proposesParts() {
		return
	}
	for i := range slices.Backward(h.headings) {
		if part := h.partOf(i); part != "" && h.columnOf(part) == absent && !h.isTaken(i) {
			h.addPart(i)
		}
	}
	slices.Reverse(h.parts)
}

func (h *header) addPart(column int) {
	part := cmp.Or(h.partOf(column), unguard(strings.TrimSpace(h.headings[column].text)), h.names[column])
	h.parts = append(h.parts, namedColumn{column, shortened(part, maxCellLength)})
}

func (h *header) columnOf(part string) int {
	for _, column := range h.parts {
		if column.name == part {
			return column.index
		}
	}
	return absent
}

// checkPartColumns asks about a second column for a part, which would be passed over.
func (h *header) checkPartColumns() {
	if !h.proposesParts() {
		return
	}
	for i := range h.headings {
		other := h.columnOf(h.partOf(i))
		if other != absent && !h.isTaken(i) && !h.headings[i].isRank() {
			h.askWhich(fieldPart.String(), partChoice, i, other)
		}
	}
}

// split turns a row with a column for each part into a row for each part that has a score. The row's time
// goes with the first of them, so that the total has it once. The rows last until the next call.
func (c *converter) split(row *Row, e *entry) []Row {
	rows := c.splitRows[:0]
	for i, cell := range e.more {
		score, fault := c.score(optional(cell))
		c.blame(e, fieldScore, cell, fault)
		if score == "" {
			continue
		}
		part := *row
		part.Part, part.Score, part.IsSplit = c.partNames[i], score, true
		if len(rows) > 0 {
			part.TimeSpent = ""
		}
		rows = append(rows, part)
	}
	c.splitRows = rows

	// A total that says otherwise is the only sign of a part whose header is misspelt.
	listed := len(c.header.want.parts)
	hasEveryPart := listed > 0 && len(e.more) >= listed && len(rows) > 0
	if row.Score != "" && !hasEveryPart {
		sum := new(big.Rat)
		for i := range rows {
			sum.Add(sum, rational(rows[i].Score))
		}
		if rational(row.Score).Cmp(sum) != 0 {
			e.problem.add(cellProblem(errNotSum, fieldScore.String(), e.cells[fieldScore], decimalText(sum)))
		}
	}
	return rows
}

// nameParts returns the part that each column of parts is for. A day is read as the file writes its dates.
func (c *converter) nameParts() (names []string, _ error) {
	h := c.header
	for _, column := range h.parts {
		name := column.name
		if h.want.rules.Parts.Days {
			day, fault := c.dates.day(fold(name))
			if fault != nil && !c.asks(fault, name, h.line) {
				return nil, asking("column", fault.On(fieldPart.String(), quoted(name)).At(h.line))
			}
			name = day
		}
		if first := slices.Index(names, name); name != "" && first != absent {
			h.askWhich(fieldPart.String(), partChoice, h.parts[first].index, column.index)
			return nil, asking("column", h.question)
		}
		names = append(names, name)
	}
	return names, nil
}
