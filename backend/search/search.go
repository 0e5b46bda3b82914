// Package search finds a round's records by a part of their player's name, without a pass over the log.
//
// It keeps the names in memory, but only those of a large round, and only while someone looks for players in it.
// So submissions pay nothing for it, and it is the same for every log.
package search

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"ladder/backend"
	"ladder/backend/follower"
	"ladder/backend/lib/batch"
)

const (
	// largeRound is how many records the log itself searches in a few milliseconds.
	largeRound = 10_000
	// keptFor is how long after their last use the names are kept. It outlasts a day's event.
	keptFor = 12 * time.Hour
	// updateEvery is how often new records are taken in.
	updateEvery = time.Second
)

// Service has the names of each game that is being searched.
type Service struct {
	log       backend.Log
	followers *follower.Service
	games     follower.PerTracker[*index]
}

// New returns a service that has read nothing yet. Its work ends with that of the followers.
func New(log backend.Log, followers *follower.Service) *Service {
	s := &Service{log: log, followers: followers}
	s.games.New = func(tracker *follower.Tracker) *index { return &index{log: log, tracker: tracker} }
	return s
}

// Log returns a log that is quick at Selection.NameContains within a game's round. The first call has the names
// read in the background, and until that is done it returns the plain log.
func (s *Service) Log(ctx context.Context, head backend.Head) (backend.Log, error) {
	if head.Seq-head.Game.RoundStart < largeRound {
		return s.log, nil
	}
	return follower.With(ctx, s.followers, head.Game.ID, func(tracker *follower.Tracker) (backend.Log, error) {
		x := s.games.For(tracker)
		x.noteUse()
		if names := x.ready.Load(); names != nil {
			return indexedLog{Log: s.log, game: tracker.Game().Key, names: names}, nil
		}
		return s.log, nil
	})
}

// index keeps one game's names level with its log.
type index struct {
	log     backend.Log
	tracker *follower.Tracker
	ready   atomic.Pointer[names] // a copy of growing, or nil

	mu   sync.Mutex
	idle *time.Timer // ends run; nil while that is not running

	// These belong to run.
	stop    context.CancelFunc
	growing *names
	basis   basis
	readyAt int64 // where growing ended when it was last copied
}

// basis is what the names are dropped for, if it changes. An erased player's is not to stay in memory.
type basis struct {
	roundStart int64
	erasedAt   int64
}

func (x *index) noteUse() {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.idle != nil {
		x.idle.Reset(keptFor)
		return
	}
	ctx, cancel := context.WithCancel(x.tracker.Context())
	x.idle, x.stop = time.AfterFunc(keptFor, cancel), cancel
	go x.run(ctx)
}

func (x *index) run(ctx context.Context) {
	_ = x.update(ctx) // the next try reports a failure
	_ = batch.Every(ctx, updateEvery, "read the players' names", x.update)
	x.growing = nil
	x.ready.Store(nil)
	x.mu.Lock()
	defer x.mu.Unlock()
	x.idle.Stop()
	x.idle = nil
}

var errGap = errors.New("the log lacks a record")

// update takes in the records that the names lack. If it fails, it goes on from the same place next time.
func (x *index) update(ctx context.Context) error {
	head := x.tracker.Head()
	timeline, err := x.tracker.Timeline(ctx, head)
	if err != nil {
		return err
	}
	now := basis{head.Game.RoundStart, timeline.RevisedAt(head.Game.Round)}
	if x.growing == nil {
		x.growing, x.basis, x.readyAt = &names{after: now.roundStart}, now, 0
	}
	if now != x.basis {
		x.stop() // only another search is worth reading the round again
		return nil
	}
	if x.readyAt == head.Seq {
		return nil
	}
	for record, err := range backend.Scan(ctx, x.log, backend.Selection{Game: head.Game.Key, After: x.growing.upTo(), UpTo: head.Seq}) {
		if err != nil {
			return fmt.Errorf("read the round of %s: %w", head.Game.ID, err)
		}
		if record.Seq != x.growing.upTo()+1 {
			return errGap
		}
		x.growing.add(record)
	}
	// Had the log been swapped meanwhile, these would be the names of two.
	if _, err := x.tracker.Refresh(ctx); err != nil {
		return err
	}
	x.ready.Store(new(*x.growing))
	x.readyAt = head.Seq
	return nil
}
