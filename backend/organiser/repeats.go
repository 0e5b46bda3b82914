package organiser

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// isAmbiguous reports whether a row that equals an earlier one could as well be a new result. Where only
// the best counts, that makes no difference.
func isAmbiguous(game *backend.Game, score *backend.Record) bool {
	return score.SubmittedAt == 0 && game.ScoreType != backend.Highest
}

// identify gives each row an id that it gets again whenever it is imported into this round, so that a
// sheet that has grown adds only its new rows. An ambiguous row is the same only in the same table,
// however that is sorted.
func (im *importer) identify() {
	game := im.batch.Game
	contents := make([]string, len(im.scores))
	for i := range im.scores {
		score := &im.scores[i]
		contents[i] = fmt.Sprint(score.UserID, "\x00", score.Score, score.TimeSpent, score.SubmittedAt)
	}
	round, table := strconv.Itoa(game.Round), ""
	occurrences := make(map[string]int, len(contents))
	for i, content := range contents {
		occurrences[content]++
		within := ""
		if isAmbiguous(game, &im.scores[i]) {
			if table == "" {
				table = digestOf(contents)
			}
			within = table
		}
		im.scores[i].ID = game.RepeatableID("import", round, within, content, strconv.Itoa(occurrences[content]))
	}
}

func digestOf(rows []string) string {
	digest := sha256.New()
	for _, row := range slices.Sorted(slices.Values(rows)) {
		digest.Write([]byte(row + "\n"))
	}
	return hex.EncodeToString(digest.Sum(nil))
}

// dropKnown leaves out rows that were imported before, and those exported from this very round.
func (im *importer) dropKnown(ctx context.Context) error {
	known, err := im.knownIDs(ctx)
	if err != nil {
		return err
	}
	logged, err := im.loggedResults(ctx)
	for i := range im.scores {
		switch result := resultOf(&im.scores[i]); {
		case result.submittedAt != 0 && logged[result] > 0:
			logged[result]--
		case !known[im.scores[i].ID] && !known[im.rows[i].ID]:
			im.news = append(im.news, i)
			if logged[result] > 0 {
				logged[result]--
				im.possibleRepeats++
			}
		}
	}
	return err
}

func (im *importer) knownIDs(ctx context.Context) (map[string]bool, error) {
	game := im.batch.Game
	ids := make([]string, 0, len(im.scores))
	for i := range im.scores {
		ids = append(ids, im.scores[i].ID)
		if id := im.rows[i].ID; backend.IsID(id) {
			ids = append(ids, id)
		}
	}
	known := map[string]bool{}
	for chunk := range slices.Chunk(ids, lookupChunk) {
		records, err := im.options.Log.Read(ctx, backend.Selection{Game: game.Key, After: game.RoundStart, IDs: chunk})
		if err != nil {
			return nil, err
		}
		for i := range records {
			known[records[i].ID] = true
		}
	}
	return known, nil
}

// result is all that an exported table, which has no ids, says about an attempt or a total.
type result struct {
	userID           string
	score, timeSpent int64
	submittedAt      backend.Millis
}

func resultOf(score *backend.Record) result {
	return result{score.UserID, score.Score, score.TimeSpent, score.SubmittedAt}
}

// loggedResults counts what the round has of the players whose rows an id may not give away: their
// attempts, the imported ones without their dates too, and the totals that an export could have shown.
func (im *importer) loggedResults(ctx context.Context) (map[result]int, error) {
	game, logged := im.batch.Game, map[result]int{}
	if !im.batch.RoundHasScores() {
		return logged, nil
	}
	mayHoldTotals := game.ScoreType == backend.Cumulative && len(im.rows) > 0 && im.rows[0].Exported
	players, listed := map[string]bool{}, map[result]bool{}
	for i := range im.scores {
		if score := &im.scores[i]; score.SubmittedAt != 0 || isAmbiguous(game, score) {
			players[score.UserID] = true
			if mayHoldTotals {
				listed[resultOf(score)] = true
			}
		}
	}
	folder := ranking.FolderFor(game, calendar.Always)
	for users := range slices.Chunk(slices.Collect(maps.Keys(players)), lookupChunk) {
		records, err := im.options.Log.Read(ctx, backend.Selection{Game: game.Key, After: game.RoundStart, Users: users})
		if err != nil {
			return nil, err
		}
		for _, history := range ranking.ByUser(records) {
			countAttempts(logged, game, history)
			if mayHoldTotals {
				countTotals(logged, folder, history, listed)
			}
		}
	}
	return logged, nil
}

func countAttempts(logged map[result]int, game *backend.Game, history []backend.Record) {
	for i := range history {
		if score := &history[i]; score.Kind == backend.KindScore {
			attempt := resultOf(score)
			logged[attempt]++
			if score.Source == backend.FromImport && game.ScoreType != backend.Highest {
				attempt.submittedAt = 0
				logged[attempt]++
			}
		}
	}
}

// countTotals counts each total that one player has had, up to the first attempt that the sheet lists:
// no sheet holds both a total and one of its parts.
func countTotals(logged map[result]int, folder *ranking.Folder, history []backend.Record, listed map[result]bool) {
	player := &backend.Player{}
	for i := range history {
		record := &history[i]
		if record.Kind == backend.KindScore {
			if listed[resultOf(record)] {
				return
			}
			folder.Add(player, record)
		} else if record.Kind.Corrects() {
			player = folder.Replay(record.UserID, history[:i+1], 0)
		}
		if total := player.Entry(calendar.Forever); total != nil {
			logged[result{record.UserID, total.Score, total.TimeSpent, total.ReachedAt}]++
		}
	}
}
