package ranking

import (
	"context"
	"maps"
	"slices"

	"ladder/backend"
)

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

// UsageOf looks up the players of some new scores in the log.
func UsageOf(ctx context.Context, log backend.Log, game *backend.Game, scores []*backend.Record) (map[string]Usage, error) {
	usage := map[string]Usage{}
	for _, score := range scores {
		usage[score.UserID] = Usage{}
	}
	if len(usage) == 0 {
		return usage, nil
	}
	history, err := log.Read(ctx, backend.Selection{
		Game: game.Key, After: game.RoundStart, Users: slices.Collect(maps.Keys(usage)),
	})
	AddUsage(usage, StoriesOf(history))
	return usage, err
}

// AddUsage counts submissions against their players. One that still waits counts as if confirmed.
func AddUsage(usage map[string]Usage, stories map[string]*Story) {
	for _, story := range stories {
		if story.Erased || story.Refused() && story.Score == nil {
			continue
		}
		used := usage[story.Entry.UserID].Plus(story.Entry)
		if story.Refused() || story.Status == backend.Voided {
			used.Attempts--
		}
		usage[story.Entry.UserID] = used
	}
}
