package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
)

// Newcomers implements audit.Log. Adding 0 keeps the planner on the index by player, and the limit
// stops it at the player's first earlier record.
func (s *Store) Newcomers(ctx context.Context, game *backend.Game, after, upTo int64) ([]string, error) {
	return selectWithin(ctx, s, longTimeout, pgx.RowTo[string], `
		SELECT user_id
		FROM (SELECT DISTINCT user_id FROM records WHERE game = $1 AND seq > $3 AND seq <= $4 AND class + 0 IN (1, 2) AND user_id <> '') named
		WHERE (
			SELECT true FROM records earlier
			WHERE earlier.user_id = named.user_id AND game + 0 = $1 AND seq + 0 > $2 AND seq + 0 <= $3 AND class + 0 IN (1, 2)
			LIMIT 1
		) IS NULL`, int64(game.Key), game.RoundStart, after, upTo)
}
