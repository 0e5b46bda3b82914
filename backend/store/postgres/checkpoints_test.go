package postgres_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/follower"
	"ladder/backend/ranking"
	"ladder/backend/store/postgres"
)

// checkpointed is a game whose checkpoints a test writes by itself.
type checkpointed struct {
	postgres.Checkpoints
	t    *testing.T
	game backend.GameKey
}

func newCheckpointed(t *testing.T, store *postgres.Store) checkpointed {
	game := ranking.NewGame(backend.NewID(1), "UTC", time.Now())
	require.NoError(t, store.Create(t.Context(), ranking.FirstRecord(game)))
	return checkpointed{postgres.Checkpoints{Store: store}, t, game.Key}
}

// save writes one chunk. meanwhile runs before the draft becomes the checkpoint.
func (c checkpointed) save(seq int64, meanwhile func(), players ...*backend.Player) error {
	checkpoint := &follower.Checkpoint{ID: backend.NewID(1), Seq: seq, Chunks: 1}
	return c.Save(c.t.Context(), c.game, checkpoint.ID, func(add func(int, []*backend.Player) error) (*follower.Checkpoint, error) {
		defer meanwhile()
		return checkpoint, add(0, players)
	})
}

// players returns nil if there is no checkpoint.
func (c checkpointed) players() []*backend.Player {
	latest, err := c.Latest(c.t.Context(), c.game)
	require.NoError(c.t, err)
	if latest == nil {
		return nil
	}
	players, err := c.Chunk(c.t.Context(), latest.ID, 0)
	require.NoError(c.t, err)
	return players
}

func scrub(t *testing.T, store *postgres.Store, game backend.GameKey, userID string, upTo int64) {
	require.NoError(t, store.Scrub(t.Context(), userID, map[backend.GameKey]int64{game: upTo}))
}

func TestCheckpointsAreKeptWholeAndScrubbed(t *testing.T) {
	t.Parallel()
	url := backendtest.NewDatabase(t)
	store, nothing := open(t, url), func() {}
	ann, bo := &backend.Player{Person: backend.Person{UserID: "ann", Name: "Ann"}}, &backend.Player{Person: backend.Person{UserID: "bo"}}

	t.Run("one writer at a time replaces the last", func(t *testing.T) {
		c := newCheckpointed(t, store)
		require.NoError(t, c.save(5, nothing, ann))
		first, err := c.Latest(t.Context(), c.game)
		require.NoError(t, err)
		require.NoError(t, c.save(9, func() {
			assert.Equal(t, []*backend.Player{ann}, c.players())
			assert.ErrorIs(t, c.save(9, nothing, ann), follower.ErrNoDraft)
		}, ann, bo))
		assert.Equal(t, []*backend.Player{ann, bo}, c.players())
		_, err = c.Chunk(t.Context(), first.ID, 0)
		assert.ErrorIs(t, err, follower.ErrCheckpointLost)
	})
	t.Run("a draft that was left is taken over", func(t *testing.T) {
		c := newCheckpointed(t, store)
		assert.ErrorIs(t, c.save(5, func() {
			backendtest.Exec(t, url, "UPDATE checkpoints SET written_at = now() - interval '1 hour' WHERE seq IS NULL")
			assert.NoError(t, c.save(5, nothing, bo))
		}, ann), follower.ErrNoDraft)
		assert.Equal(t, []*backend.Player{bo}, c.players())
	})
	t.Run("an erasure takes out its player and ends a draft", func(t *testing.T) {
		c, other := newCheckpointed(t, store), newCheckpointed(t, store)
		require.NoError(t, c.save(5, nothing, ann, bo))
		require.NoError(t, other.save(5, nothing, ann))
		scrub(t, store, c.game, "ann", 4)
		assert.Len(t, c.players(), 2, "it is past that erasure, so this player has come back since")
		assert.ErrorIs(t, c.save(9, func() { scrub(t, store, c.game, "ann", 9) }, ann, bo), follower.ErrNoDraft)
		assert.Equal(t, []*backend.Player{bo}, c.players())
		assert.Equal(t, []*backend.Player{ann}, other.players())
	})
	t.Run("a draft waits for an erasure that has missed it", func(t *testing.T) {
		c := newCheckpointed(t, store)
		erasure, err := backendtest.Connect(t, url).Begin(t.Context())
		require.NoError(t, err)
		_, err = erasure.Exec(t.Context(), "DELETE FROM checkpoints WHERE seq IS NULL")
		require.NoError(t, err)
		impatient, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		var saving errgroup.Group
		saving.Go(func() error { return c.save(5, func() { assert.Error(t, impatient.Err(), "it has not waited") }, bo) })
		<-impatient.Done()
		assert.NoError(t, erasure.Commit(t.Context()))
		assert.NoError(t, saving.Wait())
	})
	t.Run("the erasure of a merged player drops it", func(t *testing.T) {
		c := newCheckpointed(t, store)
		require.NoError(t, store.Append(t.Context(), c.game, func(head backend.Head) ([]backend.Record, error) {
			batch := backend.NewBatch(head, time.Now())
			batch.Add(bo.About(backend.KindAbsorb, &backend.Detail{Other: "ann"}))
			return batch.Records, nil
		}))
		require.NoError(t, c.save(2, nothing, bo))
		scrub(t, store, c.game, "ann", 2)
		assert.Nil(t, c.players())
	})
	t.Run("it goes with its game", func(t *testing.T) {
		c := newCheckpointed(t, store)
		require.NoError(t, c.save(5, nothing, ann))
		require.NoError(t, store.Delete(t.Context(), c.game))
		assert.Nil(t, c.players())
		assert.ErrorIs(t, c.save(5, nothing, ann), follower.ErrNoDraft)
	})
}
