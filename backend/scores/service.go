// Package scores is the one path by which scores come in and ranks go out:
//
//	check → batch → append to the log (durable) → apply to the ranks (atomic) → reply
//
// Each game has a lane, with a queue that appends to its log and a follower that keeps its ranks level.
package scores

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"ladder/backend"
	"ladder/backend/batch"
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
	Reconcile time.Duration // how often every game's ranks are compared with its log; 3 s
}

// Service implements backend.Ledger, backend.Intake and backend.Quiz.
type Service struct {
	Options
	// work outlives any one request, since a batch serves many.
	work context.Context
	stop context.CancelFunc

	mu    sync.RWMutex
	lanes map[string]*lane

	filtered filteredBoards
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
	s.filtered.boards, s.filtered.use = map[filteredKey]*filtered{}, map[useKey]*backend.RegionUse{}
	s.work, s.stop = context.WithCancel(context.Background())
	return s
}

// Survey finds the games in the log, and has each one's ranks compared with it.
func (s *Service) Survey(ctx context.Context) error {
	lanes, err := s.survey(ctx)
	for _, l := range lanes {
		l.wake()
	}
	return err
}

// Run surveys regularly until ctx ends, which mends whatever no request has run into.
func (s *Service) Run(ctx context.Context) error {
	return batch.Every(ctx, s.Reconcile, "list the games", s.Survey)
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
	return nil
}

// survey brings the set of lanes, and their heads, up to date with the log.
func (s *Service) survey(ctx context.Context) ([]*lane, error) {
	known := s.allLanes()
	heads, err := s.Log.Heads(ctx)
	if err != nil {
		return known, err
	}
	lanes := make([]*lane, len(heads))
	alive := make(map[backend.GameKey]bool, len(heads))
	for i, head := range heads {
		lanes[i] = s.laneFor(head)
		alive[head.Game.Key] = true
	}
	for _, l := range known {
		if !alive[l.key] {
			s.retire(l)
		}
	}
	return lanes, nil
}

func (s *Service) allLanes() []*lane {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Collect(maps.Values(s.lanes))
}

func (s *Service) lane(ctx context.Context, gameID string) (*lane, error) {
	s.mu.RLock()
	l := s.lanes[gameID]
	s.mu.RUnlock()
	if l != nil {
		return l, nil
	}
	head, err := s.Log.Head(ctx, gameID)
	if err != nil {
		return nil, err
	}
	return s.laneFor(head), nil
}

// laneFor returns the lane of the game whose head this is, and tells it of the head.
func (s *Service) laneFor(head backend.Head) *lane {
	s.mu.Lock()
	l := s.lanes[head.Game.ID]
	if l == nil || l.key != head.Game.Key {
		l = newLane(s, head)
		s.lanes[l.id] = l
	}
	s.mu.Unlock()
	l.learn(head, nil)
	return l
}

// retire forgets the lane of a game that was deleted.
func (s *Service) retire(l *lane) {
	s.mu.Lock()
	if s.lanes[l.id] == l {
		delete(s.lanes, l.id)
	}
	s.mu.Unlock()
	s.Changed(l.id)
}

// errRetired means that a lane's game was deleted, though another may have taken its id.
var errRetired = backend.ErrUnknownGame.Because(errors.New("deleted"))

// onLane runs do on a game's lane, and once more if the game turns out to have been replaced.
func onLane[T any](ctx context.Context, s *Service, gameID string, do func(*lane) (T, error)) (result T, err error) {
	for range 2 {
		var l *lane
		if l, err = s.lane(ctx, gameID); err != nil {
			break
		}
		if result, err = do(l); !errors.Is(err, backend.ErrUnknownGame) {
			break
		}
		s.retire(l)
	}
	return result, err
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
	return backend.Version{Game: l.key, Seq: l.now().floor}, nil
}

// Ready implements backend.Games. One dead shard must not take every instance out of service, so any
// shard that answers will do. They are asked at once, as one that hangs would outlast the probe.
func (s *Service) Ready(ctx context.Context) (err error) {
	byShard := map[string]*follower{}
	for _, l := range s.allLanes() {
		for _, f := range l.now().followers {
			if f.home.Shard != "" && l.id != backend.QuizID {
				byShard[f.home.Shard] = f
			}
		}
	}
	answers := make(chan error, 1+len(byShard))
	ask := func(read func(context.Context, backend.Request) (*backend.Game, backend.Reading, error)) {
		_, _, err := read(ctx, backend.Request{})
		answers <- err
	}
	go ask(s.readQuiz)
	for _, f := range byShard {
		go ask(f.read)
	}
	for range cap(answers) {
		if err = <-answers; err == nil {
			break
		}
	}
	return err
}
