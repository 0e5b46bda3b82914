package postgres_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/store/journal"
	"ladder/backend/store/postgres"
)

func TestMain(m *testing.M) { backendtest.Main(m) }

func open(t *testing.T, url string) *postgres.Store {
	store, err := postgres.Open(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { store.Close() })
	return store
}

// openBehind never flushes by itself, and ends as a crash would, with its journal as it is.
func openBehind(t *testing.T, url, dir string) *postgres.WriteBehind {
	store := open(t, url)
	claim, err := store.Claim(t.Context(), false)
	require.NoError(t, err)
	t.Cleanup(func() { claim.Close() })
	wal, err := journal.Open(filepath.Join(dir, "journal.db"))
	require.NoError(t, err)
	t.Cleanup(func() { wal.Close() })
	require.NoError(t, store.Recover(t.Context(), wal))
	log, err := postgres.NewWriteBehind(t.Context(), store, claim, wal, new(backend.Meters), 1_000_000)
	require.NoError(t, err)
	return log
}

func TestConformanceOfDirectCommits(t *testing.T) {
	t.Parallel()
	url := backendtest.NewDatabase(t)
	backendtest.Log(t, func(t *testing.T) backend.Log { return open(t, url) })
	backendtest.LogOfManyGames(t, open(t, backendtest.NewDatabase(t)))
}

func TestConformanceOfWritingBehind(t *testing.T) {
	t.Parallel()
	url, dir := backendtest.NewDatabase(t), t.TempDir()
	backendtest.Log(t, func(t *testing.T) backend.Log { return openBehind(t, url, dir) })
	backendtest.LogOfManyGames(t, openBehind(t, backendtest.NewDatabase(t), t.TempDir()))
}

func TestConcurrentFirstStartsAgreeOnOneSchema(t *testing.T) {
	t.Parallel()
	url := backendtest.NewDatabase(t)
	var ids [2]string
	var group errgroup.Group
	for i := range ids {
		group.Go(func() error {
			store, err := postgres.Open(t.Context(), url)
			if err != nil {
				return err
			}
			defer store.Close()
			description, err := store.Describe(t.Context())
			ids[i] = description.ID
			return err
		})
	}
	require.NoError(t, group.Wait())
	assert.NotEmpty(t, ids[0])
	assert.Equal(t, ids[0], ids[1])
}

func TestASchemaFromALaterVersionIsRefused(t *testing.T) {
	t.Parallel()
	url := backendtest.NewDatabase(t)
	open(t, url)
	backendtest.Exec(t, url, "INSERT INTO ladder_migrations (version_id, is_applied) VALUES (999, true)")
	_, err := postgres.Open(t.Context(), url)
	assert.ErrorContains(t, err, "from a later Ladder")
}
