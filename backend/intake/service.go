// Package intake is a score's way into the log:
//
//	check → queue → admit and append (durable) → hand to the follower → receipt
//
// Each game has a writer, whose queue makes one append of whatever has gathered during the last. The
// organiser's changes take the same way, through Commit.
package intake

import (
	"context"

	"ladder/backend"
	"ladder/backend/follower"
	"ladder/backend/lib/batch"
	"ladder/backend/people"
)

// maxWaiting bounds the requests queued for one game's log. Past it they get a 503.
const maxWaiting = 20_000

// Options wire a Service.
type Options struct {
	Log       backend.Log
	Followers *follower.Service
	Clock     backend.Clock
	Meters    *backend.Meters
	// Directory knows the registered users, at the stages that have any.
	Directory backend.Directory
	// Bans must know, during an append, of every ban that was stored before it began.
	Bans people.BanList
	// Screen is told of each score that is logged as pending. It must not block. Without it, none is.
	Screen func(pending *backend.Record)
}

// Service takes scores and changes for every game.
type Service struct {
	options Options
	// work outlives any one request, since a batch serves many.
	work    context.Context
	stop    context.CancelFunc
	writers follower.PerTracker[*writer]
}

// New returns a service that is usable at once.
func New(options Options) *Service {
	s := &Service{options: options}
	s.work, s.stop = context.WithCancel(context.Background())
	s.writers.New = s.newWriter
	options.Followers.OnLostState(func(tracker *follower.Tracker) { s.writers.For(tracker).restoreSoon() })
	return s
}

// Bans returns the list that a decision needs before it logs a score or a merge.
func (s *Service) Bans() people.BanList { return s.options.Bans }

// Close finishes the appends that are under way. Close the followers after it.
func (s *Service) Close() error {
	s.writers.Each(func(w *writer) { w.appends.Wait() })
	s.stop()
	return nil
}

// writer makes this instance's appends to one game's log, one at a time.
type writer struct {
	options *Options
	work    context.Context
	tracker *follower.Tracker
	key     backend.GameKey

	appends   *batch.Queue[*job]
	inquiries *batch.Queue[*inquiry]
	volumes   volumes
	entrants  entrants
}

func (s *Service) newWriter(tracker *follower.Tracker) *writer {
	w := &writer{options: &s.options, work: s.work, tracker: tracker, key: tracker.Game().Key}
	w.appends = batch.NewQueue(maxWaiting, w.appendAll)
	w.inquiries = batch.NewQueue(maxWaiting, w.inquireAll)
	return w
}

// withWriter runs do on a game's writer, and once more if the game's log turns out to have been replaced.
func withWriter[T any](ctx context.Context, s *Service, gameID string, do func(*writer) (T, error)) (T, error) {
	return follower.With(ctx, s.options.Followers, gameID, func(tracker *follower.Tracker) (T, error) {
		return do(s.writers.For(tracker))
	})
}
