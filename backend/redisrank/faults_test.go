package redisrank_test

import (
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/ranking"
	"ladder/backend/redisrank"
)

// rig is a quiz of three players, on a Redis of its own.
type rig struct {
	*testing.T
	store  *redisrank.Store
	client *redis.Client
	game   *backend.Game
}

var (
	cleared = backend.Cursor{Lineage: "rig"}
	filled  = backend.Cursor{Lineage: "rig", Seq: 3}
)

func newRig(t *testing.T) *rig {
	service := backendtest.NewRedis(t)
	store, err := redisrank.Open(t.Context(), service.URL(), new(backend.Meters))
	require.NoError(t, err)
	t.Cleanup(func() { store.Close() })
	r := &rig{t, store, backendtest.DialRedis(t, service), ranking.NewQuiz("UTC", backendtest.Epoch)}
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
	differ := ranking.NewDiffer(r.game, backend.Regions{}, backendtest.Epoch, &update)
	for i, id := range []string{"c", "b", "a"} {
		differ.Change(nil, &backend.Player{
			Person:  backend.Person{UserID: id, Department: "Sales"},
			Entries: []backend.Entry{{Period: backend.Forever, Score: int64(i), Seq: int64(i)}},
		})
	}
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
