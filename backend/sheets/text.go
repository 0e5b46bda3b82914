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

// charsets are the encodings that are accepted, by the detector's names. It has no option to narrow
// its candidates, and a short GBK file is as plausible in Big5 or Latin-1.
var charsets = map[string]encoding.Encoding{
	"UTF-8":    unicode.UTF8BOM,
	"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	"GB18030":  simplifiedchinese.GB18030,
}

// decodeText turns a file's bytes into text, in the accepted encoding that the detector ranks highest.
func decodeText(data []byte) (string, error) {
	ranked, err := chardet.NewTextDetector().DetectAll(data)
	best := slices.IndexFunc(ranked, func(result chardet.Result) bool { return charsets[result.Charset] != nil })
	if best < 0 {
		return "", errEncoding.Because(err)
	}
	text, err := charsets[ranked[best].Charset].NewDecoder().Bytes(data)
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
