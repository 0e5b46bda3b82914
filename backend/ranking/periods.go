package ranking

import (
	"fmt"
	"strings"
	"time"

	"ladder/backend"
	"ladder/backend/calendar/zones"
)

// lifetimes say how long after its start a period's board stays in the ranks.
var lifetimes = map[backend.Dimension]time.Duration{
	backend.Daily:   48 * time.Hour,
	backend.Weekly:  15 * 24 * time.Hour,
	backend.Monthly: 65 * 24 * time.Hour,
}

// Span is a period with its bounds. Those of the all-time period are zero.
type Span struct {
	Period     backend.Period
	Dimension  backend.Dimension
	Start, End time.Time
}

// Always is the all-time span.
var Always = Span{Period: backend.Forever, Dimension: backend.AllTime}

// Expires returns when the span's board leaves the ranks.
func (s Span) Expires() time.Time { return s.Start.Add(lifetimes[s.Dimension]) }

// ExpiredAt reports whether the span's board has left the ranks by then.
func (s Span) ExpiredAt(now time.Time) bool {
	return s.Period != backend.Forever && !now.Before(s.Expires())
}

// Label is the period without its dimension: "2027-W02".
func (s Span) Label() string {
	return string(s.Period[strings.IndexByte(string(s.Period), ':')+1:])
}

// Info describes the span to a reader.
func (s Span) Info() backend.PeriodInfo {
	info := backend.PeriodInfo{Dimension: s.Dimension, Period: s.Label()}
	if s.Period != backend.Forever {
		end := s.End
		info.ResetsAt = &end
	}
	return info
}

// ZoneOf returns a game's zone.
func ZoneOf(game *backend.Game) *time.Location { return zones.Stored(game.Timezone) }

// SpanAt returns the period that a moment falls in.
func SpanAt(dimension backend.Dimension, at time.Time, zone *time.Location) Span {
	year, month, day := at.In(zone).Date()
	return SpanOn(dimension, time.Date(year, month, day, 0, 0, 0, 0, time.UTC), zone)
}

// SpanOn returns the period that holds a calendar date, which is given as midnight UTC.
func SpanOn(dimension backend.Dimension, date time.Time, zone *time.Location) Span {
	var label string
	var next time.Time
	switch dimension {
	case backend.Daily:
		label, next = date.Format(time.DateOnly), date.AddDate(0, 0, 1)
	case backend.Weekly:
		year, week := date.ISOWeek()
		date = monday(date)
		label, next = fmt.Sprintf("%04d-W%02d", year, week), date.AddDate(0, 0, 7)
	case backend.Monthly:
		date = date.AddDate(0, 0, 1-date.Day())
		label, next = date.Format("2006-01"), date.AddDate(0, 1, 0)
	default:
		return Always
	}
	return Span{backend.Period(string(dimension) + ":" + label), dimension, dayStart(date, zone), dayStart(next, zone)}
}

// SpanOf returns the bounds of a period that SpanOn named.
func SpanOf(period backend.Period, zone *time.Location) Span {
	name, label, _ := strings.Cut(string(period), ":")
	dimension := backend.Dimension(name)
	var date time.Time
	switch dimension {
	case backend.Weekly:
		var year, week int
		_, _ = fmt.Sscanf(label, "%d-W%d", &year, &week)
		date = time.Date(year, time.January, 4+7*(week-1), 0, 0, 0, 0, time.UTC) // 4 January is in week 1
	case backend.Monthly:
		date, _ = time.Parse("2006-01", label)
	default:
		date, _ = time.Parse(time.DateOnly, label)
	}
	return SpanOn(dimension, date, zone)
}

func monday(date time.Time) time.Time { return date.AddDate(0, 0, -(int(date.Weekday())+6)%7) }

// dayStart returns a date's first moment, also where the clocks skip or repeat midnight.
func dayStart(date time.Time, zone *time.Location) time.Time {
	start := time.Date(date.Year(), date.Month(), date.Day(), 0, 0, 0, 0, zone)
	if start.Day() != date.Day() {
		_, start = start.ZoneBounds()
	} else if earlier := start.Add(-time.Hour); earlier.Day() == date.Day() {
		start = earlier
	}
	return start
}

// ParseDate reads a calendar date as midnight UTC.
func ParseDate(field, text string) (time.Time, *backend.Error) {
	date, err := time.Parse(time.DateOnly, text)
	if err != nil || date.Year() < 1970 || date.Year() > 9000 {
		return date, backend.ErrBadValue.On(field, backend.Text{English: "a date such as 2027-01-15", Chinese: "日期，例如 2027-01-15"})
	}
	return date, nil
}
