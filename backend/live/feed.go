package live

import (
	"crypto/rand"
	"maps"
	"slices"
	"strconv"
	"time"
)

const (
	// historyLength is how many of a feed's tables a watcher can resume from.
	historyLength = 100
	// maxResting bounds the feeds that are remembered with nobody watching.
	maxResting = 256
)

type feedKey struct {
	board
	top int
}

// feed is the series of tables that a board's top rows have gone through. It is guarded by the lock of
// its group, or of the hub while it rests.
type feed struct {
	feedKey
	// series starts each of its ids, and is empty if there are none. Being random, it matches no id from
	// another feed, another instance or an earlier run.
	series  string
	count   int64
	history []*table // oldest first
	seats   int
	rested  time.Time
}

// table is what a watcher sees. It is never modified.
type table struct {
	id     string
	format *Format
	rows   []row
	fields []Field
}

// wakeFeed returns the feed that was put to rest, or a new one. The hub's lock must be held.
func (h *Hub) wakeFeed(key feedKey) *feed {
	if f := h.resting[key]; f != nil {
		delete(h.resting, key)
		return f
	}
	f := &feed{feedKey: key}
	if h.Resumable && key.format.Resumable {
		f.series = rand.Text()[:12]
	}
	return f
}

// restFeed keeps a feed for the watchers who will come back. The hub's lock must be held.
func (h *Hub) restFeed(f *feed) {
	if f.series == "" || f.latest() == nil {
		return
	}
	if len(h.resting) >= maxResting {
		oldest := slices.MinFunc(slices.Collect(maps.Values(h.resting)), func(a, b *feed) int { return a.rested.Compare(b.rested) })
		delete(h.resting, oldest.feedKey)
	}
	f.rested = time.Now()
	h.resting[f.feedKey] = f
}

func (h *Hub) forgetFeeds() {
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.resting, func(_ feedKey, f *feed) bool { return time.Since(f.rested) > h.Memory })
}

func (f *feed) latest() *table {
	if len(f.history) == 0 {
		return nil
	}
	return f.history[len(f.history)-1]
}

// advance returns the table of a reading, which is a new one only if it looks different.
func (f *feed) advance(r *reading) *table {
	rows := r.rows[:min(f.top, len(r.rows))]
	if last := f.latest(); last != nil && slices.Equal(last.rows, rows) && slices.Equal(last.fields, r.fields) {
		return last
	}
	next, keep := &table{format: f.format, rows: rows, fields: r.fields}, 0
	if f.series != "" {
		f.count++
		next.id, keep = f.series+"-"+strconv.FormatInt(f.count, 36), historyLength-1
	}
	f.history = append(slices.Delete(f.history, 0, max(0, len(f.history)-keep)), next)
	return next
}

// find returns the table with an id, or nil if it is not one that this feed remembers.
func (f *feed) find(id string) *table {
	if i := slices.IndexFunc(f.history, func(t *table) bool { return t.id == id }); i >= 0 && id != "" {
		return f.history[i]
	}
	return nil
}
