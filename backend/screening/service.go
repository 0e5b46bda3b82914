// Package screening screens pending scores, and lets players appeal and the admin rule:
//
//	pending record → relay → queue → three stages → score or verdict record → offsets
//
// The log holds every state. The queue carries only ids, so it may repeat or lose any of them.
package screening

import (
	"context"
	"time"

	"ladder/backend"
	"ladder/backend/lib/batch"
)

// Store is the log as screening needs it.
type Store interface {
	backend.Log
	backend.Outbox
	backend.ScreeningLog
	backend.DeadLetters
}

// Ledger is the scores service.
type Ledger interface {
	backend.Ledger
	// MayActFor fails unless the caller could submit a score for that player.
	MayActFor(ctx context.Context, gameID string, caller backend.Caller, userID string) error
}

// Options wire a Service.
type Options struct {
	Ledger Ledger
	Store
	Queue backend.MessageQueue
	Clock backend.Clock
	// Every scales the intervals of the background work.
	Every func(time.Duration) time.Duration
}

// Service implements backend.Review.
type Service struct {
	Options
	outgoing *batch.Queue[backend.Message]
	sending  context.Context
	stop     context.CancelFunc
	meters   meters
}

// New returns a service that relays at once. Consume and Sweep do the rest.
func New(options Options) *Service {
	s := &Service{Options: options}
	s.outgoing = batch.NewQueue(maxOutgoing, s.relayAll)
	s.sending, s.stop = context.WithCancel(context.Background())
	return s
}

// Close stops relaying. What was not sent is left to the next sweep, on any instance.
func (s *Service) Close() error {
	s.stop()
	s.outgoing.Wait()
	return nil
}
