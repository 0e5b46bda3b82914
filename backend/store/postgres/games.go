package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"ladder/backend"
)

const uniqueViolation = "23505"

// Create implements backend.Log.
func (s *Store) Create(ctx context.Context, first backend.Record) error {
	game := first.Details().State
	return s.transact(ctx, callTimeout, func(ctx context.Context, tx pgx.Tx) error {
		_, err := tx.Exec(ctx, "INSERT INTO leaderboard_registry VALUES ($1, $2, $3, $4, $5, $6, 1, $7, 1, 0, 0)",
			int64(game.Key), game.ID, game.Name, game.Description, string(game.ScoreType), game.CreatedAt, first.At.Time())
		if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == uniqueViolation {
			return backend.ErrGameExists.With(game.ID)
		} else if err != nil {
			return err
		}
		return copyRecords(ctx, tx.Conn().PgConn(), []backend.Record{first}, "")
	})
}

// Delete implements backend.PlatformLog.
func (s *Store) Delete(ctx context.Context, game backend.GameKey) error {
	head, err := s.headByKey(ctx, game)
	if err != nil {
		return err
	}
	defer s.games.Delete(game)
	return s.transact(ctx, 10*longTimeout, func(ctx context.Context, tx pgx.Tx) error {
		// Locking the periods first waits out any build, whose rows would otherwise be left behind.
		var periods pgx.Batch
		periods.Queue("SELECT FROM period_cursors WHERE game = $1 FOR UPDATE", int64(game))
		periods.Queue("SELECT FROM periods WHERE game = $1 ORDER BY id FOR UPDATE", int64(game))
		periods.Queue("DELETE FROM period_standings WHERE period_id IN (SELECT id FROM periods WHERE game = $1)", int64(game))
		if err := tx.SendBatch(ctx, &periods).Close(); err != nil {
			return err
		}
		deleted, err := tx.Exec(ctx, "DELETE FROM leaderboard_registry WHERE id = $1", int64(game))
		if err != nil {
			return err
		}
		if deleted.RowsAffected() == 0 {
			return backend.ErrUnknownGame
		}
		var rest pgx.Batch
		rest.Queue("DELETE FROM records WHERE game = $1", int64(game))
		rest.Queue("INSERT INTO deleted_games VALUES ($1, $2, $3, $4)", int64(game), head.Game.ID, head.Game.Partitions, head.Game.Shards)
		return tx.SendBatch(ctx, &rest).Close()
	})
}

// DeletedGames returns enough of each game that was deleted in the last 30 days to find its ranks.
func (s *Store) DeletedGames(ctx context.Context) ([]*backend.Game, error) {
	return selectAll(ctx, s, func(row pgx.CollectableRow) (*backend.Game, error) {
		var game backend.Game
		err := row.Scan((*int64)(&game.Key), &game.ID, &game.Partitions, &game.Shards)
		return &game, err
	}, `WITH forgotten AS (DELETE FROM deleted_games WHERE deleted_at < now() - interval '30 days')
		SELECT id, game_id, partitions, shards FROM deleted_games`)
}
