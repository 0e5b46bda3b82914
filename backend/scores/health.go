package scores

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

// surveyInterval leaves time for two surveys within backend.MaxLag: one finds a record, the next makes it due.
const surveyInterval = backend.MaxLag / 4

var errDoubted = errors.New("the log is out of reach, and the ranks take no writes")

// Run keeps the ranks level until ctx ends, and so mends whatever no request has run into. Each chore has
// a goroutine, since a store that hangs must not hold up the others.
func (s *Service) Run(ctx context.Context) error {
	var chores errgroup.Group
	chores.Go(func() error { return batch.Every(ctx, surveyInterval, "read the heads of the log", s.Survey) })
	chores.Go(func() error {
		return batch.Every(ctx, surveyInterval, "vouch for the ranks without the log", s.doubtShards)
	})
	chores.Go(func() error { return batch.Every(ctx, s.Reconcile, "look at the ranks of idle games", s.wakeAll) })
	return chores.Wait()
}

// Survey finds out how far each game's log has got, and wakes the followers that are behind. It asks the
// log itself, as the hints between instances travel through the Redis that may be the trouble.
func (s *Service) Survey(ctx context.Context) error {
	for _, l := range s.allLanes() {
		l.makeDue(l.now().surveyed)
	}
	err := s.readHeads(ctx)
	if err == nil {
		s.surveyedAt.Store(new(time.Now()))
	}
	for _, l := range s.allLanes() {
		if behind := l.noteSurvey(); behind {
			l.wake()
		}
		if l.earlier.Load() != nil { // in case nobody else appends
			l.appends.Add(&job{done: make(chan struct{}), decide: appendNothing})
		}
	}
	return err
}

func (s *Service) wakeAll(context.Context) error {
	for _, l := range s.allLanes() {
		l.wake()
	}
	return nil
}

// doubtShards stands in for the surveys while the log is out of reach. A shard that takes writes is kept
// level by whichever instance can still append. Nothing vouches for one that does not.
func (s *Service) doubtShards(ctx context.Context) error {
	var doubted []string
	var problems []error
	if time.Since(*s.surveyedAt.Load()) > 2*surveyInterval {
		oneOfEachShard, _ := s.followersByShard()
		for _, f := range oneOfEachShard {
			if err := f.tryWrite(ctx); err != nil {
				doubted, problems = append(doubted, f.home.Shard), append(problems, err)
			}
		}
	}
	slices.Sort(doubted)
	if before := s.doubted.Swap(&doubted); !slices.Equal(*before, doubted) {
		for _, l := range s.allLanes() {
			s.Changed(l.id)
		}
	}
	return errors.Join(problems...)
}

// noteSurvey notes what is due at the next one, and reports whether the ranks still lack any of it.
func (l *lane) noteSurvey() (behind bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.state.surveyed = l.state.head.Seq
	return l.state.ranked < l.state.surveyed
}

// makeDue keeps ranks that are behind seq from being served, and has the streams find that out.
func (l *lane) makeDue(seq int64) {
	l.mu.Lock()
	overdue := seq > max(l.state.due, l.state.ranked)
	l.state.due = max(l.state.due, seq)
	l.mu.Unlock()
	if overdue {
		l.Changed(l.id)
	}
}

// isHealthy reports whether the ranks at a mark may be served.
func (f *follower) isHealthy(mark backend.Mark, status followerStatus, due int64) bool {
	return f.vouchesFor(mark, status) && mark.Covers(max(status.floor, due))
}

func (f *follower) isDoubted() bool { return slices.Contains(*f.doubted.Load(), f.home.Shard) }

// tryWrite fails if the store would refuse an update, as a Redis that is full or read-only does.
func (f *follower) tryWrite(ctx context.Context) error {
	game := f.now().head.Game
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

// Health implements backend.Games. The games are read at once, and so share round trips.
func (s *Service) Health(ctx context.Context) map[string]error {
	lanes := s.allLanes()
	problems := make([]error, len(lanes))
	var readers sync.WaitGroup
	for i, l := range lanes {
		readers.Go(func() { _, _, problems[i] = s.readGame(ctx, l.id, backend.Request{}) })
	}
	readers.Wait()
	health := make(map[string]error, len(lanes))
	for i, l := range lanes {
		if !errors.Is(problems[i], backend.ErrUnknownGame) {
			health[l.id] = problems[i]
		}
	}
	return health
}

// Ready implements backend.Games. Trouble with one game or one shard is the same on every instance, and
// must not take them all out of service, so any follower will do. Nearly always one of the first few does.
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
	var states []laneState
	for _, l := range s.allLanes() {
		states = append(states, l.now())
	}
	slices.SortFunc(states, func(a, b laneState) int {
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
			_, _, err := f.read(ctx, backend.Request{})
			if err == nil {
				err = f.tryWrite(ctx)
			}
			answers <- err
		}()
	}
	var problem error
	for range followers {
		if problem = <-answers; problem == nil {
			return nil
		}
	}
	return backend.ErrCatchingUp.Because(problem)
}
