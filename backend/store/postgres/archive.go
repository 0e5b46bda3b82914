package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

// Archive keeps the tables of finished periods. It follows each game's log to learn which periods have
// changed, and folds a finished period's scores into a table of its own, again whenever they change.
type Archive struct {
	Store *Store
	Clock backend.Clock
	// Flush, if there is a journal, empties it into the database.
	Flush func(context.Context) error
}

func (a *Archive) flush(ctx context.Context) error {
	if a.Flush == nil {
		return nil
	}
	return a.Flush(ctx)
}

// Sweep builds the table of every period that has finished, or has changed since it did. Any number
// of instances may sweep at once, and after any downtime.
func (a *Archive) Sweep(ctx context.Context) error {
	if err := a.flush(ctx); err != nil {
		return err
	}
	behind, err := selectAll(ctx, a.Store, callTimeout, pgx.RowTo[backend.GameKey], `
		SELECT id FROM leaderboard_registry g LEFT JOIN period_cursors c ON c.game = g.id WHERE g.head > coalesce(c.seq, 0)`)
	problems := []error{err}
	for _, game := range behind {
		problems = append(problems, a.follow(ctx, game))
	}
	due, err := selectAll(ctx, a.Store, callTimeout, pgx.RowTo[int64], "SELECT id FROM periods WHERE built_seq < changed_seq AND ends_at <= $1", a.Clock())
	problems = append(problems, err)
	for _, period := range due {
		problems = append(problems, a.build(ctx, period))
	}
	return errors.Join(slices.DeleteFunc(problems, func(err error) bool { return errors.Is(err, backend.ErrUnknownGame) })...)
}

// follow marks the periods that the records since its last call have changed.
func (a *Archive) follow(ctx context.Context, key backend.GameKey) error {
	return transact(ctx, a.Store.archiving, 10*longTimeout, func(ctx context.Context, tx pgx.Tx) error {
		var after int64
		err := tx.QueryRow(ctx, `
			INSERT INTO period_cursors SELECT id, 0 FROM leaderboard_registry WHERE id = $1
			ON CONFLICT (game) DO UPDATE SET seq = period_cursors.seq RETURNING seq`, int64(key)).Scan(&after)
		if errors.Is(err, pgx.ErrNoRows) {
			return backend.ErrUnknownGame
		} else if err != nil {
			return err
		}
		head, err := a.Store.headByKey(ctx, key)
		if err != nil || head.Seq <= after {
			return err
		}
		rounds, err := a.roundsAfter(ctx, head, after)
		if err != nil {
			return err
		}
		var batch pgx.Batch
		for _, round := range rounds {
			if err := a.queueChanges(ctx, &batch, round.Game, max(after, round.Game.RoundStart), round.UpTo); err != nil {
				return err
			}
		}
		batch.Queue("UPDATE period_cursors SET seq = $2 WHERE game = $1", int64(key), head.Seq)
		return tx.SendBatch(ctx, &batch).Close()
	})
}

// roundsAfter returns the rounds that go on beyond a position, each with its own rules. That is nearly
// always just the current one, which needs no read.
func (a *Archive) roundsAfter(ctx context.Context, head backend.Head, after int64) ([]lookup.Round, error) {
	if head.Game.RoundStart <= after {
		return []lookup.Round{{Game: head.Game, UpTo: head.Seq}}, nil
	}
	rounds, err := lookup.Rounds(ctx, a.Store, head)
	return slices.DeleteFunc(rounds, func(round lookup.Round) bool { return round.UpTo <= after }), err
}

// stretch is where in time and in the log some scores lie.
type stretch struct {
	Earliest, Latest time.Time
	First, Last      int64
}

// selectStretches groups scores by steps in which no period begins. That leaves the calendar to Go, and
// still returns few rows.
func selectStretches(condition string) string {
	return fmt.Sprintf(`SELECT min(submitted_at), max(submitted_at), min(seq), max(seq) FROM records WHERE class = 1 AND %s
		GROUP BY floor(date_part('epoch', submitted_at) / %d)`, condition, calendar.Grain/time.Second)
}

