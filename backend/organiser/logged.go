package organiser

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

// result is all that an exported table, which has no ids of scores, says about an attempt, a total or a part.
type result struct {
	userID, part     string
	score, timeSpent int64
	submittedAt      backend.Millis
}

func resultOf(userID string, score *backend.Record) result {
	return result{userID, partKey(score), score.Score, score.TimeSpent, score.SubmittedAt}
}

// logged is what a round has of the players whose rows cannot be recognised by an id.
type logged struct {
	game      *backend.Game
	hasTotals bool                // the sheet may be exported standings that add up
	formerly  map[string][]string // by ranking.IDOfName, those who once had a name and a department
	listed    map[result]bool     // the sheet's rows, if it has totals
	moments   map[result]bool     // only the player and the date of each of those

	results    map[result]int
	parts      map[backend.PartID]result // the score that stands for each, without its date
	importedAt map[backend.PartID]int64  // its position, if it came from a sheet
}

// resultsOf returns what a row says, once for each player whom it may have been exported for.
func (l *logged) resultsOf(row *importRow) []result {
	said := resultOf(row.score.UserID, &row.score)
	if row.sheet.Part == "" {
		said.part = "" // and not the day that its date has given it
	}
	if l.hasTotals && row.sheet.IsSplit {
		said.timeSpent = 0 // which is the total's
	}
	results := []result{said}
	for _, said.userID = range l.formerly[row.typedID] {
		results = append(results, said)
	}
	return results
}

// take reports whether the round has a row's result, and lets no other row stand for the same one.
func (l *logged) take(row *importRow) bool {
	for _, said := range l.resultsOf(row) {
		if l.results[said] > 0 {
			l.results[said]--
			return true
		}
	}
	return false
}

// replacePart notes a score that has no date, and reports whether it changes its part.
func (l *logged) replacePart(score *backend.Record) bool {
	said := resultOf(score.UserID, score)
	id := partOf(score)
	changes := l.parts[id] != said
	l.parts[id] = said
	return changes
}

// loggedResults counts the attempts of the sheet's players, the imported ones without their dates too, and the
// totals that an export could have shown.
func (im *importer) loggedResults(ctx context.Context) (*logged, error) {
	game := im.batch.Game
	l := &logged{
		game: game, formerly: map[string][]string{}, listed: map[result]bool{}, moments: map[result]bool{},
		results: map[result]int{}, parts: map[backend.PartID]result{}, importedAt: map[backend.PartID]int64{},
	}
	if len(im.rows) == 0 || !im.batch.RoundHasScores() {
		return l, nil
	}
	l.hasTotals = mayBeTotal(game, im.rows[0].sheet)
	if err := im.findFormerNames(ctx, l.formerly); err != nil {
		return nil, err
	}
	players := map[string]bool{}
	for i := range im.rows {
		if row := &im.rows[i]; row.score.SubmittedAt != 0 || isAmbiguous(game, &row.score) {
			for _, said := range l.resultsOf(row) {
				players[said.userID] = true
				l.list(said)
			}
		}
	}
	folder := ranking.CurrentFolder(game, im.layout.Dimensions(game), time.Time{}) // no period had expired then
	for users := range slices.Chunk(slices.Collect(maps.Keys(players)), lookupChunk) {
		histories, err := lookup.ByUser(ctx, im.log, backend.Selection{Game: game.Key, After: game.RoundStart, Users: users})
		if err != nil {
			return nil, err
		}
		for owner, history := range histories {
			l.add(folder, owner, history)
		}
	}
	return l, nil
}

func (l *logged) list(said result) {
	if l.hasTotals {
		l.listed[said] = true
		l.moments[result{userID: said.userID, submittedAt: said.submittedAt}] = true
	}
}

