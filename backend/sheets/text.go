package sheets

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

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

func allBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !isBlank(cell) })
}

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// shortened cuts a text after some number of characters, and marks the cut.
func shortened(text string, limit int) string {
	count := 0
	for offset := range text {
		if count == limit {
			return text[:offset] + "…"
		}
		count++
	}
	return text
}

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
