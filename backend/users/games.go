package users

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"ladder/backend"
)

// gamesAtOnce is how many of a user's games are worked on side by side. They share commits and round trips, and
// more of them would keep the scores waiting for a connection.
const gamesAtOnce = 256

func (s *Service) gamesOf(ctx context.Context, userID string) ([]string, error) {
	gameIDs, err := s.Log.GamesOf(ctx, userID)
	if err != nil {
		return nil, fmt.Errorf("find the user's games: %w", err)
	}
	return gameIDs, nil
}

// inEach calls do for many games at once, and passes over those that have been deleted. After a failure it
// begins no more.
func inEach(gameIDs []string, do func(gameID string) error) error {
	_, err := fromEach(gameIDs, func(gameID string) (struct{}, error) { return struct{}{}, do(gameID) })
	return err
}

// fromEach is inEach with a result for each game, in the games' order.
func fromEach[T any](gameIDs []string, do func(gameID string) (T, error)) ([]T, error) {
	found := make([]*T, len(gameIDs))
	var hasFailed atomic.Bool
	var workers errgroup.Group
	workers.SetLimit(gamesAtOnce)
	for i, gameID := range gameIDs {
		workers.Go(func() error {
			if hasFailed.Load() {
				return nil
			}
			result, err := do(gameID)
			if errors.Is(err, backend.ErrUnknownGame) {
				return nil
			}
			if err != nil {
				hasFailed.Store(true)
				return fmt.Errorf("game %s: %w", gameID, err)
			}
			found[i] = &result
			return nil
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	var results []T
	for _, result := range found {
		if result != nil {
			results = append(results, *result)
		}
	}
	return results, nil
}
