// Package organiser holds the tools of a contest's day. Each one reads or appends to the log and
// leaves the ranks to follow, so it works for every game at every stage.
package organiser

import (
	"context"

	"ladder/backend"
)

// Service implements backend.Control, Corrections, Records, Results and Roster.
type Service struct {
	ledger backend.Ledger
	log    backend.Log
	clock  backend.Clock
	// Sorter must see every record that has been read from the log.
	Sorter backend.Sorter
	// Directory knows the registered users, at the stages that have any.
	Directory backend.Directory
}

// New returns the organiser's tools for the games of a ledger.
func New(ledger backend.Ledger, log backend.Log, clock backend.Clock) *Service {
	return &Service{ledger: ledger, log: log, clock: clock}
}

// facts returns the current round's facts, all of them or those about some users.
func (s *Service) facts(ctx context.Context, game *backend.Game, users ...string) ([]backend.Record, error) {
	return s.log.Read(ctx, backend.Selection{Game: game.Key, After: game.RoundStart, Only: backend.Facts, Users: users})
}

// rehearse runs a decision for real, or else on a batch that is thrown away.
func (s *Service) rehearse(ctx context.Context, gameID string, dryRun bool, decide func(*backend.Batch) error) (*backend.Game, error) {
	if !dryRun {
		return s.ledger.Commit(ctx, gameID, decide)
	}
	head, err := s.ledger.Head(ctx, gameID)
	if err != nil {
		return nil, err
	}
	return head.Game, decide(backend.NewBatch(head, s.clock()))
}
