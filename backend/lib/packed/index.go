package packed

import (
	"hash/maphash"
	"iter"
)

// indexBuckets is fixed, so that an Index never pauses to grow. They take 2 MB, and with a million keys a look-up
// meets two others.
const indexBuckets = 1 << 19

// Index finds the items of a list by a key, and costs four bytes an item. It does not keep the keys, so the caller
// must check each item that it is given. The zero Index is empty.
type Index struct {
	// These hold an item's number plus one, or 0 for none.
	latest   []uint32 // of each bucket
	previous []uint32 // of each item, in its bucket
}

// Add takes in the key of the list's next item.
func (x *Index) Add(key string) {
	if x.latest == nil {
		x.latest = make([]uint32, indexBuckets)
	}
	latest := &x.latest[maphash.String(seed, key)%indexBuckets]
	x.previous = append(x.previous, *latest)
	*latest = uint32(len(x.previous))
}

// Candidates yields the items that have a key, and a few others, the latest first.
func (x *Index) Candidates(key string) iter.Seq[int] {
	return func(yield func(int) bool) {
		if x.latest == nil {
			return
		}
		next := x.latest[maphash.String(seed, key)%indexBuckets]
		for next != 0 && yield(int(next-1)) {
			next = x.previous[next-1]
		}
	}
}
