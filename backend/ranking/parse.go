package ranking

import (
	"encoding/json"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
)

// decimalText bounds the digits and the exponent, so that no input is costly to parse.
var decimalText = regexp.MustCompile(`^[+-]?(\d{1,40}(\.\d{0,40})?|\.\d{1,40})([eE][+-]?\d{1,3})?$`)

// ParseFixed reads decimal text as a count of 10^-places between low and high. It never rounds.
func ParseFixed(field, text string, places int, low, high int64) (int64, *backend.Error) {
	if text == "" {
		return 0, backend.ErrRequired.On(field)
	}
	scale := int64(1)
	for range places {
		scale *= 10
	}
	units, err := strconv.ParseInt(text, 10, 64)
	fits := err == nil && units <= backend.MaxScore/scale && units >= -backend.MaxScore/scale
	if fits {
		units *= scale
	} else {
		if !decimalText.MatchString(text) {
			return 0, backend.ErrNotANumber.On(field, text)
		}
		exact, _ := new(big.Rat).SetString(text)
		if !exact.Mul(exact, big.NewRat(scale, 1)).IsInt() {
			if places == 0 {
				return 0, backend.ErrNotWhole.On(field, text)
			}
			return 0, backend.ErrTooPrecise.On(field, places, text)
		}
		units, fits = exact.Num().Int64(), exact.Num().IsInt64()
	}
	if !fits || units < low || units > high {
		return 0, backend.OutOfRange(field,
			backend.Decimal{Units: low, Places: places}, backend.Decimal{Units: high, Places: places}, text)
	}
	return units, nil
}

// clockText is a time as in 1:23.456 or 2:05:00.
var clockText = regexp.MustCompile(`^(-?)(?:(\d{1,6}):([0-5]\d)|(\d{1,8})):([0-5]\d)(\.\d{1,40})?$`)

// parseSubmitted reads the score of a submission. A time may be given in seconds or as on a clock.
func parseSubmitted(game *backend.Game, text string) (int64, *backend.Error) {
	if game.Format != backend.AsTime {
		return ParseFixed("score", text, game.Decimals, game.MinScore, game.MaxScore)
	}
	text = strings.Trim(text, `" `) // in JSON it is a string
	units, err := ParseFixed("score", inSeconds(text), game.Decimals, game.MinScore, game.MaxScore)
	switch {
	case err == nil:
		return units, nil
	case err.Is(backend.ErrNotANumber):
		return 0, backend.ErrNotATime.On("score", text)
	case err.Is(backend.ErrOutOfRange) && game.MinScore > -backend.MaxScore && game.MaxScore < backend.MaxScore:
		return 0, backend.ErrOutOfRange.On("score", game.Points(game.MinScore).Clock(), game.Points(game.MaxScore).Clock(), text)
	default:
		return 0, err
	}
}

// inSeconds turns 1:23.456 into 83.456, and leaves any other text as it is.
func inSeconds(text string) string {
	match := clockText.FindStringSubmatch(text)
	if match == nil {
		return text
	}
	sign, fraction := match[1], match[6]
	hours, _ := strconv.Atoi(match[2]) // 0 if there are none
	minutes, _ := strconv.Atoi(match[3] + match[4])
	seconds, _ := strconv.Atoi(match[5])
	return sign + strconv.Itoa((hours*60+minutes)*60+seconds) + fraction
}

// parseScore reads a score in a game's settings, such as a bound or the start of a tier.
func parseScore(field string, number json.Number, game *backend.Game) (int64, *backend.Error) {
	return ParseFixed(field, string(number), game.Decimals, -backend.MaxScore, backend.MaxScore)
}

// ParseTime reads an RFC 3339 time, to the millisecond. Empty text gives the zero time.
func ParseTime(field, text string) (time.Time, *backend.Error) {
	if text == "" {
		return time.Time{}, nil
	}
	at, err := time.Parse(time.RFC3339, text)
	if year := at.UTC().Year(); err != nil || year < 1970 || year > 9999 {
		return time.Time{}, backend.ErrBadValue.On(field, backend.Text{
			English: "a time with its offset, such as 2027-01-15T18:00:00+08:00",
			Chinese: "带时区的时间，例如 2027-01-15T18:00:00+08:00",
		}).Plainly("%[1]s must be a date and time between the years 1970 and 9999", "%[1]s必须是 1970 年到 9999 年之间的日期和时间")
	}
	return backend.MillisOf(at).Time(), nil
}

// ParseDate reads a calendar date as midnight UTC.
func ParseDate(field, text string) (time.Time, *backend.Error) {
	date, err := time.Parse(time.DateOnly, text)
	if err != nil || date.Year() < calendar.FirstYear || date.Year() > calendar.LastYear {
		return date, backend.ErrBadValue.On(field, backend.Text{English: "a date such as 2027-01-15", Chinese: "日期，例如 2027-01-15"}).
			Plainly("%[1]s must be a date between the years 1970 and 9000", "%[1]s必须是 1970 年到 9000 年之间的日期")
	}
	return date, nil
}
