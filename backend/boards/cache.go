package boards

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
)

const (
	// filteredLifetime is how long a filtered board is served.
	filteredLifetime = 5 * time.Minute
	// maxFilteredPlayers bounds the memory of all such boards together; the oldest go first.
	maxFilteredPlayers = 500_000
	// Filling one reads every player of its game, and anyone may ask for one. So only a few are filled at
	// once, and only so many may be waiting.
	maxScans    = 2
	maxUnfilled = 64
)

var errTooManyScans = errors.New("too many regional boards are waiting to be computed")

// filtered is a board that is not kept on every write, as of one pass over everyone's.
type filtered struct {
	asOf   time.Time
	cursor backend.Cursor // when the pass began
	ready  chan struct{}

	ranks  backend.Ranks
	totals map[string]int // by group, for the leaders
	size   int
	err    error
}

// stillHolds reports whether the board is recent, and lacks no correction, rename or move.
func (f *filtered) stillHolds(cursor backend.Cursor, now time.Time) bool {
	return now.Sub(f.asOf).Abs() < filteredLifetime && f.cursor.Corrected >= cursor.Corrected && f.cursor.Profiled >= cursor.Profiled
}

type filteredKey struct {
	series uint64 // of the tracker
	period calendar.Period
	filter filter
	// The rules that it is filled by. A read that began in the last round may fill it with this round's scores.
	order    backend.Order
	timezone string
}

type useKey struct {
	region    string
	dimension calendar.Dimension
}

// filteredBoards caches the filtered boards, and counts how each region's reads are answered.
type filteredBoards struct {
	scans chan struct{} // holds an item for each scan that is running

	mu       sync.Mutex
	boards   map[filteredKey]*filtered
	unfilled int
	use      map[useKey]*RegionUse
}

func newFilteredBoards() *filteredBoards {
	return &filteredBoards{
		scans: make(chan struct{}, maxScans), boards: map[filteredKey]*filtered{}, use: map[useKey]*RegionUse{},
	}
}

// count notes a read of a region's board. Other groups are not counted, as their names are anyone's to choose.
func (c *filteredBoards) count(group backend.Group, dimension calendar.Dimension, count func(*RegionUse)) {
	if group.Kind != backend.Region {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	key := useKey{group.Name, dimension}
	if c.use[key] == nil {
		c.use[key] = &RegionUse{Region: group.Name, Dimension: dimension}
	}
	count(c.use[key])
}

// RegionUse counts this instance's reads of regional boards.
func (s *Service) RegionUse() []RegionUse {
	s.filtered.mu.Lock()
	defer s.filtered.mu.Unlock()
	uses := []RegionUse{}
	for _, use := range s.filtered.use {
		uses = append(uses, *use)
	}
	slices.SortFunc(uses, func(a, b RegionUse) int {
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