// queueChanges marks the periods that some of one round's records change: those of the new scores, of the
// scores that were voided, restored or amended, and of the players who were hidden, shown again or merged.
func (a *Archive) queueChanges(ctx context.Context, batch *pgx.Batch, game *backend.Game, after, upTo int64) error {
	facts, err := a.Store.Read(ctx, backend.Selection{Game: game.Key, After: after, UpTo: upTo, Only: backend.Facts})
	if err != nil {
		return err
	}
	var scoreIDs, userIDs []string
	for i := range facts {
		switch fact := &facts[i]; {
		case fact.Kind == backend.KindVoid, fact.Kind == backend.KindRestore, fact.Kind == backend.KindAmend:
			scoreIDs = append(scoreIDs, fact.Details().Target)
		case fact.Kind == backend.KindHide, fact.Kind == backend.KindUnhide, fact.Kind == backend.KindMerge:
			userIDs = append(userIDs, fact.UserID)
		case endsHolding(fact), slices.Contains(fact.Details().Fields, "ties"):
			// The first changes the tables that something was held back from. A new way to rank ties changes all.
			batch.Queue("UPDATE periods SET changed_seq = $3 WHERE game = $1 AND round = $2 AND (held OR $4 OR built_seq < changed_seq)",
				int64(game.Key), game.Round, upTo, fact.Kind == backend.KindSettings)
		}
	}
	if userIDs, err = a.withMerged(ctx, game, upTo, userIDs); err != nil {
		return err
	}
	const inRound = "game + 0 = $1 AND seq + 0 > $4 AND seq + 0 <= $3 AND "
	stretches, err := selectAll(ctx, a.Store, 10*longTimeout, pgx.RowToStructByPos[stretch],
		selectStretches("game = $1 AND seq > $2 AND seq <= $3")+" UNION ALL "+
			selectStretches(inRound+"id = ANY($5)")+" UNION ALL "+selectStretches(inRound+"user_id = ANY($6)"),
		int64(game.Key), after, upTo, game.RoundStart, scoreIDs, userIDs)
	if err != nil {
		return err
	}
	for _, changed := range periodsOf(game, stretches) {
		batch.Queue(`
			INSERT INTO periods AS p (game, round, dimension, period, starts_at, ends_at, first_seq, last_seq, changed_seq)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
			ON CONFLICT (game, round, dimension, period) DO UPDATE
			SET first_seq = least(p.first_seq, $7), last_seq = greatest(p.last_seq, $8), changed_seq = $9`,
			int64(game.Key), game.Round, string(changed.Dimension), changed.Period.Label(), changed.Start, changed.End,
			changed.first, changed.last, upTo)
	}
	return nil
}

// endsHolding reports whether a fact ends a freeze or a large import.
func endsHolding(fact *backend.Record) bool {
	return fact.EndsLease() || fact.Kind == backend.KindUnfreeze || fact.Kind == backend.KindReset
}

// withMerged adds to some players those who were merged into them, whose scores may lie in other periods.
func (a *Archive) withMerged(ctx context.Context, game *backend.Game, upTo int64, userIDs []string) ([]string, error) {
	facts, err := lookup.ByUser(ctx, a.Store, backend.Selection{Game: game.Key, After: game.RoundStart, UpTo: upTo, Users: userIDs, Only: backend.Facts})
	for _, history := range facts {
		userIDs = slices.AppendSeq(userIDs, maps.Keys(ranking.ByUser(history)))
	}
	return userIDs, err
}

// changedPeriod is a period, with the positions of the first and last of its scores that have changed.
type changedPeriod struct {
	calendar.Span
	first, last int64
}

func periodsOf(game *backend.Game, stretches []stretch) map[calendar.Period]changedPeriod {
	periods := map[calendar.Period]changedPeriod{}
	for _, s := range stretches {
		for _, dimension := range game.Dimensions {
			for _, at := range []time.Time{s.Earliest, s.Latest} {
				span := game.Calendar.SpanAt(dimension, at)
				old := periods[span.Period]
				periods[span.Period] = changedPeriod{span, min(cmp.Or(old.first, s.First), s.First), max(old.last, s.Last)}
			}
		}
	}
	delete(periods, calendar.Forever) // which never finishes
	return periods
}
