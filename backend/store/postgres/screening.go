package postgres

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
	"ladder/backend/screening"
)

// unanswered matches a record r that is the last with its id. The limit makes the planner look in the
// index once for each row, whatever the statistics say.
const unanswered = `(SELECT true FROM records later WHERE later.id = r.id AND later.seq + 0 > r.seq LIMIT 1) IS NULL`

// undecidedInStretch are the pending records of the game $1, after $2 and up to $3, that have no outcome.
const undecidedInStretch = `records r WHERE game = $1 AND seq > $2 AND seq <= $3 AND class = 3 AND kind = 'pending' AND ` + unanswered

// Histories returns, as of one moment, the records that screening.HistoryQuery describes. Some may be from
// earlier rounds, which the caller tells by their positions. Of a player's scores and pending records before
// First it keeps the latest: age counts them backwards from there.
func (s *Store) Histories(ctx context.Context, q screening.HistoryQuery) ([]backend.Record, error) {
	return selectAll(ctx, s, longTimeout, scanRecord, `
		SELECT CASE WHEN kind <> 'pending' AND (seq >= $3 OR class = 2) THEN detail END, `+columnsButDetail+`
		FROM (
			SELECT `+recordColumns+`, class,
				row_number() OVER (PARTITION BY user_id, kind = 'pending', class, seq < $3 ORDER BY seq DESC) AS age
			FROM records
			WHERE user_id = ANY($2) AND game * 1 = $1
				AND CASE kind WHEN 'pending' THEN seq <= $4 AND at > $5 WHEN 'verdict' THEN seq > $3 ELSE true END
		) r
		WHERE seq >= $3 OR class = 2 OR age <= CASE kind WHEN 'pending' THEN $6::bigint ELSE $7::bigint END
		ORDER BY seq`, int64(q.Game), q.Users, q.First, q.Last, q.Since, q.Pendings, q.Scores)
}

// Touched reports whether anything but a submission has happened to the users after a position. An erasure
// may have lost its user id already, so any counts.
func (s *Store) Touched(ctx context.Context, game backend.GameKey, after int64, users []string) (bool, error) {
	found, err := selectAll(ctx, s, callTimeout, pgx.RowTo[int64], `
		SELECT seq FROM records
		WHERE game = $1 AND seq > $2 AND kind <> 'pending' AND (kind = 'erase' OR user_id || '' = ANY($3))
		ORDER BY seq LIMIT 1`, int64(game), after, users)
	return len(found) > 0, err
}

// Undecided returns the first pending records in a stretch of the log that have no outcome, with only their
// ids and players.
func (s *Store) Undecided(ctx context.Context, game backend.GameKey, after, upTo int64, limit int) ([]backend.Record, error) {
	return selectAll(ctx, s, longTimeout, func(row pgx.CollectableRow) (backend.Record, error) {
		record := backend.Record{Game: game, Kind: backend.KindPending}
		err := row.Scan(&record.Seq, &record.ID, &record.UserID)
		return record, err
	}, `
		SELECT seq, id, user_id FROM `+undecidedInStretch+` ORDER BY seq LIMIT $4`, int64(game), after, upTo, limit)
}

// Settled returns, for each of some games, a position up to which every pending record has its outcome.
func (s *Store) Settled(ctx context.Context, games ...backend.GameKey) (map[backend.GameKey]int64, error) {
	return selectOne(ctx, s, callTimeout, pgx.RowTo[map[backend.GameKey]int64],
		"SELECT coalesce(json_object_agg(game, settled), '{}') FROM screening_cursors WHERE game = ANY($1)", games)
}

// Settle moves that position on. It adds the stretch to the counts, so that they need no pass over the log.
// The database may have gone back to an older copy since the caller looked, so the statement itself checks
// that the stretch starts at the cursor, is all there, and has nothing undecided.
func (s *Store) Settle(ctx context.Context, game backend.GameKey, from, to int64) error {
	return s.exec(ctx, longTimeout, `
		INSERT INTO screening_cursors AS c
		SELECT g.id, $3, t.* FROM leaderboard_registry g, (`+selectCounts("game = $1 AND seq > $2 AND seq <= $3")+`) t
		WHERE g.id = $1 AND g.head >= $3 AND $2 = coalesce((SELECT settled FROM screening_cursors WHERE game = $1), 0)
			AND NOT EXISTS (SELECT FROM `+undecidedInStretch+`)
		ON CONFLICT (game) DO UPDATE
		SET settled = $3, received = c.received + excluded.received, held = c.held + excluded.held,
			rejected = c.rejected + excluded.rejected, rejections = c.rejections + excluded.rejections,
			appeals = c.appeals + excluded.appeals, overturned = c.overturned + excluded.overturned
		WHERE c.settled = $2`, int64(game), from, to)
}

// selectCounts counts the steps of screening in a stretch of a log, in the order of screening_cursors' columns.
func selectCounts(stretch string) string {
	return `
		SELECT count(*) FILTER (WHERE kind = 'pending') AS received,
			count(*) FILTER (WHERE status = 'suspicious') AS held,
			count(*) FILTER (WHERE status = 'rejected' AND was = 'pending') AS rejected,
			count(*) FILTER (WHERE status = 'rejected' AND was <> 'appealed') AS rejections,
			count(*) FILTER (WHERE status = 'appealed') AS appeals,
			count(*) FILTER (WHERE status = 'confirmed' AND was IN ('suspicious', 'rejected', 'appealed')) AS overturned
		FROM (
			SELECT kind, CASE kind WHEN 'verdict' THEN detail -> 'verdict' ->> 'status' END AS status,
				CASE kind WHEN 'verdict' THEN detail -> 'verdict' ->> 'was' END AS was
			FROM records WHERE class = 3 AND ` + stretch + ` OFFSET 0
		) steps`
}

// CountScreened adds what each game's log has after its cursor to the counts that are stored with the cursor.
func (s *Store) CountScreened(ctx context.Context, games []*backend.Game) (screening.Counts, error) {
	const tail = "game = g.key AND seq > coalesce(c.settled, 0)"
	var sums []string
	for _, column := range []string{"received", "held", "rejected", "rejections", "appeals", "overturned"} {
		sums = append(sums, "coalesce(sum(coalesce(c."+column+", 0) + t."+column+"), 0)::bigint AS "+column)
	}
	keys, _ := roundsOf(games)
	return selectOne(ctx, s, longTimeout, pgx.RowToStructByName[screening.Counts], `
		SELECT `+strings.Join(sums, ", ")+`, coalesce(sum(u.count), 0)::bigint AS undecided,
			(SELECT count(*) FROM dead_letters) AS dead_letters
		FROM unnest($1::bigint[]) g(key) LEFT JOIN screening_cursors c ON c.game = g.key,
			LATERAL (`+selectCounts(tail)+`) t,
			LATERAL (SELECT count(*) FROM records r WHERE class = 3 AND kind = 'pending' AND `+tail+` AND `+unanswered+`) u`, keys)
}
