// Package lookup asks a game's log the questions that several capabilities share: what has become of a
// submission, what a player has used up, who is on the roster, and which rounds there have been.
package lookup

import (
	"context"
	"fmt"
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

// Rounds returns all of a game's rounds, the first one first.
func Rounds(ctx context.Context, log backend.Log, head backend.Head) ([]Round, error) {
	var rounds []Round
	facts := backend.Selection{Game: head.Game.Key, UpTo: head.Game.RoundStart, Only: backend.Facts}
	for fact, err := range backend.Scan(ctx, log, facts) {
		if err != nil {
			return nil, fmt.Errorf("read the rounds: %w", err)
		}
		if len(rounds) == 0 && fact.Kind != backend.KindCreate {
			break
		}
		if fact.Kind == backend.KindReset {
			ended := &rounds[len(rounds)-1]
			ended.EndedAt, ended.UpTo = new(fact.At.Time()), fact.Seq
		}
		if fact.Kind == backend.KindCreate || fact.Kind == backend.KindReset {
			rounds = append(rounds, Round{Number: len(rounds) + 1, StartedAt: fact.At.Time()})
		}
		if state := fact.Details().State; state != nil {
			rounds[len(rounds)-1].Game = state
		}
	}
	if len(rounds) != head.Game.Round {
		return nil, backend.ErrUnknownGame // it has been deleted meanwhile
	}
	current := &rounds[len(rounds)-1]
	current.Game, current.UpTo = head.Game, head.Seq
	return rounds, nil
}

// RoundAt returns the round that holds a position in the log.
func RoundAt(rounds []Round, seq int64) Round {
	for _, round := range rounds {
		if seq < round.UpTo {
			return round
		}
	}
	return rounds[len(rounds)-1]
}
