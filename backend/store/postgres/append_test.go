package postgres_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/lib/batch"
	"ladder/backend/ranking"
	"ladder/backend/store/postgres"
)

func createGames(t *testing.T, store *postgres.Store, count int) []backend.GameKey {
	keys := make([]backend.GameKey, count)
	for i := range keys {
		game := ranking.NewGame(fmt.Sprint("game-", i), "UTC", backendtest.Epoch)
		require.NoError(t, store.Create(t.Context(), ranking.FirstRecord(game)))
		keys[i] = game.Key
	}
	return keys
}

// scoreItsPlace adds a score that equals its own place in the log.
func scoreItsPlace(head backend.Head) ([]backend.Record, error) {
	batch := backend.NewBatch(head, backendtest.Epoch)
	batch.Add(backend.Record{Kind: backend.KindScore, UserID: "u", Score: head.Seq + 1})
	return batch.Records, nil
}

func appendQuickly(t *testing.T, store *postgres.Store, game backend.GameKey, decide backend.Decide) error {
	return store.AppendPlanned(t.Context(), &backend.PlannedAppend{Game: game, Decide: decide, IsQuick: true})
}

func TestSharedCommitsKeepEachGamesOrderAndOutcome(t *testing.T) {
	t.Parallel()
	const games, writers, repeats = 6, 24, 10
	url := backendtest.NewDatabase(t)
	instances := []*postgres.Store{open(t, url), open(t, url)}
	keys, refusal := createGames(t, instances[0], games), errors.New("second thoughts")
	refuse := func(head backend.Head) ([]backend.Record, error) {
		records, _ := scoreItsPlace(head)
		return records, refusal
	}
	var group errgroup.Group
	for writer := range writers {
		group.Go(func() error {
			store, game := instances[writer/games%2], keys[writer%games]
			for range repeats {
				assert.ErrorIs(t, appendQuickly(t, store, game, refuse), refusal)
				assert.ErrorIs(t, appendQuickly(t, store, 404, scoreItsPlace), backend.ErrUnknownGame)
				if err := appendQuickly(t, store, game, scoreItsPlace); err != nil {
					return err
				}
			}
			return nil
		})
	}
	require.NoError(t, group.Wait())

	heads, err := instances[0].Heads(t.Context())
	require.NoError(t, err)
	require.Len(t, heads, games)
	for _, head := range heads {
		scores, err := instances[1].Read(t.Context(), backend.Selection{Game: head.Game.Key, Only: backend.Scores})
		require.NoError(t, err)
		require.Len(t, scores, writers/games*repeats)
		assert.EqualValues(t, len(scores), head.Scores)
		assert.EqualValues(t, len(scores)+1, head.Seq)
		for i, score := range scores {
			assert.EqualValues(t, i+2, score.Score)
		}
	}
}

func TestALockedGameHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	store := open(t, backendtest.NewDatabase(t))
	keys := createGames(t, store, 2)
	var waiters errgroup.Group
	require.NoError(t, store.Append(t.Context(), keys[0], func(head backend.Head) ([]backend.Record, error) {
		for range 3 {
			waiters.Go(func() error { return appendQuickly(t, store, keys[0], scoreItsPlace) })
			require.NoError(t, appendQuickly(t, store, keys[1], scoreItsPlace))
		}
		return scoreItsPlace(head)
	}))
	require.NoError(t, waiters.Wait())
	head, err := store.Head(t.Context(), "game-0")
	require.NoError(t, err)
	assert.EqualValues(t, 4, head.Scores)
}

