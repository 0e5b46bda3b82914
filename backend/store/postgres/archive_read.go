package postgres

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/calendar"
)

// Read answers the same queries for each selected period of the current round that has anyone ranked. It
// first builds the tables that are out of date, so it reflects every record that was logged before the call.
func (a *Archive) Read(ctx context.Context, key backend.GameKey, selection boards.PeriodSelection, queries []backend.Query) ([]boards.ArchivedPeriod, error) {
	if err := a.flush(ctx); err != nil {
		return nil, err
	}
	head, err := a.Store.headByKey(ctx, key)
	if err != nil {
		return nil, err
	}
	if err := a.followIfTouched(ctx, head, selection); err != nil {
		return nil, err
	}
	const chosen = " FROM periods WHERE game = $1 AND round = $2 AND dimension = $3 AND starts_at >= $4 AND ends_at <= $5"
	args := []any{int64(key), head.Game.Round, string(selection.Dimension), selection.Start, selection.End}
	for {
		// A build outlives the request, so that one too long for its reader is not begun again by the next.
		if err := a.buildStale(context.WithoutCancel(ctx), chosen, args); err != nil {
			return nil, err
		}
		periods, err := a.readBuilt(ctx, head.Game, queries, chosen, args)
		if !errors.Is(err, errScrubbed) {
			return periods, unavailable(err)
		}
	}
}

// followIfTouched spares most reads the lock that following takes: new scores seldom bear on the past.
func (a *Archive) followIfTouched(ctx context.Context, head backend.Head, selection boards.PeriodSelection) error {
	touched, err := selectOne(ctx, a.Store, longTimeout, pgx.RowTo[bool], `
		SELECT EXISTS (
			SELECT FROM records
			WHERE game = $1 AND seq > coalesce((SELECT seq FROM period_cursors WHERE game = $1), 0)
				AND (class = 2 OR class = 1 AND submitted_at >= $2 AND submitted_at < $3))`,
		int64(head.Game.Key), selection.Start, selection.End)
	if err != nil || !touched {
		return err
	}
	return a.follow(ctx, head.Game.Key)
}

// errScrubbed means that a table has lost a row to an erasure, and has yet to be built again.
var errScrubbed = errors.New("a period must be built first")

type builtPeriod struct {
	ID       int64
	Period   calendar.Period
	Total    int
	Unusable bool
}

// readBuilt answers every query for every chosen period, from one snapshot of the database.
func (a *Archive) readBuilt(ctx context.Context, game *backend.Game, queries []backend.Query, chosen string, args []any) ([]boards.ArchivedPeriod, error) {
	ctx, cancel := context.WithTimeout(ctx, longTimeout)
	defer cancel()
	var answers []boards.ArchivedPeriod
	err := pgx.BeginTxFunc(ctx, a.Store.reads, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, "SELECT id, dimension || ':' || period, total, built_seq = 0"+chosen+
			" AND (total > 0 OR built_seq = 0) ORDER BY starts_at", args...)
		periods, err := pgx.CollectRows(rows, pgx.RowToStructByPos[builtPeriod])
		if err != nil {
			return err
		}
		if len(periods) > boards.MaxPeriods {
			return backend.ErrTooManyPeriods.With(boards.MaxPeriods)
		}
		if slices.ContainsFunc(periods, func(p builtPeriod) bool { return p.Unusable }) {
			return errScrubbed
		}
		positions, err := findAnchors(ctx, tx, game, periods, queries)
		if err != nil {
			return err
		}
		answers, err = readWindows(ctx, tx, game, periods, queries, positions)
		return err
	})
	return answers, err
}

// anchor is a player or a key in one period. Only tiers ask for keys here, and their keys are bare scores.
type anchor struct {
	period int64
	userID string
	score  int64
}

