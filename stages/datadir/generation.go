package datadir

import (
	"context"
	"errors"
	"log/slog"
	"time"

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
	var last progress
	look := func(ctx context.Context) (err error) {
		last, err = db.noteWritesSince(ctx, last)
		return err
	}
	life.OnClose(func() error {
		_ = look(context.Background()) // a failover may have come since the last look
		return nil
	})
	life.Every(time.Second, "note the database's progress", look)
}

// progress is how far all of a database's logs have got.
type progress struct {
	epoch   string
	records int64
}

// noteWritesSince returns the progress that is now on record. It accepts a database that may have failed
// over: this instance carries on from it, so no directory may refuse it later, even one that has seen a
// higher generation than this one has.
func (db *Database) noteWritesSince(ctx context.Context, last progress) (progress, error) {
	heads, err := db.Store.Heads(ctx)
	if err != nil {
		return last, err
	}
	var now progress
	for _, head := range heads {
		now.epoch = head.Epoch
		now.records += head.Seq
	}
	if now == last {
		return last, nil
	}
	err = db.NoteProgress(ctx)
	older := errors.Is(err, postgres.ErrDiverged)
	newEpoch := last.epoch != "" && now.epoch != last.epoch
	if older || newEpoch {
		slog.Warn("PostgreSQL has restarted, failed over or been restored; carrying on from it as it now is", "known_to_be_older", older)
		err = db.Accept(ctx)
	}
	if err != nil {
		return last, err
	}
	return now, nil
}
