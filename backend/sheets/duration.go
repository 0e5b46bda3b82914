package sheets

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"ladder/backend"
)

// unitsOfTime gives the length of each unit of time, by each of its names.
var unitsOfTime = func() map[string]time.Duration {
	units := map[string]time.Duration{}
	for length, names := range map[time.Duration]string{
		time.Millisecond: "ms msec millis millisecond milliseconds 毫秒",
		time.Second:      `s sec secs second seconds 秒 秒钟 " ''`,
		time.Minute:      "m min mins minute minutes 分 分钟 分鐘 '",
		time.Hour:        "h hr hrs hour hours 时 小时 小時",
		24 * time.Hour:   "d day days 天",
	} {
		for name := range wordSet(names) {
			units[name] = length
		}
	}
	return units
}()

// durationStyle is how one column writes lengths of time.
type durationStyle struct {
	numbers   *numberStyle
	bareUnit  time.Duration // of a number with no unit; 0 if the header rules such numbers out
	clockUnit time.Duration // of the second part of 1:15
}

var (
	minutesClock = regexp.MustCompile(`^(?:m+:s+|min:sec|分:?秒|h+:m+:s+|时:?分:?秒)`)
	hoursClock   = regexp.MustCompile(`^(?:h+:m+|小?时:?分)`)
	noteFiller   = strings.NewReplacer("单位", " ", "格式", " ", "以", " ", "按", " ", "为", " ", "计", " ", "数", " ")
	clockTime    = regexp.MustCompile(`^(?:(\d{1,9}):)?(\d{1,9}):([0-5]\d)(?:[.,](\d{1,18}))?$`)
	amountOfUnit = regexp.MustCompile(`^(\d(?:[\d.,]*\d)?) ?([a-z]+|\p{Han}+|''|['"])?\.? ?`)
)

// newDurationStyle takes the unit from the header's remark, such as "minutes" or "单位:秒".
func newDurationStyle(numbers *numberStyle, note string) durationStyle {
	style := durationStyle{numbers: numbers, bareUnit: time.Second, clockUnit: time.Second}
	note = strings.TrimLeft(noteFiller.Replace(note), ": ")
	switch {
	case minutesClock.MatchString(note):
		style.bareUnit = 0
	case hoursClock.MatchString(note):
		style.bareUnit, style.clockUnit = 0, time.Minute
	default:
		for _, word := range headingWord.FindAllString(note, -1) {
			if unit, ok := unitsOfTime[word]; ok {
				style.bareUnit = unit
				break
			}
		}
		if style.bareUnit >= time.Hour {
			style.clockUnit = time.Minute
		}
	}
	return style
}

// seconds reads a folded cell as plain decimal text.
func (s durationStyle) seconds(cell string) (string, *backend.Error) {
	if cell == "" {
		return "", nil
	}
	sign, cell := cutSign(cell)
	number, fault := s.unsigned(cell)
	if fault == errNotNumber {
		fault = errNotDuration
	}
	return signed(sign, number), fault
}

func (s durationStyle) unsigned(cell string) (string, *backend.Error) {
	if strings.Contains(cell, ":") {
		return s.fromClock(cell)
	}
	if count, isSeconds := strings.CutSuffix(cell, "秒"); isSeconds && isDigits(count) { // in every row from 问卷星, and much quicker than fromUnits
		return plain(count, ""), nil
	}
	number, fault := s.numbers.unsigned(cell)
	switch {
	case fault == errNotNumber:
		return s.fromUnits(cell)
	case fault != nil || s.bareUnit == time.Second:
		return number, fault
	case s.bareUnit == 0:
		return "", errNotDuration
	default:
		return withoutNoise(decimalText(inSeconds(number, s.bareUnit))), nil
	}
}

// fromClock reads 1:15 and 0:01:15.5.
func (s durationStyle) fromClock(cell string) (string, *backend.Error) {
	parts := clockTime.FindStringSubmatch(cell)
	if parts == nil {
		return "", errNotDuration
	}
	first, middle := integer(parts[1]), integer(parts[2])
	unit := s.clockUnit
	if parts[1] != "" {
		unit = time.Second
		if middle >= 60 {
			return "", errNotDuration
		}
	}
	count := (int64(first)*60+int64(middle))*60 + int64(integer(parts[3]))
	number := plain(strconv.FormatInt(count, 10), parts[4])
	if unit == time.Second {
		return number, nil
	}
	return decimalText(inSeconds(number, unit)), nil
}

// fromUnits reads 50秒, 1分15秒, 1m15 and 1'15". Units go from large to small.
func (s durationStyle) fromUnits(cell string) (string, *backend.Error) {
	total := new(big.Rat)
	var previous time.Duration // the last unit
	for cell != "" || previous == 0 {
		parts := amountOfUnit.FindStringSubmatch(cell)
		if parts == nil {
			return "", errNotDuration
		}
		cell = cell[len(parts[0]):]
		unit := unitsOfTime[parts[2]]
		endsWithNoUnit := parts[2] == "" && cell == ""
		if endsWithNoUnit && (previous == time.Minute || previous == time.Hour) {
			unit = previous / 60
		}
		if unit == 0 || previous != 0 && unit >= previous {
			return "", errNotDuration
		}
		number, fault := s.numbers.unsigned(parts[1])
		if fault != nil {
			return "", fault
		}
		total.Add(total, inSeconds(number, unit))
		previous = unit
	}
	return decimalText(total), nil
}

func inSeconds(number string, unit time.Duration) *big.Rat {
	value := rational(number)
	return value.Mul(value, big.NewRat(int64(unit), int64(time.Second)))
}
