package pgstore

import (
	"context"
	"errors"
	"fmt"
	"time"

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
		return copyRecords(ctx, tx.Conn().PgConn(), []backend.Record{first}, func(backend.GameKey) *backend.Game { return game }, "")
	})
}

// Append implements backend.Log, in two round trips: one locks the game's row, and one copies and commits.
func (s *Store) Append(ctx context.Context, game backend.GameKey, decide func(backend.Head) ([]backend.Record, error)) error {
	locking, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	conn, err := s.appends.Acquire(locking)
	if err != nil {
		return unavailable(err)
	}
	defer conn.Release() // which closes a connection that is still in a transaction

	var rows []headRow
	var begin pgx.Batch
	begin.Queue("BEGIN")
	begin.Queue(selectHeads+" WHERE id = $1 FOR NO KEY UPDATE", int64(game)).Query(func(result pgx.Rows) (err error) {
		rows, err = pgx.CollectRows(result, scanHead)
		return err
	})
	if s.NoUsers() {
		begin.Queue("SELECT FROM users ORDER BY user_id LIMIT 1").Query(func(result pgx.Rows) error {
			if result.Next() {
				s.hasUsers.Store(true)
			}
			return nil
		})
	}
	err = conn.SendBatch(locking, &begin).Close()
	head, err := s.one(ctx, rows, err)
	var records []backend.Record
	if err == nil {
		stop := keepAlive(ctx, conn.Conn())
		records, err = decide(head)
		stop()
	}

	writing, cancel := context.WithTimeout(ctx, timeFor(len(records)))
	defer cancel()
	if err != nil || len(records) == 0 {
		_, _ = conn.Exec(writing, "ROLLBACK")
		return err
	}
	return unavailable(commit(writing, conn.Conn(), head, records))
}

func commit(ctx context.Context, conn *pgx.Conn, head backend.Head, records []backend.Record) error {
	before := head.Game
	for i := range records {
		head.Advance(&records[i])
	}
	gameOf := func(backend.GameKey) *backend.Game { return before }
	if head.Game == before { // only numbers have changed, and those are safe to write into a statement
		return copyRecords(ctx, conn.PgConn(), records, gameOf, fmt.Sprintf(
			"UPDATE leaderboard_registry SET head = %d, head_at = '%s', scores = %d, volume = %d WHERE id = %d; COMMIT",
			head.Seq, head.At.Time().Format(time.RFC3339Nano), head.Scores, head.Volume, before.Key))
	}
	if err := copyRecords(ctx, conn.PgConn(), records, gameOf, ""); err != nil {
		return err
	}
	var rest pgx.Batch
	queueHead(&rest, head)
	rest.Queue("COMMIT")
	return conn.SendBatch(ctx, &rest).Close()
}

// NoUsers reports whether nobody was registered when an append last took its lock. During an append it
// spares a look-up in deployments whose players are all their game servers' own.
func (s *Store) NoUsers() bool { return !s.hasUsers.Load() }

// keepAlive shows the server that a transaction which is idle, as during a large import, has not hung.
func keepAlive(ctx context.Context, conn *pgx.Conn) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for ticks := time.Tick(time.Second); ; {
			select {
			case <-stopping:
				return
			case <-ticks:
				pinging, cancel := context.WithTimeout(ctx, callTimeout)
				_, _ = conn.Exec(pinging, "SELECT") // the write that follows reports a lost connection
				cancel()
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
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
