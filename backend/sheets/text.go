package sheets

import (
	"bytes"
	"strings"

	"github.com/gogs/chardet"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/width"
)

// charsets are the encodings that are accepted, by the detector's names. It has no option to narrow
// its candidates.
var charsets = map[string]encoding.Encoding{
	"UTF-8":    unicode.UTF8BOM,
	"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	"GB18030":  simplifiedchinese.GB18030,
}

// merelyFits is the detector's confidence in bytes that an encoding allows but nothing points to.
// Windows-1252's "Müller" merely fits GBK, where it reads "M黮ler".
const merelyFits = 10

// decodeText turns a file's bytes into text. It is UTF-8 unless the detector points to another of charsets.
func decodeText(data []byte) (string, error) {
	charset := unicode.UTF8BOM
	ranked, _ := chardet.NewTextDetector().DetectAll(data) // it fails only by naming none
	for _, guess := range ranked {
		if charsets[guess.Charset] != nil && (guess.Confidence > merelyFits || guess.Confidence == ranked[0].Confidence) {
			charset = charsets[guess.Charset]
			break
		}
	}
	text, err := charset.NewDecoder().Bytes(data)
	// Decoders report a bad byte only by putting this character in its place.
	if replacement := []byte("\uFFFD"); err != nil || bytes.Count(text, replacement) > bytes.Count(data, replacement) {
		return "", errEncoding.Because(err)
	}
	return string(text), nil
}

const byteOrderMark = "\uFEFF"

var lookalikes = strings.NewReplacer(
	"−", "-", "–", "-", "—", "-", "‐", "-", "‑", "-",
	"。", ".", "’", "'", "‘", "'", "′", "'", "″", `"`, "”", `"`, "“", `"`,
	"\u00A0", " ", "\u2009", " ", "\u202F", " ",
	"\u200B", "", "\u200E", "", "\u200F", "", byteOrderMark, "",
)

// fold evens out how a header, number or time was typed: width, case, padding and lookalike marks.
// It is never applied to the names that are returned.
func fold(cell string) string {
	if strings.ContainsFunc(cell, func(r rune) bool { return r > '~' }) {
		cell = lookalikes.Replace(width.Fold.String(cell))
	}
	return strings.ToLower(strings.TrimSpace(cell))
}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

// guarded holds the characters that make a spreadsheet run a CSV cell as a formula, and the guard
// itself, so that a text that really starts with one survives the round trip.
const guarded = "=+-@\t\r'"

func needsGuard(text string) bool { return text != "" && strings.IndexByte(guarded, text[0]) >= 0 }

func guard(text string) string {
	if needsGuard(text) {
		return "'" + text
	}
	return text
}

// unguard removes only what guard could have added, so a typed 't Hooft keeps its apostrophe.
func unguard(cell string) string {
	if text, ok := strings.CutPrefix(cell, "'"); ok && needsGuard(text) {
		return text
	}
	return cell
}

// wordSet indexes space-separated words.
func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
