package sheets

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"ladder/backend"
)

// dateStyle is how a file writes dates.
type dateStyle struct {
	zoneStyle
	order       string        // as chosen
	dayStart    time.Duration // after midnight; a date with no time means that moment, or it would count for the day before
	seen        dateOrders
	hasYearLast bool // some date has its day and month in numbers before its year
}

// dateOrders holds the orders that a file's dates have shown.
type dateOrders struct {
	dayFirst   bool // 25/03/2026 was seen
	monthFirst bool // 03/25/2026 was seen
}

func newDateStyle(want *request, heading string) dateStyle {
	return dateStyle{zoneStyle: newZoneStyle(want, heading), order: want.Dates, dayStart: want.rules.DayStartsAt.SinceMidnight()}
}

var (
	yearFirst   = regexp.MustCompile(`^(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?: ?[日号])?(?: ?(?:星期|周).)?`)
	yearLast    = regexp.MustCompile(`^(\d\d?)([-/.])(\d\d?)([-/.])(\d{4}|\d\d\b)`)
	compactDate = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)(?:$|[ t])`)
	namedMonth  = regexp.MustCompile(`^(?:[a-z]+, )?(?:(\d\d?)[ -]([a-z]{3})[a-z]*\.?|([a-z]{3})[a-z]*\.? (\d\d?)),?[ -](\d{4}|\d\d(?:$| ))`)
	timeOfDay   = regexp.MustCompile(`^,?(?: at)?[ t]*(?:(上午|下午)? ?(\d\d?)[:时点](\d\d)(?:[:分](\d\d)(?:[.,](\d{1,9}))?秒?|分)? ?([ap]m|[ap]\. ?m\.|上午|下午)?)? ?(.*)$`)
)

var monthNumbers = map[string]int{
	"jan": 1, "feb": 2, "mar": 3, "apr": 4, "may": 5, "jun": 6,
	"jul": 7, "aug": 8, "sep": 9, "oct": 10, "nov": 11, "dec": 12,
}

func looksLikeDate(cell string) bool {
	cell = fold(cell)
	if parts := namedMonth.FindStringSubmatch(cell); parts != nil {
		return monthNumbers[parts[2]+parts[3]] != 0
	}
	_, isYearLast := cutYearLast(cell)
	return isYearLast || yearFirst.MatchString(cell)
}

// numericDate is a date such as 3/14/2026, before its order is known.
type numericDate struct {
	first, second int
	year          string
	isDotted      bool
	rest          string
}

func cutYearLast(cell string) (numericDate, bool) {
	if len(cell) < len("1/1/26") || isDigits(cell[:3]) {
		return numericDate{}, false
	}
	parts := yearLast.FindStringSubmatch(cell)
	if parts == nil {
		return numericDate{}, false
	}
	// Times are written 1.02.35 too, so a short year between dots needs a day and a month of two digits.
	if len(parts[5]) == 2 && (parts[2] != parts[4] || parts[2] == "." && len(parts[0]) < len("01.02.26")) {
		return numericDate{}, false
	}
	return numericDate{integer(parts[1]), integer(parts[3]), parts[5], parts[2] == ".", cell[len(parts[0]):]}, true
}

// ownOrder returns the order that a date shows by itself, or "". 26/3/14 shows none, since it is more likely to
// start with its year than to be from 2014.
func (d numericDate) ownOrder() string {
	mayStartWithYear := len(d.year) == 2 && !d.isDotted && d.first > integer(d.year)
	switch {
	case d.first > 12 && !mayStartWithYear:
		return dayFirst
	case d.first <= 12 && d.second > 12:
		return monthFirst
	default:
		return ""
	}
}

func (s *dateStyle) observe(cell string) {
	if cell == "" || startsWithYear(cell) {
		return
	}
	date, ok := cutYearLast(optional(cell))
	if !ok {
		return
	}
	s.hasYearLast = true
	switch date.ownOrder() {
	case dayFirst:
		s.seen.dayFirst = true
	case monthFirst:
		s.seen.monthFirst = true
	}
}

func startsWithYear(cell string) bool { return len(cell) > 4 && isDigits(cell[:4]) }

// fileOrder returns the order that is chosen, or else the only one that the file has shown, or "".
func (s *dateStyle) fileOrder() string {
	switch {
	case s.order != "" || s.seen.dayFirst == s.seen.monthFirst:
		return s.order
	case s.seen.dayFirst:
		return dayFirst
	default:
		return monthFirst
	}
}

// shownOrder returns the file's order where it matters.
func (s *dateStyle) shownOrder() string {
	if !s.hasYearLast {
		return ""
	}
	return s.fileOrder()
}

// orderOf returns the order to read a date in, or "" if the caller has to say.
func (s *dateStyle) orderOf(date numericDate) string {
	order := cmp.Or(s.order, date.ownOrder(), s.fileOrder())
	isPlainlyDotted := date.isDotted && !s.seen.monthFirst // nobody puts the month first between dots
	if order == "" && (date.first == date.second || isPlainlyDotted) {
		return dayFirst
	}
	return order
}

// instant reads a cell, and returns the time in UTC. It is zero for a cell that gives none.
func (s *dateStyle) instant(cell string) (time.Time, *backend.Error) {
	if instant, hasOffset, ok := standardTime(cell); ok {
		if hasOffset {
			return instant.UTC(), nil
		}
		return s.place(instant, "")
	}
	cell = optional(cell)
	if cell == "" {
		return time.Time{}, nil
	}
	if isDigits(cell) && (len(cell) == 10 || len(cell) == 13) && cell[0] == '1' { // Unix seconds or milliseconds
		milliseconds, _ := strconv.ParseInt((cell + "000")[:13], 10, 64)
		return time.UnixMilli(milliseconds).UTC(), nil
	}
	wall, zone, fault := s.wallClock(cell)
	if fault != nil {
		return time.Time{}, fault
	}
	return s.place(wall, zone)
}

// standardTime is the quick way to read what programs write: RFC 3339, perhaps with a space or with no offset.
// Without it, an export takes over twice as long to read.
func standardTime(cell string) (_ time.Time, hasOffset, ok bool) {
	if len(cell) < len(time.DateTime) || cell[4] != '-' || cell[13] != ':' {
		return time.Time{}, false, false
	}
	layout := time.RFC3339
	if cell[10] == ' ' {
		layout = time.DateTime + "Z07:00"
	}
	hasOffset = strings.ContainsAny(cell[len(time.DateTime):], "Z+-")
	if !hasOffset {
		layout = layout[:len(time.DateTime)]
	}
	parsed, err := time.ParseInLocation(layout, cell, time.UTC)
	return parsed, hasOffset, err == nil
}

// day reads a folded cell as the date that it shows, whatever time follows.
func (s *dateStyle) day(cell string) (string, *backend.Error) {
	if cell == "" {
		return "", nil
	}
	wall, _, fault := s.wallClock(cell)
	if fault == errNotDate {
		return "", errNotDay
	}
	if fault != nil {
		return "", fault
	}
	return wall.Format(time.DateOnly), nil
}

// wallClock returns the date and time that a folded cell shows, as if in UTC, and the zone that it names.
func (s *dateStyle) wallClock(cell string) (wall time.Time, zone string, fault *backend.Error) {
	year, month, day, rest, fault := s.cutDate(cell)
	if fault != nil {
		return time.Time{}, "", fault
	}
	midnight := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	sinceMidnight, zone, isTime := parseTimeOfDay(rest)
	if int(midnight.Month()) != month || midnight.Day() != day || !isTime {
		return time.Time{}, "", errNotDate
	}
	if !hasDigit(rest) {
		sinceMidnight = s.dayStart
	}
	return midnight.Add(sinceMidnight), zone, nil
}

func (s *dateStyle) cutDate(cell string) (year, month, day int, rest string, fault *backend.Error) {
	if date, ok := cutYearLast(cell); ok {
		switch s.orderOf(date) {
		case dayFirst:
			return fullYear(date.year), date.second, date.first, date.rest, nil
		case monthFirst:
			return fullYear(date.year), date.first, date.second, date.rest, nil
		}
		if date.second > 12 || date.first*date.second == 0 {
			return 0, 0, 0, "", errNotDate
		}
		return 0, 0, 0, "", errDateOrder
	}
	for _, pattern := range []*regexp.Regexp{yearFirst, compactDate} {
		if parts := pattern.FindStringSubmatch(cell); parts != nil {
			return integer(parts[1]), integer(parts[2]), integer(parts[3]), cell[len(parts[0]):], nil
		}
	}
	if parts := namedMonth.FindStringSubmatch(cell); parts != nil {
		year = fullYear(strings.TrimSpace(parts[5]))
		return year, monthNumbers[parts[2]+parts[3]], integer(parts[1] + parts[4]), cell[len(parts[0]):], nil
	}
	return 0, 0, 0, "", errNotDate
}

// fullYear puts a year of two digits between 1969 and 2068, as POSIX does.
func fullYear(digits string) int {
	year := integer(digits)
	switch {
	case len(digits) > 2:
		return year
	case year < 69:
		return 2000 + year
	default:
		return 1900 + year
	}
}

// parseTimeOfDay reads what follows a date, which may be nothing.
func parseTimeOfDay(text string) (sinceMidnight time.Duration, zone string, ok bool) {
	parts := timeOfDay.FindStringSubmatch(text)
	if parts == nil {
		return 0, "", false
	}
	hour, minute, second := integer(parts[2]), integer(parts[3]), integer(parts[4])
	half := cmp.Or(parts[1], parts[6])
	zone = parts[7]
	badHour := hour > 23 || half != "" && hour > 12
	badZone := zone != "" && (parts[2] == "" || !isZone(zone))
	if badHour || minute > 59 || second > 59 || badZone {
		return 0, "", false
	}
	switch {
	case half == "":
	case half[0] == 'a', half == "上午":
		hour %= 12
	default:
		hour = hour%12 + 12
	}
	nanoseconds := integer((parts[5] + "000000000")[:9])
	return time.Duration((hour*60+minute)*60+second)*time.Second + time.Duration(nanoseconds), zone, true
}

// timeOfDayAlone reads a folded cell that has a time and no date.
func timeOfDayAlone(cell string) (time.Duration, bool) {
	sinceMidnight, zone, ok := parseTimeOfDay(cell)
	return sinceMidnight, ok && zone == "" && hasDigit(cell)
}

// integer reads digits that a pattern has matched; an optional part that is missing is 0.
func integer(digits string) int {
	value, _ := strconv.Atoi(cmp.Or(digits, "0"))
	return value
}
