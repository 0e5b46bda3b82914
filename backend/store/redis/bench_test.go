package redis_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
	"ladder/backend/store/redis"
)

const benchPlayers = 100_000

// benchRig is a game with a daily, a weekly and an all-time board, on a Redis of its own.
type benchRig struct {
	store   *redis.Store
	client  *goredis.Client
	game    *backend.Game
	now     time.Time
	cursor  backend.Cursor
	ids     []string
	players map[string]*backend.Player
}

func newBenchRig(b *testing.B) *benchRig {
	service := backendtest.NewRedis(b)
	store, err := redis.Open(b.Context(), service.URL(), new(backend.Meters))
	require.NoError(b, err)
	b.Cleanup(func() { store.Close() })
	r := &benchRig{store: store, client: backendtest.DialRedis(b, service), now: time.Now(), players: map[string]*backend.Player{}}
	r.game = ranking.NewGame("bench", "UTC", r.now)
	r.game.Dimensions = []calendar.Dimension{calendar.Daily, calendar.Weekly, calendar.AllTime}
	for _, i := range rand.Perm(benchPlayers) {
		r.ids = append(r.ids, fmt.Sprint("p", i))
	}
	for ids := range slices.Chunk(r.ids, 1000) {
		require.NoError(b, store.Apply(b.Context(), r.game, r.improve(ids)))
	}
	return r
}

// some returns different players, chosen at random.
func (r *benchRig) some(count int) []string { return r.ids[rand.IntN(benchPlayers-count):][:count] }

// improve returns the update that gives each of some players a better score.
func (r *benchRig) improve(ids []string) backend.Update {
	update := backend.Update{From: r.cursor, To: r.cursor}
	update.To.Lineage = "bench"
	folder := ranking.CurrentFolder(r.game, r.game.Dimensions, r.now)
	differ := ranking.NewDiffer(r.game, ranking.Layout{Periods: true}, r.now, &update)
	for _, id := range ids {
		update.To.Seq++
		before, after := r.players[id], &backend.Player{Person: backend.Person{UserID: id}}
		score := backend.Record{Kind: backend.KindScore, Seq: update.To.Seq, UserID: id, Score: 1 + rand.Int64N(1e9), SubmittedAt: backend.MillisOf(r.now)}
		if before != nil {
			after.Entries = slices.Clone(before.Entries)
			score.Score += before.Entries[0].Score
		}
		folder.Add(after, &score)
		differ.Change(before, after)
		r.players[id] = after
	}
	r.cursor = update.To
	return update
}

// placesOf asks for each player's rank on every board.
func (r *benchRig) placesOf(ids []string) (request backend.Request) {
	for _, id := range ids {
		for _, entry := range r.players[id].Entries {
			request.Queries = append(request.Queries, backend.PlayerQuery(backend.Board{Scope: backend.Global, Period: entry.Period}, id))
		}
	}
	return request
}

func (r *benchRig) figure(b *testing.B, section, name string) float64 {
	figure, err := strconv.ParseFloat(r.client.InfoMap(b.Context()).Item(section, name), 64)
	require.NoError(b, err)
	return figure
}

// run times a call with batches of one and of 25, and also reports the processor time that Redis spends on it.
func (r *benchRig) run(b *testing.B, name string, call func(ids []string) error) {
	for _, size := range []int{1, 25} {
		b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
			seconds := func() float64 { return r.figure(b, "CPU", "used_cpu_user") + r.figure(b, "CPU", "used_cpu_sys") }
			began := seconds()
			b.ReportAllocs()
			for b.Loop() {
				require.NoError(b, call(r.some(size)))
			}
			b.ReportMetric((seconds()-began)*1e9/float64(b.N), "redis-ns/op")
		})
	}
}

// BenchmarkStore times each kind of call. An op is one round trip, for a batch of players or of readers.
func BenchmarkStore(b *testing.B) {
	r := newBenchRig(b)
	read := func(queryOf func(id string) backend.Query) func([]string) error {
		return func(ids []string) error {
			queries := make([]backend.Query, len(ids))
			for i, id := range ids {
				queries[i] = queryOf(id)
			}
			_, err := r.store.Read(b.Context(), r.game, backend.Request{Queries: queries})
			return err
		}
	}
	r.run(b, "load", func(ids []string) error {
		_, _, err := r.store.Load(b.Context(), r.game, ids)
		return err
	})
	r.run(b, "apply", func(ids []string) error {
		update := r.improve(ids)
		update.Then = &backend.FollowUp{Request: r.placesOf(ids)}
		return r.store.Apply(b.Context(), r.game, update)
	})
	r.run(b, "rank", read(func(id string) backend.Query { return backend.PlayerQuery(backend.Overall, id) }))
	r.run(b, "around", read(func(id string) backend.Query {
		return backend.Query{Board: backend.Overall, Anchor: backend.AtPlayer, UserID: id, Size: 11}
	}))
	r.run(b, "top", read(func(string) backend.Query { return backend.Query{Board: backend.Overall, Size: 50} }))
}
