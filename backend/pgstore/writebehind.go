package pgstore

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"ladder/backend"
)

// WriteBehind is the backend.Log of a lone instance. It acknowledges from a journal, and copies that
// into the database afterwards, so scores are still taken while the database is down.
type WriteBehind struct {
	// Witness, if set, notes outside the database that it has moved on.
	Witness func(context.Context) error

	store      *Store
	claim      *Claim
	journal    backend.Journal
	meters     *backend.Meters
	maxBacklog int64
	repeatable *filter // the ids of repeatable scores

	mu       sync.RWMutex
	games    map[backend.GameKey]*journalled
	byID     map[string]*journalled
	position uint64 // of the last append to the journal

	flushing chan struct{} // a lock that can be given up on; it guards flushed
	flushed  uint64
	released atomic.Uint64
	due      chan struct{}
	resume   atomic.Pointer[place]
}

// journalled is one game. Its head is guarded by WriteBehind.mu.
type journalled struct {
	appending sync.Mutex
	head      backend.Head
	stored    atomic.Int64 // how much of its log the database has
}

// NewWriteBehind takes over a database that this instance has claimed, with a journal that is empty.
func NewWriteBehind(ctx context.Context, store *Store, claim *Claim, journal backend.Journal, meters *backend.Meters, maxBacklog int) (*WriteBehind, error) {
	w := &WriteBehind{
		store: store, claim: claim, journal: journal, meters: meters, maxBacklog: int64(maxBacklog),
		games: map[backend.GameKey]*journalled{}, byID: map[string]*journalled{},
		flushing: make(chan struct{}, 1), due: make(chan struct{}, 1),
	}
	heads, err := store.Heads(ctx)
	if err != nil {
		return nil, err
	}
	for _, head := range heads {
		w.track(head)
	}
	w.repeatable, err = store.loadFilter(ctx, "SELECT id FROM records WHERE id >= $1", backend.RepeatablePrefix)
	return w, err
}

func (w *WriteBehind) track(head backend.Head) {
	game := &journalled{head: head}
	game.stored.Store(head.Seq)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.games[head.Game.Key] == nil {
		w.games[head.Game.Key], w.byID[head.Game.ID] = game, game
	}
}

func (w *WriteBehind) game(key backend.GameKey) (*journalled, backend.Head) {
	w.mu.RLock()
	defer w.mu.RUnlock()
	if game := w.games[key]; game != nil {
		return game, game.head
	}
	return nil, backend.Head{}
}

// Heads implements backend.Log.
func (w *WriteBehind) Heads(context.Context) ([]backend.Head, error) {
	w.mu.RLock()
	defer w.mu.RUnlock()
	heads := make([]backend.Head, 0, len(w.games))
	for _, game := range w.games {
		heads = append(heads, game.head)
	}
	return heads, nil
}

// Head implements backend.Log.
func (w *WriteBehind) Head(_ context.Context, gameID string) (backend.Head, error) {
	w.mu.RLock()
	defer w.mu.RUnlock()
	if game := w.byID[gameID]; game != nil {
		return game.head, nil
	}
	return backend.Head{}, backend.ErrUnknownGame
}

// Create implements backend.Log. It needs the database.
func (w *WriteBehind) Create(ctx context.Context, first backend.Record) error {
	var head backend.Head
	head.Advance(&first)
	err := w.store.Create(ctx, first)
	if errors.Is(err, backend.ErrGameExists) {
		// An earlier try may have been committed although its reply was lost.
		if existing, err := w.store.Head(ctx, head.Game.ID); err == nil {
			w.track(existing)
		}
	} else if err == nil {
		w.track(head)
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
				w.repeatable.add(records[i].ID)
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
	return w.exclusively(key, func(_ *journalled, head backend.Head) error {
		if err := w.release(ctx); err != nil { // a journal cannot be recovered without its games
			return err
		}
		if err := w.store.Delete(ctx, key); err != nil && !errors.Is(err, backend.ErrUnknownGame) {
			return err
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.games, key)
		delete(w.byID, head.Game.ID)
		return nil
	})
}
