package postgres

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"ladder/backend"
	"ladder/backend/store/journal"
)

// WriteBehind is the backend.Log of a lone instance. It acknowledges from a journal, and copies that
// into the database afterwards, so scores are still taken while the database is down.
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
	repeatable atomic.Pointer[filter] // the ids of repeatable scores

	// diverged says why the database's log is not the one that the heads describe. It is nil while it is.
	diverged atomic.Pointer[error]
	// rebasing is held for reading by each change to a game, and for writing while the heads are replaced.
	rebasing sync.RWMutex

	mu       sync.RWMutex
	epoch    string
	games    map[backend.GameKey]*journalled
	byID     map[string]*journalled
	position uint64 // of the last append to the journal

	flushing chan struct{} // a lock that can be given up on; it guards flushed and stored
	flushed  uint64
	stored   knownHeads // the heads as of flushed
	due      chan struct{}
	resume   atomic.Pointer[place]

	releasing  sync.Mutex // guards the three below, and keeps the pins in order
	released   uint64
	pinned     knownHeads
	storeEpoch string // that of the database's own heads, as last seen
}

// journalled is one game. Its head is guarded by WriteBehind.mu.
type journalled struct {
	appending sync.Mutex
	head      backend.Head
	stored    atomic.Int64 // how much of its log the database has
	deleting  atomic.Bool
}

func newJournalled(head backend.Head) *journalled {
	game := &journalled{head: head}
	game.stored.Store(head.Seq)
	return game
}

// NewWriteBehind takes over a database that this instance has claimed, with a journal that is empty.
func NewWriteBehind(ctx context.Context, store *Store, claim *Claim, journal journal.Journal, meters *backend.Meters, maxBacklog int) (*WriteBehind, error) {
	database, err := store.Describe(ctx)
	if err != nil {
		return nil, err
	}
	w := &WriteBehind{
		store: store, databaseID: database.ID, claim: claim, journal: journal, meters: meters, maxBacklog: int64(maxBacklog),
		flushing: make(chan struct{}, 1), due: make(chan struct{}, 1),
	}
	return w, w.load(ctx)
}

// track adds a game that the database has. The caller holds the flushing lock.
func (w *WriteBehind) track(head backend.Head) error {
	if _, tracked := w.stored[head.Game.Key]; tracked {
		return nil
	}
	if err := w.journal.Pin([]backend.Head{head}); err != nil {
		return backend.ErrStorage.Because(err)
	}
	w.stored[head.Game.Key] = head
	w.mu.Lock()
	defer w.mu.Unlock()
	game := newJournalled(head)
	w.games[head.Game.Key], w.byID[head.Game.ID] = game, game
	return nil
}

// headOf gives a game's head the current epoch. The caller holds mu.
func (w *WriteBehind) headOf(game *journalled) backend.Head {
	head := game.head
	head.Epoch = w.epoch
	return head
}

func (w *WriteBehind) game(key backend.GameKey) (*journalled, backend.Head) {
	w.mu.RLock()
	defer w.mu.RUnlock()
	if game := w.games[key]; game != nil {
		return game, w.headOf(game)
	}
	return nil, backend.Head{}
}

// Heads implements backend.Log.
func (w *WriteBehind) Heads(context.Context) ([]backend.Head, error) {
	return w.heads(), nil
}

func (w *WriteBehind) heads() []backend.Head {
	w.mu.RLock()
	defer w.mu.RUnlock()
	heads := make([]backend.Head, 0, len(w.games))
	for _, game := range w.games {
		heads = append(heads, w.headOf(game))
	}
	return heads
}

// Head implements backend.Log.
func (w *WriteBehind) Head(_ context.Context, gameID string) (backend.Head, error) {
	w.mu.RLock()
	defer w.mu.RUnlock()
	if game := w.byID[gameID]; game != nil {
		return w.headOf(game), nil
	}
	return backend.Head{}, backend.ErrUnknownGame
}

// Create implements backend.Log. It needs the database.
func (w *WriteBehind) Create(ctx context.Context, first backend.Record) error {
	if err := w.lockFlushing(ctx); err != nil { // or compare could find the game before it is tracked
		return err
	}
	defer w.unlockFlushing()
	var head backend.Head
	head.Advance(&first)
	err := w.store.Create(ctx, first)
	if err == nil {
		return w.track(head)
	}
	if errors.Is(err, backend.ErrGameExists) {
		// An earlier try may have been committed although its reply was lost.
		if existing, err := w.store.Head(ctx, head.Game.ID); err == nil && existing.Seq == 1 {
			_ = w.track(existing) // compare tries again
		}
	}
	return err
}

// Append implements backend.Log.
func (w *WriteBehind) Append(_ context.Context, key backend.GameKey, decide backend.Decide) error {
	return w.exclusively(key, func(game *journalled, head backend.Head) error {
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
			if head.Advance(&records[i]); backend.IsRepeatable(records[i].ID) {
				w.repeatable.Load().add(records[i].ID)
			}
		}
		w.mu.Lock()
		game.head, w.position = head, max(w.position, position)
		w.mu.Unlock()
		if w.meters.Backlog.Add(int64(len(records))) >= min(flushRecords, w.maxBacklog) {
			w.flushSoon()
		}
		return nil
	})
}

// exclusively runs do while nothing else changes the game.
func (w *WriteBehind) exclusively(key backend.GameKey, do func(*journalled, backend.Head) error) error {
	w.rebasing.RLock()
	defer w.rebasing.RUnlock()
	if err := w.divergence(); err != nil {
		return err
	}
	game, _ := w.game(key)
	if game == nil {
		return backend.ErrUnknownGame
	}
	game.appending.Lock()
	defer game.appending.Unlock()
	if still, head := w.game(key); still != nil {
		return do(game, head)
	}
	return backend.ErrUnknownGame
}

// Delete implements backend.PlatformLog. It needs the database.
func (w *WriteBehind) Delete(ctx context.Context, key backend.GameKey) error {
	return w.exclusively(key, func(game *journalled, head backend.Head) error {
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
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.games, key)
		delete(w.byID, head.Game.ID)
		return nil
	})
}
