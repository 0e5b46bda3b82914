package redis_test

import (
	"encoding/json"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/calendar"
	"ladder/backend/follower"
	"ladder/backend/ranking"
	"ladder/backend/store/redis"
)

// rig is a quiz of three players, on a Redis of its own.
type rig struct {
	*testing.T
	store  *redis.Store
	client *goredis.Client
	game   *backend.Game
}

var (
	cleared = backend.Cursor{Lineage: "rig"}
	filled  = backend.Cursor{Lineage: "rig", Seq: 3}
)

func newRig(t *testing.T) *rig {
	service := backendtest.NewRedis(t)
	store, err := redis.Open(t.Context(), service.URL(), new(backend.Meters))
	require.NoError(t, err)
	t.Cleanup(func() { store.Close() })
	r := &rig{t, store, backendtest.DialRedis(t, service), ranking.NewQuiz("UTC", backendtest.Epoch)}
	r.game.Parts.Names = []string{"first"}
	require.NoError(t, r.rebuild())
	return r
}

func (r *rig) apply(update backend.Update) error { return r.store.Apply(r.Context(), r.game, update) }

func (r *rig) do(command ...any) { require.NoError(r, r.client.Do(r.Context(), command...).Err()) }

func (r *rig) cursor() backend.Cursor {
	mark, _, err := r.store.Load(r.Context(), r.game, nil)
	require.NoError(r, err)
	return mark.Cursor
}

// rebuild clears the game and then fills it, as a follower does.
func (r *rig) rebuild() error {
	if err := r.apply(backend.Update{From: r.cursor(), To: cleared, Clear: true}); err != nil {
		return err
	}
	update := backend.Update{From: cleared, To: filled}
	differ := ranking.NewDiffer(r.game, ranking.Layout{}, backendtest.Epoch, &update)
	for i, id := range []string{"c", "b", "a"} {
		differ.Change(nil, &backend.Player{
			Person:  backend.Person{UserID: id, Groups: backend.Groups{Department: "Sales"}},
			Entries: []backend.Entry{{Period: calendar.Forever, Score: int64(i), Seq: int64(i)}},
			Parts:   map[string]backend.Part{"first": {{Period: calendar.Forever, Score: int64(i)}}},
		})
	}
	differ.UpdateGroups(make([]*backend.Tally, 1), nil)
	update.To.Overall = backend.Sample{}
	return r.apply(update)
}

func TestAFullRedisStillClearsAGame(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		to   backend.Cursor
		left []string
	}{
		"deleted":     {backend.Cursor{}, nil},
		"a new round": {cleared, []string{"leaderboard:quiz:cursor"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.do("CONFIG", "SET", "maxmemory", 1)
			require.NoError(t, r.apply(backend.Update{From: filled, To: test.to, Clear: true}))
			assert.ElementsMatch(t, test.left, r.client.Keys(t.Context(), "*").Val())
			assert.Equal(t, test.to, r.cursor())
		})
	}
}

func TestARedisThatTakesNoWritesRefusesEvenAnEmptyUpdate(t *testing.T) {
	t.Parallel()
	for refusal, command := range map[string][]any{
		"OOM":      {"CONFIG", "SET", "maxmemory", 1},
		"READONLY": {"REPLICAOF", "127.0.0.1", backendtest.DeadPort(t)},
	} {
		t.Run(refusal, func(t *testing.T) {
			r := newRig(t)
			r.do(command...)
			require.ErrorContains(t, r.apply(backend.Update{From: filled, To: filled}), refusal)
			assert.Equal(t, filled, r.cursor())
		})
	}
}

func (r *rig) read() (backend.Reading, error) {
	return r.store.Read(r.Context(), r.game, backend.Request{Parts: true, Queries: []backend.Query{
		{Board: ranking.TableOf(backend.Department, calendar.Forever), Size: 10},
		{Board: backend.Overall, Size: 10},
		{Board: backend.Board{Scope: ranking.ScopeOf(backend.Group{Kind: backend.Department, Name: "Legal"}), Period: calendar.Forever}, Size: 10},
	}})
}

func TestADamagedKeyIsNotBelievedAndARebuildMendsIt(t *testing.T) {
	t.Parallel()
	const prefix = "leaderboard:quiz:"
	damages := map[string][]any{
		"a member of a board that should be empty": {"ZADD", prefix + "dept:legal:alltime", 1, "stranger"},
		"no sizes": {"DEL", prefix + "sizes"},
	}
	for _, key := range []string{"cursor", "sizes", "players", "tallies", "parts", "groups:department:alltime", "global:alltime", "dept:legal:alltime"} {
		damages[key+" is a list"] = []any{"EVAL", "redis.call('DEL', KEYS[1]) return redis.call('LPUSH', KEYS[1], 1)", 1, prefix + key}
	}
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			want, err := r.read()
			require.NoError(t, err)
			r.do(damage...)
			got, err := r.read()
			require.NoError(t, err)
			assert.Zero(t, got.Cursor)

			if err := r.rebuild(); err != nil { // the update has met a key that the read did not
				require.ErrorIs(t, err, backend.ErrCursorMoved)
				require.NoError(t, r.rebuild())
			}
			got, err = r.read()
			require.NoError(t, err)
			assert.Equal(t, want, got)
		})
	}
}

