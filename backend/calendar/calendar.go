// Package calendar is the only code that knows periods. It turns a moment into a period, and a period into
// its bounds and its expiry. The stores and the pages are told the answers.
package calendar

import (
	"strings"
	"time"

	"ladder/backend/calendar/zones"
)

// Calendar is a game's value of time: which periods it has boards for, and in which zone they begin.
// Its JSON form is a stored format.
type Calendar struct {
	Dimensions []Dimension `json:"dimensions"` // shortest first, and always ending with AllTime
	Timezone   string      `json:"timezone"`
}

// Grain divides time so finely that no period begins inside one of its steps, in any zone. A store may
// therefore group scores by it without knowing the calendar.
const Grain = 15 * time.Minute

// Zone returns the calendar's time zone.
func (c Calendar) Zone() *time.Location { return zones.Stored(c.Timezone) }

// SpanAt returns the period that a moment falls in.
func (c Calendar) SpanAt(dimension Dimension, at time.Time) Span {
	if dimension == AllTime {
		return Always
	}
	year, month, day := at.In(c.Zone()).Date()
	return c.SpanOn(dimension, time.Date(year, month, day, 0, 0, 0, 0, time.UTC))
}

// SpanOn returns the period that holds a date, which is given as midnight UTC.
func (c Calendar) SpanOn(dimension Dimension, date time.Time) Span {
	cycle, repeats := cycles[dimension]
	if !repeats {
		return Always
	}
	first := cycle.firstDay(date)
	next := first.AddDate(0, cycle.months, cycle.days)
	zone := c.Zone()
	return Span{
		Period: Period(string(dimension) + ":" + cycle.label(first)), Dimension: dimension,
		Start: dayStart(first, zone), End: dayStart(next, zone),
	}
}

// SpanOf returns the bounds of a period that this calendar has named.
func (c Calendar) SpanOf(period Period) Span {
	cycle, repeats := cycles[period.Dimension()]
	if !repeats {
		return Always
	}
	return c.SpanOn(period.Dimension(), cycle.parse(period.Label()))
}

// Before returns the period that ends as a span begins.
func (c Calendar) Before(span Span) Span {
	return c.SpanAt(span.Dimension, span.Start.Add(-time.Millisecond))
}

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

// Period names a stretch of time: Forever, "daily:2027-01-15", "weekly:2027-W02" or "monthly:2027-01".
type Period string

// Forever is the period of the all-time board.
const Forever = Period(AllTime)

// Dimension returns the period's length.
func (p Period) Dimension() Dimension {
	name, _, _ := strings.Cut(string(p), ":")
	return Dimension(name)
}

// Label returns the period without its dimension, such as "2027-W02".
func (p Period) Label() string { return string(p[strings.IndexByte(string(p), ':')+1:]) }

// Span is a period with its bounds, in the calendar's zone. Those of the all-time period are zero.
type Span struct {
	Period     Period
	Dimension  Dimension
	Start, End time.Time
}

// Always is the all-time span.
var Always = Span{Period: Forever, Dimension: AllTime}

// Expires returns when the span's board leaves the ranks.
func (s Span) Expires() time.Time { return s.Start.Add(cycles[s.Dimension].lifetime) }

// ExpiredAt reports whether the span's board has left the ranks by then.
func (s Span) ExpiredAt(now time.Time) bool { return s.Period != Forever && !now.Before(s.Expires()) }

// Days are the dates on which a period begins and ends. Both are empty for all time.
type Days struct {
	First string `json:"first_day,omitempty"`
	Last  string `json:"last_day,omitempty"`
}

// Days returns the span's dates, so that a page can name it and step to its neighbours.
func (s Span) Days() Days {
	if s.Period == Forever {
		return Days{}
	}
	return Days{s.Start.Format(time.DateOnly), s.End.Add(-time.Millisecond).Format(time.DateOnly)}
}
