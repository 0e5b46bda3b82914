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

func moment(t *testing.T, text string) time.Time {
	at, err := time.Parse(time.RFC3339, text)
	require.NoError(t, err)
	return at
}

func seasons(t *testing.T, startsAt, every string) *calendar.Seasons {
	s := &calendar.Seasons{StartsAt: moment(t, startsAt)}
	require.NoError(t, s.Every.UnmarshalText([]byte(every)))
	return s
}

func TestPeriodsTileTimeInAwkwardZones(t *testing.T) {
	zones := []string{
		"Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "America/Santiago",
		"America/Havana", "Asia/Beirut", "Atlantic/Azores", "Pacific/Kiritimati",
	}
	for _, name := range zones {
		for i, dayStart := range []calendar.TimeOfDay{0, 30, 90, 105, 135, 150, 240, 23*60 + 30} {
			c := calendar.Calendar{Timezone: name, DayStartsAt: dayStart, WeekStartsOn: calendar.Weekday(i % 7)}
			c.Seasons = seasons(t, "2025-01-31T01:30:00Z", []string{"1d", "10d", "6w", "1mo", "7h"}[i%5])
			require.Equal(t, name, c.Zone().String())
			for _, dimension := range []calendar.Dimension{calendar.Daily, calendar.Weekly, calendar.Monthly, calendar.Season} {
				for span := c.SpanAt(dimension, now.AddDate(-1, 0, 0)); span.Start.Before(now); span = c.After(span) {
					next := c.After(span)
					found, exists := c.Find(dimension, span.Period.Label())
					tiles := next.Start.Equal(span.End) && c.Before(next) == span && exists && found == span
					// The hour after a boundary is where clocks that go back could revive the period before.
					holds := c.SpanAt(dimension, span.Start.Add(45*time.Minute)) == span
					require.True(t, tiles && holds, "%s from minute %d: %s", name, dayStart, span.Period)
				}
			}
		}
	}
}

func TestAWeekIsNumberedAsTheISOWeekThatItSharesMostDaysWith(t *testing.T) {
	for start, days := range map[string]calendar.Days{
		"monday":   {First: "2027-01-11", Last: "2027-01-17"},
		"thursday": {First: "2027-01-14", Last: "2027-01-20"},
		"friday":   {First: "2027-01-08", Last: "2027-01-14"},
		"sunday":   {First: "2027-01-10", Last: "2027-01-16"},
	} {
		c := calendar.Calendar{Timezone: "UTC", DayStartsAt: 240}
		require.NoError(t, c.WeekStartsOn.UnmarshalText([]byte(start)))
		assert.Equal(t, days, c.SpanOf("weekly:2027-W02").Days(), start)
	}
}

func TestSeasonsFollowTheWallClockFromADayUp(t *testing.T) {
	for _, test := range []struct{ zone, first, every, label, start, end string }{
		{"Europe/Berlin", "2027-03-01T04:00:00+01:00", "6w", "1", "2027-03-01T04:00:00+01:00", "2027-04-12T04:00:00+02:00"},
		{"Europe/Berlin", "2027-03-27T02:30:00+01:00", "1d", "2", "2027-03-28T03:00:00+02:00", "2027-03-29T02:30:00+02:00"},
		{"Europe/Berlin", "2027-03-28T00:00:00+01:00", "90m", "2", "2027-03-28T01:30:00+01:00", "2027-03-28T04:00:00+02:00"},
		{"America/New_York", "2027-11-07T01:30:00-05:00", "1d", "1", "2027-11-07T01:30:00-05:00", "2027-11-08T01:30:00-05:00"},
		{"UTC", "2027-01-31T12:00:00Z", "1mo", "2", "2027-02-28T12:00:00Z", "2027-03-31T12:00:00Z"},
		{"UTC", "2027-01-01T00:00:00Z", "1m", "210379681", "2427-01-01T00:00:00Z", "2427-01-01T00:01:00Z"},
	} {
		c := calendar.Calendar{Timezone: test.zone, Seasons: seasons(t, test.first, test.every)}
		span, found := c.Find(calendar.Season, test.label)
		require.True(t, found, test)
		assert.Equal(t, []string{test.start, test.end}, []string{span.Start.Format(time.RFC3339), span.End.Format(time.RFC3339)}, test)
		assert.Equal(t, span, c.SpanAt(calendar.Season, span.End.Add(-time.Millisecond)), test)
	}
}

func TestOnlyAPeriodsOwnLabelFindsIt(t *testing.T) {
	c := calendar.Calendar{Timezone: "UTC", Seasons: seasons(t, "2027-01-01T00:00:00Z", "3mo")}
	for dimension, labels := range map[calendar.Dimension][]string{
		calendar.Daily:   {"2027-02-30", "2027-1-5", "0001-01-01", "9999-01-01", "x"},
		calendar.Weekly:  {"2027-W53", "2027-W00", "2027-W2", "2027-01-15", "99999999999-W01"},
		calendar.Monthly: {"2027-13", "2027"},
		calendar.Season:  {"0", "-1", "01", "1.5", "30000", "99999999999999999999"},
		calendar.AllTime: {"2027"},
	} {
		for _, label := range labels {
			_, found := c.Find(dimension, label)
			assert.False(t, found, "%s %s", dimension, label)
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
