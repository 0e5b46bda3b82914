// Package ranking holds the rules, as pure functions: what a valid score is, who counts as the same
// player, how attempts fold into entries, how entries are ordered, and which boards they are on.
package ranking

import (
	"cmp"
	"encoding/binary"
	"strings"

	"ladder/backend"
)

// A member is a tie-break followed by the user id. The tie-break is three big-endian numbers of six bytes:
// time spent, time reached and position in the log. So a member is not text, and may hold any byte.
const (
	TieBreakLength = 18
	// TiePrefixLength is the part of a member that holds the time spent. Entries with equal scores
	// and equal prefixes are the ones that may share a rank.
	TiePrefixLength = 6

	slowest = 1<<48 - 1
)

// afterAll sorts after whatever follows the prefix in a member, since no user id has this byte.
var afterAll = strings.Repeat("\xff", TieBreakLength-TiePrefixLength+1)

// flip inverts the tie-break on descending boards, which are read from the largest key down.
func flip(order backend.Order) int64 {
	if order == backend.Descending {
		return slowest
	}
	return 0
}

// AppendTieBreak appends the part of an entry's key that orders equal scores: less time spent (absent
// is slowest), then reached earlier, then earlier in the log.
func AppendTieBreak(dst []byte, order backend.Order, entry *backend.Entry) []byte {
	var raw [20]byte
	for i, n := range [...]int64{cmp.Or(entry.TimeSpent, slowest), int64(entry.ReachedAt), entry.Seq} {
		binary.BigEndian.PutUint64(raw[6*i:], uint64(n^flip(order))<<16)
	}
	return append(dst, raw[:TieBreakLength]...)
}

// ReadTieBreak fills in the fields that AppendTieBreak wrote.
func ReadTieBreak(tieBreak string, order backend.Order, entry *backend.Entry) {
	var raw [20]byte
	copy(raw[:], tieBreak)
	field := func(i int) int64 { return int64(binary.BigEndian.Uint64(raw[6*i:])>>16) ^ flip(order) }
	entry.TimeSpent, entry.ReachedAt, entry.Seq = field(0)%slowest, backend.Millis(field(1)), field(2)
}

// KeyOf returns the one sort key that every store orders by.
func KeyOf(order backend.Order, userID string, entry *backend.Entry) backend.Key {
	var buffer [TieBreakLength]byte
	return backend.Key{Score: entry.Score, Member: string(AppendTieBreak(buffer[:0], order, entry)) + userID}
}

// UserOf returns the player whose key it is.
func UserOf(key backend.Key) string { return key.Member[TieBreakLength:] }

// Compare is negative when a ranks ahead of b.
func Compare(order backend.Order, a, b backend.Key) int {
	if order == backend.Descending {
		a, b = b, a
	}
	if a.Score != b.Score {
		return cmp.Compare(a.Score, b.Score)
	}
	return strings.Compare(a.Member, b.Member)
}

// Top returns a key that no entry is ahead of.
func Top(order backend.Order) backend.Key {
	if order == backend.Descending {
		return backend.Key{Score: backend.MaxScore + 1}
	}
	return backend.Key{Score: -backend.MaxScore - 1}
}

// TieBounds returns two keys: the entries that tie with key are ahead of the second but not the first.
func TieBounds(order backend.Order, key backend.Key) (first, last backend.Key) {
	low := backend.Key{Score: key.Score, Member: key.Member[:TiePrefixLength]}
	high := backend.Key{Score: key.Score, Member: low.Member + afterAll}
	if order == backend.Descending {
		return high, low
	}
	return low, high
}
