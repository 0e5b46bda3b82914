package ranking_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

func TestAScoreCountsOnTheDayItWasReceived(t *testing.T) {
	game := ranking.NewGame("g", "Asia/Shanghai", now)
	midnight := game.Calendar.SpanAt(calendar.Daily, now).Start
	folder, player := ranking.CurrentFolder(game, []calendar.Dimension{calendar.Daily}, now), &backend.Player{}
	for score, at := range []time.Time{midnight.Add(-50 * time.Millisecond), midnight, midnight.AddDate(0, 0, -2)} {
		folder.Add(player, &backend.Record{Score: int64(score), SubmittedAt: backend.MillisOf(at), At: backend.MillisOf(now)})
	}
	require.Len(t, player.Entries, 2, "the third day has expired")
	assert.EqualValues(t, 0, player.Entry("daily:2027-01-14").Score)
	assert.EqualValues(t, 1, player.Entry("daily:2027-01-15").Score)
}
