package postgres

import (
	"cmp"
	"context"
	"errors"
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

	watch  backend.HeadWatch // nil when the next sweep must look at every game
	sweeps int
}

// fullSweepEvery is how seldom a sweep looks at the games that are idle, whose periods someone may have deleted.
const fullSweepEvery = 100

func (a *Archive) flush(ctx context.Context) error {
	if a.Flush == nil {
		return nil
	}
	return a.Flush(ctx)
}

// Sweep notes which periods the new records of every game have changed. Any number of instances may sweep at
// once, and after any downtime.
func (a *Archive) Sweep(ctx context.Context) error {
	if err := a.flush(ctx); err != nil {
		return err
	}
	behind, err := a.gamesBehind(ctx)
	problems := []error{err}
	for _, game := range behind {
		problems = append(problems, a.follow(ctx, game))
	}
	err = errors.Join(slices.DeleteFunc(problems, func(err error) bool { return errors.Is(err, backend.ErrUnknownGame) })...)
	a.sweeps++
	if err != nil || a.sweeps%fullSweepEvery == 0 {
		a.watch = nil
	}
	return err
}

// gamesBehind returns those of the games that have moved since the last sweep that nobody has followed since.
func (a *Archive) gamesBehind(ctx context.Context) ([]backend.GameKey, error) {
	if a.watch == nil {
		a.watch = a.Store.WatchHeads()
	}
	changes, err := a.watch.Next(ctx, nil)
	if err != nil || changes.IsEmpty() {
		return nil, err
	}
	return selectAll(ctx, a.Store, callTimeout, pgx.RowTo[backend.GameKey], `
		SELECT id FROM leaderboard_registry g LEFT JOIN period_cursors c ON c.game = g.id
		WHERE g.head > coalesce(c.seq, 0) AND ($1 OR id = ANY($2))`, changes.All, backend.KeysOf(changes.Heads))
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
	return lookup.RoundsAfter(ctx, a.Store, head, after)
}

// stretch is where in time and in the log some scores lie.
type stretch struct {
	Earliest, Latest time.Time
	First, Last      int64
	// ImportedAt is when the scores were changed, if only an import or its undoing changed them. Otherwise it is
	// 1970, which is before the end of any period.
	ImportedAt time.Time
}

// selectStretches groups scores by the calendar's grain, which is $7 seconds. That leaves the calendar to Go,
// and still returns few rows.
func selectStretches(condition, importedAt string) string {
	return `SELECT min(submitted_at), max(submitted_at), min(seq), max(seq), min(` + importedAt + `)
		FROM records WHERE class = 1 AND ` + condition + ` GROUP BY floor(date_part('epoch', submitted_at) / $7::bigint)`
}

// ownImportedAt is ImportedAt for one new score. It must agree with Record.IsImported.
const ownImportedAt = "CASE WHEN source = 'import' OR detail ->> 'cause' = 'sheet' THEN at ELSE 'epoch' END"

// queueChanges marks the periods that some of one round's records change: those of the new scores, of the
// scores that were voided, restored or amended, and of the players who were hidden, banned, shown again or merged.
func (a *Archive) queueChanges(ctx context.Context, batch *pgx.Batch, game *backend.Game, after, upTo int64) error {
	facts, err := a.Store.Read(ctx, backend.Selection{Game: game.Key, After: after, UpTo: upTo, Only: backend.Facts})
	if err != nil {
		return err
	}
	var scoreIDs, userIDs, bannedIDs []string
	correctedAt := backend.MillisOf(a.Clock()) // becomes the ImportedAt of the scores that the facts are about
	for i := range facts {
		switch fact := &facts[i]; {
		case fact.Kind == backend.KindVoid, fact.Kind == backend.KindRestore, fact.Kind == backend.KindAmend:
			scoreIDs = append(scoreIDs, fact.Details().Target)
			correctedAt = min(correctedAt, importedAt(fact))
		case fact.Kind == backend.KindHide, fact.Kind == backend.KindUnhide, fact.Kind == backend.KindMerge:
			userIDs = append(userIDs, fact.UserID)
			correctedAt = min(correctedAt, importedAt(fact))
		case fact.ChangesBan():
			bannedIDs = append(bannedIDs, fact.UserID)
			correctedAt = 0
		case endsHolding(fact): // which changes the tables that something was held back from
			batch.Queue(markChanged+" WHERE game = $1 AND round = $2 AND (held OR built_seq < changed_seq)", int64(game.Key), game.Round, upTo)
		case slices.Contains(fact.Details().Fields, "ties"): // which changes all
			batch.Queue(markChanged+", in_bulk = (in_bulk OR checked_seq >= changed_seq) AND ends_at <= $4 WHERE game = $1 AND round = $2",
				int64(game.Key), game.Round, upTo, fact.At.Time())
		}
	}
	if err := a.queueEarlierRounds(ctx, batch, game, bannedIDs); err != nil {
		return err
	}
	return a.queuePeriods(ctx, batch, game, changes{after, upTo, scoreIDs, append(userIDs, bannedIDs...), correctedAt})
}

