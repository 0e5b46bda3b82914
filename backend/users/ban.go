package users

import (
	"context"
	"fmt"

	"ladder/backend"
)

// setBanned changes the server's list, and then has each game that knows the player log the change. Any other game
// logs a ban with the player's first score there.
func (s *Service) setBanned(ctx context.Context, userID string, banned bool) error {
	if err := s.checkBanIsWhole(ctx, userID, banned); err != nil {
		return err
	}
	if _, err := s.Directory.SetBanned(ctx, userID, banned); err != nil {
		return fmt.Errorf("store the ban: %w", err)
	}
	gameIDs, err := s.gamesOf(ctx, userID)
	if err != nil {
		return err
	}
	return inEach(gameIDs, func(gameID string) error { return s.logBan(ctx, gameID, userID) })
}

// logBan goes by the list as it is under the game's lock, so a ban and its lifting may race, and a repeat adds nothing.
func (s *Service) logBan(ctx context.Context, gameID, userID string) error {
	player, err := s.lastSeen(ctx, gameID, userID)
	if err != nil {
		return err
	}
	_, err = s.Intake.CommitSmall(ctx, gameID, func(batch *backend.Batch) error {
		register, err := s.Followers.People(ctx, batch.Head)
		if err != nil {
			return err
		}
		register.Draft().AddBans(batch, s.Intake.Bans(), player)
		return nil
	})
	return err
}

// lastSeen returns a player as their last score has them, in any round. By that name the organiser's list of changes
// calls them, and a game whose players go by name knows them again.
func (s *Service) lastSeen(ctx context.Context, gameID, userID string) (backend.Person, error) {
	game, err := s.Followers.Game(ctx, gameID)
	if err != nil {
		return backend.Person{}, err
	}
	scores, err := s.Log.Read(ctx, backend.Selection{Game: game.Key, Users: []string{userID}, Only: backend.Scores, NewestFirst: true, Limit: 1})
	if err != nil {
		return backend.Person{}, fmt.Errorf("read the player's last score: %w", err)
	}
	if len(scores) == 0 {
		return backend.Person{UserID: userID}, nil
	}
	return scores[0].Person(), nil
}
