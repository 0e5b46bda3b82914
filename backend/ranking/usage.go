package ranking

import "ladder/backend"

// Usage is how much of a round's limits a player has used.
type Usage struct {
	Attempts int   // not counting voided or rejected ones
	Volume   int64 // counting voided ones, since they may be restored
}

// Plus returns the usage after one more score.
func (u Usage) Plus(score *backend.Record) Usage {
	return Usage{u.Attempts + 1, backend.AddVolume(u.Volume, score.Score)}
}

// Check refuses a cumulative total that some choice of voids could take out of range.
func (u Usage) Check(game *backend.Game) *backend.Error {
	if game.ScoreType == backend.Cumulative && u.Volume > backend.MaxScore {
		return backend.ErrTotalTooLarge.On("score", game.Points(backend.MaxScore))
	}
	return nil
}

// MayOverflow reports whether adding the scores could make Usage.Check fail for anyone.
func MayOverflow(head backend.Head, scores []*backend.Record) bool {
	all := Usage{Volume: head.Volume}
	for _, score := range scores {
		all = all.Plus(score)
	}
	return all.Check(head.Game) != nil
}

// UsageOf counts the submissions among a player's records, and among those of anyone who was merged into
// them. One that still waits counts as if confirmed.
func UsageOf(userID string, records []backend.Record) (used Usage) {
	corrections := CorrectionsOf(records)
	for _, history := range HistoriesOf(records) {
		if !corrections.Counts(history.First.UserID, userID) {
			continue
		}
		if history.Erased || history.Refused() && history.Score == nil {
			continue
		}
		used = used.Plus(history.First)
		for _, amendment := range history.Amendments {
			used.Volume = backend.AddVolume(used.Volume, amendment.Score)
		}
		if history.Refused() || history.Status == backend.Voided {
			used.Attempts--
		}
	}
	return used
}
