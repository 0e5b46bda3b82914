package live

import (
	"crypto/rand"
	"slices"
	"strconv"
	"time"
)

const (
	// historyLength is how many of a feed's tables a client can resume from.
	historyLength = 100
	// maxIdleFeeds bounds the feeds that are remembered with no subscribers.
	maxIdleFeeds = 256
)

// feed is the series of tables that a board's top rows have gone through. It is guarded by the lock of
// its topic, or of the hub while it is idle.
type feed struct {
	key topicKey
	top int
	// epoch starts each of its ids, and is empty if it has none. Being random, it matches no id from
	// another feed, another instance or an earlier run.
	epoch     string
	offset    int64    // ends the id of the latest table
	history   []*table // oldest first
	refs      int      // its subscribers, attached or not
	idleSince time.Time
}

// table is what a subscriber sees. It is never modified.
type table struct {
	id     string
	format *Format
	rows   []row
	fields []Field
}

// takeFeed returns an idle feed, or else a new one. The hub's lock must be held.
func (h *Hub) takeFeed(key topicKey, top int) *feed {
	for i, f := range h.idleFeeds {
		if f.key == key && f.top == top {
			h.idleFeeds = slices.Delete(h.idleFeeds, i, i+1)
			return f
		}
	}
	f := &feed{key: key, top: top}
	if h.options.Resumable && key.format.Resumable {
		f.epoch = rand.Text()[:12]
	}
	return f
}

// keepIdleFeed keeps a feed for the clients who will come back. The hub's lock must be held.
func (h *Hub) keepIdleFeed(f *feed) {
	if f.epoch == "" || f.latest() == nil {
		return
	}
	f.idleSince = time.Now()
	h.idleFeeds = keepLast(append(h.idleFeeds, f), maxIdleFeeds)
}

func (h *Hub) expireFeeds() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.idleFeeds = slices.DeleteFunc(h.idleFeeds, func(f *feed) bool { return time.Since(f.idleSince) > h.options.Timing.ResumeWindow })
}

func keepLast[T any](items []T, count int) []T {
	return slices.Delete(items, 0, max(0, len(items)-count))
}

func (f *feed) latest() *table {
	if len(f.history) == 0 {
		return nil
	}
	return f.history[len(f.history)-1]
}

// advance returns the feed's table for a read, which is a new one only if it looks different.
func (f *feed) advance(board *boardRead) *table {
	rows := board.rows[:min(f.top, len(board.rows))]
	if last := f.latest(); last != nil && slices.Equal(last.rows, rows) && slices.Equal(last.fields, board.fields) {
		return last
	}
	next := &table{format: f.key.format, rows: rows, fields: board.fields}
	if f.epoch == "" {
		f.history = []*table{next}
		return next
	}
	f.offset++
	next.id = f.epoch + "-" + strconv.FormatInt(f.offset, 36)
	f.history = keepLast(append(f.history, next), historyLength)
	return next
}

// find returns the table with an id, or nil if it is not one that this feed remembers.
func (f *feed) find(id string) *table {
	for _, t := range f.history {
		if id != "" && t.id == id {
			return t
		}
	}
	return nil
}
