package calendar

import (
	"fmt"
	"slices"
	"time"
)

// TimeOfDay is a reading of the wall clock, in minutes after midnight. Its text is like "04:00".
type TimeOfDay int

// SinceMidnight returns the reading as a length of time.
func (t TimeOfDay) SinceMidnight() time.Duration { return time.Duration(t) * time.Minute }

// MarshalText writes hours and minutes.
func (t TimeOfDay) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%02d:%02d", t/60, t%60), nil
}

// UnmarshalText reads hours and minutes.
func (t *TimeOfDay) UnmarshalText(text []byte) error {
	parsed, err := time.Parse("15:04", string(text))
	*t = TimeOfDay(60*parsed.Hour() + parsed.Minute())
	return err
}

// Weekday counts the days after Monday, so that a calendar that names none has ISO weeks.
type Weekday int

// Weekdays has the name of each Weekday.
var Weekdays = []string{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}

// MarshalText writes the day's name.
func (w Weekday) MarshalText() ([]byte, error) { return []byte(Weekdays[w]), nil }

// UnmarshalText reads the day's name.
func (w *Weekday) UnmarshalText(text []byte) error {
	i := slices.Index(Weekdays, string(text))
	if i < 0 {
		return fmt.Errorf("%q is not a day of the week", text)
	}
	*w = Weekday(i)
	return nil
}

// lastBy returns the latest date, up to and including the given one, that falls on this day of the week.
func (w Weekday) lastBy(date time.Time) time.Time {
	sinceMonday := int(date.Weekday()) + 6
	return date.AddDate(0, 0, -(sinceMonday+7-int(w))%7)
}

// OffsetAt returns how far ahead of UTC the clocks of a moment's zone are.
func OffsetAt(at time.Time) time.Duration {
	_, seconds := at.Zone()
	return time.Duration(seconds) * time.Second
}

// WallTime returns what the clocks show at a moment, written as a time in UTC.
func WallTime(at time.Time) time.Time { return at.UTC().Add(OffsetAt(at)) }

// firstMoment returns when the clocks first reach a wall time: the earlier moment if they show it twice, and
// the moment of their jump if they skip it. time.Date promises neither.
func firstMoment(wall time.Time, zone *time.Location) time.Time {
	before, after := OffsetAt(wall.Add(-day).In(zone)), OffsetAt(wall.Add(day).In(zone))
	earlier := wall.Add(-max(before, after)).In(zone)
	later := wall.Add(-min(before, after)).In(zone)
	switch {
	case WallTime(earlier).Equal(wall):
		return earlier
	case WallTime(later).Equal(wall):
		return later
	default:
		jump, _ := later.ZoneBounds()
		return jump
	}
}
