package postgres

import (
	"context"
	"log/slog"
	"maps"
	"time"

	"ladder/backend"
	"ladder/backend/lib/batch"
)

const (
	// flushRecords is the backlog that is copied without waiting for the interval.
	flushRecords = 100
	// flushRest lets a busy journal gather a larger, and so cheaper, COPY.
	flushRest = 50 * time.Millisecond
)

func (w *WriteBehind) flushSoon() {
	select {
	case w.flushDue <- struct{}{}:
	default:
	}
}

// Run copies the journal into the database until ctx ends: at once when enough has gathered, and
// otherwise at the interval, when it also checks the database and releases what has been copied.
func (w *WriteBehind) Run(ctx context.Context, interval time.Duration) error {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	failing := false
	for {
		due := w.flushDue
		if failing {
			due = nil // until it works again, try only at the interval
		}
		var err error
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
			err = w.release(ctx)
		case <-due:
			err = w.Flush(ctx)
		}
		if w.divergence() != nil {
			err = w.rebase(ctx)
		}
		switch {
		case w.divergence() != nil:
			failing = true // and rebase has said why
		case err != nil && !failing && ctx.Err() == nil:
			slog.Warn("cannot write to PostgreSQL; scores wait in the journal meanwhile", "error", err)
			failing = true
		case err == nil && failing:
			slog.Info("writing to PostgreSQL again")
			failing = false
		}
		batch.Sleep(ctx, min(flushRest, interval))
	}
}

// Close makes a last try to empty the journal. What stays in it is copied at the next start.
func (w *WriteBehind) Close() error {
	if w.heads.lastPosition() <= w.released {
		return nil
	}
	if err := w.release(context.Background()); err != nil {
		slog.Warn("stopping with scores in the journal; the next start on this directory stores them",
			"records", w.meters.Backlog.Load(), "error", err)
	}
	return nil
}

// release flushes, makes sure that the database has all that it was given, and drops those appends from
// the journal. It drops them only after NoteProgress. So if the database is later restored from a backup,
// either it is seen to be older, or the journal still has all that it lacks.
func (w *WriteBehind) release(ctx context.Context) error {
	w.releasing.Lock()
	defer w.releasing.Unlock()
	upTo, heads, err := w.flushAndCompare(ctx)
	if err != nil || upTo <= w.released {
		return err
	}
	if w.NoteProgress != nil {
		if err := w.NoteProgress(ctx); err != nil {
			return w.noteFailure(err)
		}
	}
	var moved []backend.Head
	for key, head := range heads {
		if head.Seq != w.pinned[key].Seq {
			moved = append(moved, head)
		}
	}
	if err := w.journal.Pin(moved); err != nil {
		return unavailable(err)
	}
	if err := w.journal.Release(upTo); err != nil {
		return unavailable(err)
	}
	w.released, w.pinned = upTo, heads
	return nil
}

// flushAndCompare returns how much of the journal the database has. If there is something to release, it
// also returns the heads at that point.
func (w *WriteBehind) flushAndCompare(ctx context.Context) (uint64, knownHeads, error) {
	if err := w.lockFlushing(ctx); err != nil {
		return 0, nil, err
	}
	defer w.unlockFlushing()
	// A flush whose reply was lost may have stored more than is known. This one covers all that it did.
	if err := w.flush(ctx, w.heads.lastPosition()); err != nil {
		return 0, nil, err
	}
	err := w.noteFailure(w.compare(ctx))
	if err != nil || w.flushed <= w.released {
		return w.flushed, nil, err
	}
	return w.flushed, maps.Clone(w.stored), nil
}

// Flush returns once the database has every append that had returned before the call.
func (w *WriteBehind) Flush(ctx context.Context) error {
	upTo := w.heads.lastPosition()
	if err := w.lockFlushing(ctx); err != nil {
		return err
	}
	defer w.unlockFlushing()
	return w.flush(ctx, upTo)
}

// lockFlushing fails, without the lock, if the database has diverged.
func (w *WriteBehind) lockFlushing(ctx context.Context) error {
	select {
	case w.flushing <- struct{}{}:
	case <-ctx.Done():
		return unavailable(ctx.Err())
	}
	err := w.divergence()
	if err != nil {
		w.unlockFlushing()
	}
	return err
}

func (w *WriteBehind) unlockFlushing() { <-w.flushing }

// flush copies the journal up to a position. The caller holds the flushing lock.
func (w *WriteBehind) flush(ctx context.Context, upTo uint64) error {
	return w.noteFailure(drain(w.journal, &w.flushed, upTo, func(records []backend.Record) error {
		started := time.Now()
		if err := w.store.extend(ctx, records, w.stored.follows); err != nil {
			return err
		}
		w.stored.advance(records)
		for i := range records {
			w.written[records[i].Game] = true
		}
		w.meters.Copies.Observe(len(records), time.Since(started))
		w.meters.Backlog.Add(-int64(len(records)))
		w.heads.noteStored(records)
		return nil
	}))
}
