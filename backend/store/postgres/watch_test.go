package postgres_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/follower"
	"ladder/backend/ranking"
	"ladder/backend/users"
)

type watchableLog interface {
	users.Log
	follower.WatchableLog
}

func create(t *testing.T, log backend.Log, gameID string) backend.GameKey {
	game := ranking.NewGame(gameID, "UTC", backendtest.Epoch)
	require.NoError(t, log.Create(t.Context(), ranking.FirstRecord(game)))
	return game.Key
}

func oneScore(head backend.Head) ([]backend.Record, error) {
	batch := backend.NewBatch(head, backendtest.Epoch)
	batch.Add(backend.Record{Kind: backend.KindScore, UserID: "ann"})
	return batch.Records, nil
}

// nextOf gives each head as "GAME SEQ".
func nextOf(t *testing.T, watch backend.HeadWatch, also ...backend.GameKey) (found []string) {
	changes, err := watch.Next(t.Context(), also)
	require.NoError(t, err)
	if changes.All {
		return []string{"all"}
	}
	for _, head := range changes.Heads {
		found = append(found, fmt.Sprint(head.Game.ID, " ", head.Seq))
	}
	return found
}

func TestAWatchTellsOfEachChangeOnce(t *testing.T) {
	t.Parallel()
	for name, log := range map[string]watchableLog{
		"direct": open(t, backendtest.NewDatabase(t)),
		"behind": openBehind(t, backendtest.NewDatabase(t), t.TempDir()),
	} {
		t.Run(name, func(t *testing.T) {
			watch := log.WatchHeads()
			busy, idle := create(t, log, "busy"), create(t, log, "idle")
			assert.Equal(t, []string{"all"}, nextOf(t, watch))
			assert.Empty(t, nextOf(t, watch))
			assert.Equal(t, []string{"idle 1"}, nextOf(t, watch, idle))

			require.NoError(t, log.Append(t.Context(), busy, func(head backend.Head) ([]backend.Record, error) {
				create(t, log, "new") // which begins later, and commits first
				assert.Equal(t, []string{"new 1"}, nextOf(t, watch))
				return oneScore(head)
			}))
			assert.Equal(t, []string{"busy 2"}, nextOf(t, watch))
			require.NoError(t, log.Append(t.Context(), busy, oneScore))
			assert.Equal(t, []string{"busy 3"}, nextOf(t, watch, busy))
			assert.Empty(t, nextOf(t, watch))

			require.NoError(t, log.Delete(t.Context(), idle))
			assert.Equal(t, []string{"all"}, nextOf(t, watch))
			assert.Empty(t, nextOf(t, watch, idle))
		})
	}
}

func TestAWatchKeepsAChangeThatItFailedToTell(t *testing.T) {
	t.Parallel()
	url := backendtest.NewDatabase(t)
	store := open(t, url)
	watch, game := store.WatchHeads(), create(t, store, "race")
	nextOf(t, watch)
	require.NoError(t, store.Append(t.Context(), game, oneScore))
	ended, end := context.WithCancel(t.Context())
	end()
	_, err := watch.Next(ended, nil)
	require.ErrorIs(t, err, backend.ErrStorage)
	assert.Equal(t, []string{"race 2"}, nextOf(t, watch))

	backendtest.Exec(t, url, "VACUUM FULL leaderboard_registry") // a new file, as after a restore
	assert.Equal(t, []string{"all"}, nextOf(t, watch))
}
