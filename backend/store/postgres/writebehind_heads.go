package postgres

import (
	"context"
	"crypto/rand"
	"sync"
	"sync/atomic"

	"ladder/backend"
)

// journalHeads is where each game's log ends, counting the records that only the journal has.
type journalHeads struct {
	mu       sync.RWMutex
	epoch    string
	games    map[backend.GameKey]*journalGame
	byID     map[string]*journalGame
	position uint64 // of the last append to the journal

	version uint64 // counts the changes to the heads
	wholeAt uint64 // the version at which the epoch last changed, or a game went
}

// journalGame is one game. Its head and version are for the methods of journalHeads alone.
type journalGame struct {
	head      backend.Head
	version   uint64 // at which the head last moved
	appending sync.Mutex
	stored    atomic.Int64 // how much of its log the database has
	deleting  atomic.Bool
}

// replace starts a new epoch with just these games, all of whose records the database has.
func (h *journalHeads) replace(heads []backend.Head) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.epoch = rand.Text()
	h.wholeAt = h.nextVersion()
	h.games, h.byID = map[backend.GameKey]*journalGame{}, map[string]*journalGame{}
	for _, head := range heads {
		h.addLocked(head)
	}
}

func (h *journalHeads) newEpoch() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.epoch = rand.Text()
	h.wholeAt = h.nextVersion()
}

func (h *journalHeads) add(heads []backend.Head) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, head := range heads {
		h.addLocked(head)
	}
}

func (h *journalHeads) addLocked(head backend.Head) {
	game := &journalGame{head: head, version: h.nextVersion()}
	game.stored.Store(head.Seq)
	h.games[head.Game.Key], h.byID[head.Game.ID] = game, game
}

func (h *journalHeads) remove(game *backend.Game) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.games, game.Key)
	delete(h.byID, game.ID)
	h.wholeAt = h.nextVersion()
}

// move notes an append that the journal has at a position.
func (h *journalHeads) move(game *journalGame, head backend.Head, position uint64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	game.head, game.version = head, h.nextVersion()
	h.position = max(h.position, position)
}

// nextVersion needs the lock.
func (h *journalHeads) nextVersion() uint64 {
	h.version++
	return h.version
}

// noteStored notes that the database has some records.
func (h *journalHeads) noteStored(records []backend.Record) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	for i := range records {
		if game := h.games[records[i].Game]; game != nil {
			game.stored.Store(records[i].Seq)
		}
	}
}

func (h *journalHeads) lastPosition() uint64 {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return h.position
}

// get returns nil for an unknown game.
func (h *journalHeads) get(key backend.GameKey) (*journalGame, backend.Head) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	if game := h.games[key]; game != nil {
		return game, h.headLocked(game)
	}
	return nil, backend.Head{}
}

func (h *journalHeads) named(gameID string) (backend.Head, error) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	if game := h.byID[gameID]; game != nil {
		return h.headLocked(game), nil
	}
	return backend.Head{}, backend.ErrUnknownGame
}

func (h *journalHeads) all() []backend.Head {
	h.mu.RLock()
	defer h.mu.RUnlock()
	heads := make([]backend.Head, 0, len(h.games))
	for _, game := range h.games {
		heads = append(heads, h.headLocked(game))
	}
	return heads
}

// headLocked gives a game's head the current epoch.
func (h *journalHeads) headLocked(game *journalGame) backend.Head {
	head := game.head
	head.Epoch = h.epoch
	return head
}

func (h *journalHeads) appendsUnderWay(context.Context) (found []underWay, _ error) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	for key, game := range h.games {
		if game.appending.TryLock() {
			game.appending.Unlock()
		} else {
			found = append(found, underWay{key, game.head.Seq})
		}
	}
	return found, nil
}

// journalWatch is the backend.HeadWatch of a WriteBehind.
type journalWatch struct {
	heads *journalHeads
	seen  uint64 // the version at the last call
}

// Next answers from memory.
func (w *journalWatch) Next(_ context.Context, also []backend.GameKey) (changes backend.Changes, _ error) {
	h := w.heads
	h.mu.RLock()
	defer h.mu.RUnlock()
	seen := w.seen
	w.seen = h.version
	if seen < h.wholeAt {
		return backend.Changes{All: true}, nil
	}
	for _, key := range also {
		if game := h.games[key]; game != nil && game.version <= seen {
			changes.Heads = append(changes.Heads, h.headLocked(game))
		}
	}
	if seen == h.version {
		return changes, nil
	}
	for _, game := range h.games {
		if game.version > seen {
			changes.Heads = append(changes.Heads, h.headLocked(game))
		}
	}
	return changes, nil
}
