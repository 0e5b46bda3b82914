package postgres

import (
	"context"
	"strconv"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/screening"
)

// keptLetters bounds the table of messages that were set aside.
const keptLetters = 100

// Each status in $3 of each game in $1, whose rounds start at $2, and the verdicts that it has had.
const (
	eachStatus  = "unnest($1::bigint[], $2::bigint[]) g(key, round_start), unnest($3::text[]) s(status)"
	itsVerdicts = `records r
		WHERE kind = 'verdict' AND game = g.key AND detail -> 'verdict' ->> 'status' = s.status AND seq > g.round_start`
)

func roundsOf(games []*backend.Game) (keys, starts []int64) {
	for _, game := range games {
		keys, starts = append(keys, int64(game.Key)), append(starts, game.RoundStart)
	}
	return keys, starts
}

// Flagged implements backend.ScreeningLog.
func (s *Store) Flagged(ctx context.Context, games []*backend.Game, statuses []backend.Status, page boards.Page) ([]string, error) {
	keys, starts := roundsOf(games)
	return selectWithin(ctx, s, longTimeout, pgx.RowTo[string], `
		SELECT id FROM `+eachStatus+`,
			LATERAL (SELECT id, at, seq FROM `+itsVerdicts+` AND `+unanswered+` ORDER BY seq DESC LIMIT $4::bigint + $5::bigint) v
		ORDER BY at DESC, seq DESC, id OFFSET $4 LIMIT $5`, keys, starts, statuses, page.Offset, page.Size)
}

// CountFlagged implements backend.ScreeningLog.
func (s *Store) CountFlagged(ctx context.Context, games []*backend.Game, statuses []backend.Status) (int64, error) {
	keys, starts := roundsOf(games)
	return selectOne(ctx, s, pgx.RowTo[int64], `
		SELECT coalesce(sum(count), 0)::bigint FROM `+eachStatus+`, LATERAL (SELECT count(*) FROM `+itsVerdicts+` AND `+unanswered+`) v`,
		keys, starts, statuses)
}

// VerdictsVersion implements backend.ScreeningLog.
func (s *Store) VerdictsVersion(ctx context.Context, games []*backend.Game) (string, error) {
	keys, starts := roundsOf(games)
	sum, err := selectOne(ctx, s, pgx.RowTo[int64], `
		SELECT coalesce(sum(coalesce((SELECT seq FROM `+itsVerdicts+` ORDER BY seq DESC LIMIT 1), g.round_start)), 0)::bigint
		FROM `+eachStatus, keys, starts, []backend.Status{backend.Confirmed, backend.Suspicious, backend.Rejected, backend.Appealed})
	return strconv.FormatInt(sum, 36), err
}

// SetAside implements backend.ScreeningLog.
func (s *Store) SetAside(ctx context.Context, letters []screening.DeadLetter) error {
	var batch pgx.Batch
	batch.Queue("LOCK TABLE dead_letters IN EXCLUSIVE MODE") // writers would otherwise deadlock over the trimming
	for _, letter := range letters[max(0, len(letters)-keptLetters):] {
		batch.Queue(`
			INSERT INTO dead_letters AS d VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (value) DO UPDATE SET partition = $2, "offset" = $3, problem = $4, at = $5, times = d.times + 1`,
			[]byte(letter.Value), letter.Partition, letter.Offset, letter.Problem, letter.At)
	}
	batch.Queue(`DELETE FROM dead_letters WHERE value IN (SELECT value FROM dead_letters ORDER BY at DESC, "offset" DESC OFFSET $1)`, keptLetters)
	return s.transact(ctx, callTimeout, func(ctx context.Context, tx pgx.Tx) error { return tx.SendBatch(ctx, &batch).Close() })
}

// DeadLetters implements backend.DeadLetters.
func (s *Store) DeadLetters(ctx context.Context) ([]screening.DeadLetter, error) {
	return selectAll(ctx, s, func(row pgx.CollectableRow) (letter screening.DeadLetter, err error) {
		var value []byte
		err = row.Scan(&value, &letter.Partition, &letter.Offset, &letter.Problem, &letter.At, &letter.Times)
		letter.Value, letter.At = string(value), letter.At.UTC()
		return letter, err
	}, `SELECT value, partition, "offset", problem, at, times FROM dead_letters ORDER BY at DESC, "offset" DESC`)
}

// ClearDeadLetters implements backend.DeadLetters.
func (s *Store) ClearDeadLetters(ctx context.Context) error {
	return s.transact(ctx, callTimeout, func(ctx context.Context, tx pgx.Tx) error {
		_, err := tx.Exec(ctx, "DELETE FROM dead_letters")
		return err
	})
}
