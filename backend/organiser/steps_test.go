package organiser_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/organiser"
	"ladder/backend/sheets"
)

// withSteps returns tools for which an import of more than a few rows is large.
func (q quiz) withSteps(size int, log backend.Log) *organiser.Service {
	return organiser.New(organiser.Options{
		Log: log, Followers: q.Followers, Intake: q.Intake, Boards: q.Boards, Clock: q.Clock.Now, Sorter: q.Log, StepSize: size,
	})
}

// watchedLog is told of each step of a large import.
type watchedLog struct {
	backend.Log
	afterStep func() error
}

func (l watchedLog) Flush(context.Context) error { return l.afterStep() }

// replaceInSteps replaces a table of Ann and Bo with one of five, and calls afterStep as it goes.
func replaceInSteps(q quiz, afterStep func() error) (organiser.ImportReport, error) {
	q.play("Ann", "50", "5")
	q.play("Bo", "40", "5")
	const file = "name,department,score\nAnn,技术部,10\nCy,Legal,90\nDi,Legal,80\nEd,Legal,70\nFay,Legal,60\n"
	results, err := sheets.ReadScores([]byte(file), backend.Rules{IdentifyBy: backend.ByName}, sheets.Choices{})
	require.NoError(q.t, err)
	tools := q.withSteps(2, watchedLog{q.Log, afterStep})
	return tools.Import(q.t.Context(), backend.QuizID, results, organiser.ImportOptions{Mode: organiser.Replace})
}

func TestTheOldTableStaysLiveUntilALargeImportIsWhole(t *testing.T) {
	q := newQuiz(t, `{"score_type": "cumulative"}`)
	steps := 0
	_, err := replaceInSteps(q, func() error {
		steps++
		mistake := q.play("Ann", "30", "5")
		assert.Equal(t, []string{"1 Ann 80", "2 Bo 40"}, q.Top(boards.View{}))
		_, err := q.Organiser.SetVoided(t.Context(), mistake, true) // which computes her again from the log
		require.NoError(t, err)
		assert.Equal(t, []string{"1 Ann 50", "2 Bo 40"}, q.Top(boards.View{}))

		_, err = q.Organiser.Reset(t.Context(), backend.QuizID)
		require.ErrorIs(t, err, backend.ErrImporting)
		assert.Regexp(t, `^.*\s+1,Ann,技术部,50,.*\s+2,Bo,技术部,40,.*\s+$`, string(q.export(0, sheets.CSV)))
		assert.NotContains(t, string(q.export(0, sheets.JSON)), "Legal")
		if steps == 5 {
			q.play("Bo", "1", "5")
		}
		return nil
	})
	require.NoError(t, err)
	assert.Equal(t, 5, steps)
	assert.Equal(t, []string{"1 Cy 90", "2 Di 80", "3 Ed 70", "4 Fay 60", "5 Ann 10", "6 Bo 1"}, q.Top(boards.View{}))

	game, err := q.Followers.Game(t.Context(), backend.QuizID)
	require.NoError(t, err)
	old, _, err := q.Ranks.Load(t.Context(), game.InEdition(0), nil)
	require.NoError(t, err)
	assert.Zero(t, old.Cursor, "the old edition is cleared")
}

func TestAnInterruptedImportIsUndone(t *testing.T) {
	crash := errors.New("the instance has gone")
	for lastStep := 1; lastStep <= 5; lastStep++ {
		q := newQuiz(t, `{}`)
		steps := 0
		_, err := replaceInSteps(q, func() error {
			if steps++; steps == lastStep {
				return crash
			}
			return nil
		})
		require.ErrorIs(t, err, crash)
		q.play("Gil", "45", "5")
		want := []string{"1 Ann 50", "2 Gil 45", "3 Bo 40"}

		require.NoError(t, q.Organiser.UndoInterrupted(t.Context()))
		require.ErrorIs(t, q.configure(`{"prizes": 1}`), backend.ErrImporting, "until the lease has run out")
		q.Clock.Advance(time.Minute)
		interrupted := q.withSteps(2, watchedLog{q.Log, func() error { return crash }})
		require.ErrorIs(t, interrupted.UndoInterrupted(t.Context()), crash)
		assert.Equal(t, want, q.Top(boards.View{}))

		q.Clock.Advance(time.Minute)
		require.NoError(t, q.Organiser.UndoInterrupted(t.Context()))
		assert.Equal(t, want, q.Top(boards.View{}), "after step %d", lastStep)
		assert.NotContains(t, string(q.export(0, sheets.JSON)), "Legal")
		require.NoError(t, q.configure(`{"prizes": 1}`))
	}
}

func TestAnImportStopsOnceAnotherInstanceHasTakenItOver(t *testing.T) {
	q := newQuiz(t, `{}`)
	steps := 0
	_, err := replaceInSteps(q, func() error {
		if steps++; steps < 3 {
			return nil
		}
		q.Clock.Advance(time.Minute)
		return q.Organiser.UndoInterrupted(t.Context())
	})
	require.ErrorContains(t, err, "interrupted")
	assert.Equal(t, []string{"1 Ann 50", "2 Bo 40"}, q.Top(boards.View{}))
}
