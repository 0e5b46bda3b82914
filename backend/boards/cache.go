package boards

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
)

const (
	// filteredLifetime is how long a filtered board is kept.
	filteredLifetime = 5 * time.Minute
	sweepInterval    = time.Minute
	// maxFilteredPlayers bounds the memory of all such boards together; the oldest go first. Each counts as
	// a few players by itself, so that there is a limit to empty ones too.
	maxFilteredPlayers = 500_000
	boardOverhead      = 100
	// A scan reads every player of its game, and anyone may ask for one. So only a few run at once, and only
	// so many may be running or waiting.
	maxScans        = 2
	maxPendingScans = 64
)

var errTooManyScans = errors.New("too many regional boards are waiting to be computed")

// scanQueue holds an item in each channel for each scan that is pending or running.
type scanQueue struct{ pending, running chan struct{} }

func newScanQueue() scanQueue {
	return scanQueue{pending: make(chan struct{}, maxPendingScans), running: make(chan struct{}, maxScans)}
}

// run calls scan in its turn, or fails at once if too many are waiting for theirs.
func (q scanQueue) run(scan func() error) error {
	select {
	case q.pending <- struct{}{}:
	default:
		return backend.ErrCatchingUp.Because(errTooManyScans)
	}
	q.running <- struct{}{}
	defer func() {
		<-q.running
		<-q.pending
	}()
	return scan()
}

type filteredKey struct {
	series uint64 // of the tracker
	round  int
	period calendar.Period
	filter filter
}

type cacheEntry struct {
	board *filtered
	made  time.Time
	size  int
}

func (e *cacheEntry) isFresh(now time.Time) bool { return now.Sub(e.made).Abs() < filteredLifetime }

// filteredCache holds the filtered boards of the last few minutes.
type filteredCache struct {
	mu      sync.Mutex
	entries map[filteredKey]*cacheEntry
	size    int
	swept   time.Time
}

// get returns the cached board if it suits the reader, or else a new one that is yet to be filled.
func (c *filteredCache) get(key filteredKey, r *reader, now time.Time) *filtered {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.entries[key]; old != nil && old.isFresh(now) && old.board.suits(r) {
		if r.past != nil { // it costs a pass over the log, and so stays for as long as it is read
			old.made = now
		}
		return old.board
	}
	c.remove(key)
	entry := &cacheEntry{board: newFiltered(key, r), made: now}
	c.entries[key] = entry
	c.resize(entry, 0, now)
	return entry.board
}

// noteUpdate makes room for what a board now holds, or drops it if it could not be filled. The board's lock
// must be held.
func (c *filteredCache) noteUpdate(board *filtered, now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch entry := c.entries[board.key]; {
	case entry == nil || entry.board != board: // it was dropped meanwhile
	case board.selection == nil:
		c.remove(board.key)
	default:
		c.resize(entry, board.selection.size(), now)
	}
}

// resize needs the lock.
func (c *filteredCache) resize(entry *cacheEntry, players int, now time.Time) {
	c.size -= entry.size
	entry.size = players + boardOverhead
	c.size += entry.size
	if c.size > maxFilteredPlayers || now.Sub(c.swept).Abs() >= sweepInterval {
		c.sweep(entry.board.key, now)
	}
}

// sweep drops the boards that have expired, and the oldest of those that leave too little room. It spares the
// one in use, which may be too large by itself. It also spares the latest few of past rounds: one request may
// need one for each dimension, and they would otherwise push each other out at every request.
func (c *filteredCache) sweep(inUse filteredKey, now time.Time) {
	c.swept = now
	byAge := func(a, b filteredKey) int { return c.entries[a].made.Compare(c.entries[b].made) }
	keys := slices.SortedFunc(maps.Keys(c.entries), byAge)
	past := slices.DeleteFunc(slices.Clone(keys), func(key filteredKey) bool { return c.entries[key].board.reader.past == nil })
	latestPast := past[max(0, len(past)-len(calendar.Dimensions)):]
	for _, key := range keys {
		isInTheWay := c.size > maxFilteredPlayers && !slices.Contains(latestPast, key)
		if key != inUse && (isInTheWay || !c.entries[key].isFresh(now)) {
			c.remove(key)
		}
	}
}

// remove needs the lock.
func (c *filteredCache) remove(key filteredKey) {
	if entry := c.entries[key]; entry != nil {
		c.size -= entry.size
		delete(c.entries, key)
	}
}
