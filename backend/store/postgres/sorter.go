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

// querier is a pool or a transaction.
type querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
}

// stream yields a query's rows as they arrive.
func stream[T any](ctx context.Context, db querier, scan pgx.RowToFunc[T], sql string, args ...any) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		rows, _ := db.Query(ctx, sql, args...) // Err reports the error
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

// selectByPlayer selects the records of the game $1, after $2 and up to $3, that meet a further condition.
// The empty string keeps the planner from walking the index of every game's players.
func selectByPlayer(condition string) string {
	return "SELECT " + recordColumns + " FROM records WHERE game = $1 AND seq > $2 AND seq <= $3 AND " + condition + " ORDER BY user_id || '', seq"
}

// ByPlayer yields a stretch of a log, one player's records after another's.
func (s *Store) ByPlayer(ctx context.Context, game backend.GameKey, after, upTo int64) iter.Seq2[*backend.Record, error] {
	return stream(ctx, s.reads, scanRecord, selectByPlayer("user_id <> ''"), int64(game), after, upTo)
}

// Sort yields players by their entries in a period, best first. It has a connection of its own, since its
// reader may be slow.
func (s *Store) Sort(ctx context.Context, game *backend.Game, period calendar.Period, players iter.Seq2[*backend.Player, error]) iter.Seq2[*backend.Player, error] {
	return func(yield func(*backend.Player, error) bool) {
		conn, err := pgx.ConnectConfig(ctx, s.reads.Config().ConnConfig)
		if err != nil {
			yield(nil, unavailable(err))
			return
		}
		defer func() { _ = conn.Close(context.WithoutCancel(ctx)) }()
		tx, err := conn.Begin(ctx)
		if err == nil {
			err = stageStandings(ctx, tx, game, period, players)
		}
		if err != nil {
			yield(nil, unavailable(err))
			return
		}
		scan := func(row pgx.CollectableRow) (backend.Player, error) { return scanStaged(row, period) }
		stream(ctx, tx, scan, `
			SELECT user_id, name, score, time_spent_ms, reached_at, metadata, parts, `+groupColumns("")+`
			FROM staged_standings ORDER BY `+bestFirst(game, "score", "tie", "rest"))(yield)
	}
}

func bestFirst(game *backend.Game, columns ...string) string {
	if game.Order == backend.Descending {
		return strings.Join(columns, " DESC, ") + " DESC"
	}
	return strings.Join(columns, ", ")
}

func scanStaged(row pgx.CollectableRow, period calendar.Period) (backend.Player, error) {
	player := backend.Player{Entries: []backend.Entry{{Period: period}}}
	entry := &player.Entries[0]
	var reachedAt time.Time
	err := scanWithGroups(row, &player.Groups, &player.UserID, &player.Name, &entry.Score, &entry.TimeSpent, &reachedAt, &entry.Metadata, &player.Parts)
	entry.ReachedAt = backend.MillisOf(reachedAt)
	return player, err
}

// stageStandings copies players into staged_standings, until the transaction ends. A player's sort key is
// their score, the part of the tie-break that shared ranks have in common, and the rest of it.
func stageStandings(ctx context.Context, tx pgx.Tx, game *backend.Game, period calendar.Period, players iter.Seq2[*backend.Player, error]) error {
	_, err := tx.Exec(ctx, `
		CREATE TEMPORARY TABLE IF NOT EXISTS staged_standings (
			score bigint, tie bytea, rest bytea, time_spent_ms bigint, reached_at timestamptz,
			seq bigint, user_id text, name text, metadata text, parts json, `+groupColumns(" text")+`
		) ON COMMIT DELETE ROWS`)
	if err != nil {
		return err
	}
	next, stop := iter.Pull2(players)
	defer stop()
	columns := strings.Split("score, tie, rest, time_spent_ms, reached_at, seq, user_id, name, metadata, parts, "+groupColumns(""), ", ")
	_, err = tx.CopyFrom(ctx, pgx.Identifier{"staged_standings"}, columns, pgx.CopyFromFunc(func() ([]any, error) {
		player, err, more := next()
		if err != nil || !more {
			return nil, err
		}
		entry := player.Entry(period)
		member := ranking.AppendTieBreak(nil, game.Order, entry)
		var parts any // only those on a list are ever shown
		if len(game.Parts.Names) > 0 {
			parts = player.Parts
		}
		row := []any{
			entry.Score, member[:ranking.TiePrefixLength], member[ranking.TiePrefixLength:], entry.TimeSpent,
			entry.ReachedAt.Time(), entry.Seq, player.UserID, player.Name, entry.Metadata, parts,
		}
		for _, kind := range backend.GroupKinds {
			row = append(row, player.Group(kind).Name)
		}
		return row, nil
	}))
	return err
}