// findAnchors returns the position of each query's player, if they are ranked, and the count of entries that
// are ahead of each query's key.
func findAnchors(ctx context.Context, tx pgx.Tx, game *backend.Game, periods []builtPeriod, queries []backend.Query) (map[anchor]int, error) {
	var ids, scores []int64
	var userIDs []string
	for _, period := range periods {
		ids = append(ids, period.ID)
	}
	for _, query := range queries {
		switch query.Anchor {
		case backend.AtPlayer:
			userIDs = append(userIDs, query.UserID)
		case backend.AtKey:
			scores = append(scores, query.Key.Score)
		}
	}
	if len(userIDs) == 0 && len(scores) == 0 {
		return nil, nil
	}
	// In either order, this is the score of the first entry that is not ahead of the key.
	scoreBehind := "SELECT max(score) FROM period_standings WHERE period_id = p.id AND score < key"
	if game.Order == backend.Ascending {
		scoreBehind = "SELECT min(score) FROM period_standings WHERE period_id = p.id AND score >= key"
	}
	rows, _ := tx.Query(ctx, `
		SELECT period_id, user_id, 0, position FROM period_standings WHERE user_id = ANY($2) AND period_id + 0 = ANY($1::bigint[])
		UNION ALL
		SELECT id, '', key, coalesce((SELECT min(position) FROM period_standings WHERE period_id = p.id AND score = (`+scoreBehind+`)), total)
		FROM periods p, unnest($3::bigint[]) key WHERE id = ANY($1)`, ids, userIDs, scores)
	positions := map[anchor]int{}
	var found anchor
	var position int
	_, err := pgx.ForEachRow(rows, []any{&found.period, &found.userID, &found.score, &position}, func() error {
		positions[found] = position
		return nil
	})
	return positions, err
}

// readWindows reads the rows of every window in one query.
func readWindows(ctx context.Context, tx pgx.Tx, game *backend.Game, periods []builtPeriod, queries []backend.Query, positions map[anchor]int) ([]boards.ArchivedPeriod, error) {
	answers := make([]boards.ArchivedPeriod, len(periods))
	var ids, starts, ends []int64 // of each window: the first period's, then the second's, and so on
	for p, period := range periods {
		answers[p] = boards.ArchivedPeriod{Period: period.Period, Windows: make([]backend.Window, len(queries))}
		for q, query := range queries {
			position, ranked := positions[anchor{period.ID, query.UserID, query.Key.Score}]
			answers[p].Windows[q].Total = period.Total
			if query.Anchor == backend.AtKey {
				answers[p].Windows[q].Ahead = position
			}
			if query.Anchor == backend.AtPlayer && !ranked {
				query.Size = 0
			}
			start := int64(query.Start(period.Total, position))
			ids = append(ids, period.ID)
			starts = append(starts, start)
			ends = append(ends, start+int64(query.Size))
		}
	}
	rows, _ := tx.Query(ctx, `
		SELECT w.number - 1, s.*
		FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) WITH ORDINALITY AS w (period, low, high, number),
		LATERAL (
			SELECT position, tie_start, tie_end, user_id, score, time_spent_ms, reached_at, seq, metadata FROM period_standings
			WHERE period_id = w.period AND position >= w.low AND position < w.high ORDER BY position
		) s ORDER BY w.number, s.position`, ids, starts, ends)
	var index, position, tieStart, tieEnd int
	var userID string
	var entry backend.Entry
	var reachedAt time.Time
	targets := []any{&index, &position, &tieStart, &tieEnd, &userID, &entry.Score, &entry.TimeSpent, &reachedAt, &entry.Seq, &entry.Metadata}
	_, err := pgx.ForEachRow(rows, targets, func() error {
		answer := &answers[index/len(queries)]
		window := &answer.Windows[index%len(queries)]
		if game.Ties != backend.SharedRank {
			tieStart, tieEnd = position, position+1
		}
		if len(window.Players) == 0 {
			window.Start, window.TieStart, window.TieEnd = position, tieStart, tieEnd
		}
		entry.Period = answer.Period
		entry.ReachedAt = backend.MillisOf(reachedAt)
		window.Players = append(window.Players, &backend.Player{Person: backend.Person{UserID: userID}, Entries: []backend.Entry{entry}})
		return nil
	})
	return answers, err
}
