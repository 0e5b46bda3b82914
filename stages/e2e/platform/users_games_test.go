package platform_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// There are more games than are worked on at once, and their logs differ in length.
func TestAUserOfManyGamesIsChangedInEach(t *testing.T) {
	firstAndLast(t, func(t *testing.T, s *server) {
		const count, mark, id, twin = 70, "zeph-", "zeph-id", "zeph-twin"
		registerAll(s.Client, levels(count)...).Is(201)
		var gameIDs []string
		for i := range count {
			g := game{s.Client, fmt.Sprintf("g%04d", i)}
			scores := slices.Repeat([]object{{"user_id": id, "score": 9}}, 1+i%3)
			g.batch(append(scores, object{"user_id": "other", "score": 5})...)
			gameIDs = append(gameIDs, g.id)
		}
		joined, listed := game{s.Client, gameIDs[1]}, game{s.Client, gameIDs[count-1]}
		joined.play(twin, 1)
		joined.merge(twin, id)
		s.Clock.Advance(day)
		listed.read("/history").Has(`{"periods": [{"total": 2}]}`)
		everyBoard := func(want ...string) {
			for _, gameID := range gameIDs {
				game{s.Client, gameID}.read("").Ranks(want...)
			}
		}

		assert.Equal(t, gameIDs, s.Admin().Get(userPath(id)+"/export").OK().List("games", "game_id"))
		s.Admin().Put(userPath("other"), object{"name": "Olga"}).OK()
		ban(s.Client, id, true)
		everyBoard("1 Olga 5")
		ban(s.Client, id, false)

		require.Subset(t, tracesOf(t, s, mark), []string{"records", "period_standings", "audit_trail"})
		s.Admin().Delete(userPath(id)).OK()
		assert.Empty(t, tracesOf(t, s, mark))
		everyBoard("1 Olga 5")
		listed.read("/history").Has(`{"periods": [{"total": 1}]}`)
		erasures := column(t, databaseOf(t, s), "SELECT count(*)::text FROM records WHERE kind = 'erase'")
		assert.Equal(t, []string{fmt.Sprint(count + 1)}, erasures, "each log keeps one fact for each player who was erased")
	})
}
