package intake

import (
	"context"

	"ladder/backend"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

const (
	// maxVolumes bounds the players whom one game remembers, to some megabytes.
	maxVolumes = 100_000
	// maxVolumeGap is how many records of other instances are worth reading rather than forgetting everyone.
	maxVolumeGap = 10_000
)

// volumes spares a cumulative game the reading of a player's whole history for each score, once the round's
// scores together are so large that someone's total could pass the limit. It remembers a figure that each
// player's ranking.Usage.Volume does not exceed. Only the writer's appends touch it, one at a time.
type volumes struct {
	atMost     map[string]int64 // nil until it is needed
	roundStart int64
	upTo       int64 // the last record that the figures take in
}

// usageOf is lookup.Usage without the attempts. A volume may be too high, but only where that
// refuses none of the scores.
func (v *volumes) usageOf(ctx context.Context, log backend.Log, head backend.Head, scores []*backend.Record) (map[string]ranking.Usage, error) {
	if err := v.catchUp(ctx, log, head); err != nil {
		return nil, err
	}
	var unsure []*backend.Record
	added := map[string]int64{}
	for _, score := range scores {
		added[score.UserID] = backend.AddVolume(added[score.UserID], score.Score)
		volume, known := v.atMost[score.UserID]
		if !known || volume+added[score.UserID] > backend.MaxScore {
			unsure = append(unsure, score)
		}
	}
	exact, err := lookup.Usage(ctx, log, head.Game, unsure)
	if err != nil {
		return nil, err
	}
	for userID, used := range exact {
		v.atMost[userID] = used.Volume
	}
	usage := make(map[string]ranking.Usage, len(added))
	for userID := range added {
		usage[userID] = ranking.Usage{Volume: v.atMost[userID]}
	}
	return usage, nil
}

// catchUp takes in what other instances have appended.
func (v *volumes) catchUp(ctx context.Context, log backend.Log, head backend.Head) error {
	if v.roundStart != head.Game.RoundStart || head.Seq-v.upTo > maxVolumeGap || len(v.atMost) > maxVolumes {
		*v = volumes{atMost: map[string]int64{}, roundStart: head.Game.RoundStart, upTo: head.Seq}
	}
	if v.upTo == head.Seq {
		return nil
	}
	records, err := log.Read(ctx, backend.Selection{Game: head.Game.Key, After: v.upTo, UpTo: head.Seq})
	v.add(records)
	return err
}

// add takes in records, if they are the next ones. It counts a screened score twice, as pending and as
// confirmed, which errs on the safe side.
func (v *volumes) add(records []backend.Record) {
	if v.atMost == nil || len(records) == 0 || records[0].Seq != v.upTo+1 {
		return
	}
	for i := range records {
		record := &records[i]
		if volume, known := v.atMost[record.UserID]; known && record.Kind.HasVolume() {
			v.atMost[record.UserID] = backend.AddVolume(volume, record.Score)
		} else if record.Kind == backend.KindAbsorb || record.Kind == backend.KindRecount {
			delete(v.atMost, record.UserID) // they have gained another's scores
		}
		v.upTo = record.Seq
	}
}