func TestRowsThatAreOutOfOrderAreNotBelieved(t *testing.T) {
	t.Parallel()
	const board = "leaderboard:quiz:global:alltime"
	r := newRig(t)
	r.do("ZADD", board, 100, r.client.ZRange(t.Context(), board, 0, 0).Val()[0])
	_, err := r.read()
	require.ErrorIs(t, err, backend.ErrCatchingUp)
	require.ErrorIs(t, err, backend.ErrWrongRanks)
	assert.Zero(t, r.cursor())
}

func TestADeletedGameIsClearedUnlessALaterOneHasItsKeys(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	service := follower.New(follower.Options{Router: follower.OneHome{Store: r.store}})
	later := backend.Cursor{Lineage: follower.Lineage(r.game.Key+1, ranking.Layout{Periods: true}, follower.Home{Of: 1})}
	require.NoError(t, r.apply(backend.Update{From: filled, To: later}))
	require.NoError(t, service.Clear(t.Context(), r.game))
	assert.Equal(t, later, r.cursor())

	r.do("SET", "leaderboard:quiz:cursor", `{"written_by": "another version"}`)
	require.NoError(t, service.Clear(t.Context(), r.game))
	assert.Empty(t, r.client.Keys(t.Context(), "*").Val())
}

func TestOnlyABoardWhoseLifetimeHasEndedIsForgotten(t *testing.T) {
	t.Parallel()
	const prefix = "leaderboard:quiz:"
	r := newRig(t)
	// The names say nothing of how long each board lasts.
	start := func(scope backend.Scope, period calendar.Period, lifetime time.Duration) {
		change := &backend.BoardChange{Add: []backend.Key{{Member: "a"}}, Lifetime: lifetime}
		boards := map[backend.Board]*backend.BoardChange{{Scope: scope, Period: period}: change}
		require.NoError(t, r.apply(backend.Update{From: filled, To: filled, Boards: boards}))
	}
	start("team", "spring", 20*time.Millisecond)
	start("team", "summer", time.Hour)
	start("team", "2027", 0)
	r.do("DEL", prefix+"team:summer", prefix+"team:2027")
	sizes := func() []string { return r.client.HKeys(t.Context(), prefix+"sizes").Val() }
	backendtest.Until(t, "the first board expires", func() bool { return r.client.Exists(t.Context(), prefix+"team:spring").Val() == 0 })

	start("team", "autumn", time.Hour)
	assert.NotContains(t, sizes(), prefix+"team:spring")
	assert.Subset(t, sizes(), []string{prefix + "team:summer", prefix + "team:2027", prefix + "team:autumn"})

	r.do("SET", prefix+"expiries", "of another type")
	start("team", "winter", time.Hour)
	require.NoError(t, r.apply(backend.Update{From: filled, Clear: true}))
	assert.Empty(t, r.client.Keys(t.Context(), "*").Val())
}

func TestKeysInAnOlderLayoutAreRebuiltAndNeverRead(t *testing.T) {
	t.Parallel()
	const prefix, tieBreak = "leaderboard:quiz:", "--------zVwmlJ4zzzzzzzzy"
	r := newRig(t)
	want, err := r.read()
	require.NoError(t, err)
	older, err := json.Marshal(filled)
	require.NoError(t, err)
	r.do("SET", prefix+"cursor", older)
	r.do("ZREMRANGEBYRANK", prefix+"global:alltime", 0, 0)
	r.do("ZADD", prefix+"global:alltime", 0, tieBreak+"c")
	r.do("HSET", prefix+"players", "c", "[]"+tieBreak+"\n\x00\x00\x00\x0aSales\x00\x00\x00\x00\x00\x00\x00")

	queries := []backend.Query{backend.PlayerQuery(backend.Overall, "c"), {Board: backend.Overall, Size: 10}}
	got, err := r.store.Read(t.Context(), r.game, backend.Request{Queries: queries})
	require.NoError(t, err)
	assert.NotEqual(t, filled.Lineage, got.Lineage)
	assert.Equal(t, make([]backend.Window, 2), got.Windows)
	_, players, err := r.store.Load(t.Context(), r.game, []string{"c"})
	require.NoError(t, err)
	assert.Equal(t, []*backend.Player{nil}, players)
	require.ErrorIs(t, r.apply(backend.Update{From: filled, To: filled}), backend.ErrCursorMoved)

	require.NoError(t, r.rebuild())
	got, err = r.read()
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestABoardThatIsEmptyForAMomentKeepsItsLifetime(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for _, change := range []*backend.BoardChange{
		{Add: []backend.Key{{Member: "a"}}, Lifetime: time.Hour},
		{Remove: []backend.Key{{Member: "a"}}, Add: []backend.Key{{Score: 1, Member: "a"}}, Lifetime: time.Hour},
	} {
		boards := map[backend.Board]*backend.BoardChange{{Scope: "team", Period: "spring"}: change}
		require.NoError(t, r.apply(backend.Update{From: filled, To: filled, Boards: boards}))
		assert.Positive(t, r.client.TTL(t.Context(), "leaderboard:quiz:team:spring").Val())
	}
}
