package postgres

import (
	"context"
	"strconv"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/calendar"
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
		keys = append(keys, int64(game.Key))
		starts = append(starts, game.RoundStart)
	}
	return keys, starts
}

// Flagged returns the ids of the scores whose last verdict, in the current round, has such a status.
func (s *Store) Flagged(ctx context.Context, games []*backend.Game, statuses []backend.Status, page boards.Page) ([]string, error) {
	keys, starts := roundsOf(games)
	return selectAll(ctx, s, longTimeout, pgx.RowTo[string], `
		SELECT id FROM `+eachStatus+`,
			LATERAL (SELECT id, at, seq FROM `+itsVerdicts+` AND `+unanswered+` ORDER BY seq DESC LIMIT $4::bigint + $5::bigint) v
		ORDER BY at DESC, seq DESC, id OFFSET $4 LIMIT $5`, keys, starts, statuses, page.Offset, page.Size)
}

// CountFlagged counts what Flagged pages through.
func (s *Store) CountFlagged(ctx context.Context, games []*backend.Game, statuses []backend.Status) (int64, error) {
	keys, starts := roundsOf(games)
	return selectOne(ctx, s, longTimeout, pgx.RowTo[int64], `
		SELECT coalesce(sum(count), 0)::bigint FROM `+eachStatus+`, LATERAL (SELECT count(*) FROM `+itsVerdicts+` AND `+unanswered+`) v`,
		keys, starts, statuses)
}

// AwaitsVerdict reports whether a score of the current round and of a period is pending, held or appealed.
func (s *Store) AwaitsVerdict(ctx context.Context, game *backend.Game, span calendar.Span) (bool, error) {
	const isInSpan = "($4 OR submitted_at >= $5 AND submitted_at < $6)"
	keys, starts := roundsOf([]*backend.Game{game})
	return selectOne(ctx, s, longTimeout, pgx.RowTo[bool], `
		SELECT EXISTS (
			SELECT FROM records r
			WHERE game = $7 AND seq > greatest($8, (SELECT settled FROM screening_cursors WHERE game = $7))
				AND class = 3 AND kind = 'pending' AND `+isInSpan+` AND `+unanswered+`
		) OR EXISTS (
			SELECT FROM `+eachStatus+`, LATERAL (SELECT id FROM `+itsVerdicts+` AND `+unanswered+`) v
			WHERE (SELECT true FROM records WHERE id = v.id AND kind IN ('pending', 'score') AND `+isInSpan+` LIMIT 1)
		)`, keys, starts, []backend.Status{backend.Suspicious, backend.Appealed},
		span.Period == calendar.Forever, span.Start, span.End, int64(game.Key), game.RoundStart)
}

// VerdictsVersion changes with every verdict and every new round, as it is a sum of the latest positions.
func (s *Store) VerdictsVersion(ctx context.Context, games []*backend.Game) (string, error) {
	keys, starts := roundsOf(games)
	sum, err := selectOne(ctx, s, longTimeout, pgx.RowTo[int64], `
		SELECT coalesce(sum(coalesce((SELECT seq FROM `+itsVerdicts+` ORDER BY seq DESC LIMIT 1), g.round_start)), 0)::bigint
		FROM `+eachStatus, keys, starts, []backend.Status{backend.Confirmed, backend.Suspicious, backend.Rejected, backend.Appealed})
	return strconv.FormatInt(sum, 36), err
}

// SetAside stores messages that could not be processed, and keeps only the latest.
func (s *Store) SetAside(ctx context.Context, letters []screening.DeadLetter) error {
	var batch pgx.Batch
	for _, letter := range letters[max(0, len(letters)-keptLetters):] {
		batch.Queue(`
			INSERT INTO dead_letters AS d VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (value) DO UPDATE SET partition = $2, "offset" = $3, problem = $4, at = $5, times = d.times + 1`,
			[]byte(letter.Value), letter.Partition, letter.Offset, letter.Problem, letter.At)
	}
	batch.Queue(`DELETE FROM dead_letters WHERE value IN (SELECT value FROM dead_letters ORDER BY at DESC, "offset" DESC OFFSET $1)`, keptLetters)
	return s.execAlone(ctx, "dead_letters", &batch) // writers would otherwise deadlock over the trimming
}

// DeadLetters returns the messages that were set aside, the newest first.
func (s *Store) DeadLetters(ctx context.Context) ([]screening.DeadLetter, error) {
	return selectAll(ctx, s, callTimeout, func(row pgx.CollectableRow) (letter screening.DeadLetter, err error) {
		var value []byte
		err = row.Scan(&value, &letter.Partition, &letter.Offset, &letter.Problem, &letter.At, &letter.Times)
		letter.Value = string(value)
		letter.At = letter.At.UTC()
		return letter, err
	}, `SELECT value, partition, "offset", problem, at, times FROM dead_letters ORDER BY at DESC, "offset" DESC`)
}

// ClearDeadLetters forgets them.
func (s *Store) ClearDeadLetters(ctx context.Context) error {
	return s.exec(ctx, callTimeout, "DELETE FROM dead_letters")
}
