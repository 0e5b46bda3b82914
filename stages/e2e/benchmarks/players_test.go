package benchmarks

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/backend/cli/client"
)

// BenchmarkOnePlayer times a ban, its lifting and an export, each five times.
func BenchmarkOnePlayer(b *testing.B) {
	for _, stage := range []string{"v4", "v6"} {
		b.Run(stage+"/100-games", func(b *testing.B) {
			r := launch(b, stage)
			for game := range 100 {
				r.register(fmt.Sprint("g", game), client.Object{})
				r.fillGame(fmt.Sprint("g", game), 20)
			}
			r.timeOnePlayer()
		})
		b.Run(stage+"/20000-scores", func(b *testing.B) {
			r := launch(b, stage)
			r.register("busy", client.Object{})
			scores := make([]client.Object, 1000)
			for i := range scores {
				scores[i] = client.Object{"user_id": "p1", "score": i, "metadata": client.Object{"level": i}}
			}
			for range 20 {
				r.call(http.MethodPost, "/api/games/busy/scores/batch?wait=true", client.Object{"scores": scores}, nil)
			}
			r.timeOnePlayer()
		})
		b.Run(stage+"/100000-bans", func(b *testing.B) {
			r := launch(b, stage)
			r.register("one", client.Object{})
			r.fillGame("one", 20)
			_, err := backendtest.Connect(b, r.server.Settings["postgres.url"]).Exec(b.Context(),
				"INSERT INTO bans SELECT 'cheat-' || n FROM generate_series(1, 100000) n")
			require.NoError(b, err)
			r.timeOnePlayer()
		})
	}
}

func (r rig) timeOnePlayer() {
	var bans, lifts timings
	for range 5 {
		bans.time(func() { r.call(http.MethodPut, "/api/users/p1", client.Object{"banned": true}, nil) })
		lifts.time(func() { r.call(http.MethodPut, "/api/users/p1", client.Object{"banned": false}, nil) })
	}
	r.ReportMetric(bans.percentile(50), "ban-ms")
	r.ReportMetric(lifts.percentile(50), "lift-ms")
	r.ReportMetric(r.sample(5, func() string { return "/api/users/p1/export?" }).percentile(50), "export-ms")
}

func (t *timings) time(do func()) {
	started := time.Now()
	do()
	t.add(time.Since(started))
}
