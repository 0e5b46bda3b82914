package ranking_test

import (
	"fmt"
	"slices"
	"testing"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// BenchmarkDiffer has a batch of 25 players each improve on three boards.
func BenchmarkDiffer(b *testing.B) {
	game := ranking.NewGame("g", "UTC", now)
	folder := ranking.CurrentFolder(game, []calendar.Dimension{calendar.Daily, calendar.Weekly, calendar.AllTime}, now)
	var before, after [25]backend.Player
	for i := range before {
		before[i].UserID = fmt.Sprint("player-", i)
		folder.Add(&before[i], &backend.Record{Seq: int64(i), Score: 1, SubmittedAt: backend.MillisOf(now)})
		after[i] = backend.Player{Person: before[i].Person, Entries: slices.Clone(before[i].Entries)}
		folder.Add(&after[i], &backend.Record{Seq: int64(100 + i), Score: 2, SubmittedAt: backend.MillisOf(now)})
	}
	b.ReportAllocs()
	for b.Loop() {
		differ := ranking.NewDiffer(game, ranking.Layout{Periods: true}, now, new(backend.Update))
		for i := range before {
			differ.Change(&before[i], &after[i])
		}
	}
}
