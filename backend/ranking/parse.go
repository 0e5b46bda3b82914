package ranking

import (
	"encoding/json"
	"math/big"
	"regexp"
	"strconv"
	"time"

	"ladder/backend"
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
	if err != nil || date.Year() < 1970 || date.Year() > 9000 {
		return date, backend.ErrBadValue.On(field, backend.Text{English: "a date such as 2027-01-15", Chinese: "日期，例如 2027-01-15"}).
			Plainly("%[1]s must be a date between the years 1970 and 9000", "%[1]s必须是 1970 年到 9000 年之间的日期")
	}
	return date, nil
}
