package calendar

import (
	"strings"
	"time"
)

// Period names a stretch of time: Forever, "daily:2027-01-15", "weekly:2027-W02", "monthly:2027-01" or "season:3".
type Period string

// Forever is the period of the all-time board.
const Forever = Period(AllTime)

func periodOf(dimension Dimension, label string) Period {
	return Period(string(dimension) + ":" + label)
}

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

	firstDay, lastDay time.Time
	expires           time.Time
}

// Always is the all-time span.
var Always = Span{Period: Forever, Dimension: AllTime}

// Holds reports whether a moment falls within the span.
func (s Span) Holds(at time.Time) bool {
	return s.Period == Forever || !at.Before(s.Start) && at.Before(s.End)
}

// EndedAt reports whether the span is over by then.
func (s Span) EndedAt(now time.Time) bool { return s.Period != Forever && !now.Before(s.End) }

// Expires returns when the span's board leaves the ranks.
func (s Span) Expires() time.Time { return s.expires }

// ExpiredAt reports whether the span's board has left the ranks by then.
func (s Span) ExpiredAt(now time.Time) bool { return s.Period != Forever && !now.Before(s.expires) }

// Days are the dates on which a period begins and ends. Both are empty for all time.
type Days struct {
	First string `json:"first_day,omitempty"`
	Last  string `json:"last_day,omitempty"`
}

// Days returns the span's dates, so that a page can name it.
func (s Span) Days() Days {
	if s.Period == Forever {
		return Days{}
	}
	return Days{s.firstDay.Format(time.DateOnly), s.lastDay.Format(time.DateOnly)}
}
