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

// Read implements backend.Archive.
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
		stale, err := selectAll(ctx, a.Store, pgx.RowTo[int64], "SELECT id"+chosen+" AND built_seq < changed_seq", args...)
		if err != nil {
			return nil, err
		}
		for _, id := range stale {
			// A build outlives the request, so that one too long for its reader is not begun again by the next.
			if err := a.build(context.WithoutCancel(ctx), id); err != nil {
				return nil, err
			}
		}
		periods, err := a.readBuilt(ctx, head.Game, queries, chosen, args)
		if !errors.Is(err, errScrubbed) {
			return periods, unavailable(err)
		}
	}
}

// followIfTouched spares most reads the lock that following takes: new scores seldom bear on the past.
func (a *Archive) followIfTouched(ctx context.Context, head backend.Head, selection boards.PeriodSelection) error {
	touched, err := selectWithin(ctx, a.Store, longTimeout, pgx.RowTo[bool], `
		SELECT EXISTS (
			SELECT FROM records
			WHERE game = $1 AND seq > coalesce((SELECT seq FROM period_cursors WHERE game = $1), 0)
				AND (class = 2 OR class = 1 AND submitted_at >= $2 AND submitted_at < $3))`,
		int64(head.Game.Key), selection.Start, selection.End)
	if err != nil || !touched[0] {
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
		positions, err := findPlayers(ctx, tx, periods, queries)
		if err != nil {
			return err
		}
		if err := findKeys(ctx, tx, game, periods, queries, positions); err != nil {
			return err
		}
		answers, err = readWindows(ctx, tx, game, periods, queries, positions)
		return err
	})
	return answers, err
}

// anchorIn is a query's player or key in one period.
type anchorIn struct {
	period int64
	userID string
	key    backend.Key
}

// findKeys counts the entries ahead of keys. Only tiers ask for that here, and their keys are bare scores.
func findKeys(ctx context.Context, tx pgx.Tx, game *backend.Game, periods []builtPeriod, queries []backend.Query, positions map[anchorIn]int) error {
	// Either way, look for the first entry that is not ahead.
	sql := "SELECT min(position) FROM period_standings WHERE period_id = $1 AND score = " + map[backend.Order]string{
		backend.Descending: "(SELECT max(score) FROM period_standings WHERE period_id = $1 AND score < $2)",
		backend.Ascending:  "(SELECT min(score) FROM period_standings WHERE period_id = $1 AND score >= $2)",
	}[game.Order]
	var batch pgx.Batch
	for _, period := range periods {
		for _, query := range queries {
			if query.Anchor != backend.AtKey {
				continue
			}
			batch.Queue("SELECT coalesce(("+sql+"), $3)", period.ID, query.Key.Score, period.Total).QueryRow(func(row pgx.Row) error {
				var ahead int
				err := row.Scan(&ahead)
				positions[anchorIn{period: period.ID, key: query.Key}] = ahead
				return err
			})
		}
	}
	if batch.Len() == 0 {
		return nil
	}
	return tx.SendBatch(ctx, &batch).Close()
}

func findPlayers(ctx context.Context, tx pgx.Tx, periods []builtPeriod, queries []backend.Query) (map[anchorIn]int, error) {
	var ids []int64
	var userIDs []string
	for _, period := range periods {
		ids = append(ids, period.ID)
	}
	for _, query := range queries {
		if query.Anchor == backend.AtPlayer {
			userIDs = append(userIDs, query.UserID)
		}
	}
	positions := map[anchorIn]int{}
	if len(userIDs) == 0 {
		return positions, nil
	}
	rows, _ := tx.Query(ctx, "SELECT period_id, user_id, position FROM period_standings WHERE user_id = ANY($1) AND period_id + 0 = ANY($2)", userIDs, ids)
	var who anchorIn
	var position int
	_, err := pgx.ForEachRow(rows, []any{&who.period, &who.userID, &position}, func() error {
		positions[who] = position
		return nil
	})
	return positions, err
}

func readWindows(ctx context.Context, tx pgx.Tx, game *backend.Game, periods []builtPeriod, queries []backend.Query, positions map[anchorIn]int) ([]boards.ArchivedPeriod, error) {
	answers := make([]boards.ArchivedPeriod, len(periods))
	var wanted struct{ window, period, first, end []int64 }
	for p, period := range periods {
		answers[p] = boards.ArchivedPeriod{Period: period.Period, Windows: make([]backend.Window, len(queries))}
		for q, query := range queries {
			answers[p].Windows[q].Total = period.Total
			if position, ranked := positions[anchorIn{period.ID, query.UserID, query.Key}]; ranked || query.Anchor != backend.AtPlayer {
				if query.Anchor == backend.AtKey {
					answers[p].Windows[q].Ahead = position
				}
				start := int64(query.Start(period.Total, position))
				wanted.window, wanted.period = append(wanted.window, int64(p*len(queries)+q)), append(wanted.period, period.ID)
				wanted.first, wanted.end = append(wanted.first, start), append(wanted.end, start+int64(query.Size))
			}
		}
	}
	rows, _ := tx.Query(ctx, `
		SELECT w.slot, s.* FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[]) AS w (slot, period, low, high),
		LATERAL (
			SELECT position, tie_start, tie_end, user_id, score, time_spent_ms, reached_at, seq, metadata FROM period_standings
			WHERE period_id = w.period AND position >= w.low AND position < w.high ORDER BY position
		) s ORDER BY w.slot, s.position`, wanted.window, wanted.period, wanted.first, wanted.end)
	var slot, position, tieStart, tieEnd int
	var userID string
	var entry backend.Entry
	var reachedAt time.Time
	targets := []any{&slot, &position, &tieStart, &tieEnd, &userID, &entry.Score, &entry.TimeSpent, &reachedAt, &entry.Seq, &entry.Metadata}
	_, err := pgx.ForEachRow(rows, targets, func() error {
		answer := &answers[slot/len(queries)]
		window := &answer.Windows[slot%len(queries)]
		if game.Ties != backend.SharedRank {
			tieStart, tieEnd = position, position+1
		}
		if len(window.Players) == 0 {
			window.Start, window.TieStart, window.TieEnd = position, tieStart, tieEnd
		}
		entry.Period, entry.ReachedAt = answer.Period, backend.MillisOf(reachedAt)
		window.Players = append(window.Players, &backend.Player{Person: backend.Person{UserID: userID}, Entries: []backend.Entry{entry}})
		return nil
	})
	return answers, err
}
