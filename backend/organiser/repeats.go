package organiser

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"ladder/backend"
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
// sheet that has grown adds only its new rows. It goes by whom the sheet names, and so outlasts a rename or a
// merge. A row may also have been imported under its player's own id, before the sheet had staff numbers.
func (im *importer) assignIDs() {
	for i, id := range im.rowIDs(func(row *importRow) string { return row.typedID }) {
		im.rows[i].score.ID = id
	}
	if slices.ContainsFunc(im.rows, func(row importRow) bool { return row.typedID != row.score.UserID }) {
		for i, id := range im.rowIDs(func(row *importRow) string { return row.score.UserID }) {
			im.rows[i].otherID = id
		}
	}
}

// rowIDs are stored, so they must never change. An ambiguous row is the same only in the same table,
// however that is sorted.
func (im *importer) rowIDs(userOf func(*importRow) string) []string {
	game := im.batch.Game
	contents := make([]string, len(im.rows))
	for i := range im.rows {
		score := &im.rows[i].score
		contents[i] = fmt.Sprint(userOf(&im.rows[i]), "\x00", score.Score, score.TimeSpent, score.SubmittedAt)
		if part := partKey(score); part != "" {
			contents[i] += "\x00" + part
		}
	}
	tableDigest := sync.OnceValue(func() string { return digestOf(contents) })
	occurrences := make(map[string]int, len(contents))
	ids := make([]string, len(contents))
	for i, content := range contents {
		occurrences[content]++
		table := ""
		if isAmbiguous(game, &im.rows[i].score) {
			table = tableDigest()
		}
		ids[i] = game.RepeatableID("import", strconv.Itoa(game.Round), table, content, strconv.Itoa(occurrences[content]))
	}
	return ids
}

func partKey(score *backend.Record) string { return ranking.Comparable(score.Details().Part) }

func partOf(score *backend.Record) backend.PartID {
	return backend.PartID{UserID: score.UserID, Key: partKey(score)}
}

func digestOf(rows []string) string {
	digest := sha256.New()
	for _, row := range slices.Sorted(slices.Values(rows)) {
		digest.Write([]byte(row + "\n"))
	}
	return hex.EncodeToString(digest.Sum(nil))
}

// findNew leaves out rows that were imported before, those exported from this very round, and those that
// would replace a part with the score that it has.
func (im *importer) findNew(ctx context.Context) error {
	known, err := im.knownIDs(ctx)
	if err != nil {
		return err
	}
	logged, err := im.loggedResults(ctx)
	if err != nil {
		return err
	}
	lastOfPart := map[backend.PartID]*importRow{}
	for i := range im.rows {
		if id := partOf(&im.rows[i].score); id.Key != "" {
			lastOfPart[id] = &im.rows[i]
		}
	}
	for i := range im.rows {
		row := &im.rows[i]
		isDated, part := row.score.SubmittedAt != 0, partOf(&row.score)
		knownAt := max(known[row.score.ID], known[row.otherID], known[row.sheet.ID])
		if knownAt > 0 && !isDated && lastOfPart[part] == row && logged.importedAt[part] > knownAt {
			knownAt, row.score.ID = 0, "" // a later sheet changed the part, and this one changes it back
		}
		switch {
		case isDated && logged.take(row):
		case knownAt > 0:
		case !isDated && part.Key != "":
			if logged.replacePart(&row.score) {
				im.newRows = append(im.newRows, row)
			}
		default:
			im.newRows = append(im.newRows, row)
			if logged.take(row) {
				im.possibleRepeats++
			}
		}
	}
	return nil
}

// knownIDs returns the position of each of the rows' ids, new or exported, that the round has.
func (im *importer) knownIDs(ctx context.Context) (map[string]int64, error) {
	game := im.batch.Game
	ids := make([]string, 0, len(im.rows))
	for _, row := range im.rows {
		ids = append(ids, row.score.ID)
		if row.otherID != "" && row.otherID != row.score.ID {
			ids = append(ids, row.otherID)
		}
		if backend.IsID(row.sheet.ID) {
			ids = append(ids, row.sheet.ID)
		}
	}
	known := map[string]int64{}
	for chunk := range slices.Chunk(ids, lookupChunk) {
		records, err := im.log.Read(ctx, backend.Selection{Game: game.Key, After: game.RoundStart, IDs: chunk})
		if err != nil {
			return nil, fmt.Errorf("look for rows that were imported before: %w", err)
		}
		for i := range records {
			known[records[i].ID] = records[i].Seq
		}
	}
	return known, nil
}
