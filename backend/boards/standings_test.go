package boards_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/ranking"
)

func TestAStandingFindsItsRowInATieThatSpansTwoPages(t *testing.T) {
	core := withDepartments(t, func(game *backend.Game) { game.Ties = backend.SharedRank })
	drafts := []ranking.Draft{member("winner", "", "90")}
	for i := range 60 {
		drafts = append(drafts, member(strconv.Itoa(i), "", "50"))
	}
	core.Play(drafts...)

	view := boards.View{GameID: compared.GameID}
	for userID, offset := range map[string]int{"0": 1, "48": 49, "49": 50, "59": 60} {
		standings, err := core.Boards.Standings(t.Context(), view, []string{userID})
		require.NoError(t, err)
		assert.Equal(t, 2, standings[0].Rank)
		assert.Equal(t, offset, standings[0].Offset)

		page, err := core.Boards.Table(t.Context(), view, boards.Page{Offset: offset / 50 * 50, Size: 50})
		require.NoError(t, err)
		assert.Equal(t, userID, page.Entries[offset%50].UserID)
	}
}
