package results

import (
	"context"
	"sync/atomic"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/follower"
	"ladder/backend/lib/batch"
)

const (
	// readerWait is how long a reader waits for a check. A slower one leaves the board "not final" meanwhile.
	readerWait = 500 * time.Millisecond
	maxWaiting = 20_000
)

// checker runs one game's checks, one at a time. Each serves all who asked while the last one ran.
type checker struct {
	options  *Options
	life     context.Context
	tracker  *follower.Tracker
	requests *batch.Queue[chan<- error]

	startedAt atomic.Pointer[time.Time] // of the check that is running, if one is
	outcome   atomic.Pointer[outcome]   // of the last check that could finish
}

// outcome is what one check has found. It is never modified once it is published.
type outcome struct {
	seq int64 // it knows of the records up to here
	at  time.Time
	// rounds has each ended round's last result, which is zero for one that is not final.
	rounds []result
	// waiting has the ids of the periods that have ended, and whose last result is missing or out of date.
	waiting map[string]bool
}

func (s *Service) newChecker(tracker *follower.Tracker) *checker {
	c := &checker{options: &s.options, life: s.life, tracker: tracker}
	c.outcome.Store(&outcome{})
	c.requests = batch.NewQueue(maxWaiting, c.serve)
	return c
}

func (c *checker) serve(requests []chan<- error) {
	c.startedAt.Store(new(time.Now()))
	next := &check{options: c.options, tracker: c.tracker}
	err := next.run(c.life, c.outcome.Load())
	if err == nil && next.outcome != nil {
		c.outcome.Store(next.outcome)
		err = next.markChecked(c.life)
	}
	c.startedAt.Store(nil)
	for _, done := range requests {
		done <- err
	}
}

// await has a check start after this call, and waits a while for it. If one has been running for that long
// already it does neither, so that a slow check does not slow down every reader.
func (c *checker) await(ctx context.Context, patience time.Duration) error {
	if startedAt := c.startedAt.Load(); startedAt != nil {
		patience -= time.Since(*startedAt)
	}
	done := make(chan error, 1)
	if patience <= 0 || !c.requests.Add(done) {
		return nil
	}
	select {
	case err := <-done:
		return err
	case <-time.After(patience):
	case <-ctx.Done():
	}
	return nil
}

// hasDueRound reports whether the log has grown, or a round has ended, since the last check.
func (c *checker) hasDueRound() bool {
	head, last := c.tracker.Head(), c.outcome.Load()
	return last.seq < head.Seq || len(last.rounds) < endedRounds(head.Game, c.options.Clock())
}

// covers reports whether the check knew of a position in the log, and that a table had ended.
func (o *outcome) covers(seq int64, t *table) bool {
	if t.isRound() {
		return o.seq >= seq && len(o.rounds) >= t.game.Round
	}
	return o.seq >= seq && t.span.EndedAt(o.at)
}

// Finality tells of a table that has ended, as boards.Results describes.
func (s *Service) Finality(ctx context.Context, tracker *follower.Tracker, game *backend.Game, span calendar.Span) backend.Finality {
	ranks, err := tracker.Read(ctx, backend.Request{}) // they may have a change of another instance's, that this one has not heard of
	if err != nil {
		return backend.Finality{}
	}
	c, t, seq := s.checkers.For(tracker), newTable(game, span), max(ranks.Seq, tracker.Head().Seq)
	if !c.outcome.Load().covers(seq, t) {
		_ = c.await(ctx, readerWait) // a sweep reports the error
	}
	found := c.outcome.Load()
	if !found.covers(seq, t) || found.waiting[t.id] {
		return backend.Finality{}
	}
	ctx, cancel := context.WithTimeout(ctx, readerWait)
	defer cancel()
	last, isFinal := c.resultOf(ctx, found, t)
	if !isFinal || !awaitRanks(ctx, c.options, tracker, last.seq) {
		return backend.Finality{}
	}
	return backend.Finality{Final: true, Revision: last.Revision}
}

// resultOf returns the last result of a table that a check has covered. A period without scores is final
// though it has none.
func (c *checker) resultOf(ctx context.Context, found *outcome, t *table) (last result, isFinal bool) {
	if t.isRound() {
		last = found.rounds[t.game.Round-1]
		return last, last.Revision > 0
	}
	last, err := lastResult(ctx, c.options.Log, t, 0)
	if err != nil || last.Revision > 0 {
		return last, err == nil
	}
	awaits, err := awaitsVerdict(ctx, c.options, c.tracker.Game(), t)
	return last, err == nil && !awaits
}

// awaitRanks reports whether the ranks have reached a position, which another instance may have logged.
func awaitRanks(ctx context.Context, options *Options, tracker *follower.Tracker, seq int64) bool {
	if tracker.Ranked() < seq {
		options.Followers.Reload(ctx, tracker.Game().ID)
	}
	return tracker.AwaitRank(ctx, seq)
}
