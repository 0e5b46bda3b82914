package postgres_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/ranking"
)

// Each refused stretch is one that a sweep may have found settled in the log as it was before a failover.
func TestSettlingTrustsNoPositionFromAnotherLog(t *testing.T) {
	t.Parallel()
	store, game := open(t, backendtest.NewDatabase(t)), ranking.NewGame("race", "UTC", backendtest.Epoch)
	require.NoError(t, store.Create(t.Context(), ranking.FirstRecord(game)))
	add := func(kind backend.RecordKind) {
		require.NoError(t, store.Append(t.Context(), game.Key, func(head backend.Head) ([]backend.Record, error) {
			batch := backend.NewBatch(head, backendtest.Epoch)
			batch.Add(backend.Record{Kind: kind, UserID: "ann"})
			return batch.Records, nil
		}))
	}
	settle := func(from, to int64) int64 {
		require.NoError(t, store.Settle(t.Context(), game.Key, from, to))
		settled, err := store.Settled(t.Context(), game.Key)
		require.NoError(t, err)
		return settled[game.Key]
	}
	assert.Zero(t, settle(0, 9), "beyond the end of the log")
	add(backend.KindPending)
	add(backend.KindScore)
	assert.Zero(t, settle(0, 3), "over a pending score")
	assert.Zero(t, settle(2, 3), "from where the cursor is not")
	assert.EqualValues(t, 1, settle(0, 1))
}
