package redis

import (
	"bytes"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// An encoded player or tally starts with an index, from which ranks_read.lua makes its member on any board.
// The index has an item for each period: a byte of flags, the period's name after a byte for its length, and
// the tie-break.
//
// The flags leave out whatever is usual. Redis allocates in steps of 16 bytes, and a script hashes every byte
// that passes through it, so each byte costs both memory and time.

// flags describe one item. ranks_read.lua knows the first five.
type flags byte

const (
	hasMore       flags = 1 << iota // another item follows
	isEmpty                         // the index has no periods, and is only this byte
	isDated                         // a name follows, as the period is not all time
	sameTieBreak                    // as in the item before, and so left out
	shortTieBreak                   // only the time reached and the position's low bytes are stored
	sameFigures                     // the player's entry is the one before, but for its period
	onlyScore                       // see isOnlyScore
	isAnonymous                     // on the last item: the player has nothing but entries
)

func (f flags) has(flag flags) bool { return f&flag != 0 }

// The parts of a tie-break that a short one keeps are those from reachedAt to seqHigh, and from seqLow on.
const (
	reachedAt = ranking.TiePrefixLength
	seqHigh   = 12
	seqLow    = 15
)

type tieBreak [ranking.TieBreakLength]byte

// usualTieBreak has the bytes that a short one leaves out: no time spent, and a position below 2^24.
func usualTieBreak(order backend.Order) *tieBreak {
	if order == backend.Descending {
		return &usualDescending
	}
	return &usualAscending
}

var (
	usualAscending  = tieBreak(ranking.AppendTieBreak(nil, backend.Ascending, &backend.Entry{}))
	usualDescending = tieBreak(ranking.AppendTieBreak(nil, backend.Descending, &backend.Entry{}))
)

// indexWriter appends one index to data.
type indexWriter struct {
	order backend.Order
	data  []byte

	items    int
	flagsAt  int // of the last item
	previous tieBreak
}

// add appends an item, with any flags that its caller needs.
func (w *indexWriter) add(period calendar.Period, key []byte, f flags) {
	if w.items > 0 {
		w.data[w.flagsAt] |= byte(hasMore)
	}
	w.flagsAt = len(w.data)
	w.data = append(w.data, 0)
	if period != calendar.Forever {
		f |= isDated
		w.data = append(append(w.data, byte(len(period))), period...)
	}
	usual := usualTieBreak(w.order)
	switch {
	case w.items > 0 && tieBreak(key) == w.previous:
		f |= sameTieBreak
	case bytes.Equal(key[:reachedAt], usual[:reachedAt]) && bytes.Equal(key[seqHigh:seqLow], usual[seqHigh:seqLow]):
		f |= shortTieBreak
		w.data = append(append(w.data, key[reachedAt:seqHigh]...), key[seqLow:]...)
	default:
		w.data = append(w.data, key...)
	}
	w.data[w.flagsAt] = byte(f)
	w.previous = tieBreak(key)
	w.items++
}

// finish adds flags to the last item, and returns the data.
func (w *indexWriter) finish(f flags) []byte {
	if w.items == 0 {
		return append(w.data, byte(isEmpty|f))
	}
	w.data[w.flagsAt] |= byte(f)
	return w.data
}

// indexItem is one item as it is read.
type indexItem struct {
	flags
	period   calendar.Period
	tieBreak tieBreak
}

// indexItem reads the next item over the one before it, and reports whether there is another.
func (r *reader) indexItem(item *indexItem) (more bool) {
	item.flags, item.period = flags(r.byte()), calendar.Forever
	if item.has(isEmpty) {
		return false
	}
	if item.has(isDated) {
		item.period = calendar.Period(r.take(int64(r.byte())))
	}
	switch {
	case item.has(sameTieBreak):
	case item.has(shortTieBreak):
		item.tieBreak = *usualTieBreak(r.order)
		copy(item.tieBreak[reachedAt:], r.take(seqHigh-reachedAt))
		copy(item.tieBreak[seqLow:], r.take(ranking.TieBreakLength-seqLow))
	default:
		copy(item.tieBreak[:], r.take(ranking.TieBreakLength))
	}
	return item.has(hasMore) && !r.failed
}
