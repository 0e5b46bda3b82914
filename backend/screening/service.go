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
	"ladder/backend/follower"
	"ladder/backend/intake"
	"ladder/backend/lib/batch"
)

// Store is the log as screening needs it.
type Store interface {
	backend.Log
	Outbox
	Log
	DeadLetters
}

// Options wire a Service.
type Options struct {
	Followers *follower.Service
	Intake    *intake.Service
	Store
	Queue Queue
	Clock backend.Clock
	// Every scales the intervals of the background work.
	Every func(time.Duration) time.Duration
}

// Service implements backend.Review.
type Service struct {
	Options
	outgoing *batch.Queue[Message]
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
