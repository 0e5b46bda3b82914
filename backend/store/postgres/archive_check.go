package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/results"
)

// DueGames returns the ids of the games that have a period to check. One whose table is held back is not due
// until the end of the freeze or the import changes it.
func (a *Archive) DueGames(ctx context.Context, now time.Time) ([]string, error) {
	return selectAll(ctx, a.Store, longTimeout, pgx.RowTo[string], `
		SELECT game_id FROM leaderboard_registry WHERE id IN (
			SELECT game FROM periods WHERE checked_seq < changed_seq AND ends_at <= $1 AND (NOT held OR built_seq < changed_seq))`, now)
}

// Unchecked builds and returns a game's periods that have ended, and have changed since they were last checked.
func (a *Archive) Unchecked(ctx context.Context, head backend.Head, now time.Time) ([]results.Period, error) {
	if err := a.flush(ctx); err != nil {
		return nil, err
	}
	if err := a.followIfTouched(ctx, head, boards.PeriodSelection{End: head.Game.Calendar.LastBoundary(now)}); err != nil {
		return nil, err
	}
	const chosen = " FROM periods WHERE game = $1 AND checked_seq < changed_seq AND ends_at <= $2"
	args := []any{int64(head.Game.Key), now}
	if err := a.buildStale(ctx, chosen, args); err != nil {
		return nil, err
	}
	return selectAll(ctx, a.Store, callTimeout, pgx.RowToStructByPos[results.Period], `
		SELECT id, built_seq, round, dimension || ':' || period, digest, total, in_bulk, held OR built_seq < changed_seq`+
		chosen+" ORDER BY ends_at, starts_at DESC, round", args...)
}

// MarkChecked has some periods left out until they change again.
func (a *Archive) MarkChecked(ctx context.Context, periods []results.Period) error {
	if err := a.flush(ctx); err != nil { // so that no copy of the database has the marks without their results
		return err
	}
	var batch pgx.Batch
	for _, period := range periods {
		batch.Queue("UPDATE periods SET checked_seq = greatest(checked_seq, $2) WHERE id = $1", period.ID, period.Version)
	}
	ctx, cancel := context.WithTimeout(ctx, longTimeout)
	defer cancel()
	return unavailable(a.Store.archiving.SendBatch(ctx, &batch).Close())
}
