package benchmarks

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/cli/client"
	"ladder/backend/store/postgres"
)

var (
	rebuildPlayers = flag.Int("rebuild-players", 100_000, "players in BenchmarkRebuild")
	rebuildScores  = flag.Int("rebuild-scores", 20_000_000, "scores in BenchmarkRebuild")
)

// BenchmarkRebuild times how long a game's boards are away once Redis has been flushed: before the game has a
// checkpoint, and then with the longest tail that a checkpoint is left with.
func BenchmarkRebuild(b *testing.B) {
	for _, scoreType := range []string{"highest", "cumulative"} {
		b.Run(scoreType, func(b *testing.B) { rebuildLongLog(launch(b, "v5"), scoreType) })
	}
}

func rebuildLongLog(r rig, scoreType string) {
	const board = "/api/games/long/leaderboard?top=50"
	r.register("long", client.Object{"score_type": scoreType})
	url := r.server.Settings["postgres.url"]
	store, err := postgres.Open(r.Context(), url)
	require.NoError(r, err)
	defer store.Close()
	longestTail := max(10_000, 2**rebuildPlayers) - 1
	flush := func() { require.NoError(r, backendtest.DialRedis(r, r.server.Redis).FlushAll(r.Context()).Err()) }

	r.server.Stop()
	logScores(r, store, *rebuildScores)
	flush()
	r.once("whole-log", func() {
		r.server.Restart()
		r.awaitBoard(board)
	})
	var tail int
	database := backendtest.Connect(r, url)
	r.once("first-checkpoint", func() {
		for tail = *rebuildScores; tail > longestTail; time.Sleep(100 * time.Millisecond) {
			require.NoError(r, database.QueryRow(r.Context(), `
				SELECT head - coalesce((SELECT max(seq) FROM checkpoints WHERE game = g.id), 0)
				FROM leaderboard_registry g WHERE game_id = 'long'`).Scan(&tail))
		}
	})

	logScores(r, store, longestTail*9/10-tail) // a little short, as some players may have no score
	r.server.Restart()                         // which waits for those too
	r.awaitBoard(board)
	r.once("rebuild", func() {
		flush()
		r.awaitBoard(board)
	})
	r.reportMemory("ladder")
}

// logScores writes straight to the database, which is several times as quick as the API.
func logScores(r rig, store *postgres.Store, count int) {
	const perAppend = 10_000
	head, err := store.Head(r.Context(), "long")
	require.NoError(r, err)
	for ; count > 0; count -= perAppend {
		require.NoError(r, store.Append(r.Context(), head.Game.Key, func(head backend.Head) ([]backend.Record, error) {
			batch := backend.NewBatch(head, time.Now())
			for range min(count, perAppend) {
				userID := fmt.Sprint("p", rand.IntN(*rebuildPlayers))
				batch.Add(backend.Record{Kind: backend.KindScore, UserID: userID, Score: rand.Int64N(1e6), Source: backend.FromPlayer})
			}
			return batch.Records, nil
		}))
	}
}
