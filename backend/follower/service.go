// Package follower is the log's way into the ranks.
//
// The Service has a Tracker for each game, which holds what this instance knows of the game's log. A
// Tracker has a follower for each partition, which folds new records into the ranks. Every read of the
// ranks goes through the Tracker too, because only it can tell whether they are current.
package follower

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"ladder/backend"
	"ladder/backend/lib/batch"
	"ladder/backend/ranking"
)

// maxRetired bounds the deleted games that wait for their ranks to be cleared.
const maxRetired = 20_000

// Options wire a Service. A zero duration takes its default.
type Options struct {
	Log    backend.Log
	Router Router
	Layout ranking.Layout
	Clock  backend.Clock
	Meters *backend.Meters

	Checkpoints Checkpoints // the zero value keeps none

	RankWait  time.Duration // how long a writer waits for its records to be ranked; 5 s
	ReadWait  time.Duration // how long a read waits for the ranks to catch up; 1 s
	Reconcile time.Duration // how often the ranks of some idle games are looked at; 3 s
}

// Service keeps every game's ranks level with its log.
type Service struct {
	options Options
	// work outlives any one request, since a pass over the log serves many.
	work context.Context
	stop context.CancelFunc

	mu       sync.RWMutex
	trackers map[string]*Tracker

	retired    *batch.Queue[backend.Head]
	series     atomic.Uint64             // of the latest tracker
	surveyedAt atomic.Pointer[time.Time] // when the log's heads were last read
	doubted    atomic.Pointer[[]string]  // the shards whose ranks may be out of date, for all we can tell

	unsettled *Watchlist        // the games that the next survey has work in
	watch     backend.HeadWatch // the survey's own
	patrols   uint64            // the patrol's own count

	moved     listeners[string] // the watchlists; they are told under a tracker's or the service's lock
	changed   listeners[string]
	applied   listeners[string]
	stateLost listeners[*Tracker]
}

// New returns a service that is usable at once. Run keeps it level.
func New(options Options) *Service {
	options.RankWait = cmp.Or(options.RankWait, 5*time.Second)
	options.ReadWait = cmp.Or(options.ReadWait, time.Second)
	options.Reconcile = cmp.Or(options.Reconcile, 3*time.Second)
	s := &Service{options: options, trackers: map[string]*Tracker{}}
	s.retired = batch.NewQueue(maxRetired, s.clearRetired)
	s.unsettled = s.NewWatchlist()
	s.surveyedAt.Store(new(time.Now()))
	s.doubted.Store(new([]string))
	s.work, s.stop = context.WithCancel(context.Background())
	return s
}

// Close stops the followers.
func (s *Service) Close() error {
	s.stop()
	for _, t := range s.allTrackers() {
		t.awaitIdle()
	}
	s.retired.Wait()
	return nil
}

// Layout says which boards the ranks hold.
func (s *Service) Layout() ranking.Layout { return s.options.Layout }

// OnChange adds a listener for when a game's boards or settings have changed, or it is gone.
func (s *Service) OnChange(listener func(gameID string)) { s.changed.add(listener) }

// OnApply adds a listener for when it was this instance that changed them.
func (s *Service) OnApply(listener func(gameID string)) { s.applied.add(listener) }

// OnLostState adds a listener that each survey calls for a tracker that has a LostState.
func (s *Service) OnLostState(listener func(*Tracker)) { s.stateLost.add(listener) }

// listeners are told of an event on the goroutine that causes it, so none of them may block.
type listeners[T any] struct {
	mu  sync.RWMutex
	all []func(T)
}

func (l *listeners[T]) add(listener func(T)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.all = append(l.all, listener)
}

func (l *listeners[T]) tell(event T) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	for _, listener := range l.all {
		listener(event)
	}
}

// Head asks the log where a game's records end now.
func (s *Service) Head(ctx context.Context, gameID string) (backend.Head, error) {
	return With(ctx, s, gameID, func(t *Tracker) (backend.Head, error) { return t.Refresh(ctx) })
}

// KnownHead returns the last head that this instance has seen, without asking the log.
func (s *Service) KnownHead(ctx context.Context, gameID string) (backend.Head, error) {
	t, err := s.tracker(ctx, gameID)
	if err != nil {
		return backend.Head{}, err
	}
	return t.Head(), nil
}

// Game returns a game as this instance last saw it.
func (s *Service) Game(ctx context.Context, gameID string) (*backend.Game, error) {
	head, err := s.KnownHead(ctx, gameID)
	return head.Game, err
}

// AllGames returns the oldest first.
func (s *Service) AllGames() []*backend.Game {
	var games []*backend.Game
	for _, t := range s.allTrackers() {
		games = append(games, t.Game())
	}
	slices.SortFunc(games, func(a, b *backend.Game) int {
		return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.ID, b.ID))
	})
	return games
}

// GameOf returns the id of the game with that key.
func (s *Service) GameOf(ctx context.Context, key backend.GameKey) (string, error) {
	if t := s.trackerOf(key); t != nil {
		return t.id, nil
	}
	if err := s.readHeads(ctx); err != nil {
		return "", err
	}
	if t := s.trackerOf(key); t != nil {
		return t.id, nil
	}
	return "", backend.ErrUnknownGame
}

// GameOfRecord returns the id of the game whose log has a record with that id, or fails with ErrUnknownGame.
func (s *Service) GameOfRecord(ctx context.Context, recordID string) (string, error) {
	if !backend.IsID(recordID) {
		return "", backend.ErrUnknownGame
	}
	found, err := s.options.Log.Read(ctx, backend.Selection{IDs: []string{recordID}})
	if err != nil {
		return "", fmt.Errorf("look up the record: %w", err)
	}
	if len(found) == 0 {
		return "", backend.ErrUnknownGame
	}
	return s.GameOf(ctx, found[0].Game)
}

// Version tells one state of a game's boards from another.
type Version struct {
	Game backend.GameKey
	// Series is new for each game, and again whenever its log may have gone back. Only within one series
	// does a greater Seq mean a later state.
	Series uint64
	Seq    int64
}

// Version changes with each change to the game's boards that this instance has seen.
func (s *Service) Version(ctx context.Context, gameID string) (Version, error) {
	t, err := s.tracker(ctx, gameID)
	if err != nil {
		return Version{}, err
	}
	state := t.snapshot()
	return Version{Game: t.key, Series: t.series, Seq: max(state.floor, state.due)}, nil
}

// Wake has a game's followers look at the ranks, which another instance may have changed.
func (s *Service) Wake(ctx context.Context, gameID string) {
	if t, err := s.tracker(ctx, gameID); err == nil { // otherwise the next survey finds it
		t.wake()
	}
}

// Reload is Wake for a game whose log was written to directly, as when it is placed.
func (s *Service) Reload(ctx context.Context, gameID string) {
	_, _ = s.Head(ctx, gameID) // drops the tracker of an earlier game with that id
	s.Wake(ctx, gameID)
}
