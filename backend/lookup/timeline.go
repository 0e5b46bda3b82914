package lookup

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"ladder/backend"
)

// Timeline is a game's rounds, with the erasures and bans that are the only things to change a past one.
type Timeline struct {
	Rounds  []Round
	Erasing backend.Millis // when the latest of the erasures that are not complete was logged, or 0

	erasedAt int64
	bannedAt []int64
}

// RevisedAt returns the position of the last erasure that is complete, or of the last change to the ban of one of
// a round's players since it ended. A complete erasure names nobody, so it counts for every round.
func (t Timeline) RevisedAt(round int) int64 { return max(t.erasedAt, t.bannedAt[round-1]) }

// TimelineCache reads only what a game's timeline has gained since the last call.
type TimelineCache struct {
	mu       sync.Mutex
	rounds   []Round
	erasedAt int64
	bannedAt []int64 // for each round
	upTo     int64   // every erasure up to here is complete
}

// At returns the timeline as of a head. It may know of later erasures and bans too.
func (c *TimelineCache) At(ctx context.Context, log backend.Log, head backend.Head) (timeline Timeline, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.rounds) < head.Game.Round {
		if err := c.readRounds(ctx, log, head); err != nil {
			return Timeline{}, err
		}
	}
	timeline.Rounds = slices.Clone(c.rounds[:head.Game.Round])
	current := &timeline.Rounds[len(timeline.Rounds)-1]
	current.Game, current.UpTo, current.EndedAt = head.Game, head.Seq, nil
	if c.upTo < head.Seq {
		timeline.Erasing, err = c.readRevisions(ctx, log, head)
	}
	timeline.erasedAt, timeline.bannedAt = c.erasedAt, slices.Clone(c.bannedAt)
	return timeline, err
}

// readRounds reads the round that was the current one at the last call, which has ended since, and those after it.
func (c *TimelineCache) readRounds(ctx context.Context, log backend.Log, head backend.Head) error {
	var after int64
	if len(c.rounds) > 0 {
		after = c.rounds[len(c.rounds)-1].Game.RoundStart
	}
	newer, err := RoundsAfter(ctx, log, head, after)
	if err != nil {
		return err
	}
	c.rounds = append(c.rounds[:newer[0].Number-1], newer...)
	c.bannedAt = append(c.bannedAt, make([]int64, len(c.rounds)-len(c.bannedAt))...)
	return nil
}

// readRevisions reads an erasure again each time until it is complete, which is when it has lost its user id.
func (c *TimelineCache) readRevisions(ctx context.Context, log backend.Log, head backend.Head) (erasing backend.Millis, _ error) {
	completeTo := head.Seq
	bans := map[string]int64{} // where each player's last changed
	revisions := backend.Selection{
		Game: head.Game.Key, After: c.upTo, UpTo: head.Seq, Only: backend.Facts,
		Kinds: []backend.RecordKind{backend.KindBan, backend.KindUnban, backend.KindErase},
	}
	for fact, err := range backend.Scan(ctx, log, revisions) {
		switch {
		case err != nil:
			return 0, fmt.Errorf("read the erasures and bans: %w", err)
		case fact.ChangesBan():
			bans[fact.UserID] = fact.Seq
		case fact.Kind == backend.KindErase && fact.UserID == "":
			c.erasedAt = max(c.erasedAt, fact.Seq)
		case fact.Kind == backend.KindErase:
			erasing, completeTo = fact.At, min(completeTo, fact.Seq-1)
		}
	}
	played, err := RoundsOf(ctx, log, c.rounds[:head.Game.Round-1], slices.Collect(maps.Keys(bans)))
	if err != nil {
		return 0, err
	}
	for number, userIDs := range played {
		for _, userID := range userIDs {
			if bans[userID] > c.rounds[number-1].UpTo {
				c.bannedAt[number-1] = max(c.bannedAt[number-1], bans[userID])
			}
		}
	}
	c.upTo = completeTo
	return erasing, nil
}
