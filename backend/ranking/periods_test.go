package ranking_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/ranking"
	"ladder/backend/calendar/zones"
)

func TestAMomentFallsInOnePeriod(t *testing.T) {
	for _, test := range []struct {
		zone, at string
		period   backend.Period
		hours    float64
	}{
		{"UTC", "2024-12-31T12:00:00Z", "weekly:2025-W01", 168},
		{"UTC", "2027-01-01T12:00:00Z", "weekly:2026-W53", 168},
		{"UTC", "2027-01-03T23:59:59Z", "weekly:2026-W53", 168},
		{"UTC", "2027-01-04T00:00:00Z", "weekly:2027-W01", 168},
		{"UTC", "2028-02-29T12:00:00Z", "monthly:2028-02", 29 * 24},
		{"Asia/Shanghai", "2026-11-10T15:59:59.95Z", "daily:2026-11-10", 24},
		{"Asia/Shanghai", "2026-11-10T16:00:00Z", "daily:2026-11-11", 24},
		{"Asia/Shanghai", "2026-12-31T16:00:00Z", "monthly:2027-01", 31 * 24},
		{"America/New_York", "2026-03-08T12:00:00Z", "daily:2026-03-08", 23},
		{"America/New_York", "2026-11-01T12:00:00Z", "daily:2026-11-01", 25},
		{"America/New_York", "2026-11-01T12:00:00Z", "weekly:2026-W44", 169},
		{"America/Havana", "2026-03-08T05:00:00Z", "daily:2026-03-08", 23}, // midnight is skipped
		{"America/Havana", "2026-11-01T04:00:00Z", "daily:2026-11-01", 25}, // and comes twice
	} {
		zone, err := zones.Load(test.zone)
		require.NoError(t, err)
		at, err := time.Parse(time.RFC3339, test.at)
		require.NoError(t, err)
		span := ranking.SpanOf(test.period, zone)
		assert.Equal(t, test.period, ranking.SpanAt(span.Dimension, at, zone).Period, test)
		assert.Equal(t, test.hours, span.End.Sub(span.Start).Hours(), test)
	}
}

func TestPeriodsTileTimeInAwkwardZones(t *testing.T) {
	for _, name := range []string{"America/Santiago", "America/Havana", "Asia/Beirut", "Australia/Lord_Howe", "Atlantic/Azores", "Pacific/Kiritimati"} {
		zone, err := zones.Load(name)
		require.NoError(t, err)
		for _, dimension := range []backend.Dimension{backend.Daily, backend.Weekly, backend.Monthly} {
			for span := ranking.SpanAt(dimension, now.AddDate(-1, 0, 0), zone); span.Start.Before(now); {
				next := ranking.SpanAt(dimension, span.End, zone)
				require.True(t, next.Start.Equal(span.End), "%s: after %s", name, span.Period)
				require.Equal(t, span, ranking.SpanAt(dimension, span.End.Add(-time.Millisecond), zone), name)
				require.Equal(t, span, ranking.SpanOf(span.Period, zone), name)
				span = next
			}
		}
	}
}

func TestBoardsExpireAFixedTimeAfterTheirStart(t *testing.T) {
	for dimension, days := range map[backend.Dimension]int{backend.Daily: 2, backend.Weekly: 15, backend.Monthly: 65} {
		span := ranking.SpanAt(dimension, now, time.UTC)
		expiry := span.Start.AddDate(0, 0, days)
		assert.False(t, span.ExpiredAt(expiry.Add(-time.Millisecond)), dimension)
		assert.True(t, span.ExpiredAt(expiry), dimension)
	}
	assert.False(t, ranking.Always.ExpiredAt(now))
}

func TestAScoreCountsOnTheDayItWasReceived(t *testing.T) {
	game := ranking.NewGame("g", "Asia/Shanghai", now)
	midnight := ranking.SpanAt(backend.Daily, now, ranking.ZoneOf(game)).Start
	folder, player := ranking.CurrentFolder(game, []backend.Dimension{backend.Daily}, now), &backend.Player{}
	for score, at := range []time.Time{midnight.Add(-50 * time.Millisecond), midnight, midnight.AddDate(0, 0, -2)} {
		folder.Add(player, &backend.Record{Score: int64(score), SubmittedAt: backend.MillisOf(at), At: backend.MillisOf(now)})
	}
	require.Len(t, player.Entries, 2, "the third day has expired")
	assert.EqualValues(t, 0, player.Entry("daily:2027-01-14").Score)
	assert.EqualValues(t, 1, player.Entry("daily:2027-01-15").Score)
}
