package boards_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/backendtest/coretest"
	"ladder/backend/boards"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

var compared = boards.View{GameID: "steps", Compare: backend.Department}

// withDepartments returns a game that is not the quiz, and whose players go by id.
func withDepartments(t *testing.T, change func(*backend.Game)) *coretest.Core {
	game := ranking.NewGame(compared.GameID, "UTC", backendtest.Epoch)
	change(game)
	return coretest.New(t, game)
}

func member(id, department, score string) ranking.Draft {
	return ranking.Draft{UserID: id, Groups: backend.Groups{Department: department}, Score: score}
}

func groupsOf(t *testing.T, core *coretest.Core) (rows []string) {
	table, err := core.Boards.Table(t.Context(), compared, boards.Page{Size: 1})
	require.NoError(t, err)
	for _, row := range table.Groups {
		rows = append(rows, fmt.Sprintf("%d %s %d %s", *row.Rank, row.Name, row.Members, row.Score))
	}
	return rows
}

func TestAGroupIsSpeltAsMostOfItsMembersSpellIt(t *testing.T) {
	core := withDepartments(t, func(*backend.Game) {})
	core.Play(member("a", "SALES", "90"), member("b", "Sales", "10"), member("c", "Sales", "50"), member("d", "Sales", "50"))
	core.Play(member("e", "legal", "50"), member("f", "legal", "50"), member("g", "Legal", "40"), member("h", "Legal", "60"))
	core.Play(member("i", "", "100"))
	assert.Equal(t, []string{"1 legal 4 50", "2 Sales 4 50"}, groupsOf(t, core))
}

func TestGroupsAndStatisticsFollowTheGamesOrderAndDecimals(t *testing.T) {
	core := withDepartments(t, func(game *backend.Game) { game.Order, game.Decimals = backend.Ascending, 1 })
	core.Play(member("a", "Red", "1.5"), member("b", "Red", "2"), member("c", "Red", "2"), member("d", "Blue", "1.8"))
	assert.Equal(t, []string{"1 Blue 1 1.8", "2 Red 3 1.833"}, groupsOf(t, core))

	stats, err := core.Boards.Stats(t.Context(), compared)
	require.NoError(t, err)
	assert.Equal(t, "1.825 1.9 2 1.5", fmt.Sprint(stats.Average, stats.Median, stats.Highest, stats.Lowest))
}

func TestAveragesAreExactForTheLargestScores(t *testing.T) {
	core := withDepartments(t, func(*backend.Game) {})
	var drafts []ranking.Draft
	for i := range 2000 { // whose sum is past any 64-bit integer
		drafts = append(drafts, member(strconv.Itoa(i), "Many", strconv.Itoa(backend.MaxScore-i%2)))
	}
	core.Play(append(drafts, member("x", "One", strconv.Itoa(backend.MaxScore)))...)
	assert.Equal(t, []string{"1 One 1 9007199254740991", "2 Many 2000 9007199254740990.5"}, groupsOf(t, core))
}

func TestAPlayersEntriesMoveWithThem(t *testing.T) {
	core := withDepartments(t, func(*backend.Game) {})
	core.Play(member("a", "Red", "90"), member("b", "Red", "10"))
	core.Play(member("a", "Blue", "5"))
	assert.Equal(t, []string{"1 Blue 1 90", "2 Red 1 10"}, groupsOf(t, core))

	blue := backend.Group{Kind: backend.Department, Name: "blue"}
	assert.Equal(t, []string{"1 a 90"}, core.Top(boards.View{Group: blue}))
	assert.Equal(t, []string{"1 a 90"}, core.Top(boards.View{Group: blue, Dimension: calendar.Daily}))
}
