package organiser_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/boards"
	"ladder/backend/organiser"
	"ladder/backend/ranking"
	"ladder/backend/sheets"
)

func TestWhatTheConsoleFollowsDoesNotReadEveryChange(t *testing.T) {
	q, ctx := newQuiz(t, `{}`), t.Context()
	log := &backendtest.CountingLog{Log: q.Log}
	console := organiser.New(organiser.Options{Log: log, Followers: q.Followers, Intake: q.Intake, Boards: q.Boards, Clock: q.Clock.Now})
	var roster sheets.Roster
	for _, person := range []ranking.Draft{{UserID: "z", Name: "Zoë"}, {UserID: "a", Name: "Ann"}, {UserID: "m", Name: "Mei"}} {
		roster.Rows = append(roster.Rows, sheets.Row{Draft: person})
	}
	_, err := q.Organiser.SetRoster(ctx, backend.QuizID, roster, false)
	require.NoError(t, err)
	edit := func(edit organiser.PlayerEdit) {
		_, err := q.Organiser.EditPlayer(ctx, backend.QuizID, "a", edit)
		require.NoError(t, err)
	}
	for i := range 20 {
		q.newRound(`{}`)
		edit(organiser.PlayerEdit{Name: new(fmt.Sprint("Ann ", i))})
	}
	edit(organiser.PlayerEdit{Hidden: new(true)})
	for i := range 20 {
		_, err := q.Organiser.EditPlayer(ctx, backend.QuizID, "m", organiser.PlayerEdit{Name: new(fmt.Sprint("Mei ", i))})
		require.NoError(t, err)
	}

	assert.Less(t, log.Cost(func() {
		changes, err := console.Changes(ctx, backend.QuizID, 0, 4)
		require.NoError(t, err)
		require.Len(t, changes, 4)
		assert.Equal(t, "Mei 16", changes[3].Name)
	}), 15)
	assert.Less(t, log.Cost(func() {
		hidden, err := console.Hidden(ctx, backend.QuizID)
		require.NoError(t, err)
		require.Len(t, hidden, 1)
		assert.Equal(t, "Ann 19", hidden[0].Name)
	}), 5)
	assert.Zero(t, log.Cost(func() {
		rounds, err := console.Rounds(ctx, backend.QuizID)
		require.NoError(t, err)
		assert.Len(t, rounds, 21)
	}))
	assert.Zero(t, log.Cost(func() {
		found, err := console.FindPlayers(ctx, backend.QuizID, "", boards.Page{Size: 1})
		require.NoError(t, err)
		assert.Equal(t, "Zoë", found.Players[0].Name)
	}), "the roster is not read")
}
