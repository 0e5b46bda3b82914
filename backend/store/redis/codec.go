package redis

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strings"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// An encoded player starts with a line that ranks_read.lua can search: for each entry, its period's marker
// and its tie-break. The rest, which only Go reads, is varints and counted strings.

var (
	errUnreadable = fmt.Errorf("%w: a value in Redis is not Ladder's", backend.ErrWrongRanks)
	errOutOfOrder = fmt.Errorf("%w: a board is out of order", backend.ErrWrongRanks)
)

// marker uses brackets, which no tie-break has. Every player has an all-time entry, so its marker is short.
func marker(period calendar.Period) string {
	if period == calendar.Forever {
		return "[]"
	}
	return "[" + string(period) + "]"
}

func encodePlayer(order backend.Order, player *backend.Player) []byte {
	data := make([]byte, 0, 64*len(player.Entries)+len(player.Name)+32)
	for i := range player.Entries {
		data = append(data, marker(player.Entries[i].Period)...)
		data = ranking.AppendTieBreak(data, order, &player.Entries[i])
	}
	data = append(data, '\n')
	data = appendFlag(data, player.Hidden)
	data = appendFlag(data, player.Introduced)
	data = appendText(data, player.Name)
	for _, kind := range backend.GroupKinds {
		data = appendText(data, player.Group(kind).Name)
	}
	for _, entry := range player.Entries {
		data = binary.AppendVarint(data, entry.Score)
		data = binary.AppendVarint(data, entry.ImprovedBy-entry.Seq)
		data = binary.AppendVarint(data, entry.Change)
		data = appendFlag(data, entry.Moved)
		data = appendText(data, entry.Metadata)
	}
	return data
}

func appendFlag(data []byte, flag bool) []byte {
	if flag {
		return binary.AppendVarint(data, 1)
	}
	return binary.AppendVarint(data, 0)
}

func appendText(data []byte, text string) []byte {
	return append(binary.AppendVarint(data, int64(len(text))), text...)
}

func decodePlayer(order backend.Order, userID string, value any) (*backend.Player, error) {
	data, _ := value.(string)
	r := reader{rest: data}
	player := r.newPlayer(order, userID)
	if r.failed {
		return nil, errUnreadable
	}
	return player, nil
}

func (r *reader) newPlayer(order backend.Order, userID string) *backend.Player {
	player := &backend.Player{Person: backend.Person{UserID: userID}}
	r.player(order, player)
	return player
}

// player reads the next of any number of encoded players.
func (r *reader) player(order backend.Order, player *backend.Player) {
	index := r.index()
	player.Hidden = r.number() == 1
	player.Introduced = r.number() == 1
	player.Name = r.text()
	for _, kind := range backend.GroupKinds {
		player.Join(backend.Group{Kind: kind, Name: r.text()})
	}
	if count := strings.Count(index, "["); count > 0 {
		player.Entries = make([]backend.Entry, count)
	}
	for i := range player.Entries {
		entry := &player.Entries[i]
		var tieBreak string
		entry.Period, tieBreak, index = r.nextPeriod(index)
		if r.failed || ranking.ReadTieBreak(tieBreak, order, entry) != nil {
			r.failed = true
			return
		}
		entry.Score = r.number()
		entry.ImprovedBy = entry.Seq + r.number()
		entry.Change = r.number()
		entry.Moved = r.number() == 1
		entry.Metadata = r.text()
	}
}

// reader decodes players, tallies and parts. It notes a failure and goes on, so that its caller checks only once.
type reader struct {
	rest   string
	failed bool
}

// index reads the line that the script searches.
func (r *reader) index() string {
	index, rest, found := strings.Cut(r.rest, "\n")
	r.rest, r.failed = rest, r.failed || !found
	return index
}

// nextPeriod takes the first period and its tie-break off an index.
func (r *reader) nextPeriod(index string) (_ calendar.Period, tieBreak, rest string) {
	period, after, _ := strings.Cut(strings.TrimPrefix(index, "["), "]")
	if len(after) < ranking.TieBreakLength {
		r.failed = true
		return "", "", ""
	}
	return cmp.Or(calendar.Period(period), calendar.Forever), after[:ranking.TieBreakLength], after[ranking.TieBreakLength:]
}

func (r *reader) number() int64 {
	n, length := binary.Varint([]byte(r.rest[:min(len(r.rest), binary.MaxVarintLen64)]))
	r.failed = r.failed || length <= 0
	r.rest = r.rest[max(length, 0):]
	return n
}

func (r *reader) text() string {
	length := r.number()
	if length < 0 || length > int64(len(r.rest)) {
		r.failed = true
		return ""
	}
	text := r.rest[:length]
	r.rest = r.rest[length:]
	return text
}

// foreign starts the lineage of a cursor that this version did not write, and is followed by its text.
const foreign = "foreign:"

func encodeCursor(cursor backend.Cursor) string {
	if text, ok := strings.CutPrefix(cursor.Lineage, foreign); ok || cursor == (backend.Cursor{}) {
		return text
	}
	text, _ := json.Marshal(cursor) // it has only strings and numbers
	return string(text)
}

// decodeCursor keeps the text of a cursor that it could not write back the same. An update has to quote
// that text in order to replace it.
func decodeCursor(value any) backend.Cursor {
	text, _ := value.(string)
	var cursor backend.Cursor
	if text != "" && (json.Unmarshal([]byte(text), &cursor) != nil || encodeCursor(cursor) != text) {
		return backend.Cursor{Lineage: foreign + text}
	}
	return cursor
}
