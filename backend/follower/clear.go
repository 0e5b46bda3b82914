package follower

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"ladder/backend"
)

// Forget drops the ranks of a game that has been deleted from the log.
func (s *Service) Forget(ctx context.Context, game *backend.Game) {
	if t := s.trackerOf(game.Key); t != nil {
		s.retire(t)
		t.awaitIdle()
	}
	if err := s.Clear(ctx, game); err != nil {
		slog.Warn("a deleted game's keys stay in Redis until it answers again", "game", game.ID, "error", err)
	}
	s.applied.tell(game.ID)
}

// clearRetired frees the ranks of games that are gone, given their last heads. Nobody else would for a game
// that a rollback has taken. Ranks that it fails to clear are never read, and go when the id is next used.
func (s *Service) clearRetired(retired []backend.Head) {
	heads, err := s.options.Log.Heads(s.work)
	if err != nil {
		return
	}
	for _, last := range retired {
		if slices.ContainsFunc(heads, func(head backend.Head) bool { return head.Game.Key == last.Game.Key }) {
			continue
		}
		if len(heads) > 0 && heads[0].Epoch != last.Epoch {
			s.reportRollback(last, 0)
		}
		_ = s.Clear(s.work, last.Game)
	}
}

// Repair has a game's ranks rebuilt from the log alone. They were found wrong, and the checkpoint may be the cause.
func (s *Service) Repair(ctx context.Context, game *backend.Game) error {
	defer s.Wake(ctx, game.ID)
	return errors.Join(s.dropCheckpoint(ctx, game), s.Clear(ctx, game))
}

// Clear removes a game's ranks from all of its homes. If the game still exists, they are then rebuilt.
func (s *Service) Clear(ctx context.Context, game *backend.Game) error {
	var problems []error
	for _, home := range s.options.Router.Homes(game) {
		problems = append(problems, s.Evict(ctx, game, home))
		if game.Importer != nil {
			problems = append(problems, s.Evict(ctx, game.InEdition(game.Edition+1), home))
		}
	}
	return errors.Join(problems...)
}

// Evict clears what one home holds of a game.
func (s *Service) Evict(ctx context.Context, game *backend.Game, home Home) error {
	ranks := s.options.Router.Ranks(home)
	for {
		mark, _, err := ranks.Load(ctx, game, nil)
		if err != nil {
			return fmt.Errorf("clear the ranks of %s: %w", game.ID, err)
		}
		if namesAnotherGame(mark.Lineage, game.Key) {
			return nil // a later game with the same id lives here
		}
		err = ranks.Apply(ctx, game, backend.Update{From: mark.Cursor, Clear: true})
		if !errors.Is(err, backend.ErrCursorMoved) {
			return err
		}
	}
}
