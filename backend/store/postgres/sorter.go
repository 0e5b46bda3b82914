package postgres

import (
	"context"
	"iter"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// stream yields a query's rows as they arrive.
func stream[T any](query func() (pgx.Rows, error), scan pgx.RowToFunc[T]) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		rows, _ := query() // Err reports it
		defer rows.Close()
		for rows.Next() {
			item, err := scan(rows)
			if !yield(&item, unavailable(err)) || err != nil {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(nil, unavailable(err))
		}
	}
}

// byPlayer yields the records of a stretch of the log that meet a further condition. The empty string
// keeps the planner from walking the index of every game's players.
func (s *Store) byPlayer(ctx context.Context, game backend.GameKey, after, upTo int64, condition string, args ...any) iter.Seq2[*backend.Record, error] {
	return stream(func() (pgx.Rows, error) {
		return s.reads.Query(ctx, "SELECT "+recordColumns+" FROM records WHERE game = $1 AND seq > $2 AND seq <= $3 AND "+condition+
			" ORDER BY user_id || '', seq", append([]any{int64(game), after, upTo}, args...)...)
	}, scanRecord)
}

// ByPlayer implements backend.Sorter.
func (s *Store) ByPlayer(ctx context.Context, game backend.GameKey, after, upTo int64) iter.Seq2[*backend.Record, error] {
	return s.byPlayer(ctx, game, after, upTo, "user_id <> ''")
}

// Sort implements backend.Sorter. It has a connection of its own, since its reader may be slow.
func (s *Store) Sort(ctx context.Context, game *backend.Game, players iter.Seq2[*backend.Player, error]) iter.Seq2[*backend.Player, error] {
	return func(yield func(*backend.Player, error) bool) {
		conn, err := pgx.ConnectConfig(ctx, s.reads.Config().ConnConfig)
		if err != nil {
			yield(nil, unavailable(err))
			return
		}
		defer func() { _ = conn.Close(context.WithoutCancel(ctx)) }()
		tx, err := conn.Begin(ctx)
		if err == nil {
			err = stage(ctx, tx, game, calendar.Forever, players)
		}
		if err != nil {
			yield(nil, unavailable(err))
			return
		}
		stream(func() (pgx.Rows, error) {
			return tx.Query(ctx, "SELECT user_id, name, department, region, score, time_spent_ms, reached_at, metadata "+
				"FROM staged_standings ORDER BY "+bestFirst(game, "score", "tie", "rest"))
		}, scanStaged)(yield)
	}
}

func bestFirst(game *backend.Game, columns ...string) string {
	direction := map[backend.Order]string{backend.Descending: " DESC", backend.Ascending: " ASC"}[game.Order]
	return strings.Join(columns, direction+", ") + direction
}

func scanStaged(row pgx.CollectableRow) (backend.Player, error) {
	player := backend.Player{Entries: []backend.Entry{{Period: calendar.Forever}}}
	entry := &player.Entries[0]
	var reachedAt time.Time
	err := row.Scan(&player.UserID, &player.Name, &player.Department, &player.Region, &entry.Score, &entry.TimeSpent, &reachedAt, &entry.Metadata)
	entry.ReachedAt = backend.MillisOf(reachedAt)
	return player, err
}

// stage copies players, with their sort keys, into a table that lasts for the transaction.
func stage(ctx context.Context, tx pgx.Tx, game *backend.Game, period calendar.Period, players iter.Seq2[*backend.Player, error]) error {
	_, err := tx.Exec(ctx, `
		CREATE TEMPORARY TABLE IF NOT EXISTS staged_standings (
			score bigint, tie text COLLATE "C", rest text COLLATE "C", time_spent_ms bigint, reached_at timestamptz,
			seq bigint, user_id text, name text, department text, region text, metadata text
		) ON COMMIT DELETE ROWS`)
	if err != nil {
		return err
	}
	next, stop := iter.Pull2(players)
	defer stop()
	columns := []string{"score", "tie", "rest", "time_spent_ms", "reached_at", "seq", "user_id", "name", "department", "region", "metadata"}
	_, err = tx.CopyFrom(ctx, pgx.Identifier{"staged_standings"}, columns, pgx.CopyFromFunc(func() ([]any, error) {
		player, err, more := next()
		if err != nil || !more {
			return nil, err
		}
		entry := player.Entry(period)
		member := ranking.KeyOf(game.Order, "", entry).Member
		return []any{
			entry.Score, member[:ranking.TiePrefixLength], member[ranking.TiePrefixLength:], entry.TimeSpent,
			entry.ReachedAt.Time(), entry.Seq, player.UserID, player.Name, player.Department, player.Region, entry.Metadata,
		}, nil
	}))
	return err
}
