package stages

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"ladder/backend/lib/batch"
	"ladder/backend/store/postgres"
)

// The data directory remembers the database's generation, a count that only grows. A start that finds a
// lower one has been given an older copy of the database, and is refused until that copy is accepted.

// noteDatabase remembers how far the database has got. It fails with postgres.ErrDiverged on an older copy.
func (app *App) noteDatabase(ctx context.Context) error {
	return app.noteGeneration(ctx, app.db.NextGeneration)
}

// acceptDatabase takes the database as it now is for the current one, on behalf of every instance.
func (app *App) acceptDatabase(ctx context.Context) error {
	return app.noteGeneration(ctx, app.db.AcceptGeneration)
}

func (app *App) noteGeneration(ctx context.Context, next func(ctx context.Context, seen int64) (int64, error)) error {
	generation, err := next(ctx, app.dir.generation())
	if err != nil {
		return err
	}
	return app.dir.update(func(state *State) {
		state.Database, state.Private, state.Generation = app.dbInfo.ID, app.config.Postgres.URL == "", generation
	})
}

// noteWrites notes a shared database whenever its logs have moved, so that an older copy is known for
// one even if this instance never stops cleanly.
func (app *App) noteWrites(ctx context.Context) error {
	w := &lastSeen{app: app}
	err := batch.Every(ctx, app.every(time.Second), "note the database's progress", w.look)
	_ = w.look(context.WithoutCancel(ctx)) // a failover may have come since the last look
	return err
}

// lastSeen is what a running instance last saw of a shared database.
type lastSeen struct {
	app     *App
	epoch   string
	records int64
}

// look accepts a database that may have failed over. This instance carries on from it, so no directory
// may refuse it later, even one that has seen a higher generation than this one has.
func (w *lastSeen) look(ctx context.Context) error {
	heads, err := w.app.db.Heads(ctx)
	if err != nil {
		return err
	}
	seen := lastSeen{app: w.app}
	for _, head := range heads {
		seen.epoch = head.Epoch
		seen.records += head.Seq
	}
	if seen == *w {
		return nil
	}
	err = w.app.noteDatabase(ctx)
	older := errors.Is(err, postgres.ErrDiverged)
	newEpoch := w.epoch != "" && seen.epoch != w.epoch
	if older || newEpoch {
		slog.Warn("PostgreSQL has restarted, failed over or been restored; carrying on from it as it now is", "known_to_be_older", older)
		err = w.app.acceptDatabase(ctx)
	}
	if err == nil {
		*w = seen
	}
	return err
}
