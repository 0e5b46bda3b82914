package follower_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/backendtest/coretest"
	"ladder/backend/boards"
	"ladder/backend/ranking"
)

func TestAnEndedRoundIsNeverShownUnderTheNextRoundsRules(t *testing.T) {
	game := ranking.NewGame("golf", "UTC", backendtest.Epoch)
	core := coretest.New(t, game)
	core.Play(ranking.Draft{UserID: "ann", Score: "70"}, ranking.Draft{UserID: "bo", Score: "80"})

	// Another instance goes on, and this one learns of that before its ranks do.
	require.NoError(t, core.Log.Append(t.Context(), game.Key, func(head backend.Head) ([]backend.Record, error) {
		batch := backend.NewBatch(head, core.Clock.Now())
		batch.Add(backend.Record{Kind: backend.KindScore, UserID: "cy", Score: 90})
		batch.Change(backend.KindReset, (*backend.Game).StartRound)
		batch.Change(backend.KindSettings, func(game *backend.Game) { game.Order, game.Decimals = backend.Ascending, 1 })
		batch.Add(backend.Record{Kind: backend.KindScore, UserID: "di", Score: 25})
		batch.Add(backend.Record{Kind: backend.KindScore, UserID: "ann", Score: 15})
		return batch.Records, nil
	}))
	_, err := core.Followers.Head(t.Context(), game.ID)
	require.NoError(t, err)
	assert.Equal(t, []string{"1 ann 1.5", "2 di 2.5"}, core.Top(boards.View{}))
}
