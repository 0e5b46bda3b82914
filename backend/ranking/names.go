package ranking

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"ladder/backend"
)

// Limits on text, in characters.
const (
	MaxName      = 128
	MaxGroupName = 64
	MaxUserID    = 128
)

// Comparable returns the form in which names are compared: without zero-width characters, in NFKC,
// case-folded, trimmed, and with runs of spaces collapsed.
func Comparable(name string) string {
	if !strings.ContainsFunc(name, mayChange) {
		return name
	}
	if !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.Join(strings.Fields(strings.ToLower(name)), " ") // which is all that the rest would do
	}
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, name)
	folded := norm.NFKC.String(cases.Fold().String(norm.NFKC.String(visible)))
	return strings.Join(strings.Fields(folded), " ")
}

// SameName reports whether two names are one, however they are typed.
func SameName(a, b string) bool { return a == b || Comparable(a) == Comparable(b) }

// mayChange is false for the commonest characters, which Comparable leaves as they are.
func mayChange(r rune) bool {
	return (r < 'a' || r > 'z') && (r < '0' || r > '9') && (r < 0x4E00 || r > 0x9FFF)
}

const nameIDLength = 20

// IDOfName returns the id that a new player gets from their name and department, where players go by name.
// It is stored, so it must never change.
func IDOfName(name, department string) string {
	digest := sha256.Sum256([]byte(Comparable(name) + "\x00" + Comparable(department)))
	return hex.EncodeToString(digest[:nameIDLength/2])
}

// IsIDOfName reports whether an id has the form of those that IDOfName returns.
func IsIDOfName(userID string) bool {
	return len(userID) == nameIDLength && strings.Trim(userID, "0123456789abcdef") == ""
}

// CheckText refuses text that is too long, or that not every store and spreadsheet can hold.
func CheckText(field, text string, limit int) *backend.Error {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, unprintable) {
		return backend.ErrBadText.On(field)
	}
	if len(text) > limit && utf8.RuneCountInString(text) > limit {
		return backend.ErrTooLong.On(field, limit)
	}
	return nil
}

func unprintable(r rune) bool { return unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF }

// CleanText trims and checks a name. One with nothing to see comes back empty.
func CleanText(field, text string, limit int) (string, *backend.Error) {
	text = strings.TrimSpace(text)
	if err := CheckText(field, text, limit); err != nil {
		return "", err
	}
	if !strings.ContainsFunc(text, leavesInk) {
		return "", nil
	}
	return text, nil
}

// leavesInk is false for spaces, and for the fillers that people paste in to get a blank name.
func leavesInk(r rune) bool {
	const brailleBlank = 0x2800
	return r != brailleBlank &&
		!unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// CheckUserID refuses an id that a game may not give to a player.
func CheckUserID(userID string) *backend.Error {
	if strings.TrimSpace(userID) == "" {
		return backend.ErrRequired.On("user_id")
	}
	return CheckText("user_id", userID, MaxUserID)
}

// AsListed returns a list's own spelling of a name, or else the name as it is.
func AsListed(list []string, name string) (_ string, listed bool) {
	if len(list) == 0 || name == "" {
		return name, false
	}
	if slices.Contains(list, name) {
		return name, true
	}
	wanted := Comparable(name)
	for _, listed := range list {
		if Comparable(listed) == wanted {
			return listed, true
		}
	}
	return name, false
}

// IsBlocked reports whether the organiser keeps a name off the game's boards.
func IsBlocked(game *backend.Game, name string) bool {
	_, blocked := AsListed(game.BlockedNames, name)
	return blocked
}

// SearchKey is the text in which the organiser's search looks for a record's player. It leaves out an id
// that was derived from the name, because that digest would match almost anything.
func SearchKey(record *backend.Record) string {
	if len(record.UserID) == nameIDLength && record.UserID == IDOfName(record.Name, record.Department) {
		return Comparable(record.Name)
	}
	return Comparable(record.Name) + "\n" + Comparable(record.UserID)
}

// IsFoundBy reports whether a record's SearchKey contains some comparable text. It spares most records the digest.
func IsFoundBy(record *backend.Record, text string) bool {
	if strings.Contains(Comparable(record.Name), text) {
		return true
	}
	return strings.Contains(Comparable(record.UserID), text) && strings.Contains(SearchKey(record), text)
}
