package benchmarks

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/backend/cli/client"
	"ladder/stages/e2e/stagetest"
)

const levels = 500

// BenchmarkLevels compares one request for 500 games with 500 requests for one game each, on one connection.
// "cold" is the first request of its kind since a start, and "warm" a later one.
func BenchmarkLevels(b *testing.B) {
	for _, stage := range stagetest.StagesFrom("v4") {
		b.Run(stage+"/register", func(b *testing.B) {
			r := launch(b, stage)
			r.once("cold", func() { r.registerLevels("a") })
			r.once("first-read", func() { r.awaitStandings("a") })
			r.once("warm", func() { r.registerLevels("b") })
			r.awaitStandings("b")
			r.once("singly", func() {
				for level := range levels {
					r.register(fmt.Sprint("c", level), client.Object{})
				}
			})
		})
		b.Run(stage+"/standings", func(b *testing.B) {
			r := launch(b, stage)
			r.registerLevels("a")
			for level := range levels {
				r.fillGame(fmt.Sprint("a", level), 20)
			}
			readSingly := func() {
				for level := range levels {
					r.get(fmt.Sprintf("/api/games/a%d/leaderboard/me?user_id=p1&dimension=alltime", level))
				}
			}
			r.server.Stop()
			r.once("start", r.server.Restart)
			r.once("cold", func() { r.awaitStandings("a") })
			r.server.Stop()
			r.server.Restart()
			r.once("cold-singly", readSingly)
			b.ReportMetric(r.sample(30, func() string { return "/api/users/p1/standings?prefix=a" }).percentile(50), "warm-ms")
			r.once("warm-singly", readSingly)
		})
	}
}

func (r rig) registerLevels(prefix string) {
	games := make([]client.Object, levels)
	for level := range games {
		games[level] = client.Object{"game_id": fmt.Sprint(prefix, level), "game_name": fmt.Sprint("Level ", level)}
	}
	r.call(http.MethodPost, "/api/admin/leaderboards/batch", client.Object{"games": games}, nil)
}

// awaitStandings returns once every level has answered in one reply.
func (r rig) awaitStandings(prefix string) {
	var reply struct{ Games, Failed []struct{} }
	backendtest.Until(r, "every level answers", func() bool {
		r.call(http.MethodGet, "/api/users/p1/standings?prefix="+prefix, nil, &reply)
		return len(reply.Failed) == 0
	})
	require.Len(r, reply.Games, levels)
}
