package boards_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
	"ladder/backend/store/memory"
)

func TestAFilteredBoardIsNotKeptInTheLastRoundsOrder(t *testing.T) {
	core := withDepartments(t, func(*backend.Game) {})
	core.Play(member("a", "Sales", "90"))
	nextRound := sync.OnceFunc(func() {
		_, err := core.Organiser.Reset(t.Context(), compared.GameID)
		require.NoError(t, err)
		_, err = core.Organiser.Configure(t.Context(), compared.GameID, ranking.Edit{Order: new(backend.Ascending)})
		require.NoError(t, err)
		core.Play(member("a", "Sales", "3"), member("b", "Sales", "1"), member("c", "Sales", "2"))
	})
	// A read asks for the time just after it has taken the game's rules.
	core.Boards = boards.New(boards.Options{
		Log: core.Log, Followers: core.Followers, Scratch: func() backend.Ranks { return memory.New() },
		Clock: func() time.Time {
			nextRound()
			return core.Clock.Now()
		},
	})
	salesToday := boards.View{GameID: compared.GameID, Dimension: calendar.Daily, Group: backend.Group{Kind: backend.Department, Name: "Sales"}}
	table, err := core.Boards.Table(t.Context(), salesToday, boards.Page{Size: 1})
	require.NoError(t, err)
	assert.Equal(t, backend.Ascending, table.Game.Order, "the table comes with the rules that it was read under")
	assert.Equal(t, "b", table.Entries[0].UserID)
	assert.Equal(t, []string{"1 b 1", "2 c 2", "3 a 3"}, core.Top(salesToday))
}
