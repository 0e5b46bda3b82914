package intake_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/backendtest/coretest"
	"ladder/backend/follower"
	"ladder/backend/intake"
	"ladder/backend/ranking"
	"ladder/backend/store/memory"
)

func TestALostRoundIsMadeAgainWithLimitsThatFitItsDecimals(t *testing.T) {
	game := ranking.NewGame("dive", "UTC", backendtest.Epoch)
	game.Decimals, game.Anticheat.MaxScore = 1, new(json.Number("9.5"))
	older, newer := coretest.New(t, game), coretest.New(t, game)
	_, err := newer.Organiser.Reset(t.Context(), game.ID)
	require.NoError(t, err)
	wholePoints := ranking.Edit{Decimals: new(0), Anticheat: &ranking.AnticheatEdit{MaxScore: ranking.Nullable[json.Number]{Present: true, Value: "100"}}}
	_, err = newer.Organiser.Configure(t.Context(), game.ID, wholePoints)
	require.NoError(t, err)

	log := &struct{ backend.Log }{newer.Log}
	followers := follower.New(follower.Options{Log: log, Router: follower.OneHome{Store: memory.New()}, Clock: older.Clock.Now, Meters: &older.Meters})
	t.Cleanup(func() { require.NoError(t, followers.Close()) })
	service := intake.New(intake.Options{Log: log, Followers: followers, Clock: older.Clock.Now, Meters: &older.Meters})
	t.Cleanup(func() { require.NoError(t, service.Close()) })
	_, err = followers.Game(t.Context(), game.ID)
	require.NoError(t, err)

	log.Log = older.Log
	restored, err := service.Commit(t.Context(), game.ID, func(*backend.Batch) error { return nil })
	require.NoError(t, err)
	assert.Equal(t, 2, restored.Round)
	assert.Zero(t, restored.Decimals)
	_, highest, problem := ranking.PlausibleRange(restored)
	assert.Nil(t, problem)
	assert.EqualValues(t, 100, highest)
}
