package postgres

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"ladder/backend"
	"ladder/backend/store/journal"
)

// WriteBehind is the backend.Log of a lone instance. It acknowledges from a journal, and copies that
// into the database afterwards, so scores are still taken while the database is down.
//
// Its locks are taken in this order: rebasing, a game's appending, releasing, flushing.
type WriteBehind struct {
	// NoteProgress, if set, notes outside the database that it has moved on.
	NoteProgress func(context.Context) error
	// Reload, if set, is called when the database may have become another copy of itself, so that
	// whatever else is remembered of it can be read again.
	Reload func(context.Context) error

	store      *Store
	databaseID string
	claim      *Claim
	journal    journal.Journal
	meters     *backend.Meters
	maxBacklog int64

	heads      journalHeads
	repeatable atomic.Pointer[filter] // the ids of repeatable scores
	lastRead   atomic.Pointer[journalPlace]
	flushDue   chan struct{}

	// diverged says why the database's log is not the one that the heads describe. It is nil while it is.
	diverged atomic.Pointer[error]
	// rebasing is held for reading by each change to a game, and for writing while the heads are replaced.
	rebasing sync.RWMutex

	flushing chan struct{}            // a lock that a caller can give up waiting for; it guards the four below
	flushed  uint64                   // the position in the journal up to which the database has it
	stored   knownHeads               // the heads as of flushed
	written  map[backend.GameKey]bool // the games whose stored heads have changed since the last comparison
	watch    backend.HeadWatch        // on the database; nil when the next comparison must be of every game

	releasing  sync.Mutex // guards the three below, and keeps the pins in order
	released   uint64     // the position up to which the journal has been emptied
	pinned     knownHeads // the heads as of released
	storeEpoch string     // that of the database's own heads, as last seen
}

// NewWriteBehind takes over a database that this instance has claimed, with a journal that is empty.
func NewWriteBehind(ctx context.Context, store *Store, claim *Claim, journal journal.Journal, meters *backend.Meters, maxBacklog int) (*WriteBehind, error) {
	database, err := store.Describe(ctx)
	if err != nil {
		return nil, err
	}
	w := &WriteBehind{
		store: store, databaseID: database.ID, claim: claim, journal: journal, meters: meters, maxBacklog: int64(maxBacklog),
		flushing: make(chan struct{}, 1), flushDue: make(chan struct{}, 1),
	}
	return w, w.load(ctx)
}

// track adds those of the database's games that are new, with one write to the journal. The caller holds the
// flushing lock.
func (w *WriteBehind) track(heads []backend.Head) error {
	var fresh []backend.Head
	for _, head := range heads {
		if _, tracked := w.stored[head.Game.Key]; !tracked {
			fresh = append(fresh, head)
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	if err := w.journal.Pin(fresh); err != nil {
		return backend.ErrStorage.Because(err)
	}
	for _, head := range fresh {
		w.stored[head.Game.Key] = head
		w.written[head.Game.Key] = true
	}
	w.heads.add(fresh)
	return nil
}

// Heads returns the head of every game's log, from memory.
func (w *WriteBehind) Heads(context.Context) ([]backend.Head, error) { return w.heads.all(), nil }

// WatchHeads returns a watch for one caller.
func (w *WriteBehind) WatchHeads() backend.HeadWatch { return &journalWatch{heads: &w.heads} }

// Head returns the head of one game's log, from memory.
func (w *WriteBehind) Head(_ context.Context, gameID string) (backend.Head, error) {
	return w.heads.named(gameID)
}

// Create starts a game. It needs the database.
func (w *WriteBehind) Create(ctx context.Context, first backend.Record) error {
	_, err := w.CreateAll(ctx, []backend.Record{first})
	return err
}

// CreateAll starts a game with each of the records, or with none, and returns their heads. It needs the database.
func (w *WriteBehind) CreateAll(ctx context.Context, firsts []backend.Record) ([]backend.Head, error) {
	if err := w.lockFlushing(ctx); err != nil { // or compare could find the games before they are tracked
		return nil, err
	}
	defer w.unlockFlushing()
	heads, err := w.store.CreateAll(ctx, firsts)
	if errors.Is(err, backend.ErrGameExists) {
		w.trackUnanswered(ctx)
	}
	if err != nil {
		return nil, err
	}
	if err := w.track(heads); err != nil {
		return nil, err
	}
	for i := range heads {
		_, heads[i] = w.heads.get(heads[i].Game.Key) // in this log's epoch, and not the database's
	}
	return heads, nil
}

// trackUnanswered adds the games of an earlier try that was committed although the database's reply was lost.
// If it fails, compare finds them later.
func (w *WriteBehind) trackUnanswered(ctx context.Context) {
	heads, _ := w.store.Heads(ctx)
	_ = w.track(slices.DeleteFunc(heads, func(head backend.Head) bool { return head.Seq > 1 }))
}

// Append returns once what decide returns is in the journal.
func (w *WriteBehind) Append(_ context.Context, key backend.GameKey, decide backend.Decide) error {
	return w.exclusively(key, func(game *journalGame, head backend.Head) error {
		if w.claim.lost.Load() {
			return backend.ErrStorage.Because(ErrClaimed)
		}
		if w.meters.Backlog.Load() >= w.maxBacklog {
			return backend.ErrOverloaded
		}
		records, err := decide(head)
		if err != nil || len(records) == 0 {
			return err
		}
		position, err := w.journal.Append(records)
		if err != nil {
			return backend.ErrStorage.Because(err)
		}
		for i := range records {
			if backend.IsRepeatable(records[i].ID) {
				w.repeatable.Load().add(records[i].ID)
			}
		}
		w.heads.move(game, advanced(head, records), position)
		backlog := w.meters.Backlog.Add(int64(len(records)))
		if backlog >= min(flushRecords, w.maxBacklog) {
			w.flushSoon()
		}
		return nil
	})
}

// exclusively runs do while nothing else changes the game.
func (w *WriteBehind) exclusively(key backend.GameKey, do func(*journalGame, backend.Head) error) error {
	w.rebasing.RLock()
	defer w.rebasing.RUnlock()
	if err := w.divergence(); err != nil {
		return err
	}
	game, _ := w.heads.get(key)
	if game == nil {
		return backend.ErrUnknownGame
	}
	game.appending.Lock()
	defer game.appending.Unlock()
	still, head := w.heads.get(key)
	if still == nil {
		return backend.ErrUnknownGame // it was deleted while this call waited
	}
	return do(game, head)
}

// Delete removes a game with all that is stored of it. It needs the database.
func (w *WriteBehind) Delete(ctx context.Context, key backend.GameKey) error {
	return w.exclusively(key, func(game *journalGame, head backend.Head) error {
		if err := w.release(ctx); err != nil { // a journal cannot be recovered without its games
			return err
		}
		game.deleting.Store(true)
		defer game.deleting.Store(false)
		if err := w.store.Delete(ctx, key); err != nil && !errors.Is(err, backend.ErrUnknownGame) {
			return err
		}
		w.flushing <- struct{}{}
		defer w.unlockFlushing()
		delete(w.stored, key)
		delete(w.written, key)
		w.heads.remove(head.Game)
		return nil
	})
}
