package follower

import (
	"context"
	"slices"
	"time"

	"ladder/backend/lib/batch"
)

// The log does not tell when a shard loses ranks. A read finds that out for its own game, and the patrol for
// the games that nobody reads. It looks at a few of each shard's in turn, so its cost does not grow with their
// number. A flush or a restart hits all of a shard's games, so if one is found amiss it looks at them all.

const (
	// patrolSize is how many of a shard's followers make a pass at once. Thousands would keep the scores waiting
	// for the connections to the ranks.
	patrolSize = 25
	// probes is how many of them are first checked for a loss. Reads may have mended some.
	probes = 5
)

// Patrol has the next few followers of each shard make a pass, and also those whose last one failed.
// Only one patrol may run at a time.
func (s *Service) Patrol(ctx context.Context) error {
	s.patrols++
	byShard := map[string][]*follower{}
	for _, t := range s.allTrackers() {
		state := t.snapshot()
		if state.isBehind() {
			continue // the surveys see to it
		}
		for _, f := range state.followers {
			byShard[f.home.Shard] = append(byShard[f.home.Shard], f)
		}
	}
	var due []*follower
	for _, followers := range byShard {
		due = append(due, s.pickDue(ctx, followers)...)
	}
	pause := s.options.Reconcile / time.Duration(2+len(due)/patrolSize)
	for i, f := range due {
		if i > 0 && i%patrolSize == 0 && !batch.Sleep(ctx, pause) {
			break
		}
		f.wake()
	}
	return nil
}

// pickDue returns those of one shard's followers that must make a pass.
func (s *Service) pickDue(ctx context.Context, followers []*follower) []*follower {
	turns := uint64((len(followers) + patrolSize - 1) / patrolSize)
	if turns == 1 {
		return followers
	}
	var sample, failed []*follower
	for _, f := range followers {
		if f.lastStatus().failure != nil {
			failed = append(failed, f)
		} else if f.tracker.series%turns == s.patrols%turns {
			sample = append(sample, f)
		}
	}
	if s.anyAmiss(ctx, sample[:min(len(sample), probes)]) {
		return followers
	}
	return slices.Concat(sample, failed)
}

// anyAmiss reports whether any of the followers' ranks could not be served as they are. It gives up on a shard that
// hangs, which must not hold up the patrol of the others.
func (s *Service) anyAmiss(ctx context.Context, followers []*follower) bool {
	ctx, cancel := context.WithTimeout(ctx, s.options.ReadWait)
	defer cancel()
	answers := make(chan bool, len(followers))
	for _, f := range followers {
		go func() {
			state, status := f.snapshot()
			mark, _, err := f.ranks.Load(ctx, state.head.Game, nil)
			answers <- err != nil || !f.isHealthy(mark, status, state.due)
		}()
	}
	for range followers {
		select {
		case isAmiss := <-answers:
			if isAmiss {
				return true
			}
		case <-ctx.Done():
			return true
		}
	}
	return false
}
