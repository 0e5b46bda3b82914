package follower

import (
	"slices"
	"sync"
	"time"

	"ladder/backend"
)

// Outcome is how a wait for the ranks has ended.
type Outcome struct {
	Ranked bool
	// Reading answers the waiter's queries. It is nil unless the update's own round trip could bring it.
	Reading *backend.Reading
}

// WhenRanked calls notify once: when the ranks have reached seq, or else after RankWait. It saves those who
// want their new ranks a round trip, by sending their queries along with the update.
//
// Call it before Appended, in the order of the log. notify must not block.
func (t *Tracker) WhenRanked(seq int64, queries []backend.Query, notify func(Outcome)) {
	t.waiters.add(&waiter{seq: seq, queries: queries, notify: notify}, t.RankWait())
}

type waiter struct {
	seq     int64
	queries []backend.Query
	notify  func(Outcome)

	timer *time.Timer
	once  sync.Once
}

func (w *waiter) release(outcome Outcome) {
	w.once.Do(func() { w.notify(outcome) })
}

// waiters are in the order of the log. The list is never changed in place, so a part of it may be kept.
type waiters struct {
	mu     sync.Mutex
	list   []*waiter
	closed bool
}

func (ws *waiters) add(w *waiter, timeout time.Duration) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	ws.list = append(ws.list, w)
	w.timer = time.AfterFunc(timeout, func() {
		ws.remove(w)
		w.release(Outcome{})
	})
	if ws.closed {
		w.timer.Reset(0)
	}
}

func (ws *waiters) remove(w *waiter) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	ws.list = slices.DeleteFunc(slices.Clone(ws.list), func(other *waiter) bool { return other == w })
}

// close times out everyone who waits, now or later.
func (ws *waiters) close() {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	ws.closed = true
	for _, w := range ws.list {
		w.timer.Reset(0)
	}
}

// upTo returns those who wait for nothing after seq.
func (ws *waiters) upTo(seq int64) []*waiter {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return ws.list[:ws.count(seq)]
}

func (ws *waiters) count(seq int64) (n int) {
	for n < len(ws.list) && ws.list[n].seq <= seq {
		n++
	}
	return n
}

// releaseUpTo tells those who wait for nothing after seq that they are ranked.
func (ws *waiters) releaseUpTo(seq int64) {
	ws.mu.Lock()
	ranked := ws.list[:ws.count(seq)]
	ws.list = ws.list[len(ranked):]
	if len(ws.list) == 0 {
		ws.list = nil // or an idle game would keep its last requests in memory
	}
	ws.mu.Unlock()
	for _, w := range ranked {
		w.timer.Stop()
		w.release(Outcome{Ranked: true})
	}
}

// followUpFor joins the waiters' queries into one request. It returns nil if there are none, or too many
// for one short script.
func followUpFor(list []*waiter) *backend.FollowUp {
	var queries []backend.Query
	for _, w := range list {
		queries = append(queries, w.queries...)
	}
	if len(queries) == 0 || len(queries) > StepSize {
		return nil
	}
	return &backend.FollowUp{Request: backend.Request{Queries: queries}}
}

// answered is some waiters with the answer to their follow-up. The zero value has nobody.
type answered struct {
	waiters []*waiter
	reading *backend.Reading
}

// release gives each waiter its share of the answer.
func (a answered) release() {
	start := 0
	for _, w := range a.waiters {
		end := start + len(w.queries)
		w.release(Outcome{Ranked: true, Reading: &backend.Reading{Mark: a.reading.Mark, Windows: a.reading.Windows[start:end]}})
		start = end
	}
}
