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
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

// A row gets the same id whenever it is imported into a round, so a sheet that has grown adds only its new rows.
// The id goes by whom the row names, and so outlasts a rename or a merge. Ids are stored: the way in which they
// are made must never change.

func (r *importRow) content() string {
	named := r.typed.UserID
	if named == "" {
		named = ranking.IDOfName(r.typed.Name, r.typed.Department)
	}
	content := fmt.Sprint(named, "\x00", r.score.Score, r.score.TimeSpent, r.score.SubmittedAt)
	if part := partKey(&r.score); part != "" {
		content += "\x00" + part
	}
	return content
}

func partKey(score *backend.Record) string { return ranking.Comparable(score.Details().Part) }

// digestOnce returns a function for the digest of the whole table, however that is sorted.
func (im *importer) digestOnce() func() string {
	return sync.OnceValue(func() string {
		contents := make([]string, im.sheet.Len())
		for i := range contents {
			row, _ := im.checkedRow(i)
			contents[i] = row.content()
		}
		slices.Sort(contents)
		digest := sha256.New()
		for _, content := range contents {
			digest.Write([]byte(content + "\n"))
		}
		return hex.EncodeToString(digest.Sum(nil))
	})
}

// assignIDs takes all of one player's rows. A row with no date could as well be a new result, so it is the same row
// only in the same table. Where only the best counts, that makes no difference.
func (im *importer) assignIDs(rows []*importRow) {
	occurrences := map[string]int{}
	for _, row := range rows {
		content, table := row.content(), ""
		occurrences[content]++
		if !row.isDated() && im.game.ScoreType != backend.Highest {
			table = im.tableDigest()
		}
		row.score.ID = im.game.RepeatableID("import", strconv.Itoa(im.game.Round), table, content, strconv.Itoa(occurrences[content]))
	}
}

// findKnown returns what has become of the rows' ids that the round has, whether an import or an export gave them.
// A row whose import was undone moves on to a further id.
func (im *importer) findKnown(ctx context.Context, rows []*importRow) (map[string]*ranking.History, error) {
	known := map[string]*ranking.History{}
	for len(rows) > 0 && im.head.RoundHasScores() {
		var ids []string
		for _, row := range rows {
			ids = append(ids, row.score.ID)
			if backend.IsID(row.sheet.ID) {
				ids = append(ids, row.sheet.ID)
			}
		}
		withdrawn := map[string]bool{}
		for some := range slices.Chunk(ids, lookupChunk) {
			histories, err := lookup.Histories(ctx, im.service.options.Log, im.game.Key, some)
			if err != nil {
				return nil, fmt.Errorf("look for rows that were imported before: %w", err)
			}
			for id, history := range histories {
				if history.Withdrawn {
					withdrawn[id] = true
				} else if !history.Outlived(im.game) {
					known[id] = history
				}
			}
		}
		rows = slices.DeleteFunc(slices.Clone(rows), func(row *importRow) bool { return !withdrawn[row.score.ID] })
		for _, row := range rows {
			row.score.ID = im.game.RepeatableID("again", row.score.ID)
		}
	}
	return known, nil
}
