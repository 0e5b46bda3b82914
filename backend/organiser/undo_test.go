package organiser_test

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/organiser"
)

// stumblingLog fails its first read.
type stumblingLog struct {
	backend.Log
	stumbled atomic.Bool
}

func (l *stumblingLog) Read(ctx context.Context, selection backend.Selection) ([]backend.Record, error) {
	if !l.stumbled.Swap(true) {
		return nil, backend.ErrStorage
	}
	return l.Log.Read(ctx, selection)
}

func TestAnUndoThatCannotReadTheLogSaysSo(t *testing.T) {
	q := newQuiz(t, `{}`)
	service := organiser.New(organiser.Options{
		Log: &stumblingLog{Log: q.Log}, Followers: q.Followers, Intake: q.Intake, Boards: q.Boards, Clock: q.Clock.Now, Sorter: q.Log,
	})
	changeID := backend.NewID(backend.MillisOf(q.Clock.Now()))
	require.ErrorIs(t, service.Undo(t.Context(), backend.QuizID, changeID), backend.ErrStorage)
	require.ErrorIs(t, service.Undo(t.Context(), backend.QuizID, changeID), backend.ErrUnknownChange)
}
