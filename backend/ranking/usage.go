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

// AddUsage counts submissions against their players. One that still waits counts as if confirmed.
func AddUsage(usage map[string]Usage, histories map[string]*History) {
	for _, history := range histories {
		if history.Erased || history.Refused() && history.Score == nil {
			continue
		}
		used := usage[history.First.UserID].Plus(history.First)
		if history.Refused() || history.Status == backend.Voided {
			used.Attempts--
		}
		usage[history.First.UserID] = used
	}
}
