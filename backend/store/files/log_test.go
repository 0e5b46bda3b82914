package files_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/ranking"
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

func TestEachRoundKeepsItsDecimalsThroughCheckpointsAndReopening(t *testing.T) {
	dir, game := t.TempDir(), ranking.NewQuiz("UTC", backendtest.Epoch)
	wal, err := journal.Open(filepath.Join(dir, "journal.db"))
	require.NoError(t, err)
	defer wal.Close()
	log, err := files.Open(dir, wal)
	require.NoError(t, err)
	require.NoError(t, log.Create(t.Context(), ranking.FirstRecord(game)))
	playRound := func(decimals int) {
		require.NoError(t, log.Append(t.Context(), game.Key, func(head backend.Head) ([]backend.Record, error) {
			batch := backend.NewBatch(head, backendtest.Epoch)
			batch.Change(backend.KindSettings, func(game *backend.Game) { game.Decimals = decimals })
			batch.Add(backend.Record{Kind: backend.KindScore, UserID: "u", Name: "Mei", Groups: backend.Groups{Region: "tibet"}, Score: 85})
			batch.Change(backend.KindReset, (*backend.Game).StartRound)
			return batch.Records, nil
		}))
		require.NoError(t, log.Close()) // which is two checkpoints
	}
	reopen := func() {
		want, err := log.Read(t.Context(), backend.Selection{Game: game.Key})
		require.NoError(t, err)
		log, err = files.Open(dir, wal)
		require.NoError(t, err)
		assert.False(t, log.NeedsRepair())
		got, err := log.Read(t.Context(), backend.Selection{Game: game.Key})
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	playRound(1)
	playRound(0) // added to a copy of the file
	reopen()
	playRound(2) // with every score encoded again
	reopen()

	text, err := os.ReadFile(filepath.Join(dir, files.ScoresFile))
	require.NoError(t, err)
	assert.Regexp(t, `"score":8.5,"decimals":1,.*\n.*"score":85,"submitted_at".*\n.*"score":0.85,"decimals":2,`, string(text))
	assert.Regexp(t, `{"name":"Mei","department":"","score".*"user_id":"u","region":"tibet","source"`, string(text))
}
