// Package lookup asks a game's log the questions that several capabilities share: what has become of a
// submission, what a player has used up, who is on the roster, and which rounds there have been.
package lookup

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
)

// Round is the stretch of a game between two resets.
type Round struct {
	Number    int        `json:"round"`
	StartedAt time.Time  `json:"started_at"`
	EndedAt   *time.Time `json:"ended_at"`

	// Game is the round's last state. Its scores mean what they do under those rules, and no later ones.
	Game *backend.Game `json:"-"`
	// UpTo is the position of the reset that ended it, or else of the head.
	UpTo int64 `json:"-"`
}

// Interrupts reports whether the round was replaced before a period's end. The period then never ends in it.
func (r Round) Interrupts(span calendar.Span) bool {
	return r.EndedAt != nil && span.End.After(*r.EndedAt)
}

// Select picks the round's records of one class, or with 0 all of them.
func (r Round) Select(class backend.Class) backend.Selection {
	return backend.Selection{Game: r.Game.Key, After: r.Game.RoundStart, UpTo: r.UpTo, Only: class}
}

// Rounds returns all of a game's rounds, the first one first. It takes a read for each, so a caller who asks
// often needs a TimelineCache.
func Rounds(ctx context.Context, log backend.Log, head backend.Head) ([]Round, error) {
	return RoundsAfter(ctx, log, head, 0)
}

// RoundsAfter returns the current round, and before it the others that go on beyond a position.
func RoundsAfter(ctx context.Context, log backend.Log, head backend.Head, after int64) ([]Round, error) {
	var rounds []Round
	round := Round{Game: head.Game, UpTo: head.Seq}
	for {
		start, before, err := startOf(ctx, log, round.Game)
		if err != nil {
			return nil, err
		}
		round.Number, round.StartedAt = round.Game.Round, start.Time()
		rounds = append(rounds, round)
		if before == nil || round.Game.RoundStart <= after {
			slices.Reverse(rounds)
			return rounds, nil
		}
		round = Round{Game: before, UpTo: round.Game.RoundStart, EndedAt: new(round.StartedAt)}
	}
}

// startOf returns when a game's round began, and the last state of the round before, which is nil for the first.
func startOf(ctx context.Context, log backend.Log, game *backend.Game) (start backend.Millis, before *backend.Game, _ error) {
	wanted := min(game.Round, 2)
	states, err := log.Read(ctx, backend.Selection{
		Game: game.Key, UpTo: game.RoundStart, Only: backend.Facts, Kinds: backend.StateKinds, NewestFirst: true, Limit: wanted,
	})
	if err != nil {
		return 0, nil, fmt.Errorf("read the rounds: %w", err)
	}
	if len(states) < wanted || states[0].Seq != game.RoundStart {
		return 0, nil, backend.ErrUnknownGame // it has been deleted meanwhile
	}
	if game.Round == 1 {
		return states[0].At, nil, nil
	}
	before = states[1].Detail.State
	if before.Round != game.Round-1 {
		return 0, nil, backend.ErrUnknownGame
	}
	return states[0].At, before, nil
}

// RoundAt returns the round that holds a position in the log.
func RoundAt(rounds []Round, seq int64) Round {
	return rounds[sort.Search(len(rounds)-1, func(i int) bool { return seq < rounds[i].UpTo })]
}
