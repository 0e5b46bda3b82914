// Package memory keeps ranks in memory: a B-tree for each board, under one RWMutex.
package memory

import (
	"context"
	"sort"
	"sync"

	"github.com/tidwall/btree"

	"ladder/backend"
	"ladder/backend/lib/packed"
	"ladder/backend/ranking"
)

// Store is a backend.Ranks. It ignores lifetimes: the stage that uses it has no periods.
type Store struct {
	mu    sync.RWMutex
	games map[edition]*tables
}

type edition struct {
	gameID string
	number int
}

type index = btree.BTreeG[backend.Key]

// tables is all that is kept for one game. Its zero value is readable, and empty.
type tables struct {
	cursor  backend.Cursor
	players packed.Map // by user id
	boards  map[backend.Board]*index
	tallies map[string]*backend.Tally
	parts   map[backend.PartID]backend.Part
}

// New returns an empty store.
func New() *Store { return &Store{games: map[edition]*tables{}} }

func (s *Store) tablesOf(game *backend.Game) *tables {
	if t := s.games[edition{game.ID, game.Edition}]; t != nil {
		return t
	}
	return &tables{}
}

// Load returns each user's state, or nil where there is none.
func (s *Store) Load(_ context.Context, game *backend.Game, userIDs []string) (backend.Mark, []*backend.Player, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	t := s.tablesOf(game)
	return backend.Mark{Cursor: t.cursor}, t.playersOf(userIDs), nil
}

func (t *tables) playersOf(userIDs []string) []*backend.Player {
	players := make([]*backend.Player, len(userIDs))
	for i, userID := range userIDs {
		players[i] = t.player(userID)
	}
	return players
}

// player returns a copy of a player, or nil.
func (t *tables) player(userID string) *backend.Player {
	item, found := t.players.Get(userID)
	if !found {
		return nil
	}
	return item.Player(userID)
}

func (t *tables) put(player *backend.Player) {
	if player.IsBlank() {
		t.players.Delete(player.UserID)
	} else {
		t.players.Set(player.UserID, packed.AppendPlayer(make([]byte, 0, 256), player))
	}
}

// Lookup returns parts and tallies, or nil where there is none.
func (s *Store) Lookup(_ context.Context, game *backend.Game, parts []backend.PartID, tallyIDs []string) (backend.Found, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	t := s.tablesOf(game)
	return backend.Found{Mark: backend.Mark{Cursor: t.cursor}, Parts: getEach(t.parts, parts), Tallies: getEach(t.tallies, tallyIDs)}, nil
}

func getEach[K comparable, V any](values map[K]V, keys []K) []V {
	found := make([]V, len(keys))
	for i, key := range keys {
		found[i] = values[key]
	}
	return found
}

func setUnlessBlank[K comparable, V any](values map[K]V, key K, value V, blank bool) {
	if blank {
		delete(values, key)
	} else {
		values[key] = value
	}
}

// scanBuckets makes one step of a scan about 6,000 players, and a millisecond or two.
const scanBuckets = 1000

// Scan returns some of the game's players. Its token is the bucket to go on from.
func (s *Store) Scan(_ context.Context, game *backend.Game, token uint64) (backend.Mark, []*backend.Player, uint64, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	t := s.tablesOf(game)
	next := int(token) + scanBuckets
	var players []*backend.Player
	for userID, item := range t.players.In(int(token), next) {
		players = append(players, item.Player(userID))
	}
	if next >= t.players.Buckets() {
		next = 0
	}
	return backend.Mark{Cursor: t.cursor}, players, uint64(next), nil
}

// Apply makes an update, and the read that is to follow it, under one lock.
func (s *Store) Apply(_ context.Context, game *backend.Game, update backend.Update) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.tablesOf(game)
	if t.cursor != update.From {
		return backend.ErrCursorMoved
	}
	if update.Clear || t.boards == nil {
		t = &tables{
			boards:  map[backend.Board]*index{},
			tallies: map[string]*backend.Tally{},
			parts:   map[backend.PartID]backend.Part{},
		}
		s.games[edition{game.ID, game.Edition}] = t
	}
	for _, player := range update.Players {
		t.put(player)
	}
	for board, change := range update.Boards {
		t.change(game.Order, board, change)
	}
	for _, tally := range update.Tallies {
		setUnlessBlank(t.tallies, tally.ID, tally, tally.IsBlank())
	}
	for id, part := range update.Parts {
		setUnlessBlank(t.parts, id, part, len(part) == 0)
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
		if request.Parts {
			t.addParts(ranking.PartKeys(game), reading.Windows[i].Players)
		}
	}
	return reading
}

// addParts gives each player some of their parts.
func (t *tables) addParts(keys []string, players []*backend.Player) {
	for _, player := range players {
		player.Parts = make(map[string]backend.Part, len(keys))
		for _, key := range keys {
			player.Parts[key] = t.parts[backend.PartID{UserID: player.UserID, Key: key}]
		}
	}
}

// keyOf returns the key that a query's player or group would have on its board, and the player if it is one.
func (t *tables) keyOf(game *backend.Game, query backend.Query) (_ backend.Key, _ *backend.Player, exists bool) {
	id, period := query.UserID, query.Board.Period
	if query.Board.Scope.HoldsGroups() {
		if tally := t.tallies[id]; tally != nil && tally.Total(period) != nil {
			return ranking.GroupKey(game, id, tally.Total(period)), nil, true
		}
	} else if player := t.player(id); player != nil && player.Entry(period) != nil {
		return ranking.KeyOf(game.Order, id, player.Entry(period)), player, true
	}
	return backend.Key{}, nil, false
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
	var first backend.Key
	var own *backend.Player
	switch query.Anchor {
	case backend.AtPlayer:
		var onBoard bool
		first, own, onBoard = t.keyOf(game, query)
		if onBoard {
			position, onBoard = find(first)
		}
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
	window.Start, window.TieStart, window.TieEnd = start, start, start+1
	if own != nil && query.Size == 1 { // as after every score, which is spared finding them again
		window.Players = []*backend.Player{own}
	} else {
		first = at(start)
		ids := idsFrom(keys, first, min(query.Size, window.Total-start))
		if query.Board.Scope.HoldsGroups() {
			window.Tallies = getEach(t.tallies, ids)
			return window
		}
		window.Players = t.playersOf(ids)
	}
	if game.Ties == backend.SharedRank {
		from, to := ranking.TieBounds(game.Order, first)
		window.TieStart, _ = find(from)
		window.TieEnd, _ = find(to)
	}
	return window
}

func idsFrom(keys *index, first backend.Key, count int) []string {
	ids := make([]string, 0, count)
	keys.Ascend(first, func(key backend.Key) bool {
		ids = append(ids, ranking.UserOf(key))
		return len(ids) < count
	})
	return ids
}
