package screening

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// docket holds, by id, pending records of one game that are to be decided together.
type docket map[string]*backend.Record

func (d docket) query(game *backend.Game) HistoryQuery {
	query := HistoryQuery{
		Game: game.Key, First: math.MaxInt64, Pendings: game.Anticheat.MaxPerMinute,
		Scores: 2 * ranking.HistoryWindow, // some may have been voided
	}
	users, earliest := make(map[string]bool, len(d)), backend.Millis(math.MaxInt64)
	for _, pending := range d {
		users[pending.UserID], earliest = true, min(earliest, pending.At)
		query.First, query.Last = min(query.First, pending.Seq), max(query.Last, pending.Seq)
	}
	query.Users, query.Since = slices.Collect(maps.Keys(users)), earliest.Time().Add(-rateWindow)
	return query
}

// decide adds an outcome for each record that the histories show to be pending still. It goes in the
// log's order, so that ties fall as they would have without screening.
func (d docket) decide(batch *backend.Batch, histories []backend.Record) (done tally) {
	judge, byID := newJudge(batch.Game), ranking.HistoriesOf(histories)
	players, changes := map[string]*past{}, map[string][]*backend.Record{}
	for i := range histories {
		record := &histories[i]
		if players[record.UserID] == nil {
			players[record.UserID] = &past{}
		}
		if history := byID[record.ID]; record.Kind == backend.KindScore && history.Status == backend.Confirmed && !history.Outlived(batch.Game) {
			players[record.UserID].scores = append(players[record.UserID].scores, record.Score)
		}
		if changesPlayer(record) {
			changes[record.UserID] = append(changes[record.UserID], record)
		}
	}
	for i := range histories {
		record := &histories[i]
		if record.Kind != backend.KindPending {
			continue
		}
		player, history := players[record.UserID], byID[record.ID]
		if pending := d[record.ID]; pending != nil && history.Status == backend.Pending {
			verdict := &backend.Verdict{Status: backend.Rejected, Was: backend.Pending, Reason: backend.RoundOver}
			if !history.Outlived(batch.Game) {
				verdict = judge.verdict(pending, player, &done.stages)
			}
			if verdict != nil {
				batch.Add(ranking.VerdictOn(pending, verdict))
			} else {
				batch.Add(confirmation(pending, changes[pending.UserID]))
				player.scores = append(player.scores, pending.Score)
			}
			done.decided, done.waited = done.decided+1, done.waited+batch.Now.Sub(pending.At.Time())
		}
		if !history.Outlived(batch.Game) {
			player.received = append(player.received, record.At)
		}
	}
	return done
}

// changesPlayer reports whether a record can give its player another name or region.
func changesPlayer(record *backend.Record) bool {
	return record.Kind == backend.KindProfile || record.Kind == backend.KindScore && record.Details().Renames
}

// confirmation returns the score that a pending record becomes. It keeps its id and its time of
// submission, but must not undo a rename or a move that the player has made since.
func confirmation(pending *backend.Record, changes []*backend.Record) backend.Record {
	score, detail := *pending, pending.Details()
	score.Kind, score.Detail = backend.KindScore, nil
	if detail.Metadata != "" || detail.Renames {
		score.Detail = &backend.Detail{Metadata: detail.Metadata, Renames: detail.Renames}
	}
	for _, change := range changes {
		if change.Seq > pending.Seq && (change.Kind == backend.KindProfile || change.SubmittedAt > pending.SubmittedAt) {
			score.Name, score.Region = cmp.Or(change.Name, score.Name), change.Region
		}
	}
	return score
}
