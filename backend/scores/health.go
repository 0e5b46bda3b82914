package scores

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"ladder/backend"
	"ladder/backend/batch"
)

// A board is healthy while its ranks are whole, are of this log, and lack no record that is due. A record
// is due one survey after this instance has learnt of it, or at once if the follower has failed. Reads
// enforce that, and streams, probes and metrics learn of it by reading.

// surveyInterval leaves time for two surveys within backend.MaxLag: one finds a record, the next makes it due.
const surveyInterval = backend.MaxLag / 4

// Run keeps the ranks level until ctx ends, and so mends whatever no request has run into.
func (s *Service) Run(ctx context.Context) error {
	var reconciling sync.WaitGroup
	defer reconciling.Wait()
	reconciling.Go(func() {
		_ = batch.Every(ctx, s.Reconcile, "look at the ranks", func(context.Context) error {
			s.wakeAll()
			return nil
		})
	})
	return batch.Every(ctx, surveyInterval, "read the heads of the log", s.Survey)
}

// Survey finds out how far each game's log has got, and wakes the followers that are behind. It asks the
// log itself, as the hints between instances travel through the Redis that may be the trouble.
func (s *Service) Survey(ctx context.Context) error {
	for _, l := range s.allLanes() {
		l.makeDue(l.now().surveyed)
	}
	tooSlow := time.AfterFunc(2*surveyInterval, s.loseSightOfLog)
	err := s.readHeads(ctx)
	tooSlow.Stop()
	if err != nil {
		s.loseSightOfLog()
	} else {
		s.logUnknown.Store(false)
	}
	for _, l := range s.allLanes() {
		if behind := l.noteSurvey(); behind {
			l.wake()
		}
	}
	return err
}

// loseSightOfLog has each follower try a write. Ranks that take writes are kept level by whichever
// instance still reaches the log. Nothing vouches for those that do not.
func (s *Service) loseSightOfLog() {
	s.logUnknown.Store(true)
	s.wakeAll()
}

func (s *Service) wakeAll() {
	for _, l := range s.allLanes() {
		l.wake()
	}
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
	if status.failure != nil && f.logUnknown.Load() {
		return false
	}
	return f.vouchesFor(mark, status) && mark.Covers(max(status.floor, due))
}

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
		readers.Go(func() { _, problems[i] = s.healthyLane(ctx, l.id) })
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

// healthyLane returns a game's lane, or the error that a read of its boards gets.
func (s *Service) healthyLane(ctx context.Context, gameID string) (*lane, error) {
	return onLane(ctx, s, gameID, func(l *lane) (*lane, error) {
		_, _, err := l.read(ctx, backend.Request{})
		return l, err
	})
}

// Ready implements backend.Games. Trouble with one game or one shard is the same on every instance, and
// must not take them all out of service, so any game will do. Nearly always one of the first few answers.
func (s *Service) Ready(ctx context.Context) error {
	var oneOfEachShard, others []string
	shards := map[string]bool{}
	for _, state := range s.likeliestFirst() {
		if shard := state.followers[0].home.Shard; shards[shard] {
			others = append(others, state.head.Game.ID)
		} else {
			shards[shard] = true
			oneOfEachShard = append(oneOfEachShard, state.head.Game.ID)
		}
	}
	err := s.anyReady(ctx, oneOfEachShard)
	if err != nil && len(others) > 0 {
		err = s.anyReady(ctx, others)
	}
	return err
}

// likeliestFirst lists the games whose ranks were last seen level before the rest, each oldest first.
func (s *Service) likeliestFirst() []laneState {
	var states []laneState
	for _, l := range s.allLanes() {
		states = append(states, l.now())
	}
	slices.SortFunc(states, func(a, b laneState) int {
		return cmp.Or(cmp.Compare(a.overdue(), b.overdue()), a.head.Game.CreatedAt.Compare(b.head.Game.CreatedAt))
	})
	return states
}

// anyReady asks the games at once, as one whose shard hangs would outlast the probe.
func (s *Service) anyReady(ctx context.Context, gameIDs []string) error {
	answers := make(chan error, len(gameIDs))
	for _, gameID := range gameIDs {
		go func() { answers <- s.gameReady(ctx, gameID) }()
	}
	var problem error
	for range gameIDs {
		if problem = <-answers; problem == nil {
			return nil
		}
	}
	return backend.ErrCatchingUp.Because(problem)
}

// gameReady also tries a write: an idle game on a full Redis can be read, but only until its next score.
func (s *Service) gameReady(ctx context.Context, gameID string) error {
	l, err := s.healthyLane(ctx, gameID)
	if err != nil {
		return err
	}
	for _, f := range l.now().followers {
		if err := f.tryWrite(ctx); err != nil {
			return err
		}
	}
	return nil
}
