package calendar

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Seasons follow one another without a gap, and are numbered from 1.
type Seasons struct {
	StartsAt time.Time `json:"starts_at"`
	Every    Length    `json:"every"`
}

// Length is how long a season lasts. Its text is like "90m", "12h", "10d", "6w" or "3mo".
type Length struct {
	Count int
	Unit  string
}

// units has the usual length of each unit. From a day up, the real one follows the wall clock.
var units = map[string]time.Duration{"m": time.Minute, "h": time.Hour, "d": day, "w": 7 * day, "mo": 730 * time.Hour}

const (
	longestSeason = 120 * 730 * time.Hour // ten years
	// A season's board stays in the ranks for as long again as the season lasted, within these bounds.
	shortestStay = 5 * time.Minute
	longestStay  = 30 * day
)

// MarshalText writes the count and the unit.
func (l Length) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%d%s", l.Count, l.Unit), nil }

// UnmarshalText reads a length from one minute to ten years.
func (l *Length) UnmarshalText(text []byte) error {
	unit := strings.TrimLeft(string(text), "0123456789")
	count, err := strconv.Atoi(strings.TrimSuffix(string(text), unit))
	if err != nil || count < 1 || units[unit] == 0 || count > int(longestSeason/units[unit]) {
		return fmt.Errorf("%q is not the length of a season", text)
	}
	*l = Length{count, unit}
	return nil
}

func (l Length) roughly() time.Duration { return time.Duration(l.Count) * units[l.Unit] }

// startOf returns when a season begins. It counts from the first, so that a short month or a change of the
// clocks moves no later season.
func (s *Seasons) startOf(number int, zone *time.Location) time.Time {
	first, passed := s.StartsAt.In(zone), (number-1)*s.Every.Count
	switch unit := units[s.Every.Unit]; {
	case unit < day, number == 1:
		return time.UnixMilli(first.UnixMilli() + int64(passed)*unit.Milliseconds()).In(zone)
	case s.Every.Unit == "mo":
		return firstMoment(addMonths(WallTime(first), passed), zone)
	default:
		return firstMoment(WallTime(first).AddDate(0, 0, passed*int(unit/day)), zone)
	}
}

// addMonths keeps the day of the month, or takes the last one of a month that is too short.
func addMonths(wall time.Time, months int) time.Time {
	later := wall.AddDate(0, months, 0)
	if later.Day() != wall.Day() {
		return later.AddDate(0, 0, -later.Day())
	}
	return later
}

// guessNumber is near the number of the season at a moment.
func (s *Seasons) guessNumber(at time.Time) int {
	return 1 + int(max(0, at.UnixMilli()-s.StartsAt.UnixMilli())/s.Every.roughly().Milliseconds())
}

// numberAt returns the season that holds a moment, or 1 if none has begun.
func (s *Seasons) numberAt(at time.Time, zone *time.Location) int {
	number := s.guessNumber(at)
	for number > 1 && at.Before(s.startOf(number, zone)) {
		number--
	}
	for !at.Before(s.startOf(number+1, zone)) {
		number++
	}
	return number
}

// parse returns the number that a label has, or the nearest one whose season has a date.
func (s *Seasons) parse(label string) int {
	number, _ := strconv.Atoi(label) // Calendar.Find notices a label that is not a season's own
	return max(1, min(number, s.guessNumber(time.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC))))
}

// IsBeforeSeasons reports whether a date, given as midnight UTC, is over before the first season starts.
func (c Calendar) IsBeforeSeasons(date time.Time) bool {
	return date.Before(c.dateAt(c.Seasons.StartsAt))
}

func (c Calendar) season(number int) Span {
	zone := c.Zone()
	start, end := c.Seasons.startOf(number, zone), c.Seasons.startOf(number+1, zone)
	stay := max(shortestStay, min(c.Seasons.Every.roughly(), longestStay))
	return Span{
		Period: periodOf(Season, strconv.Itoa(number)), Dimension: Season, Start: start, End: end,
		firstDay: c.dateAt(start), lastDay: c.dateAt(end.Add(-time.Millisecond)), expires: end.Add(stay),
	}
}
