package boards_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/boards"
)

func TestTheTrueTableReadsOnlyWhatIsNewSinceItWasLastRead(t *testing.T) {
	r := newRig(t, 1, func(*backend.Game) {})
	log := &backendtest.CountingLog{Log: r.core.Log}
	reads := boards.New(boards.Options{Log: log, Followers: r.followers, Clock: r.core.Clock.Now})
	expect := func(want string) (cost int) {
		t.Helper()
		return log.Cost(func() {
			table, err := reads.TrueTable(t.Context(), compared.GameID, boards.Page{Size: 2})
			require.NoError(t, err)
			assert.Equal(t, want, fmt.Sprint(table.Entries[0].UserID, " ", table.Entries[1].UserID, " of ", table.Total))
		})
	}
	r.add(crowd(100, func(player int) int { return player })...)
	r.freeze(true)
	r.add(crowd(50, func(player int) int { return 200 + player })...)
	expect("p49 p48 of 100")

	r.add(score("p1", "north", 300), score("p70", "north", 301), score("newcomer", "north", 1))
	assert.Less(t, expect("p70 p1 of 101"), 15)
	r.add(backend.Record{Kind: backend.KindHide, UserID: "p70"})
	assert.Less(t, expect("p1 p49 of 100"), 15)
	r.add(backend.Record{Kind: backend.KindErase, UserID: "p1"})
	expect("p49 p48 of 99")

	r.freeze(false)
	r.freeze(true)
	r.add(score("p2", "north", 400))
	expect("p2 p49 of 99")
}

func TestTheTrueTableFillsThePlacesOfLeadersWhoHaveFallen(t *testing.T) {
	r := newRig(t, 1, func(game *backend.Game) { game.ScoreType = backend.Latest })
	r.add(crowd(10, func(player int) int { return 100 - player })...)
	r.freeze(true)
	r.add(crowd(4, func(int) int { return 1 })...)
	table, err := r.boards.TrueTable(t.Context(), compared.GameID, boards.Page{Offset: 1, Size: 2})
	require.NoError(t, err)
	assert.Equal(t, "p5 p6 of 10", fmt.Sprint(table.Entries[0].UserID, " ", table.Entries[1].UserID, " of ", table.Total))
}
