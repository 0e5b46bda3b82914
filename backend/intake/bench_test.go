package intake_test

import (
	"fmt"
	"runtime"
	"strconv"
	"sync/atomic"
	"testing"

	"ladder/backend/backendtest"
	"ladder/backend/backendtest/coretest"
	"ladder/backend/ranking"
)

// BenchmarkSubmit has 64 callers send scores for 100,000 players, and wait for their ranks. The log is a journal
// and the ranks are in memory.
func BenchmarkSubmit(b *testing.B) {
	const callers, players = 64, 100_000
	for _, size := range []int{1, 100} {
		b.Run(fmt.Sprint(size, "_at_a_time"), func(b *testing.B) {
			core := coretest.New(b, ranking.NewGame("bench", "UTC", backendtest.Epoch))
			var sent atomic.Int64
			b.SetParallelism(max(1, callers/runtime.GOMAXPROCS(0)))
			b.ReportAllocs()
			b.ResetTimer()
			b.RunParallel(func(turns *testing.PB) {
				for turns.Next() {
					drafts := make([]ranking.Draft, size)
					for i := range drafts {
						n := int(sent.Add(1))
						drafts[i] = ranking.Draft{UserID: "p" + strconv.Itoa(n*7919%players), Score: strconv.Itoa(n)}
					}
					if _, err := core.Submit(drafts...); err != nil {
						b.Error(err)
						return
					}
				}
			})
			b.ReportMetric(float64(sent.Load())/b.Elapsed().Seconds(), "scores/s")
		})
	}
}
