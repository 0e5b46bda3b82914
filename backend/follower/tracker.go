package follower

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"ladder/backend"
	"ladder/backend/lookup"
	"ladder/backend/people"
)

// Tracker is what this instance knows of one game in one epoch of its log. When the game is registered
// again, or the log may have gone back, a new tracker takes its place.
//
// Its lock is taken before a follower's, never after.
type Tracker struct {
	service  *Service
	key      backend.GameKey
	id       string
	logEpoch string
	series   uint64

	life context.Context // ends when the tracker is replaced
	end  context.CancelFunc

	people    *people.Cache
	timeline  lookup.TimelineCache
	waiters   waiters
	steps     atomic.Int64 // taken by the followers, to tell slow from stuck
	lostState atomic.Pointer[backend.Head]

	mu    sync.Mutex
	state trackerState
}

type trackerState struct {
	head      backend.Head
	followers []*follower // one for each partition; nearly always just one
	ranked    int64       // the furthest that all of them have been seen to get
	floor     int64       // ranks that are behind this may not be read
	due       int64       // nor may those that are behind this, by a read that starts now
	surveyed  int64       // the head at the last survey
	replaced  bool        // another tracker has taken this one's place, or the game is gone

	moved chan struct{} // closed when a follower next has news
}

// overdue counts the records that the ranks should have by now, but have not been seen to.
func (s trackerState) overdue() int64 { return max(0, s.due-s.ranked) }

func newTracker(s *Service, head backend.Head) *Tracker {
	t := &Tracker{
		service: s, key: head.Game.Key, id: head.Game.ID, logEpoch: head.Epoch, series: s.series.Add(1),
		people: people.NewCache(s.options.Log, head.Game),
		state:  trackerState{head: head, moved: make(chan struct{})},
	}
	t.life, t.end = context.WithCancel(s.work)
	t.assignFollowers()
	return t
}

// assignFollowers gives each of the game's homes a follower, and keeps those whose homes have not changed.
// The lock must be held.
func (t *Tracker) assignFollowers() (changed bool) {
	old := t.state.followers
	homes := t.service.options.Router.Homes(t.state.head.Game)
	followers := make([]*follower, len(homes))
	for i, home := range homes {
		if i < len(old) && old[i].home == home {
			followers[i] = old[i]
			continue
		}
		followers[i] = newFollower(t, home)
		if len(old) == len(homes) && old[i].lastStatus().failure == nil {
			followers[i].vacated = &old[i].home
		}
	}
	t.state.followers = followers
	return !slices.Equal(old, followers)
}

func (t *Tracker) snapshot() trackerState {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.state
}

// Head returns the last head that this instance has seen.
func (t *Tracker) Head() backend.Head { return t.snapshot().head }

// Game returns the game as of that head.
func (t *Tracker) Game() *backend.Game { return t.snapshot().head.Game }

// Timeline returns the game's rounds as of a head of this tracker's log.
func (t *Tracker) Timeline(ctx context.Context, head backend.Head) (lookup.Timeline, error) {
	return t.timeline.At(ctx, t.service.options.Log, head)
}

// Ranked returns how far along the log the ranks have been seen to get.
func (t *Tracker) Ranked() int64 { return t.snapshot().ranked }

// Replaced reports whether the tracker is out of date, and so will rank nothing more.
func (t *Tracker) Replaced() bool { return t.snapshot().replaced }

// Series numbers the trackers of this instance, so that a cache can tell what it learnt from another.
func (t *Tracker) Series() uint64 { return t.series }

// Context ends when the tracker is replaced. It suits work that several requests share.
func (t *Tracker) Context() context.Context { return t.life }

// Appended hands over records that this instance has just added to the log, so that they are ranked
// without being read back.
func (t *Tracker) Appended(head backend.Head, records []backend.Record) {
	t.people.Add(records)
	t.learn(head, records)
	t.wake()
}

// Refresh asks the log for its head, which another instance may have moved. Once it has succeeded,
// whatever was read from the log before it is known to be of this tracker's epoch.
func (t *Tracker) Refresh(ctx context.Context) (backend.Head, error) {
	known := t.Head()
	head, err := t.service.options.Log.Head(ctx, t.id)
	if err != nil {
		return head, fmt.Errorf("read the head of %s: %w", t.id, err)
	}
	if !head.Continues(known) {
		return head, t.Replace(ctx, head)
	}
	return t.learn(head, nil), nil
}

// learn notes how far the log has got, and returns the furthest head that is known.
func (t *Tracker) learn(head backend.Head, records []backend.Record) backend.Head {
	t.mu.Lock()
	defer t.mu.Unlock()
	if old := t.state.head; head.Seq > old.Seq {
		t.state.head = head
		t.service.moved.tell(t.id)
		if head.Game.Revision != old.Game.Revision && t.assignFollowers() {
			go t.wake()
		}
	}
	for _, f := range t.state.followers {
		f.addFresh(records)
	}
	return t.state.head
}

// wake has each follower make a pass that starts after this call.
func (t *Tracker) wake() {
	for _, f := range t.snapshot().followers {
		f.wake()
	}
}

func (t *Tracker) awaitIdle() {
	for _, f := range t.snapshot().followers {
		f.passes.Wait()
	}
}

// announce changes the state and wakes everyone who waits on a follower.
func (t *Tracker) announce(change func(*trackerState)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.state)
	close(t.state.moved)
	t.state.moved = make(chan struct{})
}

// noteRanked takes in that one follower has reached seq.
func (t *Tracker) noteRanked(seq int64) {
	t.announce(func(state *trackerState) {
		for _, f := range state.followers {
			seq = min(seq, f.lastStatus().ranked)
		}
		state.ranked = max(state.ranked, seq)
		state.floor = max(state.floor, seq)
	})
	t.service.changed.tell(t.id)
}

// raiseFloor has readers wait for any ranks that are behind seq.
func (t *Tracker) raiseFloor(seq int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.state.floor = max(t.state.floor, seq)
}

// abandon ends every wait on a tracker that has been replaced.
func (t *Tracker) abandon() {
	t.announce(func(state *trackerState) { state.replaced = true })
	t.waiters.close()
	t.end()
}

// RankWait is how long a writer waits for its records to be ranked.
func (t *Tracker) RankWait() time.Duration { return t.service.options.RankWait }

// AwaitRank reports whether the ranks reached seq within RankWait.
func (t *Tracker) AwaitRank(ctx context.Context, seq int64) bool {
	state := t.snapshot()
	if state.ranked >= seq {
		return true
	}
	timeout := time.After(t.RankWait())
	for ; state.ranked < seq; state = t.snapshot() {
		if state.replaced {
			return false
		}
		select {
		case <-state.moved:
		case <-timeout:
			return false
		case <-ctx.Done():
			return false
		}
	}
	return true
}

// AwaitChange waits for the ranks to reach seq for as long as they advance, since a large import takes its
// time. If they are stuck it returns all the same, and no reader is served a table that lacks the change.
func (t *Tracker) AwaitChange(ctx context.Context, seq int64) {
	for {
		steps := t.steps.Load()
		ranked := t.AwaitRank(ctx, seq)
		if ranked || steps == t.steps.Load() || errors.Is(ctx.Err(), context.Canceled) {
			break
		}
	}
	t.announce(func(state *trackerState) { state.floor = max(state.floor, seq) })
}
