// Package scores is the one path by which scores come in and ranks go out:
//
//	check → batch → append to the log (durable) → apply to the ranks (atomic) → reply
//
// Each game has a lane, with a queue that appends to its log and a follower that keeps its ranks level.
package scores

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"ladder/backend"
	"ladder/backend/lib/batch"
)

// Options wire a Service. A zero duration takes its default.
type Options struct {
	Log backend.Log
	// Ranks holds every game's ranks, unless there is a Router to spread them.
	Ranks  backend.Ranks
	Router backend.Router
	Clock  backend.Clock
	Meters *backend.Meters
	// Periods keeps each game's daily, weekly and monthly boards as well as its all-time one.
	Periods bool
	// Regions says which regional boards there are, and Scratch makes a store for one that is filtered.
	Regions backend.Regions
	Scratch func() backend.Ranks
	// Archive serves the periods that have expired.
	Archive backend.Archive
	// Changed is told when a game's boards or settings have changed, or it is gone. It must not block.
	Changed func(gameID string)
	// Applied is told when it was this instance that changed them. It must not block.
	Applied func(gameID string)
	// Directory knows the registered users, at the stages that have any.
	Directory backend.Directory
	// NoUsers, if set, may tell an append that there is nobody to look up.
	NoUsers func() bool
	// Screen is told of each score that is logged as pending. It must not block. Without it, none is.
	Screen func(pending *backend.Record)

	RankWait  time.Duration // how long a submission waits for its rank; 5 s
	ReadWait  time.Duration // how long a read waits for the ranks to catch up; 1 s
	Reconcile time.Duration // how often even the ranks of an idle game are looked at; 3 s
}

// Service implements backend.Ledger, backend.Intake and backend.Quiz.
type Service struct {
	Options
	// work outlives any one request, since a batch serves many.
	work context.Context
	stop context.CancelFunc

	mu    sync.RWMutex
	lanes map[string]*lane

	retired    *batch.Queue[backend.Head]
	series     atomic.Uint64             // of the latest lane
	surveyedAt atomic.Pointer[time.Time] // when the log's heads were last read
	doubted    atomic.Pointer[[]string]  // the shards whose ranks nothing vouches for

	filtered *filteredBoards
}

// New returns a service that is usable at once. Run keeps it level.
func New(options Options) *Service {
	options.RankWait = cmp.Or(options.RankWait, 5*time.Second)
	options.ReadWait = cmp.Or(options.ReadWait, time.Second)
	options.Reconcile = cmp.Or(options.Reconcile, 3*time.Second)
	if options.Changed == nil {
		options.Changed = func(string) {}
	}
	if options.Applied == nil {
		options.Applied = func(string) {}
	}
	if options.Router == nil {
		options.Router = backend.OneHome{Store: options.Ranks}
	}
	s := &Service{Options: options, lanes: map[string]*lane{}}
	s.retired, s.filtered = batch.NewQueue(maxWaiting, s.clearRetired), newFilteredBoards()
	s.surveyedAt.Store(new(time.Now()))
	s.doubted.Store(new([]string))
	s.work, s.stop = context.WithCancel(context.Background())
	return s
}

// Close finishes the appends that are under way, then stops the followers.
func (s *Service) Close() error {
	lanes := s.allLanes()
	for _, l := range lanes {
		l.appends.Wait()
	}
	s.stop()
	for _, l := range lanes {
		l.settle()
	}
	s.retired.Wait()
	return nil
}

// Head implements backend.Ledger.
func (s *Service) Head(ctx context.Context, gameID string) (backend.Head, error) {
	return onLane(ctx, s, gameID, func(l *lane) (backend.Head, error) { return l.refresh(ctx) })
}

// Game implements backend.Games.
func (s *Service) Game(ctx context.Context, gameID string) (*backend.Game, error) {
	l, err := s.lane(ctx, gameID)
	if err != nil {
		return nil, err
	}
	return l.now().head.Game, nil
}

// HasScores implements backend.Games.
func (s *Service) HasScores(ctx context.Context, gameID string) bool {
	l, err := s.lane(ctx, gameID)
	if err != nil {
		return false
	}
	head := l.now().head
	return head.HasScores()
}

// AllGames implements backend.Games.
func (s *Service) AllGames(context.Context) []*backend.Game {
	var games []*backend.Game
	for _, l := range s.allLanes() {
		games = append(games, l.now().head.Game)
	}
	slices.SortFunc(games, func(a, b *backend.Game) int {
		return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.ID, b.ID))
	})
	return games
}

// Version implements backend.Games.
func (s *Service) Version(ctx context.Context, gameID string) (backend.Version, error) {
	l, err := s.lane(ctx, gameID)
	if err != nil {
		return backend.Version{}, err
	}
	state := l.now()
	return backend.Version{Game: l.key, Series: l.series, Seq: max(state.floor, state.due)}, nil
}
