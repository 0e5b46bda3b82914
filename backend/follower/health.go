package follower

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"ladder/backend"
	"ladder/backend/lib/batch"
)

// A board is healthy while its ranks are whole, are of this log, and lack no record that is due. A record
// is due one survey after this instance has learnt of it, or at once if the follower has failed. Reads
// enforce that, and streams, probes and metrics learn of it by reading.

// MaxLag is how long a board may lack a record that is in its log. After that it is not served.
const MaxLag = time.Second

// surveyInterval leaves time for two surveys within MaxLag: one finds a record, the next makes it due.
const surveyInterval = MaxLag / 4

var errDoubted = errors.New("the log is out of reach, and the ranks take no writes")

// Run keeps the ranks level until ctx ends, and so mends whatever no request has run into. Each chore has
// a goroutine, since a store that hangs must not hold up the others.
func (s *Service) Run(ctx context.Context) error {
	var chores errgroup.Group
	chores.Go(func() error { return batch.Every(ctx, surveyInterval, "survey the log", s.Survey) })
	chores.Go(func() error {
		return batch.Every(ctx, surveyInterval, "check the ranks without the log", s.doubtShards)
	})
	chores.Go(func() error {
		return batch.Every(ctx, s.options.Reconcile, "look at the ranks of idle games", s.Patrol)
	})
	return chores.Wait()
}

// doubtShards stands in for the surveys while the log is out of reach. A shard that takes writes is kept
// level by whichever instance can still append. One that does not may be out of date.
func (s *Service) doubtShards(ctx context.Context) error {
	var doubted []string
	var problems []error
	if time.Since(*s.surveyedAt.Load()) > 2*surveyInterval {
		oneOfEachShard, _ := s.followersByShard()
		for _, f := range oneOfEachShard {
			if err := f.tryWrite(ctx); err != nil {
				doubted = append(doubted, f.home.Shard)
				problems = append(problems, err)
			}
		}
	}
	slices.Sort(doubted)
	if before := s.doubted.Swap(&doubted); !slices.Equal(*before, doubted) {
		for _, t := range s.allTrackers() {
			s.changed.tell(t.id)
		}
	}
	return errors.Join(problems...)
}

// noteSurvey notes what is due at the next one, and reports whether the ranks still lack any of it.
func (t *Tracker) noteSurvey() (behind bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.state.surveyed = t.state.head.Seq
	return t.state.ranked < t.state.surveyed
}

// makeDue keeps ranks that are behind seq from being served, and has the streams find that out.
func (t *Tracker) makeDue(seq int64) {
	t.mu.Lock()
	overdue := seq > max(t.state.due, t.state.ranked)
	t.state.due = max(t.state.due, seq)
	t.mu.Unlock()
	if overdue {
		t.service.changed.tell(t.id)
	}
}

// isHealthy reports whether the ranks at a mark may be served.
func (f *follower) isHealthy(mark backend.Mark, status followerStatus, due int64) bool {
	return f.isKnownToBeOnLog(mark, status) && mark.Covers(max(status.floor, due))
}

func (f *follower) isDoubted() bool {
	return slices.Contains(*f.tracker.service.doubted.Load(), f.home.Shard)
}

// tryWrite fails if the store would refuse an update, as a Redis that is full or read-only does.
func (f *follower) tryWrite(ctx context.Context) error {
	game := f.tracker.Game()
	mark, _, err := f.ranks.Load(ctx, game, nil)
	if err != nil {
		return err
	}
	err = f.ranks.Apply(ctx, game, backend.Update{From: mark.Cursor, To: mark.Cursor})
	if errors.Is(err, backend.ErrCursorMoved) {
		return nil // someone else has just written
	}
	return err
}

// Health has, for each game's id, the error that a read of its boards gets now, or nil. The games are read at
// once, and so share round trips.
func (s *Service) Health(ctx context.Context) map[string]error {
	trackers := s.allTrackers()
	problems := make([]error, len(trackers))
	readCursor := func(t *Tracker) (backend.Reading, error) { return t.Read(ctx, backend.Request{}) }
	var readers sync.WaitGroup
	for i, t := range trackers {
		readers.Go(func() { _, problems[i] = With(ctx, s, t.id, readCursor) })
	}
	readers.Wait()
	health := make(map[string]error, len(trackers))
	for i, t := range trackers {
		if !errors.Is(problems[i], backend.ErrUnknownGame) {
			health[t.id] = problems[i]
		}
	}
	return health
}

// Ready fails unless some game's ranks, or a partition of them, are healthy and take writes. Trouble with one
// game or one shard is the same on every instance, and must not take them all out of service. So any follower
// will do, and nearly always one of the first few does.
func (s *Service) Ready(ctx context.Context) error {
	oneOfEachShard, others := s.followersByShard()
	err := anyReady(ctx, oneOfEachShard)
	if err != nil && len(others) > 0 {
		err = anyReady(ctx, others)
	}
	return err
}

// followersByShard picks a follower for each shard, and returns the others apart. It prefers those whose
// games were last seen level, and then the oldest game.
func (s *Service) followersByShard() (oneOfEach, others []*follower) {
	var states []trackerState
	for _, t := range s.allTrackers() {
		states = append(states, t.snapshot())
	}
	slices.SortFunc(states, func(a, b trackerState) int {
		return cmp.Or(cmp.Compare(a.overdue(), b.overdue()), a.head.Game.CreatedAt.Compare(b.head.Game.CreatedAt))
	})
	picked := map[string]bool{}
	for _, state := range states {
		for _, f := range state.followers {
			if picked[f.home.Shard] {
				others = append(others, f)
			} else {
				picked[f.home.Shard] = true
				oneOfEach = append(oneOfEach, f)
			}
		}
	}
	return oneOfEach, others
}

// anyReady asks them all at once, as one whose shard hangs would outlast the probe. It also has them
// try a write: an idle game on a full Redis can be read, but only until its next score.
func anyReady(ctx context.Context, followers []*follower) error {
	answers := make(chan error, len(followers))
	for _, f := range followers {
		go func() {
			_, err := f.read(ctx, backend.Request{})
			if err == nil {
				err = f.tryWrite(ctx)
			}
			answers <- err
		}()
	}
	var problem error
	for range followers {
		problem = <-answers
		if problem == nil {
			return nil
		}
	}
	return backend.ErrCatchingUp.Because(problem)
}
