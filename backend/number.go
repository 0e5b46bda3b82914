package backend

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
)

// MaxScore bounds every score and total, so that Redis and JavaScript hold them exactly.
const MaxScore = 1<<53 - 1

// Decimal is an exact fixed-point number: Units / 10^Places.
type Decimal struct {
	Units  int64
	Places int
}

// Seconds shows a count of milliseconds as seconds.
func Seconds(milliseconds int64) Decimal { return Decimal{milliseconds, 3} }

// IsZero lets JSON leave out an absent time.
func (d Decimal) IsZero() bool { return d.Units == 0 }

// String writes the number without trailing zeros.
func (d Decimal) String() string { return string(d.text()) }

// Clock writes a number of seconds as a time with all of its places, such as 1:23.450 or 2:05:00.
func (d Decimal) Clock() string {
	sign, units := "", d.Units
	if units < 0 {
		sign, units = "-", -units
	}
	scale := int64(math.Pow10(d.Places))
	seconds := units / scale
	text := fmt.Sprintf("%s%d:%02d", sign, seconds/60, seconds%60)
	if seconds >= 3600 {
		text = fmt.Sprintf("%s%d:%02d:%02d", sign, seconds/3600, seconds/60%60, seconds%60)
	}
	if d.Places > 0 {
		text += fmt.Sprintf(".%0*d", d.Places, units%scale)
	}
	return text
}

// MarshalJSON writes a JSON number with no rounding.
func (d Decimal) MarshalJSON() ([]byte, error) { return d.text(), nil }

func (d Decimal) text() []byte {
	return withPoint(strconv.AppendInt(make([]byte, 0, 24), d.Units, 10), d.Places)
}

// withPoint puts a decimal point into a whole number, so many places from its end, and drops trailing zeros.
func withPoint(text []byte, places int) []byte {
	if places == 0 {
		return text
	}
	firstDigit := 0
	if text[0] == '-' {
		firstDigit = 1
	}
	for len(text)-firstDigit <= places {
		text = slices.Insert(text, firstDigit, '0')
	}
	text = slices.Insert(text, len(text)-places, '.')
	return bytes.TrimSuffix(bytes.TrimRight(text, "0"), []byte("."))
}

// LongDecimal is a Decimal of any size, such as the sum of a group's scores.
type LongDecimal struct {
	Units  *big.Int
	Places int
}

// String writes the number without trailing zeros.
func (d LongDecimal) String() string { return string(withPoint(d.Units.Append(nil, 10), d.Places)) }

// MarshalJSON writes a JSON number with no rounding.
func (d LongDecimal) MarshalJSON() ([]byte, error) { return []byte(d.String()), nil }
