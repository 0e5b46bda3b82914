package redis

import (
	"encoding/json"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"ladder/backend"
)

// layout numbers the encodings of members, players, tallies and parts. A cursor that has another number is
// foreign, and so its keys are rebuilt and never read.
const layout = 2

// foreign starts the lineage of a cursor that this version did not write, and is followed by its text.
const foreign = "foreign:"

// isReadable reports whether there may be keys at a cursor that this version can decode.
func isReadable(cursor backend.Cursor) bool {
	return cursor != backend.Cursor{} && !strings.HasPrefix(cursor.Lineage, foreign)
}

func encodeCursor(cursor backend.Cursor) string {
	if !isReadable(cursor) {
		return strings.TrimPrefix(cursor.Lineage, foreign)
	}
	text, _ := json.Marshal(struct { // it has only strings and numbers
		Layout int `json:"layout"`
		backend.Cursor
	}{layout, cursor})
	return string(text)
}

// decodeCursor keeps the text of a cursor that it could not write back the same. An update has to quote
// that text in order to replace it.
func decodeCursor(text string) backend.Cursor {
	var cursor backend.Cursor
	if text != "" && (json.Unmarshal([]byte(text), &cursor) != nil || encodeCursor(cursor) != text) {
		return backend.Cursor{Lineage: foreign + text}
	}
	return cursor
}

// busyGames is how many games' cursors a cursorCache holds.
const busyGames = 1024

// cursorCache remembers each game's latest cursor in both its forms. An update then encodes only the cursor
// that it ends at, and the calls that follow it decode none.
type cursorCache struct {
	latest *lru.Cache[gameKeys, *codedCursor]
}

type codedCursor struct {
	cursor backend.Cursor
	text   string
}

func newCursorCache() cursorCache {
	latest, _ := lru.New[gameKeys, *codedCursor](busyGames) // it fails only for a size below 1
	return cursorCache{latest}
}

func (c cursorCache) encode(keys gameKeys, cursor backend.Cursor) string {
	if known, found := c.latest.Get(keys); found && known.cursor == cursor {
		return known.text
	}
	return encodeCursor(cursor)
}

func (c cursorCache) decode(keys gameKeys, text string) backend.Cursor {
	if known, found := c.latest.Get(keys); found && known.text == text {
		return known.cursor
	}
	cursor := decodeCursor(text)
	c.remember(keys, cursor, text)
	return cursor
}

func (c cursorCache) remember(keys gameKeys, cursor backend.Cursor, text string) {
	c.latest.Add(keys, &codedCursor{cursor, text})
}
