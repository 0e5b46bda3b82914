package intake_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/backendtest/coretest"
	"ladder/backend/boards"
	"ladder/backend/ranking"
)

func named(name, department, score string) ranking.Draft {
	return ranking.Draft{Name: name, Groups: backend.Groups{Department: department}, Score: score, TimeSpent: "5"}
}

func TestTheRulesAndNotTheGamesIDDecideWhatIsTaken(t *testing.T) {
	likeTheQuiz := ranking.NewQuiz("UTC", backendtest.Epoch)
	likeTheQuiz.ID, likeTheQuiz.Departments = "pub-night", []string{"Sales"}
	byName := coretest.New(t, likeTheQuiz)
	receipts := byName.Play(named("Ann", "Sales", "7"), named("ANN", "sales", "9"))
	assert.Equal(t, receipts[0].UserID, receipts[1].UserID)
	assert.Equal(t, []string{"1 Ann 9"}, byName.Top(boards.View{}))

	byID := coretest.New(t, ranking.NewGame(backend.QuizID, "UTC", backendtest.Epoch))
	byID.Play(ranking.Draft{UserID: "u1", Score: "1000"})
	assert.Equal(t, []string{"1 u1 1000"}, byID.Top(boards.View{}))

	for _, refused := range []struct {
		core  *coretest.Core
		draft ranking.Draft
		field string
	}{
		{byName, named("Ann", "Legal", "1"), "department"},
		{byName, ranking.Draft{Name: "Ann", Score: "1"}, "time_spent"},
		{byName, ranking.Draft{UserID: "u1", Score: "1", TimeSpent: "5"}, "name"},
		{byID, named("Ann", "", "1"), "user_id"},
		{byID, ranking.Draft{UserID: "u1", Part: "Round 1", Score: "1"}, "part"},
	} {
		_, err := refused.core.Submit(refused.draft)
		var problem *backend.Error
		require.ErrorAs(t, err, &problem)
		assert.Equal(t, refused.field, problem.Field)
	}
}

func TestASubmissionIsTakenWholeAndOnce(t *testing.T) {
	game := ranking.NewGame("steps", "UTC", backendtest.Epoch)
	game.ScoreType, game.MaxAttempts = backend.Cumulative, 2
	core := coretest.New(t, game)
	walk := ranking.Draft{UserID: "ann", Score: "10", SubmissionID: "monday"}
	first := core.Play(walk)
	assert.Equal(t, first[0].ID, core.Play(walk)[0].ID)

	_, err := core.Submit(ranking.Draft{UserID: "ann", Score: "1"}, ranking.Draft{UserID: "ann", Score: "2"})
	require.ErrorIs(t, err, backend.ErrAttemptsUsed)
	assert.Equal(t, []string{"1 ann 10"}, core.Top(boards.View{}))
}
