// Package organiser holds the tools of a contest's day. Each one reads or appends to the log and
// leaves the ranks to follow, so it works for every game at every stage.
//
// An action may be told what its caller has seen. It then fails with ErrChanged unless that is still so.
package organiser

import (
	"context"
	"fmt"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/follower"
	"ladder/backend/intake"
	"ladder/backend/ranking"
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
	Sorter Sorter
	// Directory knows the registered users, at the stages that have any.
	Directory backend.Directory
}

// Service is the organiser's tools.
type Service struct{ options Options }

// New returns the organiser's tools for every game.
func New(options Options) *Service { return &Service{options} }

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

// ifAsSeen refuses a decision unless the game is as the caller saw it.
func ifAsSeen(seen []backend.Seen, decide decision) decision {
	return func(batch *backend.Batch) error {
		if err := batch.CheckSeen(seen, nil); err != nil {
			return err
		}
		return decide(batch)
	}
}

// commit appends what decide adds to the batch, if the game is as the caller saw it.
func (s *Service) commit(ctx context.Context, gameID string, seen []backend.Seen, decide decision) (*backend.Game, error) {
	return s.options.Intake.Commit(ctx, gameID, ifAsSeen(seen, decide))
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
	return ifAsSeen(seen, decide)(backend.NewBatch(head, s.options.Clock()))
}
