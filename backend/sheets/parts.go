package sheets

import (
	"math/big"
	"slices"

	"ladder/backend/ranking"
)

// listedPart returns the part on the game's list that a cell of a header names, or "".
func (p purpose) listedPart(cell string) string {
	if len(p.parts) == 0 {
		return ""
	}
	if part := p.parts[ranking.Comparable(cell)]; part != "" {
		return part
	}
	return p.parts[ranking.Comparable(unguard(cell))]
}

// assignListedParts gives each part the last column that has its name. An export has the parts last, so it
// reads back even if one of them is called "Team" or "Score".
func (h *header) assignListedParts(cells []string) {
	for i, cell := range slices.Backward(cells) {
		if part := h.want.listedPart(cell); part != "" && !h.hasPart(part) {
			h.more = append(h.more, namedColumn{i, part})
		}
	}
	slices.Reverse(h.more)
}

func (h *header) hasPart(part string) bool {
	return slices.ContainsFunc(h.more, func(c namedColumn) bool { return c.name == part })
}

// checkListedParts refuses a second column for a part, which would be passed over.
func (h *header) checkListedParts(cells []string) {
	for i, cell := range cells {
		if part := h.want.listedPart(cell); part != "" && !h.isTaken(i) && !h.headings[i].is(rankLabel.English, rankLabel.Chinese) {
			h.clash = errTwoColumns.On(fieldPart.String(), quoted(cell), quoted(part)).At(h.line)
		}
	}
}

// split turns a row with a column for each part into a row for each part that has a score. The row's time
// goes with the first of them, so that the total has it once.
func (c *converter) split(row Row, e *entry) (rows []Row) {
	sum := new(big.Rat)
	for i, cell := range e.more {
		score, fault := c.score(optional(cell))
		if fault != nil {
			row.Problem = fault.On(fieldScore.String(), shown(cell)).At(e.line)
			return []Row{row}
		}
		if score == "" {
			continue
		}
		part := row
		part.Part, part.Score, part.IsSplit = c.header.more[i].name, score, true
		if len(rows) > 0 {
			part.TimeSpent = ""
		}
		rows = append(rows, part)
		sum.Add(sum, rational(score))
	}
	// A total that says otherwise is the only sign of a part whose header is misspelt.
	mayLackParts := len(e.more) < len(c.header.want.parts) || len(rows) == 0
	if mayLackParts && row.Score != "" && rational(row.Score).Cmp(sum) != 0 {
		row.Problem = errNotSum.On(fieldScore.String(), shown(e.cells[fieldScore]), decimalText(sum)).At(e.line)
		return []Row{row}
	}
	return rows
}
