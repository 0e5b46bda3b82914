// Package calendar is the only code that knows periods. It turns a moment into a period, and a period into
// its bounds and its expiry. The stores and the pages are told the answers.
package calendar

import (
	"time"

	"ladder/backend/calendar/zones"
)

// Calendar is a game's value of time: which periods it has boards for, and when they begin.
// Its JSON form is a stored format.
type Calendar struct {
	Dimensions   []Dimension `json:"dimensions"` // in the order of the list Dimensions, and always ending with AllTime
	Timezone     string      `json:"timezone"`
	DayStartsAt  TimeOfDay   `json:"day_starts_at"` // weeks and months start at that time too
	WeekStartsOn Weekday     `json:"week_starts_on"`
	Seasons      *Seasons    `json:"season"` // set if, and only if, Dimensions has Season
}

// The years that a period may be asked for.
const (
	FirstYear = 1970
	LastYear  = 9000
)

// Zone returns the calendar's time zone.
func (c Calendar) Zone() *time.Location { return zones.Stored(c.Timezone) }

// Grain is a stretch of time that meets at most two periods of a dimension. A store may therefore group scores
// by it, and find all their periods from the earliest and the latest of each group.
func (c Calendar) Grain() time.Duration {
	const usual = 15 * time.Minute
	if c.Seasons == nil {
		return usual
	}
	return min(usual, c.Seasons.Every.roughly())
}

// SpanAt returns the period that a moment falls in. Before the first season it returns that season, which
// does not hold the moment.
func (c Calendar) SpanAt(dimension Dimension, at time.Time) Span {
	switch dimension {
	case AllTime:
		return Always
	case Season:
		return c.season(c.Seasons.numberAt(at, c.Zone()))
	}
	date := c.dateAt(at)
	span := c.SpanOn(dimension, date)
	if !at.Before(span.End) { // the next period has begun, and the clocks have since gone back
		return c.SpanOn(dimension, date.Add(day))
	}
	return span
}

// dateAt returns the date that a moment belongs to, which before DayStartsAt is the previous one.
func (c Calendar) dateAt(at time.Time) time.Time {
	return WallTime(at.In(c.Zone())).Add(-c.DayStartsAt.SinceMidnight()).Truncate(day)
}

// SpanOn returns the period that holds a date, which is given as midnight UTC. Of several seasons, it is the
// one in the middle of that day.
func (c Calendar) SpanOn(dimension Dimension, date time.Time) Span {
	switch dimension {
	case AllTime:
		return Always
	case Season:
		return c.SpanAt(Season, c.startOf(date).Add(day/2))
	}
	cycle := cycles[dimension]
	first := cycle.firstDay(date, c.WeekStartsOn)
	next := first.AddDate(0, cycle.months, cycle.days)
	start := c.startOf(first)
	return Span{
		Period: periodOf(dimension, cycle.label(first)), Dimension: dimension, Start: start, End: c.startOf(next),
		firstDay: first, lastDay: next.Add(-day), expires: start.Add(cycle.lifetime),
	}
}

func (c Calendar) startOf(date time.Time) time.Time {
	return firstMoment(date.Add(c.DayStartsAt.SinceMidnight()), c.Zone())
}

// SpanOf returns the bounds of a period that this calendar has named.
func (c Calendar) SpanOf(period Period) Span {
	if cycle, repeats := cycles[period.Dimension()]; repeats {
		return c.SpanOn(period.Dimension(), cycle.parse(period.Label()))
	}
	if period.Dimension() == Season && c.Seasons != nil {
		return c.season(c.Seasons.parse(period.Label()))
	}
	return Always
}

// Find returns the period that has a label, and reports whether there is one.
func (c Calendar) Find(dimension Dimension, label string) (Span, bool) {
	span := c.SpanOf(periodOf(dimension, label))
	isInRange := span.End.Year() >= FirstYear && span.Start.Year() <= LastYear
	return span, span.Period.Label() == label && (isInRange || dimension == AllTime)
}

// Before returns the period that ends as a span begins. The first season has none, and gets itself.
func (c Calendar) Before(span Span) Span {
	return c.SpanAt(span.Dimension, span.Start.Add(-time.Millisecond))
}

// After returns the period that begins as a span ends.
func (c Calendar) After(span Span) Span { return c.SpanAt(span.Dimension, span.End) }

// LastBoundary returns the latest end of a period that is not after a moment. No later score is in a period
// that has ended.
func (c Calendar) LastBoundary(at time.Time) (boundary time.Time) {
	for _, dimension := range c.Dimensions {
		if span := c.SpanAt(dimension, at); span.Holds(at) && span.Start.After(boundary) {
			boundary = span.Start
		}
	}
	return boundary
}
