package postgres_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/store/postgres"
)

func TestReadsByIDAndByPlayerUseTheirIndexesWithoutStatistics(t *testing.T) {
	t.Parallel()
	url := backendtest.NewDatabase(t)
	store := open(t, url)
	backendtest.Exec(t, url, "ALTER TABLE records SET (autovacuum_enabled = false)")
	game := createGames(t, store, 1)[0]
	var ids, users []string
	require.NoError(t, store.Append(t.Context(), game, func(head backend.Head) ([]backend.Record, error) {
		batch := backend.NewBatch(head, backendtest.Epoch)
		for i := range 20_000 {
			score := batch.Add(backend.Record{Kind: backend.KindScore, UserID: fmt.Sprint("p", i)})
			ids, users = append(ids, score.ID), append(users, score.UserID)
		}
		return batch.Records, nil
	}))
	conn := backendtest.Connect(t, url)
	_, err := conn.Exec(t.Context(), postgres.ReadSettings)
	require.NoError(t, err)
	planOf := func(selection backend.Selection) string {
		sql, args := postgres.QueryFor(selection)
		rows, _ := conn.Query(t.Context(), "EXPLAIN "+sql, args...)
		lines, err := pgx.CollectRows(rows, pgx.RowTo[string])
		require.NoError(t, err)
		return strings.Join(lines, "\n")
	}
	for _, count := range []int{1, 1000} {
		assert.Contains(t, planOf(backend.Selection{Game: game, IDs: ids[:count]}), "records_by_id")
		assert.Regexp(t, `(?s)records_by_player.*Index Cond: \(\(user_id =`, planOf(backend.Selection{Game: game, Users: users[:count]}))
	}
}
