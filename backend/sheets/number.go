package sheets

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"ladder/backend"
	"ladder/backend/ranking"
)

// numberStyle holds what a file's unambiguous numbers reveal about the rest, such as 1,234.
type numberStyle struct {
	dialect dialect
	seen    decimalMarks
}

// decimalMarks holds the decimal marks that a file's numbers have shown.
type decimalMarks struct {
	point bool // 12.5 or 1,234,567 was seen
	comma bool // 12,5 or 1.234.567 was seen
}

var (
	numeral       = regexp.MustCompile(`[\d.,]*\d`)
	withPoint     = regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(?:[, ']\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?$`)
	withComma     = regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,(\d+))?$`)
	scientific    = regexp.MustCompile(`^(\d+)(?:[.,](\d+))?e([+-]?\d{1,2})$`)
	scoreUnit     = regexp.MustCompile(`\s*(?:分|points?|pts?\.?|marks?|%)$`)
	withoutGroups = strings.NewReplacer(",", "", ".", "", " ", "", "'", "")
)

func (s *numberStyle) observe(cell string) {
	if cell == "" || isDigits(cell) || s.dialect == exact {
		return
	}
	text := cell
	if !isPlainDecimal(cell) {
		cell = fold(cell)
		if !strings.ContainsAny(cell, ".,") || looksLikeDate(cell) {
			return
		}
		text = numeral.FindString(cell)
	}
	if isEitherWay(text) || !strings.ContainsAny(text, ".,") {
		return
	}
	// A workbook stores every number with a point, so those say nothing of how its author types.
	s.seen.point = s.seen.point || s.dialect != workbook && withPoint.MatchString(text)
	s.seen.comma = s.seen.comma || !isPlainDecimal(text) && withComma.MatchString(text)
}

// isPlainDecimal reports a number such as 12.5, which needs no pattern to read.
func isPlainDecimal(text string) bool {
	whole, fraction, _ := strings.Cut(text, ".")
	return isDigits(whole) && isDigits(fraction)
}

// isEitherWay reports a number such as 1,234 or 12.345, whose mark may start decimals or thousands.
// A pattern here would add a third to the time of an export, whose times all look so.
func isEitherWay(text string) bool {
	mark := len(text) - len(",234")
	if mark < 1 || mark > 3 || text[0] == '0' {
		return false
	}
	return (text[mark] == '.' || text[mark] == ',') && isDigits(text[:mark]) && isDigits(text[mark+1:])
}

// score reads a cell of the score column as plain decimal text. Of 9 / 10 it reads the 9.
func (s numberStyle) score(cell string) (string, *backend.Error) {
	cell = strings.TrimPrefix(fold(cell), "'")
	if cell == "" || isDigits(cell) {
		return plain(cell, ""), nil
	}
	if len(cell) > maxNumberLength {
		return "", errNotNumber
	}
	cell = withoutUnit(cell)
	if points, most, isOutOf := strings.Cut(cell, "/"); isOutOf && isMaximum(strings.TrimSpace(most)) {
		cell = withoutUnit(strings.TrimSpace(points))
	}
	sign, cell := cutSign(cell)
	number, fault := s.unsigned(cell)
	return signed(sign, number), fault
}

func withoutUnit(cell string) string {
	if isDigits(cell[max(len(cell)-1, 0):]) {
		return cell
	}
	return scoreUnit.ReplaceAllString(cell, "")
}

func isMaximum(text string) bool { return text != "" && numeral.FindString(text) == text }

// isScore reports whether a cell has the shape of a score.
func isScore(cell string) bool {
	if len(cell) > maxNumberLength {
		return false
	}
	score, fault := numberStyle{}.score(cell)
	return score != "" || fault == errAmbiguousNumber
}

func cutSign(text string) (sign, rest string) {
	if rest, negative := strings.CutPrefix(text, "-"); negative {
		return "-", rest
	}
	return "", strings.TrimPrefix(text, "+")
}

func signed(sign, number string) string {
	if number == "" || number == "0" {
		return number
	}
	return sign + number
}

// unsigned reads a folded number that has no sign or unit.
func (s numberStyle) unsigned(text string) (string, *backend.Error) {
	if len(text) > maxNumberLength || !hasDigit(text) {
		return "", errNotNumber
	}
	if isDigits(text) {
		return plain(text, ""), nil
	}
	if isEitherWay(text) {
		return s.resolve(text[:len(text)-4], text[len(text)-4], text[len(text)-3:])
	}
	if isPlainDecimal(text) {
		whole, fraction, _ := strings.Cut(text, ".")
		return withoutNoise(plain(whole, fraction)), nil
	}
	for _, pattern := range []*regexp.Regexp{withPoint, withComma} {
		if parts := pattern.FindStringSubmatch(text); parts != nil {
			return withoutNoise(plain("0"+withoutGroups.Replace(parts[1]), parts[2])), nil
		}
	}
	if parts := scientific.FindStringSubmatch(text); parts != nil {
		return s.expand(parts[1], parts[2], parts[3])
	}
	return "", errNotNumber
}

const maxNumberLength = 100

// resolve reads a number such as 1,234 or 1.234 as the rest of its file demands, or not at all.
func (s numberStyle) resolve(whole string, mark byte, tail string) (string, *backend.Error) {
	onlyPoints, onlyCommas := s.seen.point && !s.seen.comma, s.seen.comma && !s.seen.point
	pointByDefault := s.dialect == exact || s.dialect == workbook || s.dialect == commas && !s.seen.comma
	switch {
	case mark == '.' && (onlyPoints || pointByDefault), mark == ',' && onlyCommas:
		return plain(whole, tail), nil
	case mark == ',' && onlyPoints:
		return whole + tail, nil
	default:
		return "", errAmbiguousNumber
	}
}

// expand writes out a number in scientific notation. Excel turns to it from 10^11, dropping digits.
func (s numberStyle) expand(whole, fraction, exponent string) (string, *backend.Error) {
	power, _ := strconv.Atoi(exponent) // the pattern allows only two digits
	if s.dialect != exact && power >= 11 && power > len(fraction) {
		return "", errShortened
	}
	return withoutNoise(decimalText(rational(plain(whole, fraction) + "e" + exponent))), nil
}

// spreadsheetDigits is how many significant digits a spreadsheet keeps.
const spreadsheetDigits = 15

// withoutNoise drops the tail that binary floats leave, as in 0.30000000000000004. A number with no
// more decimals than a game can have is never touched.
func withoutNoise(number string) string {
	_, fraction, _ := strings.Cut(number, ".")
	if len(fraction) <= ranking.MaxDecimals {
		return number
	}
	excess := significantDigits(number) - spreadsheetDigits
	if excess <= 0 || excess > len(fraction) {
		return number
	}
	whole, kept, _ := strings.Cut(rational(number).FloatString(len(fraction)-excess), ".")
	clean := plain(whole, kept)
	if significantDigits(clean) > spreadsheetDigits-3 { // no run of zeros or nines: the digits are meant
		return number
	}
	return clean
}

func significantDigits(number string) int {
	return len(strings.TrimLeft(strings.Replace(number, ".", "", 1), "-0"))
}

// plain joins digits into a number with no needless zeros.
func plain(whole, fraction string) string {
	for len(whole) > 1 && whole[0] == '0' {
		whole = whole[1:]
	}
	fraction = strings.TrimRight(fraction, "0")
	if fraction != "" {
		return whole + "." + fraction
	}
	return whole
}

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// rational takes a number that is known to be well formed.
func rational(number string) *big.Rat {
	value, _ := new(big.Rat).SetString(number)
	return value
}

func decimalText(value *big.Rat) string {
	places, _ := value.FloatPrec()
	return value.FloatString(places)
}
