// Package organiser holds the tools of a contest's day. Each one reads or appends to the log and
// leaves the ranks to follow, so it works for every game at every stage.
package organiser

import (
	"context"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/follower"
	"ladder/backend/intake"
)

// Options wire a Service.
type Options struct {
	Log       backend.Log
	Followers *follower.Service
	Intake    *intake.Service
	Boards    *boards.Service
	Clock     backend.Clock
	// Sorter must see every record that has been read from the log.
	Sorter Sorter
	// Directory knows the registered users, at the stages that have any.
	Directory backend.Directory
}

// Service is the organiser's tools.
type Service struct{ options Options }

// New returns the organiser's tools for every game.
func New(options Options) *Service { return &Service{options} }

// facts returns the current round's facts, all of them or those about some users.
func (s *Service) facts(ctx context.Context, game *backend.Game, users ...string) ([]backend.Record, error) {
	return s.options.Log.Read(ctx, backend.Selection{Game: game.Key, After: game.RoundStart, Only: backend.Facts, Users: users})
}

// rehearse runs a decision for real, or else on a batch that is thrown away.
func (s *Service) rehearse(ctx context.Context, gameID string, dryRun bool, decide func(*backend.Batch) error) (*backend.Game, error) {
	if !dryRun {
		return s.options.Intake.Commit(ctx, gameID, decide)
	}
	head, err := s.options.Followers.Head(ctx, gameID)
	if err != nil {
		return nil, err
	}
	return head.Game, decide(backend.NewBatch(head, s.options.Clock()))
}
