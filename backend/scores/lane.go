package scores

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"ladder/backend"
	"ladder/backend/lib/batch"
)

// maxWaiting bounds the requests queued for one game's log. Past it they get a 503.
const maxWaiting = 20_000

// lane is one game's share of the service.
type lane struct {
	*Service
	key      backend.GameKey
	id       string
	logEpoch string
	series   uint64 // tells this lane from every other

	appends   *batch.Queue[*job]
	inquiries *batch.Queue[*inquiry]
	steps     atomic.Int64 // taken by the followers, to tell slow from stuck
	roster    atomic.Pointer[roster]
	held      atomic.Pointer[heldBack]
	volumes   volumes
	// earlier is the head before the log went back, until its round and its freeze have been kept.
	earlier atomic.Pointer[backend.Head]

	mu       sync.Mutex // also guards what the followers publish
	state    laneState
	awaiting []*awaiting // in the order of the log
}

// laneState is what this instance knows of a game.
type laneState struct {
	head      backend.Head
	followers []*follower // one for each partition; nearly always just one
	ranked    int64       // the furthest that all of them have been seen to get
	floor     int64       // ranks that are behind this may not be read
	due       int64       // nor may those that are behind this, by a read that starts now
	surveyed  int64       // the head at the last survey
	replaced  bool        // another lane has taken this one's place, or the game is gone

	moved chan struct{} // closed when a follower next has news
}

// overdue counts the records that the ranks should have by now, but have not been seen to.
func (s laneState) overdue() int64 { return max(0, s.due-s.ranked) }

func newLane(s *Service, head backend.Head) *lane {
	l := &lane{
		Service: s, key: head.Game.Key, id: head.Game.ID, logEpoch: head.Epoch, series: s.series.Add(1),
		state: laneState{head: head, moved: make(chan struct{})},
	}
	l.appends = batch.NewQueue(maxWaiting, l.appendAll)
	l.inquiries = batch.NewQueue(maxWaiting, l.inquireAll)
	l.place()
	return l
}

// place gives each of the game's homes a follower, keeping those whose homes have not changed.
func (l *lane) place() {
	homes := l.Router.Homes(l.state.head.Game)
	followers := make([]*follower, len(homes))
	for i, home := range homes {
		old := l.state.followers
		if i < len(old) && old[i].home == home {
			followers[i] = old[i]
			continue
		}
		followers[i] = newFollower(l, home)
		if len(old) == len(homes) && old[i].status.failure == nil {
			followers[i].vacated = &old[i].home
		}
	}
	l.state.followers = followers
}

func (l *lane) now() laneState {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.state
}

// wake has each follower make a pass that starts after this call.
func (l *lane) wake() {
	for _, f := range l.now().followers {
		f.wake()
	}
}

// settle returns once the followers are idle.
func (l *lane) settle() {
	for _, f := range l.now().followers {
		f.passes.Wait()
	}
}

// learn notes how far the log has got, with the records that this instance has just added to it.
func (l *lane) learn(head backend.Head, records []backend.Record) backend.Head {
	l.mu.Lock()
	defer l.mu.Unlock()
	if old := l.state.head; head.Seq > old.Seq {
		if l.state.head = head; head.Game.Revision != old.Game.Revision {
			before := l.state.followers
			if l.place(); !slices.Equal(before, l.state.followers) {
				go l.wake()
			}
		}
	}
	for _, f := range l.state.followers {
		f.hold(records)
	}
	return l.state.head
}

// refresh asks the log for its head, which another instance may have moved. Once it has succeeded,
// whatever was read from the log before it is known to be of this lane's epoch.
func (l *lane) refresh(ctx context.Context) (backend.Head, error) {
	known := l.now().head
	head, err := l.Log.Head(ctx, l.id)
	if err != nil {
		return head, err
	}
	if !head.Continues(known) {
		return head, l.replace(ctx, l, head)
	}
	return l.learn(head, nil), nil
}

// announce changes the state and wakes everyone who waits on a follower.
func (l *lane) announce(change func(*laneState)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change(&l.state)
	close(l.state.moved)
	l.state.moved = make(chan struct{})
}

// raiseFloor has readers wait for any ranks that are behind seq.
func (l *lane) raiseFloor(seq int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.state.floor = max(l.state.floor, seq)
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
		if state.replaced {
			return false
		}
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
