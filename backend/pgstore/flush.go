package pgstore

import (
	"context"
	"log/slog"
	"time"

	"ladder/backend"
)

const (
	// flushRecords is the backlog that is copied without waiting for the interval.
	flushRecords = 100
	// flushRest lets a busy journal gather a larger, and so cheaper, COPY.
	flushRest = 50 * time.Millisecond
)

func (w *WriteBehind) flushSoon() {
	select {
	case w.due <- struct{}{}:
	default:
	}
}

// Run copies the journal into the database until ctx ends: at once when enough has gathered, and
// otherwise at the interval, when it also releases what has been copied.
func (w *WriteBehind) Run(ctx context.Context, interval time.Duration) error {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for due := w.due; ; {
		var err error
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
			err = w.release(ctx)
		case <-due:
			err = w.Flush(ctx)
		}
		switch {
		case err != nil && due != nil && ctx.Err() == nil:
			slog.Warn("cannot write to PostgreSQL; scores wait in the journal meanwhile", "error", err)
			due = nil // until it works again, try only at the interval
		case err == nil && due == nil:
			slog.Info("writing to PostgreSQL again")
			due = w.due
		}
		select {
		case <-ctx.Done():
		case <-time.After(min(flushRest, interval)):
		}
	}
}

// Close makes a last try to empty the journal. What stays in it is copied at the next start.
func (w *WriteBehind) Close() error {
	if err := w.release(context.Background()); err != nil {
		slog.Warn("stopping with scores in the journal; the next start on this directory stores them",
			"records", w.meters.Backlog.Load(), "error", err)
	}
	return nil
}

// release flushes, and then drops those appends from the journal. As that comes after Witness, a database
// that is restored from a backup is either seen to be older, or lacks only what the journal still has.
func (w *WriteBehind) release(ctx context.Context) error {
	w.mu.RLock()
	upTo := w.position
	w.mu.RUnlock()
	if upTo <= w.released.Load() {
		return nil
	}
	err := w.Flush(ctx)
	if err == nil && w.Witness != nil {
		err = w.Witness(ctx)
	}
	if err == nil {
		err = w.journal.Release(upTo)
	}
	if err == nil {
		w.released.Store(upTo)
	}
	return unavailable(err)
}

// Flush returns once the database has every append that had returned before the call.
func (w *WriteBehind) Flush(ctx context.Context) error {
	w.mu.RLock()
	upTo := w.position
	w.mu.RUnlock()
	select {
	case w.flushing <- struct{}{}:
		defer func() { <-w.flushing }()
	case <-ctx.Done():
		return unavailable(ctx.Err())
	}
	return unavailable(drain(w.journal, &w.flushed, upTo, func(records []backend.Record) error {
		started := time.Now()
		if err := w.store.Extend(ctx, records); err != nil {
			return err
		}
		w.meters.Copies.Observe(len(records), time.Since(started))
		w.meters.Backlog.Add(-int64(len(records)))
		w.mu.RLock()
		defer w.mu.RUnlock()
		for i := range records {
			if game := w.games[records[i].Game]; game != nil {
				game.stored.Store(records[i].Seq)
			}
		}
		return nil
	}))
}
