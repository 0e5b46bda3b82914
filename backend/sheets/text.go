package sheets

import (
	"strings"

	"github.com/wlynxg/chardet"
	"github.com/wlynxg/chardet/consts"
	"github.com/wlynxg/chardet/lookup"
	"golang.org/x/text/width"
)

// decodeText turns a file's bytes into text, in whichever encoding the detector names.
func decodeText(data []byte) (string, error) {
	detector := chardet.NewUniversalDetector(consts.ChineseLangFilter)
	detector.Feed(data)
	charset, err := lookup.LookupEncoding(strings.TrimSuffix(detector.GetResult().Charset, "-SIG")) // UTF-8 with a BOM
	if charset == nil {
		return "", errEncoding.Because(err)
	}
	text, err := charset.NewDecoder().Bytes(data)
	if err != nil {
		return "", errEncoding.Because(err)
	}
	return strings.TrimPrefix(string(text), byteOrderMark), nil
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
