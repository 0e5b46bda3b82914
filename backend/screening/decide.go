package screening

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// historyQuery selects what is needed to screen some pending records of one game.
func historyQuery(game *backend.Game, pending map[string]*backend.Record) HistoryQuery {
	records := slices.SortedFunc(maps.Values(pending), func(a, b *backend.Record) int { return cmp.Compare(a.Seq, b.Seq) })
	earliest := slices.MinFunc(records, func(a, b *backend.Record) int { return cmp.Compare(a.At, b.At) })
	users := map[string]bool{}
	for _, record := range records {
		users[record.UserID] = true
	}
	return HistoryQuery{
		Game: game.Key, Users: slices.Collect(maps.Keys(users)), First: records[0].Seq, Last: records[len(records)-1].Seq,
		Scores:   2 * ranking.HistoryWindow, // some may have been voided
		Pendings: game.Anticheat.MaxPerMinute, Since: earliest.At.Time().Add(-rateWindow),
	}
}

// addOutcomes adds a score or a verdict for each of the pending records that still has none, going by
// their players' records. It keeps the log's order, so that ties fall as they would without screening.
// Nothing from an earlier round counts towards a player's past, since that round may have had other rules.
func addOutcomes(batch *backend.Batch, pending map[string]*backend.Record, records []backend.Record) (done work) {
	histories := ranking.HistoriesOf(records)
	players := map[string]*past{}
	for i := range records {
		record := &records[i]
		if players[record.UserID] == nil {
			players[record.UserID] = &past{}
		}
		player := players[record.UserID]
		if changesPlayer(record) {
			player.changes = append(player.changes, record)
		}
		inRound := record.Seq > batch.Game.RoundStart
		if record.Kind == backend.KindScore && inRound && histories[record.ID].Status == backend.Confirmed {
			player.scores = append(player.scores, record.Score)
		}
	}
	checker := newChecker(batch.Game)
	for _, record := range records {
		if record.Kind != backend.KindPending {
			continue
		}
		player, history := players[record.UserID], histories[record.ID]
		if score := pending[record.ID]; score != nil && history.Status == backend.Pending {
			verdict := &backend.Verdict{Status: backend.Rejected, Was: backend.Pending, Reason: backend.RoundOver}
			if !history.Outlived(batch.Game) {
				verdict = checker.verdict(score, player, &done)
			}
			if verdict != nil {
				batch.Add(ranking.VerdictOn(score, verdict))
			} else {
				batch.Add(confirmation(score, player.changes))
				player.scores = append(player.scores, score.Score)
			}
			done.decided++
			done.waited += batch.Now.Sub(score.At.Time())
		}
		if !history.Outlived(batch.Game) {
			player.received = append(player.received, record.At)
		}
	}
	return done
}

// changesPlayer reports whether a record can give its player another name or group.
func changesPlayer(record *backend.Record) bool {
	if record.Kind == backend.KindScore {
		return record.Details().Renames || record.Department != "" || record.Team != ""
	}
	return record.Kind == backend.KindProfile || record.Kind == backend.KindEdit && record.Details().Cause != backend.Scored
}

// confirmation returns the score that a pending record becomes. It keeps its id and its time of
// submission, but must not undo a rename or a move that has been made since.
func confirmation(pending *backend.Record, changes []*backend.Record) backend.Record {
	score := *pending
	score.Kind = backend.KindScore
	score.Charge = backend.Charge{} // the pending record has it
	score.Detail = nil
	detail := pending.Details()
	detail.Summary = nil
	if detail.Part != "" {
		detail.PendingAt = pending.Seq
	}
	if !reflect.ValueOf(detail).IsZero() {
		score.Detail = &detail
	}
	person := score.Person()
	for _, change := range changes {
		isLater := change.Kind != backend.KindScore || change.SubmittedAt > pending.SubmittedAt
		if change.Seq > pending.Seq && isLater {
			applyChange(&person, change)
		}
	}
	score.Name, score.Groups = person.Name, person.Groups
	return score
}

func applyChange(person *backend.Person, change *backend.Record) {
	if change.Kind == backend.KindEdit {
		ranking.ApplyPlayerEdit(person, change)
		return
	}
	if change.Kind == backend.KindProfile || change.Details().Renames {
		person.Name = cmp.Or(change.Name, person.Name)
	}
	person.Groups = change.Or(person.Groups)
	person.Region = change.Region
}
