// Package screening screens pending scores, and lets players appeal and the admin decide:
//
//	pending record → relay → queue → three stages → score or verdict record → offsets
//
// The log holds every state. The queue carries only ids, so it may repeat or lose any of them.
package screening

import (
	"context"
	"time"

	"ladder/backend"
	"ladder/backend/follower"
	"ladder/backend/intake"
)

// Options wire a Service.
type Options struct {
	Followers *follower.Service
	Intake    *intake.Service
	Store     Store
	Queue     Queue
	Clock     backend.Clock
	// Every scales the intervals of the background work.
	Every func(time.Duration) time.Duration
}

// Service screens the scores of every game.
type Service struct {
	options Options
	totals  totals
}

// New returns a service whose Consume and Sweep are yet to be run.
func New(options Options) *Service { return &Service{options: options} }

// headOf asks the log for the head of the game that a record belongs to.
func (s *Service) headOf(ctx context.Context, game backend.GameKey) (backend.Head, error) {
	gameID, err := s.options.Followers.GameOf(ctx, game)
	if err != nil {
		return backend.Head{}, err
	}
	return s.options.Followers.Head(ctx, gameID)
}
