package sheets

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"ladder/backend"
	"ladder/backend/calendar/zones"
)

// dateStyle is how one column writes dates.
type dateStyle struct {
	zone       *time.Location
	dayFirst   bool // 25/03/2026 was seen
	monthFirst bool // 03/25/2026 was seen
}

var (
	yearFirst   = regexp.MustCompile(`^(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?: ?[日号])?`)
	yearLast    = regexp.MustCompile(`^(\d\d?)([-/.])(\d\d?)[-/.](\d{4})`)
	compactDate = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)(?:$|[ t])`)
	namedMonth  = regexp.MustCompile(`^(?:[a-z]+, )?(?:(\d\d?)[ -]([a-z]{3})[a-z]*\.?|([a-z]{3})[a-z]*\.? (\d\d?)),?[ -](\d{4})`)
	timeOfDay   = regexp.MustCompile(`^,?[ t]*(?:(上午|下午)? ?(\d\d?)[:时点](\d\d)(?:[:分](\d\d)(?:[.,](\d{1,9}))?秒?|分)? ?([ap]m)?)? ?(.*)$`)
	zoneOffset  = regexp.MustCompile(`^(?:z|utc|gmt|(?:utc|gmt)? ?([+-])(\d\d?)(?::?([0-5]\d))?)$`)
)

var monthNumbers = map[string]int{
	"jan": 1, "feb": 2, "mar": 3, "apr": 4, "may": 5, "jun": 6,
	"jul": 7, "aug": 8, "sep": 9, "oct": 10, "nov": 11, "dec": 12,
}

func looksLikeDate(cell string) bool {
	if value, ok := parseSerial(cell); ok {
		return value.isDate()
	}
	cell = fold(cell)
	return yearFirst.MatchString(cell) || yearLast.MatchString(cell) || namedMonth.MatchString(cell)
}

func (s *dateStyle) observe(cell string) {
	if parts := yearLast.FindStringSubmatch(fold(cell)); parts != nil {
		s.dayFirst = s.dayFirst || integer(parts[1]) > 12
		s.monthFirst = s.monthFirst || integer(parts[3]) > 12
	}
}

// adoptZone takes a zone that the header names, as in "submitted_at (Asia/Shanghai)" or "(UTC+8)".
func (s *dateStyle) adoptZone(heading string) {
	match := bracketed.FindStringSubmatch(strings.NewReplacer("（", "(", "）", ")").Replace(heading))
	if match == nil {
		return
	}
	s.zone = cmp.Or(fixedZone(fold(match[1])), namedZone(match[1]), s.zone)
}

// namedZone leaves out short names such as EST, which people use for several zones.
func namedZone(name string) *time.Location {
	if zone, ok := zones.Find(name); ok && (name == "UTC" || strings.Contains(name, "/")) {
		return zone
	}
	return nil
}

func fixedZone(text string) *time.Location {
	parts := zoneOffset.FindStringSubmatch(text)
	if parts == nil || integer(parts[2]) > 14 {
		return nil
	}
	offset := (integer(parts[2])*60 + integer(parts[3])) * 60
	if parts[1] == "-" {
		offset = -offset
	}
	return time.FixedZone("", offset)
}

// instant reads a folded cell, and returns the time in UTC.
func (s *dateStyle) instant(cell string) (time.Time, *backend.Error) {
	if cell == "" {
		return time.Time{}, nil
	}
	if value, ok := parseSerial(cell); ok {
		if wall, ok := value.wallClock(); ok {
			return inZone(wall, s.zone)
		}
		return time.Time{}, errNotDate
	}
	if instant, ok := exactInstant(cell); ok {
		return instant.UTC(), nil
	}
	year, month, day, rest, fault := s.cutDate(cell)
	if fault != nil {
		return time.Time{}, fault
	}
	midnight := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	sinceMidnight, zone := s.parseTimeOfDay(rest)
	if int(midnight.Month()) != month || midnight.Day() != day || zone == nil {
		return time.Time{}, errNotDate
	}
	return inZone(midnight.Add(sinceMidnight), zone)
}

// day reads a folded cell as the date that it shows, whatever time follows.
func (s *dateStyle) day(cell string) (string, *backend.Error) {
	if cell == "" {
		return "", nil
	}
	if value, ok := parseSerial(cell); ok {
		if wall, ok := value.wallClock(); ok {
			return wall.Format(time.DateOnly), nil
		}
		return "", errNotDay
	}
	year, month, day, rest, fault := s.cutDate(cell)
	if fault == errAmbiguousDate {
		return "", fault
	}
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if _, zone := s.parseTimeOfDay(rest); fault != nil || int(date.Month()) != month || date.Day() != day || zone == nil {
		return "", errNotDay
	}
	return date.Format(time.DateOnly), nil
}

// exactInstant reads what programs write: RFC 3339, or Unix time in seconds or milliseconds.
func exactInstant(cell string) (time.Time, bool) {
	if isDigits(cell) && (len(cell) == 10 || len(cell) == 13) && cell[0] == '1' {
		milliseconds, err := strconv.ParseInt((cell + "000")[:13], 10, 64)
		return time.UnixMilli(milliseconds), err == nil
	}
	instant, err := time.Parse(time.RFC3339, strings.ToUpper(strings.Replace(cell, " ", "T", 1)))
	return instant, err == nil
}

func (s *dateStyle) cutDate(cell string) (year, month, day int, rest string, fault *backend.Error) {
	for _, pattern := range []*regexp.Regexp{yearFirst, compactDate} {
		if parts := pattern.FindStringSubmatch(cell); parts != nil {
			return integer(parts[1]), integer(parts[2]), integer(parts[3]), cell[len(parts[0]):], nil
		}
	}
	if parts := namedMonth.FindStringSubmatch(cell); parts != nil {
		return integer(parts[5]), monthNumbers[parts[2]+parts[3]], integer(parts[1] + parts[4]), cell[len(parts[0]):], nil
	}
	parts := yearLast.FindStringSubmatch(cell)
	if parts == nil {
		return 0, 0, 0, "", errNotDate
	}
	first, second, year := integer(parts[1]), integer(parts[3]), integer(parts[4])
	rest = cell[len(parts[0]):]
	dotted := parts[2] == "." // nobody puts the month first between dots
	switch {
	case first > 12, first == second, (s.dayFirst || dotted) && !s.monthFirst:
		return year, second, first, rest, nil
	case second > 12, s.monthFirst && !s.dayFirst:
		return year, first, second, rest, nil
	default:
		return 0, 0, 0, "", errAmbiguousDate
	}
}

// parseTimeOfDay reads what follows a date. The zone is nil if that is not a time.
func (s *dateStyle) parseTimeOfDay(text string) (time.Duration, *time.Location) {
	parts := timeOfDay.FindStringSubmatch(text)
	if parts == nil {
		return 0, nil
	}
	hour, minute, second := integer(parts[2]), integer(parts[3]), integer(parts[4])
	half := parts[1] + parts[6]
	offset := parts[7]
	badHour := hour > 23 || half != "" && hour > 12
	onlyOffset := parts[2] == "" && offset != ""
	if badHour || minute > 59 || second > 59 || onlyOffset {
		return 0, nil
	}
	switch half {
	case "am", "上午":
		hour %= 12
	case "pm", "下午":
		hour = hour%12 + 12
	}
	nanoseconds := integer((parts[5] + "000000000")[:9])
	sinceMidnight := time.Duration((hour*60+minute)*60+second)*time.Second + time.Duration(nanoseconds)
	if offset != "" {
		return sinceMidnight, fixedZone(offset)
	}
	return sinceMidnight, s.zone
}

// inZone finds the one instant at which a zone's clocks showed wall, which is given as if in UTC.
func inZone(wall time.Time, zone *time.Location) (time.Time, *backend.Error) {
	var found time.Time
	// The offsets of the day before and the day after cover both sides of any change of the clocks.
	for _, shift := range []time.Duration{-24 * time.Hour, 24 * time.Hour} {
		candidate := wall.Add(-offsetAt(wall.Add(shift), zone))
		if !wallClockAt(candidate, zone).Equal(wall) {
			continue
		}
		if !found.IsZero() && !found.Equal(candidate) {
			return time.Time{}, errClockChange
		}
		found = candidate
	}
	if found.IsZero() {
		return found, errClockChange
	}
	return found, nil
}

func offsetAt(instant time.Time, zone *time.Location) time.Duration {
	_, seconds := instant.In(zone).Zone()
	return time.Duration(seconds) * time.Second
}

func wallClockAt(instant time.Time, zone *time.Location) time.Time {
	return instant.UTC().Add(offsetAt(instant, zone))
}

// integer reads digits that a pattern has matched; an optional part that is missing is 0.
func integer(digits string) int {
	value, _ := strconv.Atoi(cmp.Or(digits, "0"))
	return value
}
