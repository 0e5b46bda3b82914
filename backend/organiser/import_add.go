package organiser

import (
	"slices"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

var errMode = backend.Define(backend.Invalid, "import_mode",
	"give the %s: line %d looks like an exported total that was edited or is out of date; mode=replace makes the table equal to the sheet, and mode=add counts the row as one more score",
	"请指定%s：第 %d 行像是导出后修改过或已过时的总分；mode=replace 使榜单与表格一致，mode=add 则把这一行另计为一次成绩").
	Plainly("choose %[1]s: line %[2]d looks like an exported total that was edited or is out of date, and adding it would count it again",
		"请选择%[1]s：第 %[2]d 行像是导出后修改过或已过时的总分，追加会重复计分")

// result is all that a sheet without ids says of an attempt, a total or a part.
type result struct {
	part             string
	score, timeSpent int64
	submittedAt      backend.Millis
}

func resultOf(score *backend.Record) result {
	return result{partKey(score), score.Score, score.TimeSpent, score.SubmittedAt}
}

func (r *importRow) result() result {
	said := resultOf(&r.score)
	if r.sheet.Part == "" {
		said.part = "" // and not the day that its date has given it
	}
	return said
}

// attemptIndex finds attempts by what a row could say of them.
type attemptIndex map[result][]*backend.Record

// take returns an attempt that a row stands for, or nil. No other row can then stand for it in the same way.
func (index attemptIndex) take(row *importRow) *backend.Record {
	said := row.result()
	attempts := index[said]
	if len(attempts) == 0 {
		return nil
	}
	index[said] = attempts[1:]
	return attempts[0]
}

// indexAttempts files each attempt under its first figures and its present ones, with its part and without. One
// that came from a sheet is also filed without its date.
func (c *comparison) indexAttempts() attemptIndex {
	index := attemptIndex{}
	for _, attempt := range c.attempts {
		for _, said := range slices.Compact([]result{resultOf(attempt), resultOf(c.corrections.Amended(attempt))}) {
			index[said] = append(index[said], attempt)
			if said.part != "" {
				said.part = ""
				index[said] = append(index[said], attempt)
			} else if attempt.Source == backend.FromImport {
				said.submittedAt = 0
				index[said] = append(index[said], attempt)
			}
		}
	}
	return index
}

// add picks the rows that the round does not have yet.
func (c *comparison) add(known map[string]*ranking.History) {
	attempts, parts := c.indexAttempts(), c.standingParts()
	listed := map[*backend.Record]bool{}
	var others []*importRow
	for _, row := range c.rows {
		var attempt *backend.Record
		if row.isDated() {
			attempt = attempts.take(row)
		}
		switch exported, imported := known[row.sheet.ID], known[row.score.ID]; {
		case exported != nil:
			c.noteExported(row, exported)
		case attempt != nil:
			listed[attempt] = true
			c.noteHere(row, c.corrections.Voided(attempt.ID))
		case imported != nil && !c.changesPartBack(row, imported, parts):
			c.noteHere(row, imported.Status == backend.Voided)
		default:
			others = append(others, row)
		}
	}
	totals := c.runningTotals(listed)
	for _, row := range others {
		said, mayBeTotal := row.result(), row.sheet.Exported && c.game.ScoreType == backend.Cumulative
		part, hasPart := parts[partKey(&row.score)]
		switch {
		case mayBeTotal && totals[said]:
		case mayBeTotal && row.sheet.IsSplit && hasPart && part.Score == said.score:
		case !row.isDated() && hasPart && part.Score == said.score && part.TimeSpent == said.timeSpent:
		case !row.isDated() && c.game.ScoreType == backend.Highest && attempts.take(row) != nil:
		default:
			c.addRow(row, attempts, mayBeTotal)
			if !row.isDated() && partKey(&row.score) != "" {
				parts[partKey(&row.score)] = &row.score
			}
		}
	}
}

func (c *comparison) addRow(row *importRow, attempts attemptIndex, mayBeTotal bool) {
	c.added = append(c.added, row)
	if !row.isDated() && attempts.take(row) != nil {
		c.possibleRepeats++
	}
	// A total has the date of one of its attempts.
	isThen := func(attempt *backend.Record) bool { return attempt.SubmittedAt == row.score.SubmittedAt }
	if mayBeTotal && row.outOfRange == nil && c.isOneLine() && slices.ContainsFunc(c.attempts, isThen) {
		c.doubtful = row
	}
}

// isOneLine reports whether the player has just one line in the sheet, which may have a score for each part.
func (c *comparison) isOneLine() bool {
	return len(c.rows) == 1 || len(c.rows) > 1 && c.rows[0].sheet.IsSplit && c.rows[0].sheet.Line == c.rows[len(c.rows)-1].sheet.Line
}

func (c *comparison) noteHere(row *importRow, isVoided bool) {
	entry := c.before.Entry(calendar.Forever)
	stands := entry != nil && entry.Score == row.score.Score && row.sheet.ID == "" // by another attempt
	if isVoided && !row.sheet.Voided && !stands {
		c.voidedRows = append(c.voidedRows, row)
	}
}

// noteExported takes a row that has the id of a score in the round.
func (c *comparison) noteExported(row *importRow, history *ranking.History) {
	figures := slices.Concat([]*backend.Record{history.First}, history.Amendments)
	hasFigures := func(r *backend.Record) bool { return r.Score == row.score.Score && r.TimeSpent == row.score.TimeSpent }
	isVoided := history.Status == backend.Voided
	isRenamed := len(c.before.Entries) > 0 && c.describedBy([]*importRow{row}, func(backend.GroupKind) bool { return false }) != c.present
	if !history.Erased && (!slices.ContainsFunc(figures, hasFigures) || row.sheet.Voided && !isVoided || isRenamed) {
		c.editedRows = append(c.editedRows, row)
	}
	c.noteHere(row, isVoided)
}

// standingParts returns, by key, the score that stands for each of the player's parts.
func (c *comparison) standingParts() map[string]*backend.Record {
	parts := map[string]*backend.Record{}
	for name, part := range ranking.PartResults(c.game, c.userID, c.history, 0) {
		parts[ranking.Comparable(name)] = part.Record
	}
	return parts
}

// changesPartBack reports whether a later sheet has changed the part that an imported row has the last word on.
func (c *comparison) changesPartBack(row *importRow, imported *ranking.History, parts map[string]*backend.Record) bool {
	key := partKey(&row.score)
	standing := parts[key]
	if row.isDated() || standing == nil || standing.Source != backend.FromImport || standing.Seq <= imported.First.Seq {
		return false
	}
	return !slices.ContainsFunc(c.rows, func(later *importRow) bool { return later.index > row.index && partKey(&later.score) == key })
}

// runningTotals returns each total that the player's attempts have added up to. It stops at an attempt that the
// sheet lists, since no sheet has both a total and one of its attempts.
func (c *comparison) runningTotals(listed map[*backend.Record]bool) map[result]bool {
	if c.game.ScoreType != backend.Cumulative || len(c.attempts) == 0 {
		return nil
	}
	totals := map[result]bool{}
	player := c.corrections.NewPlayer(c.userID)
	for _, attempt := range c.attempts {
		if listed[attempt] {
			break
		}
		c.folder.Count(player, attempt, c.corrections)
		if total := player.Entry(calendar.Forever); total != nil {
			totals[result{"", total.Score, total.TimeSpent, total.ReachedAt}] = true
		}
	}
	return totals
}
