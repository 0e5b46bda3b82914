package boards_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/calendar"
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

func TestAProfileReadsAllThePeriodsThatTheRanksKeepAtOnce(t *testing.T) {
	r := newRig(t, 1, func(game *backend.Game) { game.Tiers = []backend.Tier{{Name: "gold", MinScore: "20"}} })
	r.add(score("ann", "hot", 30), score("bob", "north", 40))
	r.core.Clock.Advance(24 * time.Hour)
	r.add(score("ann", "hot", 10), score("cy", "hot", 5))

	for _, region := range []string{"", "hot"} { // a region's monthly board is not kept
		before := r.router.reads.Load()
		profile, err := r.boards.Profile(t.Context(), viewOf(region, ""), "ann")
		require.NoError(t, err)
		if region == "" {
			assert.Equal(t, before+1, r.router.reads.Load())
		}
		require.Len(t, profile, 3)
		assert.Equal(t, "10", profile[calendar.Daily].Score.String())
		for dimension, standing := range profile {
			alone, err := r.boards.Standings(t.Context(), viewOf(region, dimension), []string{"ann"})
			require.NoError(t, err)
			assert.Equal(t, alone[0], standing)
		}
	}
}
