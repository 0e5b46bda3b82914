package games

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

var (
	errIDsAndPrefix = backend.Define(backend.Invalid, "invalid_value",
		"%s cannot be given together with game", "%s 不能与 game 同时使用")
	errTooManyGames = backend.Define(backend.Invalid, "too_many",
		"%s takes in %d games, and the limit is %d; give a longer one, or name the games",
		"%s 包含 %d 个游戏，上限是 %d 个；请使用更长的前缀，或逐个指定游戏")
)

// Choice picks games by their ids, or by how their ids start. With neither it picks every game that is listed.
type Choice struct {
	IDs    []string
	Prefix string
	// IsListed reports whether the caller may learn of a game that they have not named.
	IsListed func(*backend.Game) bool
	// CheckVisible fails for a game that the caller may not read.
	CheckVisible func(gameID string) error
}

// Standing is what one game says of a player.
type Standing struct {
	GameID string
	// Place is nil if the player is not on the board. It means nothing if Err is set.
	Place *boards.Standing
	Err   error
}

// Standings reads a player's place on the view's board in each of the chosen games. It fails only if the
// request is wrong for all games alike. A game that cannot answer has an Err, and hides no other.
func (r *Registry) Standings(ctx context.Context, choice Choice, view boards.View, userID string) ([]Standing, error) {
	if err := checkPeriod(view); err != nil {
		return nil, err
	}
	gameIDs, err := r.choose(choice)
	if err != nil {
		return nil, err
	}
	standings := make([]Standing, len(gameIDs))
	fanOut(len(gameIDs), func(i int) { standings[i] = r.standing(ctx, choice, gameIDs[i], view, userID) })
	return standings, nil
}

func (r *Registry) standing(ctx context.Context, choice Choice, gameID string, view boards.View, userID string) Standing {
	view.GameID = gameID
	places, err := r.Boards.Standings(ctx, view, []string{userID})
	err = cmp.Or(choice.CheckVisible(gameID), err) // after the read, which may have found that the game has become private
	if err != nil {
		return Standing{GameID: gameID, Err: err}
	}
	return Standing{GameID: gameID, Place: places[0]}
}

// checkPeriod refuses a period that no game can have, so that the caller is told once and not by every game.
func checkPeriod(view boards.View) error {
	if view.Dimension != "" && !slices.Contains(calendar.Dimensions, view.Dimension) {
		return backend.ErrNotOneOf.On("dimension", backend.List(calendar.Dimensions...), view.Dimension)
	}
	if view.Date == "" {
		return nil
	}
	if _, problem := ranking.ParseDate("date", view.Date); problem != nil {
		return problem
	}
	return nil
}

// choose returns each id once: those that are named in their own order, and otherwise the oldest game first.
func (r *Registry) choose(choice Choice) ([]string, error) {
	switch {
	case len(choice.IDs) == 0:
		return r.startingWith(choice.Prefix, choice.IsListed)
	case choice.Prefix != "":
		return nil, errIDsAndPrefix.On("prefix")
	case len(choice.IDs) > MaxAtOnce:
		return nil, backend.ErrTooMany.On("game", MaxAtOnce)
	}
	var gameIDs []string
	seen := make(map[string]bool, len(choice.IDs))
	for _, gameID := range choice.IDs {
		if !ranking.IsGameID(gameID) {
			return nil, backend.ErrUnknownGame // as for any game in a query, and so odd bytes never reach a store
		}
		if !seen[gameID] {
			gameIDs = append(gameIDs, gameID)
		}
		seen[gameID] = true
	}
	return gameIDs, nil
}

func (r *Registry) startingWith(prefix string, isListed func(*backend.Game) bool) ([]string, error) {
	if prefix != "" && !ranking.IsGameID(prefix) {
		return nil, backend.ErrBadValue.On("prefix", idRule)
	}
	var gameIDs []string
	for _, game := range r.Followers.AllGames() {
		if strings.HasPrefix(game.ID, prefix) && isListed(game) {
			gameIDs = append(gameIDs, game.ID)
		}
	}
	if len(gameIDs) > MaxAtOnce {
		return nil, errTooManyGames.On("prefix", len(gameIDs), MaxAtOnce)
	}
	return gameIDs, nil
}
