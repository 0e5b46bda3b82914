package follower

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"ladder/backend"
)

const (
	// The logs are flooded while they grow by more records a second than this. Scores then come first: sweeps rest
	// for restFactor times as long as they work, and at least for minRest. So a checkpoint falls behind in a flood,
	// by up to Checkpoints.MaxLag, and catches up when it is over.
	floodRate  = 5000
	restFactor = 9
	minRest    = 30 * time.Second
	// These say how long it may go unnoticed that a checkpoint has been lost, as through an erasure.
	lookAgainIfBusy = time.Minute
	lookAgainIfIdle = 10 * time.Minute
)

// Checkpointer moves each game's checkpoint along its log. Every instance may run one.
type Checkpointer struct {
	service *Service
	options Checkpoints
	looks   PerTracker[*look]

	records    int64 // in all the logs, as of countedAt
	countedAt  time.Time
	restsUntil time.Time
}

// look is what was found when a game last needed no new checkpoint. It spares most sweeps any query.
type look struct {
	at    time.Time
	head  int64
	dueAt int64 // the position at which it will need one
}

// NewCheckpointer returns the checkpointer of a service that has Checkpoints.
func NewCheckpointer(s *Service) *Checkpointer {
	return &Checkpointer{
		service: s, options: s.options.Checkpoints,
		looks: PerTracker[*look]{New: func(*Tracker) *look { return new(look) }},
	}
}

// Sweep makes one pass for each game whose tail has grown long. Only one call may run at a time.
func (c *Checkpointer) Sweep(ctx context.Context) error {
	began, trackers := time.Now(), c.service.allTrackers()
	isResting := c.isFlooded(trackers) && began.Before(c.restsUntil)
	var lag int64 // by how much a checkpoint may be overdue
	if isResting {
		lag = cmp.Or(c.options.MaxLag, 500_000)
	}
	var problems []error
	for _, t := range trackers {
		if !c.mayBeDue(t, lag) {
			continue
		}
		if err := c.advance(ctx, t, lag); err != nil && !isInterruption(err) {
			problems = append(problems, fmt.Errorf("game %s: %w", t.id, err))
		}
	}
	if !isResting {
		c.restsUntil = time.Now().Add(max(minRest, restFactor*time.Since(began)))
	}
	return errors.Join(problems...)
}

// isFlooded goes by how much the logs have grown since it was last called.
func (c *Checkpointer) isFlooded(trackers []*Tracker) bool {
	before, elapsed := c.records, time.Since(c.countedAt)
	c.records, c.countedAt = 0, time.Now()
	for _, t := range trackers {
		c.records += t.Head().Seq
	}
	return float64(c.records-before) > floodRate*elapsed.Seconds()
}

func (c *Checkpointer) mayBeDue(t *Tracker, lag int64) bool {
	head := t.Head()
	if !c.options.mayHelp(head.Seq - head.Game.RoundStart) {
		return false
	}
	last := c.looks.For(t)
	lookAgain := lookAgainIfIdle
	if head.Seq != last.head {
		lookAgain = lookAgainIfBusy
	}
	return lastShown(head) >= last.dueAt+lag || time.Since(last.at) > lookAgain
}

// isInterruption reports whether a pass has ended for an ordinary reason, which the next sweep deals with.
func isInterruption(err error) bool {
	return errors.Is(err, ErrNoDraft) || errors.Is(err, ErrCheckpointLost) || errors.Is(err, ErrReplaced) || errors.Is(err, backend.ErrUnknownGame)
}

// advance writes a game's next checkpoint, if that is overdue by lag records.
func (c *Checkpointer) advance(ctx context.Context, t *Tracker, lag int64) error {
	players, rebuilding := t.estimatePlayers(ctx)
	if rebuilding {
		return nil // a new checkpoint would slow the rebuild, or make it start again
	}
	head, err := c.options.Log.Head(ctx, t.id)
	if err != nil {
		return fmt.Errorf("read the head of the log: %w", err)
	}
	base, err := c.service.checkpointOf(ctx, c.options.Log, head.Game)
	if err != nil {
		return err
	}
	if base == nil || base.Seq > lastShown(head) {
		base = &Checkpoint{Seq: head.Game.RoundStart}
	}
	tail, due := lastShown(head)-base.Seq, c.options.longTail(max(base.Size, players))
	if tail < due+lag {
		*c.looks.For(t) = look{at: time.Now(), head: head.Seq, dueAt: base.Seq + due}
		return nil
	}
	tail = min(tail, max(cmp.Or(c.options.MaxTail, 500_000), 2*due))

	next := &Checkpoint{ID: rand.Text(), Seq: base.Seq + tail}
	return c.options.Store.Save(ctx, head.Game.Key, next.ID, func(add func(int, []*backend.Player) error) (*Checkpoint, error) {
		return next, c.newPass(head, base, next, add).run(ctx)
	})
}

// estimatePlayers asks the ranks how many players a game has, and says 0 if they do not answer. A game with about as
// many players as records would gain nothing from a checkpoint.
func (t *Tracker) estimatePlayers(ctx context.Context) (players int64, rebuilding bool) {
	state := t.snapshot()
	for _, f := range state.followers {
		if mark, _, err := f.ranks.Load(ctx, state.head.Game, nil); err == nil {
			players += mark.Overall.Count
			rebuilding = rebuilding || !mark.Covers(0)
		}
	}
	return players, rebuilding
}
