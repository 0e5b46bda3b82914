package files_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/store/files"
	"ladder/backend/store/journal"
)

func TestConformance(t *testing.T) {
	for name, closesCleanly := range map[string]bool{"from the files": true, "from the journal": false} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			backendtest.Log(t, func(t *testing.T) backend.Log {
				wal, err := journal.Open(filepath.Join(dir, "journal.db"))
				require.NoError(t, err)
				log, err := files.Open(dir, wal)
				require.NoError(t, err)
				t.Cleanup(func() {
					if closesCleanly {
						require.NoError(t, log.Close())
					}
					require.NoError(t, wal.Close())
				})
				return log
			})
		})
	}
}
