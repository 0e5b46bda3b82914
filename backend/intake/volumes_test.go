package intake

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/ranking"
)

// countingLog is one cumulative game's log. It counts the records that are read from it.
type countingLog struct {
	backend.Log // of which only Read is called
	batch       *backend.Batch
	read        int
}

func newCountingLog() *countingLog {
	game := ranking.NewGame("coins", "UTC", time.Now())
	game.ScoreType = backend.Cumulative
	return &countingLog{batch: backend.NewBatch(backend.Head{Game: game, Seq: 1}, time.Now())}
}

func (l *countingLog) Read(_ context.Context, s backend.Selection) (found []backend.Record, _ error) {
	for _, record := range l.batch.Records {
		if record.Seq > s.After && (s.Users == nil || slices.Contains(s.Users, record.UserID)) {
			found = append(found, record)
		}
	}
	l.read += len(found)
	return found, nil
}

func coins(userID string, score int64) backend.Record {
	return backend.Record{Kind: backend.KindScore, UserID: userID, Score: score}
}

// admits reports whether a score stays within the limit.
func (l *countingLog) admits(t *testing.T, v *volumes, score backend.Record) bool {
	usage, err := v.usageOf(t.Context(), l, l.batch.Head, []*backend.Record{&score})
	require.NoError(t, err)
	return usage[score.UserID].Plus(&score).Check(l.batch.Game) == nil
}

func TestAPlayersHistoryIsReadOnceHoweverLargeTheTotalsAre(t *testing.T) {
	log, v := newCountingLog(), new(volumes)
	log.batch.Add(coins("whale", backend.MaxScore))
	for range 1000 {
		log.batch.Add(coins("ann", 1))
	}
	for range 50 {
		require.True(t, log.admits(t, v, coins("ann", 1)))
		v.add([]backend.Record{log.batch.Add(coins("ann", 1))})
	}
	assert.Equal(t, 1000, log.read)

	log.batch.Add(coins("ann", backend.MaxScore-1051)) // by another instance
	assert.True(t, log.admits(t, v, coins("ann", 1)))
	assert.Equal(t, 1001, log.read)
	assert.False(t, log.admits(t, v, coins("ann", 2)))
	assert.False(t, log.admits(t, v, coins("whale", -1)))
}

func TestAScreenedScoreIsNotRefusedForBeingCountedTwice(t *testing.T) {
	log, v := newCountingLog(), new(volumes)
	require.True(t, log.admits(t, v, coins("ann", backend.MaxScore/2)))
	score := log.batch.Add(backend.Record{Kind: backend.KindPending, UserID: "ann", Score: backend.MaxScore / 2})
	score.Kind = backend.KindScore
	log.batch.Add(score)
	assert.True(t, log.admits(t, v, coins("ann", backend.MaxScore/2)))
}

func TestANewRoundNeedsNoLookUps(t *testing.T) {
	log, v := newCountingLog(), new(volumes)
	log.batch.Add(coins("ann", backend.MaxScore))
	require.False(t, log.admits(t, v, coins("ann", 1)))
	log.batch.Change(backend.KindReset, func(game *backend.Game) { game.RoundStart = game.Revision })
	assert.False(t, ranking.MayOverflow(log.batch.Head, []*backend.Record{new(coins("ann", 1))}))
	assert.True(t, log.admits(t, v, coins("ann", backend.MaxScore)))
}
