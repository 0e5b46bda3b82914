package benchmarks

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"ladder/backend/backendtest"
	"ladder/backend/cli/client"
	"ladder/stages/e2e/stagetest"
)

// BenchmarkFilteredBoards reads a cold region and the monthly map five times a second, as a page does while
// scores arrive. The latest score counts, so leaders also fall.
func BenchmarkFilteredBoards(b *testing.B) {
	const players, regions, scoresPerSecond = 100_000, 34, 500
	const board = "/api/games/g/leaderboard"
	ids := make([]string, regions)
	for i := range ids {
		ids[i] = fmt.Sprint("r", i)
	}
	r := launch(b, "v6", stagetest.Settings{"regions.ids": strings.Join(ids, ","), "regions.cold": "r0"})
	backendtest.Exec(b, r.server.Settings["postgres.url"], fmt.Sprintf(
		"INSERT INTO users SELECT 'p' || n, 'Player ' || n, 'r' || n %% %d, 'first' FROM generate_series(0, %d) n", regions, players-1))
	r.register("g", client.Object{
		"score_type": "latest", "dimensions": []string{"daily", "weekly", "monthly", "alltime"}, "anticheat": client.Object{"enabled": false},
	})
	r.fillGame("g", players)

	ctx, stop := context.WithCancel(b.Context())
	var scoring sync.WaitGroup
	defer scoring.Wait()
	defer stop()
	scoring.Go(func() {
		load(ctx, b, 16, scoresPerSecond, func() error {
			return r.admin().Call(b.Context(), http.MethodPost, "/api/games/g/scores?wait=true",
				client.Object{"user_id": fmt.Sprint("p", rand.IntN(players)), "score": rand.IntN(1e9)}, nil)
		})
	})
	for name, path := range map[string]string{
		"hot":  board + "/region/r1?top=50",
		"cold": board + "/region/r0?top=50",
		"map":  board + "/regions?dimension=monthly",
	} {
		r.once(name+"-first", func() { r.get(path) })
		read := func() error { return r.admin().Call(b.Context(), http.MethodGet, path, nil, nil) }
		_, times := load(lasting(b, 10*time.Second), b, 1, 5, read)
		b.ReportMetric(times.percentile(50), name+"-p50-ms")
		b.ReportMetric(times.percentile(99), name+"-p99-ms")
	}
	// Nearly the most that a board catches up with, which should take no longer than its first read.
	r.get(board + "/region/r0")
	r.fillGame("g", players*3/10)
	r.once("cold-behind", func() { r.get(board + "/region/r0") })
}
