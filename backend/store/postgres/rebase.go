package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"

	"ladder/backend"
)

// A failover or a restore can swap the database for an older copy while a WriteBehind runs. From the moment
// that it notices, it refuses reads and appends until it has put its journal on the log as that now is.

// compare fails with ErrDiverged unless the database's logs end where this instance left them. The caller
// holds the releasing and flushing locks.
func (w *WriteBehind) compare(ctx context.Context) error {
	heads, err := w.store.Heads(ctx)
	if err != nil {
		return err
	}
	found, epoch := knownHeads{}, w.storeEpoch
	for _, head := range heads {
		found[head.Game.Key], epoch = head, head.Epoch
	}
	for key, known := range w.stored {
		head, there := found[key]
		if game, _ := w.game(key); !there && !game.deleting.Load() {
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
		if err := w.track(head); err != nil { // a game that was created although the reply was lost
			return err
		}
	}
	// The logs are whole, but a copy may still lack a user or a new key.
	if epoch != w.storeEpoch {
		if err := w.reload(ctx); err != nil {
			return err
		}
		w.storeEpoch = epoch
	}
	return nil
}

func (w *WriteBehind) reload(ctx context.Context) error {
	if w.Reload == nil {
		return nil
	}
	return w.Reload(ctx)
}

// noticed marks an error of the database as one that passes. If it is ErrDiverged, Run will rebase.
func (w *WriteBehind) noticed(err error) error {
	if errors.Is(err, ErrDiverged) && w.diverged.CompareAndSwap(nil, &err) {
		slog.Error("PostgreSQL has gone back or forked, as after a failover or a restore; carrying on from its log "+
			"as it now is, so scores that only the earlier database had are lost", "cause", causeOf(err))
		// A new epoch takes every board out of service, as none can be compared with a log that refuses reads.
		w.mu.Lock()
		w.epoch = rand.Text()
		w.mu.Unlock()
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
	if before := w.diverged.Swap(&err); (*before).Error() != err.Error() && ctx.Err() == nil {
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
	w.resume.Store(nil)
	w.meters.Backlog.Store(0)

	w.mu.Lock()
	defer w.mu.Unlock()
	w.epoch = rand.Text()
	w.flushed, w.released = w.position, w.position
	w.games, w.byID = map[backend.GameKey]*journalled{}, map[string]*journalled{}
	w.stored, w.pinned = knownHeads{}, knownHeads{}
	for _, head := range heads {
		game := newJournalled(head)
		w.games[head.Game.Key], w.byID[head.Game.ID] = game, game
		w.stored[head.Game.Key], w.pinned[head.Game.Key] = head, head
		w.storeEpoch = head.Epoch
	}
	return nil
}
