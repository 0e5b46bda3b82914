package calendar_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/calendar"
)

var now = time.Date(2027, time.January, 15, 4, 0, 0, 0, time.UTC)

func TestAMomentFallsInOnePeriod(t *testing.T) {
	for _, test := range []struct {
		zone, at string
		period   calendar.Period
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
		c := calendar.Calendar{Timezone: test.zone}
		at, err := time.Parse(time.RFC3339, test.at)
		require.NoError(t, err)
		span := c.SpanOf(test.period)
		assert.Equal(t, test.period, c.SpanAt(span.Dimension, at).Period, test)
		assert.Equal(t, test.hours, span.End.Sub(span.Start).Hours(), test)
	}
}

func TestPeriodsTileTimeInAwkwardZones(t *testing.T) {
	for _, name := range []string{"America/Santiago", "America/Havana", "Asia/Beirut", "Australia/Lord_Howe", "Atlantic/Azores", "Pacific/Kiritimati"} {
		c := calendar.Calendar{Timezone: name}
		require.Equal(t, name, c.Zone().String())
		for _, dimension := range []calendar.Dimension{calendar.Daily, calendar.Weekly, calendar.Monthly} {
			for span := c.SpanAt(dimension, now.AddDate(-1, 0, 0)); span.Start.Before(now); {
				next := c.SpanAt(dimension, span.End)
				require.True(t, next.Start.Equal(span.End), "%s: after %s", name, span.Period)
				require.Equal(t, span, c.Before(next), name)
				require.Equal(t, span, c.SpanOf(span.Period), name)
				require.Zero(t, span.Start.UnixNano()%int64(calendar.Grain), name)
				span = next
			}
		}
	}
}

func TestBoardsExpireAFixedTimeAfterTheirStart(t *testing.T) {
	for dimension, days := range map[calendar.Dimension]int{calendar.Daily: 2, calendar.Weekly: 15, calendar.Monthly: 65} {
		span := calendar.Calendar{Timezone: "UTC"}.SpanAt(dimension, now)
		expiry := span.Start.AddDate(0, 0, days)
		assert.False(t, span.ExpiredAt(expiry.Add(-time.Millisecond)), dimension)
		assert.True(t, span.ExpiredAt(expiry), dimension)
	}
	assert.False(t, calendar.Always.ExpiredAt(now))
}

func TestASpanTellsItsDaysInItsOwnZone(t *testing.T) {
	c := calendar.Calendar{Timezone: "Pacific/Kiritimati"}
	assert.Equal(t, calendar.Days{First: "2026-12-28", Last: "2027-01-03"}, c.SpanOf("weekly:2026-W53").Days())
	assert.Equal(t, calendar.Days{First: "2028-02-01", Last: "2028-02-29"}, c.SpanOf("monthly:2028-02").Days())
	assert.Zero(t, calendar.Always.Days())
}
