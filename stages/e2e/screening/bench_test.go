package screening_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"ladder/stages/e2e/stagetest"
)

const (
	benchPlayers = 100_000
	benchBatch   = 100
	benchSenders = 16
	benchLength  = 10 * time.Second
)

// BenchmarkScreening offers the real program scores with summaries at a steady rate, in batches. Screening
// keeps up if all that is offered is taken, and the last verdict comes soon after the last score.
func BenchmarkScreening(b *testing.B) {
	for _, offered := range []int{5000, 10_000, 20_000} {
		b.Run(fmt.Sprint(offered, "_a_second"), func(b *testing.B) {
			p := stagetest.Launch(b, "v6", stagetest.Screened)
			b.Log(stagetest.LoadHasKey)
			g := register(p.Client, "bench")
			pace := rate.NewLimiter(rate.Limit(offered/benchBatch), benchSenders)
			var sent atomic.Int64
			var worstLag int64
			var draining time.Duration
			for b.Loop() {
				worstLag = max(worstLag, offer(b, g, pace, &sent))
				ended := time.Now()
				awaitIdle(b, p.Client)
				draining = max(draining, time.Since(ended))
			}
			var figures struct {
				Screened int64   `json:"screened"`
				Latency  float64 `json:"verdict_latency_ms"`
			}
			stats(p.Client).Into(&figures)
			require.Equal(b, sent.Load(), figures.Screened)
			b.ReportMetric(float64(figures.Screened)/b.Elapsed().Seconds(), "screened/s")
			b.ReportMetric(float64(sent.Load())/benchLength.Seconds()/float64(b.N), "taken/s")
			b.ReportMetric(draining.Seconds()*1000, "drain-ms")
			b.ReportMetric(float64(worstLag), "max-lag")
			b.ReportMetric(figures.Latency, "mean-verdict-ms")
		})
	}
}

// offer sends for benchLength, and returns the largest consumer lag that it saw.
func offer(b *testing.B, g game, pace *rate.Limiter, sent *atomic.Int64) (worstLag int64) {
	summary, err := json.Marshal(human["summary"])
	require.NoError(b, err)
	deadline := time.Now().Add(benchLength)
	var senders errgroup.Group
	for range benchSenders {
		senders.Go(func() error {
			for pace.Wait(b.Context()) == nil && time.Now().Before(deadline) {
				scores, first := make([]string, benchBatch), sent.Add(benchBatch)
				for i := range scores {
					n := first + int64(i)
					scores[i] = fmt.Sprintf(`{"user_id":"p%d","score":%d,"time_spent":36,"summary":%s}`, n%benchPlayers, n*7919%10_007, summary)
				}
				answer, err := g.Admin().Try(http.MethodPost, g.path("/scores/batch"), `{"scores":[`+strings.Join(scores, ",")+`]}`)
				if err != nil {
					return err
				} else if answer.Status != http.StatusAccepted {
					return fmt.Errorf("%s", answer)
				}
			}
			return nil
		})
	}
	for second := time.Tick(time.Second); time.Until(deadline) > time.Second; <-second {
		var figures struct {
			Lag int64 `json:"consumer_lag"`
		}
		stats(g.client).Into(&figures)
		worstLag = max(worstLag, figures.Lag)
	}
	require.NoError(b, senders.Wait())
	return worstLag
}
