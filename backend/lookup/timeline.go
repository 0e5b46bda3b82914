package lookup

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"ladder/backend"
)

// Timeline is a game's rounds, with the erasures and bans that are the only things to change a past one.
type Timeline struct {
	Rounds    []Round
	RevisedAt int64          // the position of the last change of a ban, or of the last erasure that is complete
	Erasing   backend.Millis // when the latest of the erasures that are not complete was logged, or 0
}

// TimelineCache reads only what a game's timeline has gained since the last call.
type TimelineCache struct {
	mu        sync.Mutex
	rounds    []Round
	revisedAt int64
	upTo      int64 // every erasure up to here is complete
}

// At returns the timeline as of a head. It may know of later erasures and bans too.
func (c *TimelineCache) At(ctx context.Context, log backend.Log, head backend.Head) (timeline Timeline, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.rounds) != head.Game.Round {
		if c.rounds, err = Rounds(ctx, log, head); err != nil {
			return Timeline{}, err
		}
	}
	timeline.Rounds = slices.Clone(c.rounds)
	current := &timeline.Rounds[len(timeline.Rounds)-1]
	current.Game, current.UpTo = head.Game, head.Seq
	if c.upTo < head.Seq {
		timeline.Erasing, err = c.readRevisions(ctx, log, head)
	}
	timeline.RevisedAt = c.revisedAt
	return timeline, err
}

// readRevisions reads an erasure again each time until it is complete, which is when it has lost its user id.
func (c *TimelineCache) readRevisions(ctx context.Context, log backend.Log, head backend.Head) (erasing backend.Millis, _ error) {
	completeTo := head.Seq
	for fact, err := range backend.Scan(ctx, log, backend.Selection{Game: head.Game.Key, After: c.upTo, UpTo: head.Seq, Only: backend.Facts}) {
		switch {
		case err != nil:
			return 0, fmt.Errorf("read the erasures and bans: %w", err)
		case fact.ChangesBan(), fact.Kind == backend.KindErase && fact.UserID == "":
			c.revisedAt = max(c.revisedAt, fact.Seq)
		case fact.Kind == backend.KindErase:
			erasing, completeTo = fact.At, min(completeTo, fact.Seq-1)
		}
	}
	c.upTo = completeTo
	return erasing, nil
}
