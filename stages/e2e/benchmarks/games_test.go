package benchmarks

import (
	"context"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"ladder/backend/backendtest"
	"ladder/backend/cli/client"
	"ladder/stages/e2e/stagetest"
)

var (
	manyGames = flag.Int("games", 5000, "games in BenchmarkIdleGames and BenchmarkPlayerOfManyGames")
	idleTime  = flag.Duration("idle", 30*time.Second, "how long BenchmarkIdleGames measures; the audit starts after 5m")
)

// BenchmarkIdleGames reports the share of a core that each program uses while nobody plays, and while one game
// takes ten scores a second.
func BenchmarkIdleGames(b *testing.B) {
	for _, stage := range stagetest.StagesFrom("v4") {
		b.Run(stage, func(b *testing.B) {
			r := launchWithGames(b, stage)
			r.reportCPU("idle", func() { time.Sleep(*idleTime) })
			r.reportCPU("one-busy", func() { r.playOneGame(lasting(b, 10*time.Second)) })
		})
	}
}

// BenchmarkPlayerOfManyGames times what is done to a user in each game that they have played, and how long
// another player's scores wait during the erasure.
func BenchmarkPlayerOfManyGames(b *testing.B) {
	const user = "/api/users/p0"
	for _, stage := range stagetest.StagesFrom("v4") {
		b.Run(stage, func(b *testing.B) {
			r := launchWithGames(b, stage)
			r.once("export", func() { r.get(user + "/export") })
			r.once("rename", func() { r.call(http.MethodPut, user, client.Object{"name": "Ann"}, nil) })
			r.awaitChores()
			r.once("ban", func() { r.call(http.MethodPut, "/api/users/p1", client.Object{"banned": true}, nil) })
			r.awaitChores()
			erasing, erased := context.WithCancel(b.Context())
			during := make(chan *timings, 1)
			go func() { during <- r.playOneGame(erasing) }()
			r.reportCPU("erase", func() {
				r.once("erase", func() { r.call(http.MethodDelete, user, nil, nil) })
			})
			erased()
			r.ReportMetric((<-during).percentile(100), "slowest-score-ms")
		})
	}
}

// playOneGame sends ten scores a second until ctx ends.
func (r rig) playOneGame(ctx context.Context) *timings {
	_, times := load(ctx, r.B, 1, 10, func() error {
		score := client.Object{"user_id": "p2", "score": rand.IntN(1e6)}
		return r.admin().Call(r.Context(), http.MethodPost, "/api/games/g0/scores?wait=true", score, nil)
	})
	return times
}

// launchWithGames returns a server whose games have all been played by the same five players.
func launchWithGames(b *testing.B, stage string) rig {
	r := launch(b, stage, stagetest.Settings{"postgres.url": backendtest.NewPostgres(b).URL()})
	games := make([]client.Object, *manyGames)
	for i := range games {
		games[i] = client.Object{"game_id": fmt.Sprint("g", i), "game_name": fmt.Sprint("Level ", i)}
	}
	for some := range slices.Chunk(games, 500) {
		r.call(http.MethodPost, "/api/admin/leaderboards/batch", client.Object{"games": some}, nil)
	}
	var players errgroup.Group
	players.SetLimit(32)
	for i := range games {
		scores := make([]client.Object, 5)
		for player := range scores {
			scores[player] = client.Object{"user_id": fmt.Sprint("p", player), "score": rand.IntN(1e6)}
		}
		players.Go(func() error {
			return r.admin().Call(b.Context(), http.MethodPost, fmt.Sprintf("/api/games/g%d/scores/batch", i), client.Object{"scores": scores}, nil)
		})
	}
	require.NoError(b, players.Wait())
	r.awaitChores()
	return r
}

// awaitChores returns once the background work has caught up with every game's log.
func (r rig) awaitChores() {
	database := backendtest.Connect(r, r.server.Settings["postgres.url"])
	for behind := math.MaxInt; behind > 0; {
		time.Sleep(2 * time.Second) // which also lets the journal empty
		require.NoError(r, database.QueryRow(r.Context(), `
			SELECT count(*) FROM leaderboard_registry g
			LEFT JOIN period_cursors p ON p.game = g.id LEFT JOIN screening_cursors s ON s.game = g.id
			WHERE head > coalesce(p.seq, 0) OR $1 AND head > coalesce(s.settled, 0)`, r.server.Stage() == "v6").Scan(&behind))
	}
}

// reportCPU reports the percentage of one core that Ladder, Redis and PostgreSQL each use during a call.
func (r rig) reportCPU(name string, do func()) {
	started, before := time.Now(), cpuOfChildren()
	do()
	after := cpuOfChildren()
	for _, program := range []string{"ladder", "redis", "postgres"} {
		r.ReportMetric(100*float64(after[program]-before[program])/float64(time.Since(started)), name+"-"+program+"-%")
	}
}

// cpuOfChildren returns the processor time of the programs that this one has started, by name, where /proc says.
func cpuOfChildren() map[string]time.Duration {
	const tick = 10 * time.Millisecond
	type process struct {
		name, parent string
		used         time.Duration
	}
	processes := map[string]process{}
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, _ := os.ReadFile(path)
		start, rest, isThere := strings.Cut(string(stat), ") ")
		if !isThere {
			continue
		}
		pid, name, _ := strings.Cut(start, " (")
		fields := strings.Fields(rest)
		p := process{name: strings.TrimSuffix(name, "-server"), parent: fields[1]}
		for _, field := range fields[11:15] { // user and system time, its own and that of children that have ended
			ticks, _ := strconv.Atoi(field)
			p.used += time.Duration(ticks) * tick
		}
		processes[pid] = p
	}
	self := strconv.Itoa(os.Getpid())
	used := map[string]time.Duration{}
	for _, p := range processes {
		if p.parent == self || processes[p.parent].parent == self {
			used[p.name] += p.used
		}
	}
	return used
}
