package postgres

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"

	"ladder/backend"
)

// A failover or a restore can swap the database for an older copy while a WriteBehind runs. From the moment
// that it notices, it refuses reads and appends until it has put its journal on the log as that now is.

// compare fails with ErrDiverged unless the database's logs end where this instance left them. The caller
// holds the releasing and flushing locks.
func (w *WriteBehind) compare(ctx context.Context) error {
	if w.watch == nil {
		w.watch = w.store.WatchHeads()
	}
	if err := w.compareChanged(ctx); err != nil {
		w.watch = nil // it would not tell of the same changes again
		return err
	}
	clear(w.written)
	return nil
}

// compareChanged looks at the games that have changed on either side.
func (w *WriteBehind) compareChanged(ctx context.Context) error {
	written := slices.Collect(maps.Keys(w.written))
	changes, err := w.watch.Next(ctx, written)
	if err != nil {
		return err
	}
	if !changes.All {
		return w.compareHeads(ctx, append(written, backend.KeysOf(changes.Heads)...), changes.Heads)
	}
	heads, err := w.store.Heads(ctx)
	if err != nil {
		return err
	}
	return w.compareHeads(ctx, slices.Collect(maps.Keys(w.stored)), heads)
}

// compareHeads takes the heads that the database has given when it was asked about some games.
func (w *WriteBehind) compareHeads(ctx context.Context, asked []backend.GameKey, heads []backend.Head) error {
	found := headsByKey(heads)
	for _, key := range asked {
		known, tracked := w.stored[key]
		if !tracked {
			continue
		}
		head, there := found[key]
		if game, _ := w.heads.get(key); !there && !game.deleting.Load() {
			return fmt.Errorf("%w: game %s is missing from it", ErrDiverged, known.Game.ID)
		}
		if there && !sameHead(head, known) {
			return fmt.Errorf("%w: game %s is at %d, and was left at %d", ErrDiverged, known.Game.ID, head.Seq, known.Seq)
		}
	}
	for key, head := range found {
		if _, tracked := w.stored[key]; !tracked && head.Seq > 1 {
			return fmt.Errorf("%w: game %s has appeared in it", ErrDiverged, head.Game.ID)
		}
	}
	if err := w.track(heads); err != nil { // games that were created although the reply was lost
		return err
	}
	// The logs are whole, but a copy may still lack a user or a new key.
	if len(heads) > 0 && heads[0].Epoch != w.storeEpoch {
		if err := w.reload(ctx); err != nil {
			return err
		}
		w.storeEpoch = heads[0].Epoch
	}
	return nil
}

func (w *WriteBehind) reload(ctx context.Context) error {
	if w.Reload == nil {
		return nil
	}
	return w.Reload(ctx)
}

// noteFailure is unavailable, and if the error is ErrDiverged it also has Run rebase.
func (w *WriteBehind) noteFailure(err error) error {
	if errors.Is(err, ErrDiverged) && w.diverged.CompareAndSwap(nil, &err) {
		slog.Error("PostgreSQL has gone back or forked, as after a failover or a restore; carrying on from its log "+
			"as it now is, so scores that only the earlier database had are lost", "cause", causeOf(err))
		// A new epoch takes every board out of service, as none can be compared with a log that refuses reads.
		w.heads.newEpoch()
		w.flushSoon()
	}
	return unavailable(err)
}

// divergence is the error for reads and changes while the heads cannot be trusted.
func (w *WriteBehind) divergence() error {
	if cause := w.diverged.Load(); cause != nil {
		return unavailable(*cause)
	}
	return nil
}

// rebase ends a divergence, or logs why it cannot yet.
func (w *WriteBehind) rebase(ctx context.Context) error {
	w.rebasing.Lock()
	defer w.rebasing.Unlock()
	w.releasing.Lock()
	defer w.releasing.Unlock()
	w.flushing <- struct{}{}
	defer w.unlockFlushing()

	err := w.recoverAndLoad(ctx)
	if err == nil {
		w.diverged.Store(nil)
		return nil
	}
	before := *w.diverged.Swap(&err)
	if before.Error() != err.Error() && ctx.Err() == nil {
		w.meters.Rollbacks.Add(1) // which the games cannot report, as they are not shown the other log
		slog.Error("cannot carry on from PostgreSQL as it now is; scores and boards get 503 meanwhile", "error", err)
	}
	return err
}

func (w *WriteBehind) recoverAndLoad(ctx context.Context) error {
	if w.claim.lost.Load() {
		return ErrClaimed
	}
	database, err := w.store.Describe(ctx)
	if err != nil {
		return err
	}
	if database.ID != w.databaseID {
		return errors.New("postgres.url now leads to another database, and not to a copy of this one; put the right one back")
	}
	w.store.games.Clear() // in the other log, the same revision may be another state
	if err := w.store.Recover(ctx, w.journal); err != nil {
		return err
	}
	if err := w.reload(ctx); err != nil {
		return err
	}
	return w.load(ctx)
}

// load starts a new epoch from the database as it is. The journal is empty, and nothing else is using w.
func (w *WriteBehind) load(ctx context.Context) error {
	heads, err := w.store.Heads(ctx)
	if err != nil {
		return err
	}
	repeatable, err := w.store.loadFilter(ctx, "SELECT id FROM records WHERE id >= $1", backend.RepeatablePrefix)
	if err != nil {
		return err
	}
	if err := w.journal.Pin(heads); err != nil {
		return err
	}
	w.repeatable.Store(repeatable)
	w.lastRead.Store(nil)
	w.meters.Backlog.Store(0)
	w.flushed = w.heads.lastPosition()
	w.released = w.flushed
	w.stored, w.pinned = headsByKey(heads), headsByKey(heads)
	w.written, w.watch = map[backend.GameKey]bool{}, nil
	if len(heads) > 0 {
		w.storeEpoch = heads[0].Epoch
	}
	w.heads.replace(heads)
	return nil
}

func headsByKey(heads []backend.Head) knownHeads {
	byKey := make(knownHeads, len(heads))
	for _, head := range heads {
		byKey[head.Game.Key] = head
	}
	return byKey
}
