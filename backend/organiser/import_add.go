package organiser

import (
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

var errMode = backend.Define(backend.Invalid, "import_mode",
	"give the %s: line %d looks like an exported total that has been edited; mode=replace makes the table equal to the sheet, and mode=add counts the row as one more score",
	"请指定%s：第 %d 行像是导出后修改过的总分；mode=replace 使榜单与表格一致，mode=add 则把这一行另计为一次成绩").
	Plainly("choose %[1]s: line %[2]d looks like an exported total that has been edited, and adding it would count it again",
		"请选择%[1]s：第 %[2]d 行像是导出后修改过的总分，追加会重复计分")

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
	listed := map[string]bool{}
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
			listed[attempt.ID] = true
			c.noteHere(row, c.corrections.Voided(attempt.ID))
		case imported != nil && !c.changesPartBack(row, imported, parts):
			c.noteHere(row, imported.Status == backend.Voided)
		default:
			others = append(others, row)
		}
	}
	mayBeTotal := len(others) > 0 && len(c.attempts) > 0 && others[0].sheet.Exported && c.game.ScoreType == backend.Cumulative
	var totals map[result]bool
	if mayBeTotal {
		totals = c.exportedTotals(listed)
	}
	for _, row := range others {
		said := row.result()
		isTotal := totals[said] || row.sheet.IsSplit && totals[result{said.part, said.score, 0, said.submittedAt}]
		if isTotal || !row.isDated() && c.changesNothing(row, parts, attempts) {
			continue
		}
		c.addRow(row, attempts, mayBeTotal)
		if key := partKey(&row.score); !row.isDated() && key != "" {
			parts[key] = &row.score
		}
	}
}

// changesNothing reports whether a row with no date gives a part the score that it has. Or, where only the best
// counts, whether it was imported under its player's name, before the sheet had staff numbers.
func (c *comparison) changesNothing(row *importRow, parts map[string]*backend.Record, attempts attemptIndex) bool {
	if part := parts[partKey(&row.score)]; part != nil {
		return part.Score == row.score.Score && part.TimeSpent == row.score.TimeSpent
	}
	hasGainedID := row.typed.UserID != c.userID && row.typed.UserID != ""
	return c.game.ScoreType == backend.Highest && hasGainedID && attempts.take(row) != nil
}

func (c *comparison) addRow(row *importRow, attempts attemptIndex, mayBeTotal bool) {
	c.added = append(c.added, row)
	if !row.isDated() && c.game.ScoreType != backend.Highest && attempts.take(row) != nil {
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

// exportedTotals returns each total that an export could have shown for the player, in any period, with its parts. It
// stops at an attempt that the sheet lists, since no sheet has both a total and one of its attempts.
func (c *comparison) exportedTotals(listed map[string]bool) map[result]bool {
	totals := map[result]bool{}
	folder := ranking.CurrentFolder(c.game, c.game.Dimensions, time.Time{}) // no period had expired then
	history := slices.DeleteFunc(slices.Clone(c.history), func(record backend.Record) bool { return c.corrections.Withdrawn(record.ID) })
	for _, userID := range usersOf(history) {
		var corrections ranking.Corrections
		player := corrections.NewPlayer(userID)
		for i := range history {
			record := &history[i]
			if listed[record.ID] && partKey(record) == "" {
				break
			}
			corrections.Note(record)
			if record.Kind.Corrects() {
				player = folder.Replay(userID, history[:i+1], 0)
			} else {
				folder.Count(player, record, &corrections)
			}
			c.noteTotals(totals, player)
		}
	}
	return totals
}

func (c *comparison) noteTotals(totals map[result]bool, player *backend.Player) {
	for _, total := range player.Entries {
		if !slices.ContainsFunc(c.rows, func(row *importRow) bool { return row.score.SubmittedAt == total.ReachedAt }) {
			continue
		}
		totals[result{"", total.Score, total.TimeSpent, total.ReachedAt}] = true
		for key, part := range player.Parts {
			if score := part.In(total.Period); score != nil {
				totals[result{key, score.Score, 0, total.ReachedAt}] = true
			}
		}
	}
}