// findFormerNames finds who had each name before this round's renames and moves, since an export without ids
// may be older than those.
func (im *importer) findFormerNames(ctx context.Context, formerly map[string][]string) error {
	game := im.batch.Game
	if game.IdentifyBy != backend.ByName || game.PeopleAt < game.RoundStart {
		return nil
	}
	for fact, err := range backend.Scan(ctx, im.log, backend.Selection{Game: game.Key, After: game.RoundStart, UpTo: im.batch.Seq, Only: backend.Facts}) {
		if err != nil {
			return fmt.Errorf("look for the players' former names: %w", err)
		}
		if fact.Kind != backend.KindEdit {
			continue
		}
		name, department := fact.Name, fact.Department
		if slices.Contains(fact.Detail.Fields, ranking.NameField) {
			name = fact.Detail.Was.Name
		}
		if slices.Contains(fact.Detail.Fields, string(backend.Department)) {
			department = fact.Detail.Was.Department
		}
		key := ranking.IDOfName(name, department)
		formerly[key] = append(formerly[key], im.register.Owner(fact.UserID))
	}
	return nil
}

// add counts a player's history, which includes those of anyone who was merged into them.
func (l *logged) add(folder *ranking.Folder, owner string, history []backend.Record) {
	l.countAttempts(owner, history)
	if l.game.ScoreType == backend.Cumulative {
		for name, part := range ranking.PartResults(l.game, owner, history, 0) {
			id := backend.PartID{UserID: owner, Key: ranking.Comparable(name)}
			l.parts[id] = result{owner, id.Key, part.Score.Units, part.TimeSpent.Units, 0}
			if part.Record.Source == backend.FromImport {
				l.importedAt[id] = part.Record.Seq
			}
		}
	}
	if l.hasTotals {
		for _, userID := range usersOf(history) {
			l.countTotals(folder, owner, userID, history)
		}
	}
}

// countAttempts counts each attempt with all of the figures that it has had.
func (l *logged) countAttempts(owner string, history []backend.Record) {
	amendments := map[string][]*backend.Record{}
	for i, record := range slices.Backward(history) {
		if record.Kind == backend.KindAmend {
			amendments[record.Detail.Target] = append(amendments[record.Detail.Target], &history[i])
		}
		if record.Kind != backend.KindScore {
			continue
		}
		attempt := resultOf(owner, &record)
		if record.Source == backend.FromImport && l.game.ScoreType != backend.Highest && attempt.part == "" {
			undated := attempt
			undated.submittedAt = 0
			l.results[undated]++
		}
		l.countAttempt(attempt)
		for _, amendment := range amendments[record.ID] {
			attempt.score, attempt.timeSpent = amendment.Score, amendment.TimeSpent
			l.countAttempt(attempt)
		}
	}
}

// countAttempt allows for a sheet that does not say which part an attempt was for.
func (l *logged) countAttempt(attempt result) {
	l.results[attempt]++
	if attempt.part != "" {
		attempt.part = ""
		l.results[attempt]++
	}
}

// countTotals counts each total that one player has had in any period, up to the first attempt that the sheet
// lists as one: no sheet holds both a total and one of its attempts.
func (l *logged) countTotals(folder *ranking.Folder, owner, userID string, history []backend.Record) {
	var corrections ranking.Corrections
	player := corrections.NewPlayer(userID)
	for i := range history {
		record := &history[i]
		corrections.Note(record)
		switch {
		case record.Kind == backend.KindScore && corrections.Counts(record.UserID, userID):
			if partKey(record) == "" && l.listed[resultOf(owner, record)] {
				return
			}
			folder.Add(player, record)
		case record.Kind.Corrects():
			player = folder.Replay(userID, history[:i+1], 0)
		}
		for _, total := range player.Entries {
			if l.moments[result{userID: owner, submittedAt: total.ReachedAt}] {
				l.countTotal(owner, player, total)
			}
		}
	}
}

func (l *logged) countTotal(owner string, player *backend.Player, total backend.Entry) {
	l.results[result{owner, "", total.Score, total.TimeSpent, total.ReachedAt}]++
	if len(l.game.Parts.Names) == 0 {
		return
	}
	for key, part := range player.Parts {
		if score := part.In(total.Period); score != nil {
			l.results[result{owner, key, score.Score, 0, total.ReachedAt}]++
		}
	}
}
