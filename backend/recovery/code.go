package recovery

import (
	"crypto/rand"
	"crypto/sha256"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	// alphabet is Crockford's base 32, which leaves out the letters that are mistaken for digits.
	alphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	// codeLength gives a code 100 bits.
	codeLength  = 20
	groupLength = 4
)

var lookalikes = strings.NewReplacer("O", "0", "I", "1", "L", "1")

// Code is a recovery code as it is shown: in capitals, with a hyphen after every fourth character.
type Code string

func newCode() Code {
	characters := make([]byte, codeLength)
	_, _ = rand.Read(characters) // never fails
	for i, random := range characters {
		characters[i] = alphabet[int(random)%len(alphabet)]
	}
	return grouped(string(characters))
}

// ParseCode reads a code as a person may have typed it: in either case and either width, with anything
// between the characters, and with O for 0 and I or L for 1.
func ParseCode(typed string) (Code, error) {
	characters := strings.Map(dropSeparator, norm.NFKC.String(typed))
	characters = lookalikes.Replace(strings.ToUpper(characters))
	hasStranger := strings.ContainsFunc(characters, func(r rune) bool { return !strings.ContainsRune(alphabet, r) })
	if hasStranger || len(characters) != codeLength {
		return "", errMalformed
	}
	return grouped(characters), nil
}

// dropSeparator counts modifier letters as separators, since a Japanese keyboard types one for a hyphen.
func dropSeparator(r rune) rune {
	if unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lo, unicode.Nd) {
		return r
	}
	return -1
}

func grouped(characters string) Code {
	var groups []string
	for start := 0; start < len(characters); start += groupLength {
		groups = append(groups, characters[start:start+groupLength])
	}
	return Code(strings.Join(groups, "-"))
}

// hash needs no salt and need not be slow, because a code is random and too long to be searched for.
func (c Code) hash() []byte {
	sum := sha256.Sum256([]byte(c))
	return sum[:]
}
