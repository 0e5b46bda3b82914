package users

import (
	"context"
	"fmt"

	"ladder/backend"
)

// setBanned changes the server's list, and then has each game that knows the player log the change. Any other game
// logs a ban with the player's first score there.
func (s *Service) setBanned(ctx context.Context, userID string, banned bool) error {
	if _, err := s.Directory.SetBanned(ctx, userID, banned); err != nil {
		return fmt.Errorf("store the ban: %w", err)
	}
	_, err := s.inEachGame(ctx, userID, func(gameID string) error { return s.logBan(ctx, gameID, userID) })
	return err
}

// logBan goes by the list as it is under the game's lock, so a ban and its lifting may race, and a repeat adds nothing.
func (s *Service) logBan(ctx context.Context, gameID, userID string) error {
	name, err := s.lastName(ctx, gameID, userID)
	if err != nil {
		return err
	}
	_, err = s.Intake.Commit(ctx, gameID, func(batch *backend.Batch) error {
		register, err := s.Followers.People(ctx, batch.Head)
		if err != nil {
			return err
		}
		register.Draft().AddBans(batch, s.Intake.Bans(), backend.Person{UserID: userID, Name: name})
		return nil
	})
	return err
}

// lastName returns the name on a player's last score, by which the organiser's list of changes can call them.
func (s *Service) lastName(ctx context.Context, gameID, userID string) (string, error) {
	game, err := s.Followers.Game(ctx, gameID)
	if err != nil {
		return "", err
	}
	scores, err := s.Log.Read(ctx, backend.Selection{Game: game.Key, Users: []string{userID}, Only: backend.Scores, NewestFirst: true, Limit: 1})
	if err != nil {
		return "", fmt.Errorf("read the player's last score: %w", err)
	}
	if len(scores) == 0 {
		return "", nil
	}
	return scores[0].Name, nil
}
