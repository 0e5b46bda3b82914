package datadir

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"ladder/backend"
	"ladder/backend/store/postgres"
	"ladder/stages/lifecycle"
)

// The data directory remembers the database's generation, a count that only grows. A start that finds a
// lower one has been given an older copy of the database, and is refused until that copy is accepted.

// NoteProgress remembers how far the database has got. It fails with postgres.ErrDiverged on an older copy.
func (db *Database) NoteProgress(ctx context.Context) error {
	return db.noteGeneration(ctx, db.Store.NextGeneration)
}

// Accept takes the database as it now is for the current one, on behalf of every instance.
func (db *Database) Accept(ctx context.Context) error {
	return db.noteGeneration(ctx, db.Store.AcceptGeneration)
}

func (db *Database) noteGeneration(ctx context.Context, next func(ctx context.Context, seen int64) (int64, error)) error {
	db.dir.mu.Lock()
	seen := db.dir.state.Generation
	db.dir.mu.Unlock()
	generation, err := next(ctx, seen)
	if err != nil {
		return err
	}
	return db.dir.update(func(state *State) {
		state.Database = db.Info.ID
		state.Private = db.privateURL != ""
		state.Generation = generation
	})
}

// WatchWrites notes a shared database's progress whenever its logs have grown, so that an older copy is
// recognised even if this instance never stops cleanly. It asks the database and not the followers,
// because it must go on until they and the intake have stopped.
func (db *Database) WatchWrites(life *lifecycle.Group) {
	watch := &writeWatch{db: db}
	life.OnClose(func() error {
		_ = watch.look(context.Background()) // a failover may have come since the last look
		return nil
	})
	life.Every(time.Second, "note the database's progress", watch.look)
}

// writeWatch remembers how far a database's logs had got when its progress was last noted.
type writeWatch struct {
	db    *Database
	heads backend.HeadWatch // nil when the next look must read every head
	epoch string
}

func (w *writeWatch) look(ctx context.Context) error {
	if w.heads == nil {
		w.heads = w.db.Store.WatchHeads()
	}
	changes, err := w.heads.Next(ctx, nil)
	if changes.All {
		changes.Heads, err = w.db.Store.Heads(ctx)
	}
	if len(changes.Heads) > 0 {
		err = w.note(ctx, changes.Heads[0].Epoch)
	}
	if err != nil {
		w.heads = nil // it would not tell of the same changes again
	}
	return err
}

// note accepts a database that may have failed over: this instance carries on from it, so no directory may
// refuse it later, even one that has seen a higher generation than this one has.
func (w *writeWatch) note(ctx context.Context, epoch string) error {
	err := w.db.NoteProgress(ctx)
	older := errors.Is(err, postgres.ErrDiverged)
	newEpoch := w.epoch != "" && epoch != w.epoch
	if older || newEpoch {
		slog.Warn("PostgreSQL has restarted, failed over or been restored; carrying on from it as it now is", "known_to_be_older", older)
		err = w.db.Accept(ctx)
	}
	if err == nil {
		w.epoch = epoch
	}
	return err
}
