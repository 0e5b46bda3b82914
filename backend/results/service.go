// Package results decides when a table is final, and tells of that and of every later change.
//
// A table is a period's or a round's. Once it has ended, a check compares its digest with that of its last
// result in the log. If they differ, the check appends a new result and an event together. The log's lock
// makes that happen once, however many instances check and whenever one of them dies.
package results

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/calendar"
	"ladder/backend/follower"
	"ladder/backend/intake"
	"ladder/backend/lookup"
)

const (
	// sweepers is how many games a sweep checks at a time. It leaves most of the connections to the scores.
	sweepers = 4
	// sweepWait is how long a sweep waits for one game. A very large table then goes on by itself.
	sweepWait = 2 * time.Second
)

// Archive has the tables of the periods that have ended, and remembers which of them have been checked.
type Archive interface {
	// DueGames returns the ids of the games that have a period to check.
	DueGames(ctx context.Context, now time.Time) ([]string, error)
	// Unchecked returns, in the order of their ends, a game's periods that have ended and have changed since they
	// were last checked. It reflects at least the records up to the head.
	Unchecked(ctx context.Context, head backend.Head, now time.Time) ([]Period, error)
	// MarkChecked has some periods left out until they change again.
	MarkChecked(ctx context.Context, periods []Period) error
}

// Period is one state of a period's table in the Archive.
type Period struct {
	ID, Version int64 // the archive's own
	Round       int
	Period      calendar.Period
	Digest      string
	Total       int
	// InBulk says that only changes which share one event have made this state, as an import of history does.
	InBulk bool
	// IsPartial says that the table lacks some scores for now, as under a freeze.
	IsPartial bool
}

// Screening knows the scores that have no verdict yet.
type Screening interface {
	// AwaitsVerdict reports whether a score of the current round and of a period is pending, held or appealed.
	AwaitsVerdict(ctx context.Context, game *backend.Game, span calendar.Span) (bool, error)
}

// Options wire a Service. Archive and Screening are nil at the stages that have none.
type Options struct {
	Log       backend.Log
	Sorter    lookup.Sorter
	Followers *follower.Service
	Intake    *intake.Service
	Boards    *boards.Service
	Clock     backend.Clock
	Archive   Archive
	Screening Screening
}

// Service keeps the results of every game.
type Service struct {
	options  Options
	life     context.Context
	stop     context.CancelFunc
	checkers follower.PerTracker[*checker]
	rounds   *follower.Watchlist // the games that may have a round to check, now or when it closes
}

// New returns a service that checks a game when one of its ended boards is read. Sweep checks the others.
func New(options Options) *Service {
	s := &Service{options: options, rounds: options.Followers.NewWatchlist()}
	s.life, s.stop = context.WithCancel(context.Background())
	s.checkers.New = s.newChecker
	return s
}

// Close interrupts the checks that are under way. Close the intake after it.
func (s *Service) Close() error {
	s.stop()
	s.checkers.Each(func(c *checker) { c.requests.Wait() })
	return nil
}

// Sweep checks every game that may have something to announce. Any number of instances may sweep at once.
func (s *Service) Sweep(ctx context.Context) error {
	due, err := s.dueGames(ctx, s.options.Clock())
	if err != nil {
		return err
	}
	// In another order each instance mostly finds games that no other is at.
	gameIDs := slices.Collect(maps.Keys(due))
	rand.Shuffle(len(gameIDs), func(i, j int) { gameIDs[i], gameIDs[j] = gameIDs[j], gameIDs[i] })
	var sweep errgroup.Group
	sweep.SetLimit(sweepers)
	for _, gameID := range gameIDs {
		sweep.Go(func() error { return s.sweepGame(ctx, gameID) })
	}
	return sweep.Wait()
}

// dueGames returns the ids of the games that have a round or a period to check.
func (s *Service) dueGames(ctx context.Context, now time.Time) (map[string]bool, error) {
	due := map[string]bool{}
	isDue := func(game *backend.Game) bool { return endedRounds(game, now) > 0 && s.hasDueRound(ctx, game.ID) }
	mayFallDue := func(head backend.Head) bool { return closesLater(head.Game, now) || isDue(head.Game) }
	for _, head := range s.rounds.Heads(mayFallDue) {
		if isDue(head.Game) {
			due[head.Game.ID] = true
		}
	}
	if s.options.Archive == nil {
		return due, nil
	}
	gameIDs, err := s.options.Archive.DueGames(ctx, now)
	if err != nil {
		return nil, fmt.Errorf("find the periods that have ended: %w", err)
	}
	for _, gameID := range gameIDs {
		due[gameID] = true
	}
	return due, nil
}

func (s *Service) checkerOf(ctx context.Context, gameID string) (*checker, error) {
	return follower.With(ctx, s.options.Followers, gameID, func(t *follower.Tracker) (*checker, error) { return s.checkers.For(t), nil })
}

func (s *Service) hasDueRound(ctx context.Context, gameID string) bool {
	c, err := s.checkerOf(ctx, gameID)
	return err != nil || c.hasDueRound() // sweepGame reports the error
}

func (s *Service) sweepGame(ctx context.Context, gameID string) error {
	c, err := s.checkerOf(ctx, gameID)
	if err == nil && ctx.Err() == nil {
		err = c.await(ctx, sweepWait)
	}
	if err == nil || errors.Is(err, backend.ErrUnknownGame) {
		return nil
	}
	return fmt.Errorf("check the results of %s: %w", gameID, err)
}

func closesLater(game *backend.Game, now time.Time) bool {
	return game.ClosesAt != nil && game.PhaseAt(now) != backend.Closed
}

// endedRounds counts the rounds that have been replaced, and the current one if it is closed.
func endedRounds(game *backend.Game, now time.Time) int {
	if game.PhaseAt(now) == backend.Closed {
		return game.Round
	}
	return game.Round - 1
}
