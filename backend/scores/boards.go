package scores

import (
	"context"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Table implements backend.Boards.
func (s *Service) Table(ctx context.Context, view backend.View, page backend.Page) (backend.Table, error) {
	return onLane(ctx, s, view.GameID, func(l *lane) (backend.Table, error) {
		game, reading, err := l.read(ctx, backend.Request{Queries: []backend.Query{pageQuery(backend.Overall, page)}})
		if err != nil {
			return backend.Table{}, err
		}
		return tableOf(game, ranking.Always, reading.Windows[0], reading.FrozenAt != 0), nil
	})
}
