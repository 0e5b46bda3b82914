package scores

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"ladder/backend"
	"ladder/backend/batch"
)

const (
	// maxWaiting bounds the requests queued for one game's log. Past it they get a 503.
	maxWaiting = 20_000
	// maxFresh bounds the records that wait in memory for the ranks. The rest are read back from the log.
	maxFresh = 50_000
)

// lane is one game's share of the service.
type lane struct {
	*Service
	key     backend.GameKey
	id      string
	lineage string

	appends *batch.Queue[*job]
	passes  *batch.Queue[struct{}]
	steps   atomic.Int64 // taken by the follower, to tell slow from stuck
	roster  atomic.Pointer[roster]
	held    atomic.Pointer[heldBack]

	mu    sync.Mutex
	state laneState
	fresh []backend.Record // appended here and not yet ranked, in order
}

// laneState is what this instance knows of a game.
type laneState struct {
	head   backend.Head
	ranked int64 // the furthest that the ranks have been seen to get
	floor  int64 // ranks that are behind this may not be read

	// The ranks have been compared with the log in this epoch.
	checked bool
	epoch   uint64

	failure error         // of the follower's last pass
	moved   chan struct{} // closed when the follower next has news
}

func newLane(s *Service, head backend.Head) *lane {
	l := &lane{
		Service: s, key: head.Game.Key, id: head.Game.ID,
		lineage: s.lineageOf(head.Game.Key),
		state:   laneState{head: head, moved: make(chan struct{})},
	}
	l.appends = batch.NewQueue(maxWaiting, l.appendAll)
	follower := &follower{lane: l}
	l.passes = batch.NewQueue(1, func([]struct{}) { follower.pass(s.work) })
	return l
}

func (s *Service) lineageOf(key backend.GameKey) string {
	if s.Periods {
		return fmt.Sprintf("%d/periods", key)
	}
	return fmt.Sprintf("%d/alltime", key)
}

// dimensions returns those that the ranks keep for the game.
func (l *lane) dimensions(game *backend.Game) []backend.Dimension {
	if l.Periods {
		return game.Dimensions
	}
	return []backend.Dimension{backend.AllTime}
}

func (l *lane) now() laneState {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.state
}

// wake has the follower make a pass that starts after this call.
func (l *lane) wake() { l.passes.Add(struct{}{}) }

// learn notes how far the log has got, with the records that this instance has just added to it.
func (l *lane) learn(head backend.Head, records []backend.Record) backend.Head {
	l.mu.Lock()
	defer l.mu.Unlock()
	if head.Seq > l.state.head.Seq {
		l.state.head = head
	}
	switch {
	case len(records) == 0:
	case len(l.fresh) == 0:
		l.fresh = records[:len(records):len(records)]
	case len(l.fresh) < maxFresh:
		l.fresh = append(l.fresh, records...)
	}
	return l.state.head
}

// refresh asks the log for its head, which another instance may have moved.
func (l *lane) refresh(ctx context.Context) (backend.Head, error) {
	head, err := l.Log.Head(ctx, l.id)
	if err != nil {
		return head, err
	}
	if head.Game.Key != l.key {
		return head, errRetired
	}
	return l.learn(head, nil), nil
}

// announce changes the state and wakes everyone who waits on the follower.
func (l *lane) announce(change func(*laneState)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change(&l.state)
	close(l.state.moved)
	l.state.moved = make(chan struct{})
}

// awaitRank reports whether the ranks reached seq within the time that a submission waits.
func (l *lane) awaitRank(ctx context.Context, seq int64) bool {
	state := l.now()
	if state.ranked >= seq {
		return true
	}
	timer := time.NewTimer(l.RankWait)
	defer timer.Stop()
	for ; state.ranked < seq; state = l.now() {
		select {
		case <-state.moved:
		case <-timer.C:
			return false
		case <-ctx.Done():
			return false
		}
	}
	return true
}