// queueEarlierRounds marks the periods that some players have scores in, in the rounds before a game's.
func (a *Archive) queueEarlierRounds(ctx context.Context, batch *pgx.Batch, game *backend.Game, userIDs []string) error {
	if len(userIDs) == 0 || game.Round == 1 {
		return nil
	}
	rounds, err := lookup.Rounds(ctx, a.Store, backend.Head{Game: game})
	if err != nil {
		return err
	}
	played, err := lookup.RoundsOf(ctx, a.Store, rounds[:game.Round-1], userIDs)
	if err != nil {
		return err
	}
	for _, number := range slices.Sorted(maps.Keys(played)) {
		round := rounds[number-1]
		if err := a.queuePeriods(ctx, batch, round.Game, changes{after: round.UpTo, upTo: round.UpTo, userIDs: played[number]}); err != nil {
			return err
		}
	}
	return nil
}

// changes picks the scores of one round that have changed: the new ones in a stretch of the log, some by their ids,
// and all those of some players.
type changes struct {
	after, upTo       int64
	scoreIDs, userIDs []string
	correctedAt       backend.Millis
}

// queuePeriods marks the periods that some scores lie in.
func (a *Archive) queuePeriods(ctx context.Context, batch *pgx.Batch, game *backend.Game, c changes) error {
	userIDs, err := a.withMerged(ctx, game, c.upTo, slices.Clip(c.userIDs))
	if err != nil {
		return err
	}
	const inRound = "seq + 0 > $4 AND seq + 0 <= $3 AND "
	stretches, err := selectAll(ctx, a.Store, 10*longTimeout, pgx.RowToStructByPos[stretch],
		selectStretches("game = $1 AND seq > $2 AND seq <= $3", ownImportedAt)+" UNION ALL "+
			selectStretches(inRound+"game + 0 = $1 AND id = ANY($5)", "$8::timestamptz")+" UNION ALL "+
			selectStretches(inRound+"game * 1 = $1 AND user_id = ANY($6)", "$8::timestamptz"),
		int64(game.Key), c.after, c.upTo, game.RoundStart, c.scoreIDs, userIDs, int64(game.Calendar.Grain()/time.Second), c.correctedAt.Time())
	if err != nil {
		return err
	}
	for _, changed := range periodsOf(game, stretches) {
		batch.Queue(`
			INSERT INTO periods AS p (game, round, dimension, period, starts_at, ends_at, first_seq, last_seq, changed_seq, in_bulk)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
			ON CONFLICT (game, round, dimension, period) DO UPDATE
			SET first_seq = least(p.first_seq, $7), last_seq = greatest(p.last_seq, $8), changed_seq = greatest(p.changed_seq + 1, $9),
				in_bulk = $10 AND (p.in_bulk OR p.checked_seq >= p.changed_seq)`,
			int64(game.Key), game.Round, string(changed.Dimension), changed.Period.Label(), changed.Start, changed.End,
			changed.first, changed.last, c.upTo, changed.inBulk)
	}
	return nil
}

// markChanged gives periods the position $3, or a later one if an erasure has raised theirs past that.
const markChanged = "UPDATE periods SET changed_seq = greatest(changed_seq + 1, $3)"

// importedAt returns when a fact was logged if an import made it, and otherwise 1970.
func importedAt(fact *backend.Record) backend.Millis {
	if fact.IsImported() {
		return fact.At
	}
	return 0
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
	inBulk      bool // every change was that of an import after its end
}

func periodsOf(game *backend.Game, stretches []stretch) map[calendar.Period]changedPeriod {
	periods := map[calendar.Period]changedPeriod{}
	for _, s := range stretches {
		for _, dimension := range game.Dimensions {
			for _, at := range []time.Time{s.Earliest, s.Latest} {
				span := game.Calendar.SpanAt(dimension, at)
				if !span.Holds(at) { // it is before the first season
					continue
				}
				old, isKnown := periods[span.Period]
				periods[span.Period] = changedPeriod{
					Span: span, first: min(cmp.Or(old.first, s.First), s.First), last: max(old.last, s.Last),
					inBulk: span.EndedAt(s.ImportedAt) && (old.inBulk || !isKnown),
				}
			}
		}
	}
	delete(periods, calendar.Forever) // which never finishes
	return periods
}
