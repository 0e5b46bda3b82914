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
	"ladder/backend/ranking"
	"ladder/backend/users"
)

// Such an append may have read a name that has just been changed or erased.
func TestGamesOfWaitsForAnAppendUnderWay(t *testing.T) {
	t.Parallel()
	for name, log := range map[string]users.Log{
		"direct": open(t, backendtest.NewDatabase(t)),
		"behind": openBehind(t, backendtest.NewDatabase(t), t.TempDir()),
	} {
		t.Run(name, func(t *testing.T) {
			ctx, game := t.Context(), ranking.NewGame("race", "UTC", time.Now())
			require.NoError(t, log.Create(ctx, ranking.FirstRecord(game)))
			var games []string
			var asking errgroup.Group
			require.NoError(t, log.Append(ctx, game.Key, func(head backend.Head) ([]backend.Record, error) {
				asking.Go(func() (err error) {
					games, err = log.GamesOf(ctx, "ann")
					return err
				})
				impatient, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
				defer cancel()
				_, err := log.GamesOf(impatient, "ann")
				assert.ErrorIs(t, err, backend.ErrStorage, "there is no answer until the append ends")

				batch := backend.NewBatch(head, time.Now())
				batch.Add(backend.Record{Kind: backend.KindScore, UserID: "ann", Name: "Stale"})
				return batch.Records, nil
			}))
			require.NoError(t, asking.Wait())
			assert.Equal(t, []string{"race"}, games)
		})
	}
}
