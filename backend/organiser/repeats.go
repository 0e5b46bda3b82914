package organiser

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
	"ladder/backend/sheets"
)

// isAmbiguous reports whether a row that equals an earlier one could as well be a new result. Where only
// the best counts, that makes no difference.
func isAmbiguous(game *backend.Game, score *backend.Record) bool {
	return score.SubmittedAt == 0 && game.ScoreType != backend.Highest
}

// mayBeTotal reports whether a row may be a line of exported standings that adds up several scores.
func mayBeTotal(game *backend.Game, row *sheets.Row) bool {
	return row.Exported && game.ScoreType == backend.Cumulative
}

// assignIDs gives each row an id that it gets again whenever it is imported into this round, so that a
// sheet that has grown adds only its new rows. An ambiguous row is the same only in the same table,
// however that is sorted.
func (im *importer) assignIDs() {
	game := im.batch.Game
	contents := make([]string, len(im.rows))
	for i, row := range im.rows {
		contents[i] = fmt.Sprint(row.score.UserID, "\x00", row.score.Score, row.score.TimeSpent, row.score.SubmittedAt)
	}
	tableDigest := sync.OnceValue(func() string { return digestOf(contents) })
	occurrences := make(map[string]int, len(contents))
	for i, content := range contents {
		occurrences[content]++
		score := &im.rows[i].score
		table := ""
		if isAmbiguous(game, score) {
			table = tableDigest()
		}
		score.ID = game.RepeatableID("import", strconv.Itoa(game.Round), table, content, strconv.Itoa(occurrences[content]))
	}
}

func digestOf(rows []string) string {
	digest := sha256.New()
	for _, row := range slices.Sorted(slices.Values(rows)) {
		digest.Write([]byte(row + "\n"))
	}
	return hex.EncodeToString(digest.Sum(nil))
}

// findNew leaves out rows that were imported before, and those exported from this very round.
func (im *importer) findNew(ctx context.Context) error {
	known, err := im.knownIDs(ctx)
	if err != nil {
		return err
	}
	logged, err := im.loggedResults(ctx)
	if err != nil {
		return err
	}
	for i := range im.rows {
		row := &im.rows[i]
		switch result := resultOf(&row.score); {
		case result.submittedAt != 0 && logged[result] > 0:
			logged[result]--
		case !known[row.score.ID] && !known[row.sheet.ID]:
			im.newRows = append(im.newRows, row)
			if logged[result] > 0 {
				logged[result]--
				im.possibleRepeats++
			}
		}
	}
	return nil
}

// knownIDs returns those of the rows' ids, new or exported, that the round has.
func (im *importer) knownIDs(ctx context.Context) (map[string]bool, error) {
	game := im.batch.Game
	ids := make([]string, 0, len(im.rows))
	for _, row := range im.rows {
		ids = append(ids, row.score.ID)
		if backend.IsID(row.sheet.ID) {
			ids = append(ids, row.sheet.ID)
		}
	}
	known := map[string]bool{}
	for chunk := range slices.Chunk(ids, lookupChunk) {
		records, err := im.log.Read(ctx, backend.Selection{Game: game.Key, After: game.RoundStart, IDs: chunk})
		if err != nil {
			return nil, fmt.Errorf("look for rows that were imported before: %w", err)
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

// loggedResults counts what the round has of the players whose rows cannot be recognised by an id: their
// attempts, the imported ones without their dates too, and the totals that an export could have shown.
func (im *importer) loggedResults(ctx context.Context) (map[result]int, error) {
	if len(im.rows) == 0 || !im.batch.RoundHasScores() {
		return nil, nil
	}
	game := im.batch.Game
	mayHoldTotals := mayBeTotal(game, im.rows[0].sheet)
	players := map[string]bool{}
	listed := map[result]bool{}
	for _, row := range im.rows {
		if row.score.SubmittedAt != 0 || isAmbiguous(game, &row.score) {
			players[row.score.UserID] = true
			if mayHoldTotals {
				listed[resultOf(&row.score)] = true
			}
		}
	}
	logged := map[result]int{}
	folder := ranking.FolderFor(game, calendar.Always)
	for users := range slices.Chunk(slices.Collect(maps.Keys(players)), lookupChunk) {
		histories, err := lookup.ByUser(ctx, im.log, backend.Selection{Game: game.Key, After: game.RoundStart, Users: users})
		if err != nil {
			return nil, err
		}
		for _, history := range histories {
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
