// Package memory keeps ranks in memory: a B-tree for each board, under one RWMutex.
package memory

import (
	"context"
	"maps"
	"slices"
	"sort"
	"sync"

	"github.com/tidwall/btree"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Store is a backend.Ranks. It ignores lifetimes: the stage that uses it has no periods.
type Store struct {
	mu    sync.RWMutex
	games map[string]*tables
}

type index = btree.BTreeG[backend.Key]

// tables is all that is kept for one game. Its zero value is readable, and empty.
type tables struct {
	cursor  backend.Cursor
	players map[string]*backend.Player
	boards  map[backend.Board]*index
	tallies map[backend.Group]backend.Tally
}

// New returns an empty store.
func New() *Store { return &Store{games: map[string]*tables{}} }

func (s *Store) tablesOf(game *backend.Game) *tables {
	if t := s.games[game.ID]; t != nil {
		return t
	}
	return &tables{}
}

// Load returns each user's state, or nil where there is none.
func (s *Store) Load(_ context.Context, game *backend.Game, userIDs []string) (backend.Mark, []*backend.Player, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	t := s.tablesOf(game)
	players := make([]*backend.Player, len(userIDs))
	for i, userID := range userIDs {
		players[i] = t.players[userID]
	}
	return backend.Mark{Cursor: t.cursor}, players, nil
}

// Scan returns all of the game's players in one step.
func (s *Store) Scan(_ context.Context, game *backend.Game, _ uint64) (backend.Mark, []*backend.Player, uint64, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	t := s.tablesOf(game)
	return backend.Mark{Cursor: t.cursor}, slices.Collect(maps.Values(t.players)), 0, nil
}

// Apply makes an update, and the read that is to follow it, under one lock.
func (s *Store) Apply(_ context.Context, game *backend.Game, update backend.Update) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.tablesOf(game)
	if t.cursor != update.From {
		return backend.ErrCursorMoved
	}
	if update.Clear || t.players == nil {
		t = &tables{
			players: map[string]*backend.Player{},
			boards:  map[backend.Board]*index{},
			tallies: map[backend.Group]backend.Tally{},
		}
		s.games[game.ID] = t
	}
	for _, player := range update.Players {
		if player.IsBlank() {
			delete(t.players, player.UserID)
		} else {
			t.players[player.UserID] = player
		}
	}
	for board, change := range update.Boards {
		t.change(game.Order, board, change)
	}
	for _, tally := range update.Tallies {
		t.count(tally)
	}
	t.cursor = update.To
	if then := update.Then; then != nil {
		then.Answer = new(t.read(game, then.Request))
	}
	return nil
}

func (t *tables) change(order backend.Order, board backend.Board, change *backend.BoardChange) {
	keys := t.boards[board]
	if keys == nil {
		ahead := func(a, b backend.Key) bool { return ranking.Compare(order, a, b) < 0 }
		keys = btree.NewBTreeGOptions(ahead, btree.Options{NoLocks: true})
		t.boards[board] = keys
	}
	for _, key := range change.Remove {
		keys.Delete(key)
	}
	for _, key := range change.Add {
		keys.Set(key)
	}
	if keys.Len() == 0 {
		delete(t.boards, board)
	}
}

func (t *tables) count(change backend.Tally) {
	change = change.Plus(t.tallies[change.Group])
	if change.Players == 0 {
		delete(t.tallies, change.Group)
	} else {
		t.tallies[change.Group] = change
	}
}

// Read answers all of a request from one moment.
func (s *Store) Read(_ context.Context, game *backend.Game, request backend.Request) (backend.Reading, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.tablesOf(game).read(game, request), nil
}

func (t *tables) read(game *backend.Game, request backend.Request) backend.Reading {
	reading := backend.Reading{Mark: backend.Mark{Cursor: t.cursor}, Windows: make([]backend.Window, len(request.Queries))}
	for i, query := range request.Queries {
		reading.Windows[i] = t.window(game, query)
	}
	if request.Tallies {
		reading.Tallies = slices.Collect(maps.Values(t.tallies))
	}
	return reading
}

func (t *tables) window(game *backend.Game, query backend.Query) backend.Window {
	keys := t.boards[query.Board]
	if keys == nil {
		return backend.Window{}
	}
	window := backend.Window{Total: keys.Len()}
	at := func(position int) backend.Key {
		key, _ := keys.GetAt(position)
		return key
	}
	find := func(key backend.Key) (int, bool) {
		return sort.Find(window.Total, func(i int) int { return ranking.Compare(game.Order, key, at(i)) })
	}
	position := 0
	switch query.Anchor {
	case backend.AtPlayer:
		player := t.players[query.UserID]
		if player == nil || player.Entry(query.Board.Period) == nil {
			return window
		}
		var onBoard bool
		position, onBoard = find(ranking.KeyOf(game.Order, query.UserID, player.Entry(query.Board.Period)))
		if !onBoard {
			return window
		}
	case backend.AtKey:
		position, _ = find(query.Key)
		window.Ahead = position
	}
	start := query.Start(window.Total, position)
	if start >= window.Total || query.Size == 0 {
		return window
	}
	first := at(start)
	window.Start, window.TieStart, window.TieEnd = start, start, start+1
	window.Players = make([]*backend.Player, 0, min(query.Size, window.Total-start))
	keys.Ascend(first, func(key backend.Key) bool {
		window.Players = append(window.Players, t.players[ranking.UserOf(key)])
		return len(window.Players) < query.Size
	})
	if game.Ties == backend.SharedRank {
		from, to := ranking.TieBounds(game.Order, first)
		window.TieStart, _ = find(from)
		window.TieEnd, _ = find(to)
	}
	return window
}
