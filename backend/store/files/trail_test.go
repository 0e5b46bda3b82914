package files_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/store/files"
	"ladder/backend/trail"
)

func openTrail(t *testing.T, dir string) *files.Trail {
	t.Helper()
	store, err := files.OpenTrail(dir)
	require.NoError(t, err)
	return store
}

func putEntry(t *testing.T, store trail.Store, id string, outcome trail.Outcome) {
	t.Helper()
	require.NoError(t, store.Put(t.Context(), []trail.Entry{{ID: id, Outcome: outcome}}))
}

func outcomes(t *testing.T, store trail.Store) (lines []string) {
	t.Helper()
	entries, err := store.List(t.Context(), trail.Filter{Limit: 100})
	require.NoError(t, err)
	for _, entry := range entries {
		lines = append(lines, entry.ID+" "+string(entry.Outcome))
	}
	return lines
}

func TestATrailOpensAfterATornWriteOrDamage(t *testing.T) {
	const a, b = `{"id":"a","outcome":"done"}` + "\n", `{"id":"b","outcome":"unknown"}` + "\n"
	for name, c := range map[string]struct {
		content  string
		setAside int
	}{
		"torn":    {a + b + `{"id":"b","outc`, 0},
		"damaged": {a + "\x00\x00\x00\n" + b, 1},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			require.NoError(t, os.WriteFile(filepath.Join(dir, files.TrailName), []byte(c.content), 0o600))
			putEntry(t, openTrail(t, dir), "c", trail.Done)
			assert.Equal(t, []string{"c done", "b unknown", "a done"}, outcomes(t, openTrail(t, dir)))
			copies, err := filepath.Glob(filepath.Join(dir, "*.damaged-*"))
			require.NoError(t, err)
			assert.Len(t, copies, c.setAside)
		})
	}
}

// slowStore lets something happen while it is being given entries.
type slowStore struct {
	trail.Store
	meanwhile func()
}

func (s slowStore) Put(ctx context.Context, entries []trail.Entry) error {
	s.meanwhile()
	return s.Store.Put(ctx, entries)
}

func TestActsThatEndDuringAMoveAreMovedNextTime(t *testing.T) {
	dir := t.TempDir()
	spool, target := openTrail(t, dir), openTrail(t, t.TempDir())
	putEntry(t, spool, "a", trail.Unknown)
	putEntry(t, spool, "b", trail.Unknown)
	require.NoError(t, spool.MoveTo(t.Context(), slowStore{target, func() {
		putEntry(t, spool, "a", trail.Done)
		putEntry(t, spool, "b", trail.Refused)
	}}))
	assert.Equal(t, []string{"b unknown", "a unknown"}, outcomes(t, target))

	require.NoError(t, openTrail(t, dir).MoveTo(t.Context(), target))
	assert.Equal(t, []string{"a done"}, outcomes(t, target))
	assert.Empty(t, outcomes(t, openTrail(t, dir)))
}
