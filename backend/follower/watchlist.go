package follower

import (
	"maps"
	"slices"
	"sync"

	"ladder/backend"
)

// Watchlist has the games that a chore may have work in. A game joins it whenever this instance learns of a new
// head, and stays until the chore has no more use for it. So a chore costs nothing for the games that are idle.
type Watchlist struct {
	service *Service

	mu      sync.Mutex
	gameIDs map[string]struct{}
}

// NewWatchlist returns a list for one chore, which starts with every game.
func (s *Service) NewWatchlist() *Watchlist {
	w := &Watchlist{service: s, gameIDs: map[string]struct{}{}}
	s.moved.add(w.add)
	for _, t := range s.allTrackers() {
		w.add(t.id)
	}
	return w
}

// Heads returns the known heads that concern the chore, in no order. A game that does not is left out of later
// calls too, until its head moves. So if time alone can give the chore work in a game, that game concerns it now.
func (w *Watchlist) Heads(concerns func(backend.Head) bool) []backend.Head {
	var heads []backend.Head
	for _, t := range w.take() {
		if head := t.Head(); concerns(head) {
			w.add(t.id)
			heads = append(heads, head)
		}
	}
	return heads
}

func (w *Watchlist) add(gameID string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.gameIDs[gameID] = struct{}{}
}

// take empties the list. A head that moves while the caller looks at it puts its game back.
func (w *Watchlist) take() []*Tracker {
	w.mu.Lock()
	gameIDs := w.gameIDs
	w.gameIDs = map[string]struct{}{}
	w.mu.Unlock()
	return w.service.trackersOf(slices.Collect(maps.Keys(gameIDs)))
}

// peek leaves the list as it is.
func (w *Watchlist) peek() []*Tracker {
	w.mu.Lock()
	gameIDs := slices.Collect(maps.Keys(w.gameIDs))
	w.mu.Unlock()
	return w.service.trackersOf(gameIDs)
}
