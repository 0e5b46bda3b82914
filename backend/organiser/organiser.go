// Package organiser holds the tools of a contest's day. Each one reads or appends to the log and
// leaves the ranks to follow, so it works for every game at every stage.
//
// An action may be told what its caller has seen. It then fails with ErrChanged unless that is still so.
package organiser

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/follower"
	"ladder/backend/intake"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
	"ladder/backend/search"
)

// Options wire a Service.
type Options struct {
	Log       backend.Log
	Followers *follower.Service
	Intake    *intake.Service
	Boards    *boards.Service
	Clock     backend.Clock
	Timezone  string // the server's
	// Sorter must see every record that has been read from the log.
	Sorter lookup.Sorter
	// Directory knows the registered users, at the stages that have any.
	Directory backend.Directory
	// StepSize is about how many records an import appends at a time; 0 takes the default.
	StepSize int
}

// Service is the organiser's tools.
type Service struct {
	options Options
	life    context.Context // outlasts the request that began a large import
	stop    context.CancelFunc
	leases  sync.Map // the holders of those that this instance is using
	logos   logoCache
	search  *search.Service
	leased  *follower.Watchlist // the games that have a large import
}

// New returns the organiser's tools for every game.
func New(options Options) *Service {
	options.StepSize = cmp.Or(options.StepSize, defaultStepSize)
	s := &Service{options: options, search: search.New(options.Log, options.Followers), leased: options.Followers.NewWatchlist()}
	s.life, s.stop = context.WithCancel(context.Background())
	return s
}

// Close interrupts the large imports that are under way.
func (s *Service) Close() error {
	s.stop()
	return nil
}

// corrections adds up the current round's voids and hidden players: all of them, or those of some users.
func (s *Service) corrections(ctx context.Context, game *backend.Game, users ...string) (*ranking.Corrections, error) {
	facts, err := s.options.Log.Read(ctx, backend.Selection{Game: game.Key, After: game.RoundStart, Only: backend.Facts, Users: users})
	if err != nil {
		return nil, fmt.Errorf("read the corrections: %w", err)
	}
	return ranking.CorrectionsOf(facts), nil
}

// decision adds an action's records to a batch, or refuses the action.
type decision = func(*backend.Batch) error

// ifReady refuses a decision unless the game is as the caller saw it, and has no large import under way.
func ifReady(seen []backend.Seen, decide decision) decision {
	return func(batch *backend.Batch) error {
		if batch.Game.Importer != nil {
			return backend.ErrImporting
		}
		if err := batch.CheckSeen(seen, nil); err != nil {
			return err
		}
		return decide(batch)
	}
}

// commit appends what decide adds to the batch, if the game is as the caller saw it.
func (s *Service) commit(ctx context.Context, gameID string, seen []backend.Seen, decide decision) (*backend.Game, error) {
	return s.options.Intake.Commit(ctx, gameID, ifReady(seen, decide))
}

// commitSheet is commit for an action that has a dry run, which throws the batch away.
func (s *Service) commitSheet(ctx context.Context, gameID string, dryRun bool, seen []backend.Seen, decide decision) error {
	if !dryRun {
		_, err := s.commit(ctx, gameID, seen, decide)
		return err
	}
	head, err := s.options.Followers.Head(ctx, gameID)
	if err != nil {
		return err
	}
	return ifReady(seen, decide)(backend.NewBatch(head, s.options.Clock()))
}
