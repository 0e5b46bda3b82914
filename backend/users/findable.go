package users

import (
	"context"
	"errors"
	"slices"

	"ladder/backend"
	"ladder/backend/auth"
)

// CheckFindable fails with ErrUnknownUser if the caller should not learn that a player exists, or what they are called.
// That is so of staff, and of anyone who plays only in private games that the caller is not let into.
func (s *Service) CheckFindable(ctx context.Context, caller auth.Caller, userID string) error {
	if caller.OpensEveryGame() {
		return nil
	}
	user, err := s.User(ctx, userID)
	if err != nil && !errors.Is(err, backend.ErrUnknownUser) {
		return err
	}
	closed := map[string]bool{}
	for _, game := range s.Followers.AllGames() {
		if game.Visibility == backend.Private && !caller.IsMemberOf(game.ID) {
			closed[game.ID] = true
		}
	}
	if len(closed) == 0 && !user.IsWorkAccount { // which saves the search for their games
		return nil
	}
	gameIDs, err := s.gamesOf(ctx, userID)
	if err != nil {
		return err
	}
	playsInTheOpen := slices.ContainsFunc(gameIDs, func(gameID string) bool { return !closed[gameID] })
	hasNothingToHide := len(gameIDs) == 0 && !user.IsWorkAccount
	if playsInTheOpen || hasNothingToHide {
		return nil
	}
	return backend.ErrUnknownUser
}
