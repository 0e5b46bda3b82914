package sheets

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/calendar/zones"
)

// zoneStyle is where a file's clocks were.
type zoneStyle struct {
	zone     *time.Location // of times that name none
	isChosen bool           // so it also settles an abbreviation such as EST, which people use for several zones
	inHeader string         // such an abbreviation, for the whole column
}

var (
	zoneOffset         = regexp.MustCompile(`^(?:z|utc|gmt|(?:utc|gmt)? ?([+-])(\d\d?)(?::?([0-5]\d))?)$`)
	zoneAbbreviation   = regexp.MustCompile(`^[a-z]{2,5}$`)
	headerAbbreviation = regexp.MustCompile(`^[A-Z]{1,3}T$`)
)

// newZoneStyle takes a zone that the header names, as in "submitted_at (Asia/Shanghai)" or "(UTC+8)".
func newZoneStyle(want *request, heading string) zoneStyle {
	style := zoneStyle{zone: want.zone, isChosen: want.Timezone != ""}
	match := bracketed.FindStringSubmatch(strings.NewReplacer("（", "(", "）", ")").Replace(heading))
	if match == nil {
		return style
	}
	if zone := cmp.Or(namedZone(match[1]), fixedZone(fold(match[1]))); zone != nil {
		style.zone = zone
	} else if headerAbbreviation.MatchString(match[1]) {
		style.inHeader = match[1]
	}
	return style
}

// namedZone leaves out short names such as EST.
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

func isZone(text string) bool {
	return zoneAbbreviation.MatchString(text) || zoneOffset.MatchString(text)
}

// place finds the instant at which the clocks showed wall, given the zone that its cell names, if any.
func (s *zoneStyle) place(wall time.Time, named string) (time.Time, *backend.Error) {
	if named == "" {
		if s.inHeader != "" && !s.isChosen && !usesAbbreviation(s.zone, s.inHeader, wall.Year()) {
			return time.Time{}, errWhichZone
		}
		return inZone(wall, s.zone, "")
	}
	switch fixed := fixedZone(named); {
	case fixed != nil:
		return wall.Add(-calendar.OffsetAt(wall.In(fixed))), nil
	case !zoneAbbreviation.MatchString(named):
		return time.Time{}, errNotDate
	case !s.isChosen:
		return time.Time{}, errWhichZone
	default:
		return inZone(wall, s.zone, named)
	}
}

// usesAbbreviation reports whether a zone goes by a short name in winter or in summer.
func usesAbbreviation(zone *time.Location, abbreviation string, year int) bool {
	january, _ := time.Date(year, time.January, 1, 0, 0, 0, 0, zone).Zone()
	july, _ := time.Date(year, time.July, 1, 0, 0, 0, 0, zone).Zone()
	return abbreviation == january || abbreviation == july
}

// inZone finds the one instant at which a zone's clocks showed wall, which is given as if in UTC. In an hour
// that is repeated, an abbreviation such as EDT says which is meant.
func inZone(wall time.Time, zone *time.Location, abbreviation string) (time.Time, *backend.Error) {
	// The offsets of the day before and the day after cover both sides of any change of the clocks.
	before, after := calendar.OffsetAt(wall.Add(-24*time.Hour).In(zone)), calendar.OffsetAt(wall.Add(24*time.Hour).In(zone))
	if before == after {
		return wall.Add(-before), nil
	}
	var found []time.Time
	for _, offset := range []time.Duration{before, after} {
		candidate := wall.Add(-offset)
		if !calendar.WallTime(candidate.In(zone)).Equal(wall) {
			continue
		}
		if name, _ := candidate.In(zone).Zone(); strings.EqualFold(name, abbreviation) {
			return candidate, nil
		}
		found = append(found, candidate)
	}
	if len(found) != 1 {
		return time.Time{}, errClockChange
	}
	return found[0], nil
}
