package packed

import (
	"hash/maphash"
	"iter"
	"math/bits"
	"slices"
)

// bucketItems is how many items a bucket has on average. More would save little memory, and slow each look-up.
const bucketItems = 6

var seed = maphash.MakeSeed()

// Map is a map of texts that costs about eight bytes an item, where Go's own takes up to 80 and two allocations.
// Each bucket is one string of keys and values, which a change replaces. So what Get has returned never changes.
//
// It grows by linear hashing: one bucket at a time is split, and some of its items move to a new last bucket.
// The zero Map is empty.
type Map struct {
	buckets []string
	count   int
}

// Get returns a key's value.
func (m *Map) Get(key string) (value Reader, found bool) {
	if m.count == 0 {
		return "", false
	}
	for rest := Reader(m.buckets[m.bucketOf(key)]); rest != ""; {
		if k, v := rest.Text(), rest.Text(); k == key {
			return Reader(v), true
		}
	}
	return "", false
}

// Set stores a copy of a key and its value.
func (m *Map) Set(key string, value []byte) {
	if m.count >= len(m.buckets)*bucketItems {
		m.grow()
	}
	bucket := &m.buckets[m.bucketOf(key)]
	before, after, found := cut(*bucket, key)
	item := AppendText(AppendText(make([]byte, 0, 256), key), value)
	*bucket = before + string(item) + after
	if !found {
		m.count++
	}
}

// Delete removes a key, if it is there.
func (m *Map) Delete(key string) {
	if m.count == 0 {
		return
	}
	bucket := &m.buckets[m.bucketOf(key)]
	if before, after, found := cut(*bucket, key); found {
		*bucket = before + after
		m.count--
	}
}

// Clone returns a map that later changes to this one leave as it is. It copies none of the items.
func (m *Map) Clone() *Map { return &Map{buckets: slices.Clone(m.buckets), count: m.count} }

// Buckets counts the buckets. Items move only to later ones, so whoever goes through them in order meets every
// key that is there throughout, even if the map changes between two of them.
func (m *Map) Buckets() int { return len(m.buckets) }

// In yields the keys and values in the buckets from first up to end, which it leaves out.
func (m *Map) In(first, end int) iter.Seq2[string, Reader] {
	return func(yield func(string, Reader) bool) {
		for i := first; i < min(end, len(m.buckets)); i++ {
			for rest := Reader(m.buckets[i]); rest != ""; {
				if !yield(rest.Text(), Reader(rest.Text())) {
					return
				}
			}
		}
	}
}

func (m *Map) bucketOf(key string) int {
	count := uint64(len(m.buckets))
	span := uint64(1) << bits.Len64(count-1)
	number := maphash.String(seed, key) & (span - 1)
	if number >= count {
		number -= span / 2 // which has not been split yet
	}
	return int(number)
}

// grow adds a bucket, and moves to it the items that now belong there.
func (m *Map) grow() {
	added := len(m.buckets)
	m.buckets = append(m.buckets, "")
	if added == 0 {
		return
	}
	split := added - 1<<(bits.Len(uint(added))-1)
	kept, moved := make([]byte, 0, 1024), make([]byte, 0, 1024)
	for key, value := range m.In(split, split+1) {
		if m.bucketOf(key) == added {
			moved = AppendText(AppendText(moved, key), value)
		} else {
			kept = AppendText(AppendText(kept, key), value)
		}
	}
	m.buckets[split], m.buckets[added] = string(kept), string(moved)
}

// cut returns the parts of a bucket on either side of a key's item. Without that key, all of it is before.
func cut(bucket, key string) (before, after string, found bool) {
	for rest := Reader(bucket); rest != ""; {
		start := len(bucket) - len(rest)
		if k, _ := rest.Text(), rest.Text(); k == key {
			return bucket[:start], string(rest), true
		}
	}
	return bucket, "", false
}
