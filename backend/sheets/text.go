package sheets

import (
	"bytes"
	"slices"
	"strings"

	"github.com/gogs/chardet"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/width"
)

// charsets are the encodings that are accepted, by the detector's names. GBK is last because the
// detector can be as sure of it as of UTF-8, for a file that is UTF-8.
var charsets = []struct {
	name string
	encoding.Encoding
}{
	{"UTF-8", unicode.UTF8BOM},
	{"UTF-16LE", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
	{"UTF-16BE", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
	{"GB18030", simplifiedchinese.GB18030},
}

const (
	// merelyFits is the detector's confidence in bytes that an encoding allows but nothing points to.
	// Windows-1252's "Müller" merely fits GBK, where it reads "M黮ler".
	merelyFits = 10
	// sampleSize is what a short file is repeated to, as the detector weighs no fewer than 11 Chinese characters.
	sampleSize = 4 << 10
)

// decodeText turns a file's bytes into text. It is UTF-8 unless the detector points to another of charsets.
func decodeText(data []byte) (string, error) {
	sample := data
	if len(data) < sampleSize {
		sample = bytes.Repeat(data, sampleSize/max(len(data), 1))
	}
	guesses, _ := chardet.NewTextDetector().DetectAll(sample) // it fails only by naming none
	charset := charsets[0]
	for _, candidate := range charsets {
		if slices.ContainsFunc(guesses, func(g chardet.Result) bool { return g.Charset == candidate.name && g.Confidence > merelyFits }) {
			charset = candidate
			break
		}
	}
	text, err := charset.NewDecoder().Bytes(data)
	// Decoders report a bad byte only by putting this character in its place.
	replacement := []byte("\uFFFD")
	if err != nil || bytes.Count(text, replacement) > bytes.Count(data, replacement) {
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
