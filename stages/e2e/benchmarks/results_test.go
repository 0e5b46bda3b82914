package benchmarks

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"ladder/backend/cli/client"
)

// BenchmarkBoundary ends a season in 5,000 games at one instant, alone or with a day and a week, while 200 scores a
// second go to any of them. It times the events from that instant until the feed has given the last one.
func BenchmarkBoundary(b *testing.B) {
	for _, stage := range []string{"v4", "v5", "v6"} {
		b.Run(stage+"/season", func(b *testing.B) { boundary(launch(b, stage), "season") })
	}
	b.Run("v5/three", func(b *testing.B) { boundary(launch(b, "v5"), "daily", "weekly", "season") })
}

func boundary(r rig, dimensions ...string) {
	const games, players, rate = 5000, 20, 200
	ends := time.Now().UTC().Add(2 * time.Minute).Truncate(time.Minute)
	for i := range games {
		gameID := fmt.Sprint("g", i)
		r.register(gameID, client.Object{
			"dimensions": dimensions, "timezone": "UTC", "day_starts_at": ends.Format("15:04"), "week_starts_on": ends.Weekday().String(),
			"season": client.Object{"starts_at": ends.Add(-time.Hour).Format(time.RFC3339), "every": "1h"},
		})
		scores := make([]client.Object, players)
		for player := range scores {
			scores[player] = client.Object{"user_id": fmt.Sprint("p", player), "score": rand.IntN(1e6)}
		}
		r.call(http.MethodPost, "/api/games/"+gameID+"/scores/batch", client.Object{"scores": scores}, nil)
	}
	require.Greater(r, time.Until(ends), 10*time.Second, "the set-up has taken too long")
	submit := func() error {
		score := client.Object{"user_id": fmt.Sprint("p", rand.IntN(players)), "score": rand.IntN(1e6)}
		return r.admin().Call(r.Context(), http.MethodPost, fmt.Sprintf("/api/games/g%d/scores?wait=true", rand.IntN(games)), score, nil)
	}
	_, before := load(lasting(r.B, time.Until(ends)), r.B, 32, rate, submit)

	ctx, stop := context.WithCancel(r.Context())
	during := make(chan *timings, 1)
	go func() {
		_, times := load(ctx, r.B, 32, rate, submit)
		during <- times
	}()
	type event struct {
		GameID          string `json:"game_id"`
		Type, Dimension string
	}
	seen := map[event]bool{}
	for cursor := ""; len(seen) < games*len(dimensions); {
		var page struct {
			Events []event
			Next   string
		}
		r.call(http.MethodGet, "/api/admin/events?after="+cursor, nil, &page)
		for _, each := range page.Events {
			require.Equal(r, "period.final", each.Type)
			require.False(r, seen[each], "%v has come twice", each)
			seen[each] = true
		}
		if len(page.Events) < 100 {
			time.Sleep(200 * time.Millisecond)
		}
		cursor = page.Next
	}
	r.ReportMetric(time.Since(ends).Seconds(), "all-events-s")
	stop()
	r.ReportMetric(before.percentile(99), "p99-before-ms")
	r.ReportMetric((<-during).percentile(99), "p99-during-ms")
}
