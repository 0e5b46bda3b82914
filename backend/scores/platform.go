package scores

import (
	"context"
	"errors"
	"log/slog"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Notice implements backend.Ledger.
func (s *Service) Notice(ctx context.Context, gameID string, registered bool) {
	if registered {
		_, _ = s.Head(ctx, gameID) // drops the lane of an earlier game with that id
	}
	if l, err := s.lane(ctx, gameID); err == nil { // otherwise the next survey finds it
		l.wake()
	}
}

// Forget implements backend.Ledger.
func (s *Service) Forget(ctx context.Context, game *backend.Game) {
	if l, err := s.lane(ctx, game.ID); err == nil && l.key == game.Key {
		s.retire(l)
		l.settle()
	}
	if err := s.Clear(ctx, game); err != nil {
		slog.Warn("a deleted game's keys stay in Redis until it answers again", "game", game.ID, "error", err)
	}
	s.Applied(game.ID)
}

// Clear removes a game's ranks from all of its homes. If the game still exists, they are then rebuilt.
func (s *Service) Clear(ctx context.Context, game *backend.Game) error {
	var problems []error
	for _, home := range s.Router.Homes(game) {
		problems = append(problems, s.Evict(ctx, game, home))
	}
	return errors.Join(problems...)
}

// Overview implements backend.Ledger.
func (s *Service) Overview(ctx context.Context, gameID string) (backend.Overview, error) {
	return onLane(ctx, s, gameID, func(l *lane) (backend.Overview, error) {
		game, now := l.now().head.Game, s.Clock()
		dimensions := game.KeptDimensions(l.Periods)
		queries := make([]backend.Query, len(dimensions))
		for i, dimension := range dimensions {
			queries[i].Board = backend.Board{Scope: backend.Global, Period: ranking.SpanAt(dimension, now, ranking.ZoneOf(game)).Period}
		}
		overall := len(queries) - 1 // all time comes last
		queries[overall].Size = 1
		game, reading, err := l.read(ctx, backend.Request{Queries: queries})
		if err != nil {
			return backend.Overview{}, err
		}
		overview := backend.Overview{Participants: map[backend.Dimension]int{}}
		for i, dimension := range dimensions {
			overview.Participants[dimension] = reading.Windows[i].Total
		}
		if top := ranking.Rows(game, backend.Forever, reading.Windows[overall]); len(top) > 0 {
			overview.Leader = &top[0]
		}
		if reading.Day.Holds(backend.MillisOf(now)) {
			overview.SubmissionsToday = reading.Day.Scores
		}
		return overview, nil
	})
}
