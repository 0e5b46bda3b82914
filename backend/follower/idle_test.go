package follower_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/follower"
	"ladder/backend/ranking"
	"ladder/backend/store/postgres"
	redisstore "ladder/backend/store/redis"
)

// idleGames is enough for four patrols.
const idleGames = 100

// countedLog counts the reads of every head.
type countedLog struct {
	*postgres.Store
	listings atomic.Int64
}

func (l *countedLog) Heads(ctx context.Context) ([]backend.Head, error) {
	l.listings.Add(1)
	return l.Store.Heads(ctx)
}

// notedRanks notes the games that it is asked about.
type notedRanks struct {
	backend.Ranks
	asked  chan string
	refuse atomic.Bool
}

func (r *notedRanks) Load(ctx context.Context, game *backend.Game, userIDs []string) (backend.Mark, []*backend.Player, error) {
	r.asked <- game.ID
	return r.Ranks.Load(ctx, game, userIDs)
}

func (r *notedRanks) Apply(ctx context.Context, game *backend.Game, update backend.Update) error {
	if r.refuse.Load() {
		return errRefused
	}
	return r.Ranks.Apply(ctx, game, update)
}

// takeAsked returns the games that it was asked about since the last call.
func (r *notedRanks) takeAsked() map[string]bool {
	games := map[string]bool{}
	for len(r.asked) > 0 {
		games[<-r.asked] = true
	}
	return games
}

// The steps share their servers and games, and each leaves every game level.
func TestIdleGamesAreLeftAloneButNotForgotten(t *testing.T) {
	ctx, url, redisServer := t.Context(), backendtest.NewPostgres(t).URL(), backendtest.NewRedis(t)
	store, err := postgres.Open(ctx, url)
	require.NoError(t, err)
	defer store.Close()
	redisRanks, err := redisstore.Open(ctx, redisServer.URL(), new(backend.Meters))
	require.NoError(t, err)
	defer redisRanks.Close()
	log, ranks := &countedLog{Store: store}, &notedRanks{Ranks: redisRanks, asked: make(chan string, 100*idleGames)}
	s := follower.New(follower.Options{
		Log: log, Router: follower.OneHome{Store: ranks}, Clock: time.Now, Meters: new(backend.Meters),
		Reconcile: time.Millisecond, ReadWait: backendtest.Patience,
	})
	defer s.Close()

	firsts := make([]backend.Record, idleGames)
	for i := range firsts {
		firsts[i] = ranking.FirstRecord(ranking.NewGame(fmt.Sprint("g", i), "UTC", time.Now()))
	}
	heads, err := store.CreateAll(ctx, firsts)
	require.NoError(t, err)
	survey := func() {
		require.NoError(t, s.Survey(ctx))
		s.AwaitIdle()
	}
	patrol := func() {
		require.NoError(t, s.Patrol(ctx))
		s.AwaitIdle()
	}
	appendElsewhere := func(game int) {
		require.NoError(t, store.Append(ctx, heads[game].Game.Key, func(head backend.Head) ([]backend.Record, error) {
			batch := backend.NewBatch(head, time.Now())
			batch.Add(backend.Record{Kind: backend.KindScore, UserID: "ann", Score: 1})
			return batch.Records, nil
		}))
	}
	read := func(gameID string) (backend.Reading, error) {
		return follower.With(ctx, s, gameID, func(t *follower.Tracker) (backend.Reading, error) { return t.Read(ctx, backend.Request{}) })
	}
	client := backendtest.DialRedis(t, redisServer)
	cursors := func() []string { return client.Keys(ctx, "*:cursor").Val() }
	survey()
	survey()
	require.Len(t, cursors(), idleGames)

	t.Run("a survey looks only at what has moved", func(t *testing.T) {
		ranks.takeAsked()
		listings := log.listings.Load()
		appendElsewhere(1)
		survey()
		survey()
		assert.Equal(t, map[string]bool{"g1": true}, ranks.takeAsked())
		assert.Equal(t, listings, log.listings.Load())
	})
	t.Run("an idle game's board is refused once it lacks a record", func(t *testing.T) {
		ranks.refuse.Store(true)
		appendElsewhere(2)
		survey()
		survey()
		_, err := read("g2")
		require.ErrorIs(t, err, backend.ErrCatchingUp)
		ranks.refuse.Store(false)
		survey()
		reading, err := read("g2")
		require.NoError(t, err)
		assert.EqualValues(t, 2, reading.Seq)
	})
	t.Run("a log that grows and goes back between two surveys is noticed", func(t *testing.T) {
		appendElsewhere(3)
		s.Reload(ctx, "g3")
		s.AwaitIdle()
		backendtest.Exec(t, url, fmt.Sprintf(`
			WITH back AS (UPDATE leaderboard_registry SET head = 1, head_at = '%s' WHERE game_id = 'g3' RETURNING id)
			DELETE FROM records USING back WHERE game = back.id AND seq > 1`, heads[3].At.Time().Format(time.RFC3339Nano)))
		survey()
		reading, err := read("g3")
		require.NoError(t, err)
		assert.EqualValues(t, 1, reading.Seq)
	})
	t.Run("a watchlist keeps a game while it is wanted, and has it again when it moves", func(t *testing.T) {
		list, looks := s.NewWatchlist(), 0
		isFourth := func(head backend.Head) bool {
			looks++
			return head.Game.ID == "g4"
		}
		assert.Len(t, list.Heads(isFourth), 1)
		appendElsewhere(5)
		survey()
		assert.Len(t, list.Heads(isFourth), 1)
		assert.Equal(t, idleGames+2, looks)
	})
	t.Run("patrols take turns, and so find one lost key", func(t *testing.T) {
		require.NoError(t, client.Del(ctx, cursors()[0]).Err())
		for range 4 {
			patrol()
		}
		assert.Len(t, cursors(), idleGames)
		ranks.takeAsked()
		patrol()
		assert.InDelta(t, idleGames/4, len(ranks.takeAsked()), 1)
	})
	t.Run("one patrol mends a flush", func(t *testing.T) {
		require.NoError(t, client.FlushAll(ctx).Err())
		patrol()
		assert.Len(t, cursors(), idleGames)
	})
	t.Run("a game that is deleted elsewhere is noticed", func(t *testing.T) {
		require.NoError(t, store.Delete(ctx, heads[6].Game.Key))
		survey()
		assert.Len(t, s.AllGames(), idleGames-1)
	})
}
