package backend

import (
	"strconv"
	"strings"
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
func (d Decimal) String() string {
	if d.Places == 0 {
		return strconv.FormatInt(d.Units, 10)
	}
	digits, negative := strings.CutPrefix(strconv.FormatInt(d.Units, 10), "-")
	digits = strings.Repeat("0", max(0, d.Places+1-len(digits))) + digits
	point := len(digits) - d.Places
	text := digits[:point]
	if fraction := strings.TrimRight(digits[point:], "0"); fraction != "" {
		text += "." + fraction
	}
	if negative {
		return "-" + text
	}
	return text
}

// MarshalJSON writes a JSON number with no rounding.
func (d Decimal) MarshalJSON() ([]byte, error) { return []byte(d.String()), nil }
