package live

import (
	"context"
	"errors"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/lib/batch"
)

const (
	// crowdPerGap is how many watchers add one more gap to the wait before a new online count is sent.
	crowdPerGap = 1500
	// minShare is the least number of watchers that are worth a goroutine of their own in a broadcast.
	minShare = 1000
)

// board names what a group watches.
type board struct {
	gameID    string
	game      backend.GameKey
	dimension calendar.Dimension
	format    *Format
}

// group is everyone who watches one board. It exists only while someone does.
type group struct {
	board
	hub       *Hub
	room      *room
	standings *standings
	life      context.Context
	stop      context.CancelFunc

	changes atomic.Int64 // announced so far
	changed chan struct{}
	crowded chan struct{} // the game's online count has changed

	turn    sync.Mutex // to read the board
	attempt attempt    // guarded by turn

	mu       sync.Mutex
	reading  *reading // the last that succeeded
	seats    int      // the watchers, and those about to be
	watchers []*watcher
	feeds    map[int]*feed // by length
}

func (h *Hub) startGroup(room *room, key board) *group {
	g := &group{
		board: key, hub: h, room: room, feeds: map[int]*feed{},
		changed: make(chan struct{}, 1), crowded: make(chan struct{}, 1),
	}
	g.life, g.stop = context.WithCancel(h.life)
	g.standings = newStandings(g)
	h.work.Go(g.run)
	h.work.Go(g.standings.run)
	return g
}

func (g *group) noteChange() {
	g.changes.Add(1)
	signal(g.changed)
}

func (g *group) noteCrowd() { signal(g.crowded) }

func (g *group) audience() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.watchers)
}

// run pushes at once on a change, and then rests for a gap. A new online count can wait, and waits
// longer the more watchers there are to tell.
func (g *group) run() {
	reconcile := time.NewTicker(g.hub.Reconcile)
	defer reconcile.Stop()
	var recountDue <-chan time.Time
	for {
		var changed, recount bool
		select {
		case <-g.life.Done():
			return
		case <-g.crowded:
			if recountDue == nil {
				recountDue = time.After(g.hub.Gap * time.Duration(1+g.room.online.Load()/crowdPerGap))
			}
			continue
		case <-recountDue:
			recount, recountDue = true, nil
		case <-g.changed:
			changed = true
		case <-reconcile.C:
		}
		began := time.Now()
		sent, err := g.push(recount)
		if err != nil {
			g.fail(err)
			if recount {
				g.noteCrowd() // the count is still owed
			}
		}
		if sent || changed {
			batch.Sleep(g.life, time.Until(began.Add(g.hub.Gap)))
		}
	}
}

// push brings every watcher level with the board, and reports whether any was behind.
func (g *group) push(recount bool) (bool, error) {
	if err := g.refresh(0); err != nil {
		return false, err
	}
	g.mu.Lock()
	reading, watchers := g.reading, slices.Clone(g.watchers)
	editions := make(map[*feed]*edition, len(g.feeds))
	for top, f := range g.feeds {
		if top <= reading.size { // or else its first watcher is still waiting for a longer reading
			editions[f] = g.edit(f)
		}
	}
	g.mu.Unlock()
	sent := broadcast(watchers, editions, recount)
	g.standings.follow(reading) // after the table, as a stream that was warned takes no standing before that
	return sent, nil
}

// broadcast writes to a large audience from half of the processors, and leaves the rest to the scores.
func broadcast(watchers []*watcher, editions map[*feed]*edition, recount bool) bool {
	var sent atomic.Bool
	var writers sync.WaitGroup
	for share := range slices.Chunk(watchers, max(minShare, 1+len(watchers)/max(1, runtime.GOMAXPROCS(0)/2))) {
		writers.Go(func() {
			for _, w := range share {
				if w.feed != nil && w.show(editions[w.feed], recount) {
					sent.Store(true)
				}
			}
		})
	}
	writers.Wait()
	return sent.Load()
}

// edit brings a feed level with the last reading. The group's lock must be held.
func (g *group) edit(f *feed) *edition {
	return &edition{table: f.advance(g.reading), online: int(g.room.online.Load()), at: g.hub.Clock()}
}

// editionOf is edit for a newcomer, who may be the first to see a change that the others are owed.
func (g *group) editionOf(f *feed) *edition {
	before := f.latest()
	e := g.edit(f)
	if e.table != before && f.seats > 1 {
		signal(g.changed)
	}
	return e
}

// fail ends the streams of a board that is no more. After any other error they are told that what they
// have may be out of date, and wait for the board to return.
func (g *group) fail(err error) {
	if g.life.Err() != nil {
		return
	}
	g.mu.Lock()
	watchers := slices.Clone(g.watchers)
	g.mu.Unlock()
	if problem, known := errors.AsType[*backend.Error](err); known && problem.Kind != backend.Unavailable {
		for _, w := range watchers {
			w.stream.end(w, problem)
		}
		return
	}
	slog.Debug("a watched board cannot be read", "game", g.gameID, "dimension", g.dimension, "error", err)
	g.standings.followed = nil // so that everyone's is sent again, changed or not
	for _, w := range watchers {
		w.warn()
	}
}
