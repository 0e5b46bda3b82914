package redis

import (
	"encoding/binary"
	"fmt"
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// An encoded player is an index, the figures of each entry, and then their name and groups. Only Go reads
// what follows the index. A change to any encoding in this package needs a new layout; see cursor.go.

var (
	errUnreadable = fmt.Errorf("%w: a value in Redis is not Ladder's", backend.ErrWrongRanks)
	errOutOfOrder = fmt.Errorf("%w: a board is out of order", backend.ErrWrongRanks)
)

func appendPlayer(data []byte, order backend.Order, player *backend.Player) []byte {
	index := indexWriter{order: order, data: data}
	figures := make([]byte, 0, 128)
	for i := range player.Entries {
		entry := &player.Entries[i]
		var form flags
		switch {
		case i > 0 && differOnlyInPeriod(*entry, player.Entries[i-1]):
			form = sameFigures
		case isOnlyScore(entry):
			form = onlyScore
			figures = binary.BigEndian.AppendUint32(figures, uint32(entry.Score))
		default:
			figures = appendNumbers(figures, entry.Score, entry.ImprovedBy-entry.Seq, entry.Change)
			figures = appendText(appendFlag(figures, entry.Moved), entry.Metadata)
		}
		var key tieBreak
		index.add(entry.Period, ranking.AppendTieBreak(key[:0], order, entry), form)
	}
	if player.Person == (backend.Person{UserID: player.UserID}) && !player.Hidden && !player.Introduced {
		return append(index.finish(isAnonymous), figures...)
	}
	data = append(index.finish(0), figures...)
	data = appendFlag(data, player.Hidden)
	data = appendFlag(data, player.Introduced)
	data = appendText(data, player.Name)
	for _, kind := range backend.GroupKinds {
		data = appendText(data, player.Group(kind).Name)
	}
	return data
}

func differOnlyInPeriod(a, b backend.Entry) bool {
	a.Period = b.Period
	return a == b
}

// isOnlyScore reports whether four bytes of score are enough to give an entry's figures.
func isOnlyScore(entry *backend.Entry) bool {
	implied := *entry
	setOnlyScore(&implied, int32(entry.Score))
	return implied == *entry
}

// setOnlyScore gives an entry the figures of a first attempt.
func setOnlyScore(entry *backend.Entry, score int32) {
	entry.Score, entry.Change, entry.Moved = int64(score), int64(score), score != 0
	entry.ImprovedBy, entry.Metadata = entry.Seq, ""
}

func appendFlag(data []byte, flag bool) []byte {
	if flag {
		return append(data, 1)
	}
	return append(data, 0)
}

func appendText(data []byte, text string) []byte {
	return append(binary.AppendVarint(data, int64(len(text))), text...)
}

// reader decodes players, tallies and parts. It notes a failure and goes on, so that its caller checks only once.
type reader struct {
	order  backend.Order
	rest   string
	failed bool
}

// isDone reports whether everything has been read, and has made sense.
func (r *reader) isDone() bool { return !r.failed && r.rest == "" }

func (r *reader) newPlayer(userID string) *backend.Player {
	var scratch [8]backend.Entry
	player := backend.Player{Person: backend.Person{UserID: userID}}
	if entries := r.player(&player, scratch[:0]); len(entries) > 0 {
		player.Entries = slices.Clone(entries)
	}
	return &player
}

// player reads the next of any number of encoded players. It appends their entries to a list, so that many
// players can share one allocation.
func (r *reader) player(player *backend.Player, entries []backend.Entry) []backend.Entry {
	first, forms := len(entries), make([]flags, 0, 16)
	var item indexItem
	for more := true; more; {
		if more = r.indexItem(&item); !item.has(isEmpty) {
			forms = append(forms, item.flags)
			entries = append(entries, backend.Entry{Period: item.period})
			ranking.ReadTieBreak(string(item.tieBreak[:]), r.order, &entries[len(entries)-1])
		}
	}
	for i, form := range forms {
		entry := &entries[first+i]
		switch {
		case form.has(sameFigures) && i > 0:
			period := entry.Period
			*entry = entries[first+i-1]
			entry.Period = period
		case form.has(onlyScore):
			var score [4]byte
			copy(score[:], r.take(4))
			setOnlyScore(entry, int32(binary.BigEndian.Uint32(score[:])))
		default:
			entry.Score = r.number()
			entry.ImprovedBy = entry.Seq + r.number()
			entry.Change = r.number()
			entry.Moved = r.byte() == 1
			entry.Metadata = r.text()
		}
	}
	if !item.has(isAnonymous) {
		player.Hidden = r.byte() == 1
		player.Introduced = r.byte() == 1
		player.Name = r.text()
		for _, kind := range backend.GroupKinds {
			player.Join(backend.Group{Kind: kind, Name: r.text()})
		}
	}
	return entries
}

func (r *reader) take(length int64) string {
	if length < 0 || length > int64(len(r.rest)) {
		r.failed = true
		return ""
	}
	text := r.rest[:length]
	r.rest = r.rest[length:]
	return text
}

func (r *reader) byte() byte {
	if text := r.take(1); text != "" {
		return text[0]
	}
	return 0
}

func (r *reader) number() int64 {
	n, length := binary.Varint([]byte(r.rest[:min(len(r.rest), binary.MaxVarintLen64)]))
	r.failed = r.failed || length <= 0
	r.rest = r.rest[max(length, 0):]
	return n
}

func (r *reader) text() string { return r.take(r.number()) }
