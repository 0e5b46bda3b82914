package scores

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"ladder/backend"
)

const (
	// filteredLifetime is how long a board that was filtered from the global one is served.
	filteredLifetime = 5 * time.Minute
	// maxFilteredPlayers bounds the memory of all such boards together; the oldest go first.
	maxFilteredPlayers = 500_000
	// Filling one reads every player of its game, and anyone may ask for one. So only a few are filled at
	// once, and only so many may be waiting.
	maxScans    = 2
	maxUnfilled = 64
)

var errTooManyScans = errors.New("too many regional boards are waiting to be computed")

// filtered is a regional board that is not kept on every write, as of one pass over the global board.
type filtered struct {
	asOf   time.Time
	cursor backend.Cursor // when the pass began
	ready  chan struct{}

	ranks  backend.Ranks
	totals map[string]int // by region
	size   int
	err    error
}

// stillHolds reports whether the board is recent, and lacks no correction, rename or move.
func (f *filtered) stillHolds(cursor backend.Cursor, now time.Time) bool {
	return now.Sub(f.asOf).Abs() < filteredLifetime && f.cursor.Corrected >= cursor.Corrected && f.cursor.Profiled >= cursor.Profiled
}

type filteredKey struct {
	series uint64 // of the lane
	period backend.Period
	region string
}

type useKey struct {
	region    string
	dimension backend.Dimension
}

// filteredBoards caches them, and counts how well that works.
type filteredBoards struct {
	scans chan struct{} // holds an item for each scan that is running

	mu       sync.Mutex
	boards   map[filteredKey]*filtered
	unfilled int
	use      map[useKey]*backend.RegionUse
}

func newFilteredBoards() *filteredBoards {
	return &filteredBoards{
		scans: make(chan struct{}, maxScans), boards: map[filteredKey]*filtered{}, use: map[useKey]*backend.RegionUse{},
	}
}

func (c *filteredBoards) count(region string, dimension backend.Dimension, count func(*backend.RegionUse)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := useKey{region, dimension}
	if c.use[key] == nil {
		c.use[key] = &backend.RegionUse{Region: region, Dimension: dimension}
	}
	count(c.use[key])
}

// RegionUse implements backend.Regional.
func (s *Service) RegionUse() []backend.RegionUse {
	s.filtered.mu.Lock()
	defer s.filtered.mu.Unlock()
	uses := []backend.RegionUse{}
	for key, use := range s.filtered.use {
		if key.region != leadersOnly {
			uses = append(uses, *use)
		}
	}
	slices.SortFunc(uses, func(a, b backend.RegionUse) int {
		return cmp.Or(cmp.Compare(a.Region, b.Region), cmp.Compare(a.Dimension, b.Dimension))
	})
	return uses
}

// get returns the cached board if it is still good, or else a new one that fill will fill in its turn.
// fill returns how many players it has put on the board.
func (c *filteredBoards) get(key filteredKey, cursor backend.Cursor, now time.Time, fill func(*filtered) int) (_ *filtered, cached bool, _ error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.boards[key]; old != nil && old.stillHolds(cursor, now) {
		return old, true, nil
	}
	if c.unfilled >= maxUnfilled {
		return nil, false, backend.ErrCatchingUp.Because(errTooManyScans)
	}
	board := &filtered{asOf: backend.MillisOf(now).Time(), cursor: cursor, ready: make(chan struct{})}
	c.boards[key] = board
	c.unfilled++
	go func() {
		c.scans <- struct{}{}
		size := fill(board)
		<-c.scans
		c.finish(key, board, size)
	}()
	return board, false, nil
}

func (c *filteredBoards) finish(key filteredKey, board *filtered, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer close(board.ready)
	c.unfilled--
	board.size = size
	if board.err != nil && c.boards[key] == board {
		delete(c.boards, key)
	}
	keys := slices.SortedFunc(maps.Keys(c.boards), func(a, b filteredKey) int { return c.boards[b].asOf.Compare(c.boards[a].asOf) })
	held := 0
	for _, other := range keys {
		held += c.boards[other].size + 100 // so that empty boards count too
		if other != key && (held > maxFilteredPlayers || board.asOf.Sub(c.boards[other].asOf) >= filteredLifetime) {
			delete(c.boards, other)
		}
	}
}
