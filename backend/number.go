package backend

import (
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

// MarshalJSON writes a JSON number with no rounding.
func (d Decimal) MarshalJSON() ([]byte, error) { return d.text(), nil }

func (d Decimal) text() []byte {
	for d.Places > 0 && d.Units%10 == 0 {
		d.Units /= 10
		d.Places--
	}
	text := strconv.AppendInt(make([]byte, 0, 24), d.Units, 10)
	if d.Places == 0 {
		return text
	}
	firstDigit := 0
	if d.Units < 0 {
		firstDigit = 1
	}
	for len(text)-firstDigit <= d.Places {
		text = slices.Insert(text, firstDigit, '0')
	}
	return slices.Insert(text, len(text)-d.Places, '.')
}
