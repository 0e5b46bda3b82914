package postgres_test

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
	"ladder/backend/store/postgres"
	"ladder/migrations"
)

func points(name string, units int64) step {
	return func(b *backend.Batch) {
		b.Add(backend.Record{Kind: backend.KindScore, UserID: name, Name: name, Score: units})
	}
}

// play stores a game with daily boards.
func play(t *testing.T, store *postgres.Store, id string, steps ...step) {
	game := ranking.NewGame(id, "UTC", backendtest.Epoch)
	game.Dimensions = []calendar.Dimension{calendar.Daily, calendar.AllTime}
	first := ranking.FirstRecord(game)
	h := &history{now: backendtest.Epoch}
	h.head.Advance(&first)
	require.NoError(t, store.Create(t.Context(), first))
	require.NoError(t, store.Extend(t.Context(), h.write(steps)))
}

func selectTexts(t *testing.T, url, sql string) []string {
	rows, _ := backendtest.Connect(t, url).Query(t.Context(), sql)
	texts, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(t, err)
	return texts
}

func TestAReleasedVolumeComesToSayWhetherTheRoundHasScores(t *testing.T) {
	t.Parallel()
	url := backendtest.NewDatabase(t)
	store := open(t, url)
	play(t, store, "empty", rename)
	play(t, store, "zeros", points("a", 0))
	play(t, store, "played", points("a", 70))
	play(t, store, "reset", points("a", 70), reset)
	play(t, store, "replayed", points("a", 70), reset, points("a", 5))
	const asReleased = "UPDATE leaderboard_registry g SET volume = (SELECT sum(abs(score)) FROM records WHERE game = g.id)"
	migration, err := migrations.Files.ReadFile("006_round_rules.sql")
	require.NoError(t, err)
	backendtest.Exec(t, url, asReleased, "DROP VIEW scores", string(migration))

	for id, volume := range map[string]int64{"empty": 0, "zeros": 1, "played": 70, "reset": 0, "replayed": 75} {
		head, err := store.Head(t.Context(), id)
		require.NoError(t, err)
		assert.Equal(t, volume, head.Volume, id)
	}
}

func TestEachRoundIsShownAndArchivedUnderItsOwnRules(t *testing.T) {
	t.Parallel()
	url := backendtest.NewDatabase(t)
	store := open(t, url)
	newRules := change(backend.KindSettings, func(g *backend.Game) {
		g.Decimals, g.Order, g.Timezone = 2, backend.Ascending, "America/Los_Angeles"
	})
	play(t, store, "game", points("a", 85), points("b", 90), freeze, points("c", 1), reset, newRules, points("a", 850), points("b", 925))
	assert.Equal(t, []string{"a 85", "b 90", "c 1", "a 8.5", "b 9.25"},
		selectTexts(t, url, "SELECT concat_ws(' ', name, score) FROM scores ORDER BY seq"))

	archive := postgres.Archive{Store: store, Clock: func() time.Time { return backendtest.Epoch.AddDate(0, 0, 2) }}
	head, err := store.Head(t.Context(), "game")
	require.NoError(t, err)
	_, err = archive.Unchecked(t.Context(), head, archive.Clock())
	require.NoError(t, err)
	assert.Equal(t, []string{"1 2027-01-15 b 90", "1 2027-01-15 a 85", "1 2027-01-15 c 1", "2 2027-01-14 a 8.5", "2 2027-01-14 b 9.25"},
		selectTexts(t, url, "SELECT concat_ws(' ', round, period, user_id, score) FROM leaderboard_snapshots ORDER BY round, rank"))
}
