package postgres

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
	"ladder/backend/lib/batch"
)

// underWay is an append that holds its game's lock, known by the head that it started from.
type underWay struct {
	Game backend.GameKey
	Head int64
}

// awaitAppends returns once the appends that list finds at first have ended. It polls, as waiting for the
// locks would hold a connection, and could last for ever at a busy game.
func awaitAppends(ctx context.Context, list func(context.Context) ([]underWay, error)) error {
	ctx, cancel := context.WithTimeout(ctx, longTimeout)
	defer cancel()
	awaited, err := list(ctx)
	for pause := time.Millisecond; err == nil && len(awaited) > 0; pause = min(2*pause, 100*time.Millisecond) {
		if !batch.Sleep(ctx, pause) {
			return unavailable(ctx.Err())
		}
		var current []underWay
		current, err = list(ctx)
		awaited = slices.DeleteFunc(awaited, func(u underWay) bool { return !slices.Contains(current, u) })
	}
	return unavailable(err)
}

func (s *Store) appendsUnderWay(ctx context.Context) (found []underWay, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var batch pgx.Batch
	// Otherwise the free rows would stay locked while this waited for the disk.
	batch.Queue("SELECT set_config('synchronous_commit', 'off', true)")
	batch.Queue(`
		SELECT id, head FROM leaderboard_registry
		WHERE id NOT IN (SELECT id FROM leaderboard_registry FOR SHARE SKIP LOCKED)`,
	).Query(func(rows pgx.Rows) (err error) {
		found, err = pgx.CollectRows(rows, pgx.RowToStructByPos[underWay])
		return err
	})
	err = s.writes.SendBatch(ctx, &batch).Close()
	return found, err
}

func (w *WriteBehind) appendsUnderWay(context.Context) (found []underWay, _ error) {
	w.mu.RLock()
	defer w.mu.RUnlock()
	for key, game := range w.games {
		if game.appending.TryLock() {
			game.appending.Unlock()
		} else {
			found = append(found, underWay{key, game.head.Seq})
		}
	}
	return found, nil
}
