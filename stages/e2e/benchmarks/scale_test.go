package benchmarks

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"ladder/backend/backendtest"
	"ladder/backend/cli/client"
	"ladder/backend/shards"
	"ladder/stages/e2e/stagetest"
)

// BenchmarkPeriods compares the rate of submissions that write three boards with that of one board.
func BenchmarkPeriods(b *testing.B) {
	const players = 100_000
	r := launch(b, "v4")
	var score atomic.Int64
	rate := func(gameID string, dimensions ...string) float64 {
		r.register(gameID, client.Object{"dimensions": dimensions})
		r.fillGame(gameID, players)
		rate, _ := load(lasting(b, 4*time.Second), b, 64, math.Inf(1), func() error {
			return r.admin().Call(b.Context(), http.MethodPost, "/api/games/"+gameID+"/scores?wait=true",
				client.Object{"user_id": fmt.Sprint("p", rand.IntN(players)), "score": 1e9 + score.Add(1)}, nil)
		})
		return rate
	}
	b.ReportMetric(rate("one", "alltime")/rate("three", "daily", "weekly", "alltime"), "cost-of-three/one")
}

// BenchmarkThousandGames times what covers every game at once.
func BenchmarkThousandGames(b *testing.B) {
	for _, stage := range stagetest.StagesFrom("v4") {
		b.Run(stage, func(b *testing.B) {
			r := launch(b, stage)
			for game := range 1000 {
				r.register(fmt.Sprint("g", game), client.Object{})
				r.fillGame(fmt.Sprint("g", game), 20)
			}
			b.ReportMetric(r.sample(30, func() string { return "/api/admin/dashboard?" }).percentile(50), "dashboard-ms")
			b.ReportMetric(r.sample(30, func() string { return "/api/games?" }).percentile(50), "list-ms")
			rate, _ := load(lasting(b, 4*time.Second), b, 64, math.Inf(1), func() error {
				return r.admin().Call(b.Context(), http.MethodPost, fmt.Sprintf("/api/games/g%d/scores?wait=true", rand.IntN(1000)),
					client.Object{"user_id": fmt.Sprint("p", rand.IntN(1000)), "score": rand.IntN(1e9)}, nil)
			})
			b.ReportMetric(rate, "submissions/s")
			r.server.Stop()
			r.once("start", r.server.Restart)
		})
	}
}

// BenchmarkPartitioned reads one all-time board that is spread over four shards, on one connection.
func BenchmarkPartitioned(b *testing.B) {
	const board = "/api/games/huge/leaderboard"
	urls := make([]string, 4)
	for i := range urls {
		urls[i] = backendtest.NewRedis(b).URL()
	}
	r := launch(b, "v6", stagetest.Settings{"redis.url": urls[0], "redis.shards": strings.Join(urls, ",")})
	players := *hugePlayers
	redisBytes := func() (sum int64) {
		var report shards.Report
		r.call(http.MethodGet, "/api/admin/shards", nil, &report)
		for _, shard := range report.Shards {
			sum += shard.Bytes
		}
		return sum
	}
	empty := redisBytes()
	r.register("huge", client.Object{"partitions": len(urls), "dimensions": []string{"alltime"}})
	r.once("import", func() { r.fillGame("huge", players) })
	r.server.Stop()
	r.once("start", r.server.Restart)

	for name, path := range map[string]func() string{
		"top":    func() string { return board + "?top=50" },
		"me":     func() string { return fmt.Sprint(board, "/me?user_id=p", rand.IntN(players)) },
		"around": func() string { return fmt.Sprint(board, "/around?user_id=p", rand.IntN(players)) },
		"deep":   func() string { return fmt.Sprint(board, "?offset=", rand.IntN(players)) },
	} {
		b.ReportMetric(r.sample(2000, path).percentile(99), name+"-p99-ms")
	}
	b.ReportMetric(float64(redisBytes()-empty)/float64(players), "redis-B/entry")
	r.reportMemory("ladder")
}
