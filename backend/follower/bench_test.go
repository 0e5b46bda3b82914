package follower_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/backendtest/coretest"
	"ladder/backend/follower"
	"ladder/backend/ranking"
)

// BenchmarkFollow times how long a batch that is in the log takes to reach three boards in memory.
func BenchmarkFollow(b *testing.B) {
	const players = 100_000
	for _, size := range []int{25, follower.StepSize} {
		b.Run(fmt.Sprint(size, "_scores"), func(b *testing.B) {
			game := ranking.NewGame("bench", "UTC", backendtest.Epoch)
			core := coretest.New(b, game)
			tracker, err := follower.With(b.Context(), core.Followers, game.ID, func(t *follower.Tracker) (*follower.Tracker, error) { return t, nil })
			require.NoError(b, err)
			var batch *backend.Batch
			addScores := func(head backend.Head) ([]backend.Record, error) {
				batch = backend.NewBatch(head, core.Clock.Now())
				for range size {
					batch.Add(backend.Record{Kind: backend.KindScore, UserID: "p" + strconv.FormatInt(batch.Seq*7919%players, 10), Score: batch.Seq})
				}
				return batch.Records, nil
			}
			b.ReportAllocs()
			for b.Loop() {
				b.StopTimer()
				require.NoError(b, core.Log.Append(b.Context(), game.Key, addScores))
				b.StartTimer()
				tracker.Appended(batch.Head, batch.Records)
				require.True(b, tracker.AwaitRank(b.Context(), batch.Seq))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/score")
		})
	}
}
