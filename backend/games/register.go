package games

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/ranking"
)

var errRepeatedID = backend.Define(backend.Invalid, "invalid_value",
	"%s %q is given more than once", "%s %q 出现了不止一次")

// Registration is a new game: its id, and how it differs from the defaults.
type Registration struct {
	ID string `json:"game_id"`
	ranking.Edit
}

// Fault says why one of several registrations is refused.
type Fault struct {
	Index   int
	Problem *backend.Error
}

// Faults is the error of registrations that are refused. It is in their order, and is never empty.
type Faults []Fault

func (f Faults) Error() string { return f.Unwrap().Error() }

// Unwrap returns the first problem, which is all that there is to say of a single registration.
func (f Faults) Unwrap() error { return f[0].Problem }

// Register starts all of the games, or none. It fails with Faults, which lists every registration that is
// invalid, or else every one whose id is in use.
func (r *Registry) Register(ctx context.Context, registrations ...Registration) ([]*backend.Game, error) {
	games, err := r.newGames(registrations)
	if err != nil {
		return nil, err
	}
	firsts := make([]backend.Record, len(games))
	for i, game := range games {
		firsts[i] = ranking.FirstRecord(game)
	}
	heads, err := r.Log.CreateAll(ctx, firsts)
	if taken, ok := errors.AsType[backend.TakenIDs](err); ok {
		return nil, faultsOf(games, taken)
	}
	if err != nil {
		return nil, fmt.Errorf("create the games: %w", err)
	}
	r.Followers.Created(ctx, heads, firsts)
	return games, nil
}

func (r *Registry) newGames(registrations []Registration) ([]*backend.Game, error) {
	now := r.Clock()
	games := make([]*backend.Game, len(registrations))
	seen := make(map[string]bool, len(registrations))
	var faults Faults
	for i, registration := range registrations {
		game, err := r.newGame(registration, now)
		if err == nil && seen[registration.ID] {
			err = errRepeatedID.On("game_id", registration.ID)
		}
		if problem, ok := errors.AsType[*backend.Error](err); ok {
			faults = append(faults, Fault{Index: i, Problem: problem})
		} else if err != nil {
			return nil, err
		}
		games[i] = game
		seen[registration.ID] = true
	}
	if len(faults) > 0 {
		return nil, faults
	}
	return games, nil
}

func (r *Registry) newGame(registration Registration, now time.Time) (*backend.Game, error) {
	switch {
	case registration.ID == "":
		return nil, backend.ErrRequired.On("game_id")
	case !ranking.IsGameID(registration.ID):
		return nil, backend.ErrBadValue.On("game_id", idRule)
	case registration.Name == nil:
		return nil, backend.ErrRequired.On("game_name")
	}
	defaults := ranking.NewGame(registration.ID, r.Timezone, now)
	game, _, err := ranking.ApplyEdit(defaults, registration.WithDefaultZone(r.Timezone), false)
	return game, err
}

func faultsOf(games []*backend.Game, taken backend.TakenIDs) Faults {
	var faults Faults
	for i, game := range games {
		if slices.Contains(taken, game.ID) {
			problem := backend.ErrGameExists.With(game.ID)
			problem.Field = "game_id"
			faults = append(faults, Fault{Index: i, Problem: problem})
		}
	}
	return faults
}