func TestAGameLeavesAStalledSharedCommitAndCountsOnce(t *testing.T) {
	t.Parallel()
	store := open(t, backendtest.NewDatabase(t))
	keys := createGames(t, store, 3)
	// Each game's append lasts until the next has ended. The second is shared, and the third queues behind it.
	var appendFrom func(i int) error
	appendFrom = func(i int) error {
		return appendQuickly(t, store, keys[i], func(head backend.Head) ([]backend.Record, error) {
			if i+1 < len(keys) {
				assert.NoError(t, appendFrom(i+1))
			}
			return scoreItsPlace(head)
		})
	}
	require.NoError(t, appendFrom(0))
	require.NoError(t, appendFrom(1)) // whose shared commit follows the one that finds the abandoned call

	for id, scores := range map[string]int64{"game-0": 1, "game-1": 2, "game-2": 2} {
		head, err := store.Head(t.Context(), id)
		require.NoError(t, err)
		assert.Equal(t, scores, head.Scores, id)
	}
}

// An erasure or a repeat may be committed while an append waits for its game.
func TestAnAppendsLookUpsSeeAllThatCameBeforeItsLock(t *testing.T) {
	t.Parallel()
	url := backendtest.NewDatabase(t)
	store, other := open(t, url), open(t, url)
	keys := createGames(t, store, 2)
	for _, userID := range []string{"stays", "leaves"} {
		_, err := store.Save(t.Context(), userID, "first", backend.UserEdit{Name: new(userID)})
		require.NoError(t, err)
	}
	addRepeatable := func(head backend.Head) ([]backend.Record, error) {
		batch := backend.NewBatch(head, backendtest.Epoch)
		batch.Add(backend.Record{ID: "xsame", Kind: backend.KindPending, UserID: "stays"})
		batch.Add(backend.Record{ID: "xsame", Kind: backend.KindScore, UserID: "stays"})
		return batch.Records, nil
	}
	require.NoError(t, store.Append(t.Context(), keys[1], addRepeatable))

	scores := &backend.PlannedAppend{
		Game: keys[0], Decide: scoreItsPlace, UserIDs: []string{"stays", "leaves", "stranger"}, RecordIDs: []string{"xsame", "xnew"},
	}
	var waiting errgroup.Group
	watcher := backendtest.Connect(t, url)
	require.NoError(t, other.Append(t.Context(), keys[0], func(head backend.Head) ([]backend.Record, error) {
		waiting.Go(func() error { return store.AppendPlanned(t.Context(), scores) })
		require.NoError(t, batch.Poll(t.Context(), 10*time.Millisecond, func() (isWaiting bool, err error) {
			const query = "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock')"
			err = watcher.QueryRow(t.Context(), query).Scan(&isWaiting)
			return isWaiting, err
		}))
		_, err := other.Remove(t.Context(), "leaves")
		require.NoError(t, err)
		return addRepeatable(head)
	}))
	require.NoError(t, waiting.Wait())

	assert.Equal(t, map[string]backend.User{"stays": {UserID: "stays", Name: "stays", Incarnation: "first"}}, scores.Users)
	own, err := store.Read(t.Context(), backend.Selection{Game: keys[0], IDs: []string{"xsame"}})
	require.NoError(t, err)
	require.Len(t, own, 2)
	assert.Equal(t, own, scores.Records)
}

func TestAFailedCopyStoresNothingAndLeavesTheStoreUsable(t *testing.T) {
	t.Parallel()
	store := open(t, backendtest.NewDatabase(t))
	game := createGames(t, store, 1)[0]
	for _, size := range []int{1, 5000} { // the larger is still being sent when the server refuses it
		err := store.Append(t.Context(), game, func(head backend.Head) ([]backend.Record, error) {
			batch := backend.NewBatch(head, backendtest.Epoch)
			for range size {
				batch.Add(backend.Record{Kind: backend.KindScore, UserID: "not text: \xff"})
			}
			return batch.Records, nil
		})
		require.ErrorIs(t, err, backend.ErrStorage)
		require.NoError(t, store.Append(t.Context(), game, scoreItsPlace))
	}
	head, err := store.Head(t.Context(), "game-0")
	require.NoError(t, err)
	assert.EqualValues(t, 2, head.Scores)
}
