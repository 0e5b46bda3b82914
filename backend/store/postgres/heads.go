package postgres

import (
	"context"
	"math"
	"strings"
	"unicode/utf8"

	"ladder/backend"
	"ladder/backend/lib/batch"
)

// headReader finds heads by one column of the registry. The calls that gather during one query share the next, so
// work on thousands of games, as in an erasure or at the end of a period, does not cost a query for each.
type headReader[K comparable] struct {
	store  *Store
	column string
	nameOf func(*backend.Game) K
	calls  *batch.Queue[*headCall[K]]
}

type headCall[K comparable] struct {
	name K
	left <-chan struct{} // closed when the caller no longer waits
	done chan struct{}
	head backend.Head
	err  error
}

// headReaders has one for each way to name a game.
type headReaders struct {
	byID  *headReader[string]
	byKey *headReader[backend.GameKey]
}

func newHeadReaders(s *Store) headReaders {
	return headReaders{
		byID:  newHeadReader(s, "game_id", func(game *backend.Game) string { return game.ID }),
		byKey: newHeadReader(s, "id", func(game *backend.Game) backend.GameKey { return game.Key }),
	}
}

func newHeadReader[K comparable](s *Store, column string, nameOf func(*backend.Game) K) *headReader[K] {
	r := &headReader[K]{store: s, column: column, nameOf: nameOf}
	r.calls = batch.NewQueue(math.MaxInt, r.readAll)
	return r
}

// Head returns the head of one game's log, or ErrUnknownGame.
func (s *Store) Head(ctx context.Context, gameID string) (backend.Head, error) {
	if !utf8.ValidString(gameID) || strings.Contains(gameID, "\x00") { // PostgreSQL would refuse the others' calls too
		return backend.Head{}, backend.ErrUnknownGame
	}
	return s.heads.byID.read(ctx, gameID)
}

func (s *Store) headByKey(ctx context.Context, game backend.GameKey) (backend.Head, error) {
	return s.heads.byKey.read(ctx, game)
}

// read answers from a query that starts after the call.
func (r *headReader[K]) read(ctx context.Context, name K) (backend.Head, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	call := &headCall[K]{name: name, left: ctx.Done(), done: make(chan struct{})}
	r.calls.Add(call)
	select {
	case <-call.done:
		return call.head, call.err
	case <-ctx.Done():
		return backend.Head{}, unavailable(ctx.Err())
	}
}

func (r *headReader[K]) readAll(calls []*headCall[K]) {
	ctx, cancel := context.WithCancel(context.Background())
	go func() { // so that a database which hangs holds up no stop
		defer cancel()
		for _, call := range calls {
			<-call.left
		}
	}()
	names := make([]K, len(calls))
	for i, call := range calls {
		names[i] = call.name
	}
	heads, err := r.store.headsWhere(ctx, " WHERE "+r.column+" = ANY($1)", names)
	found := make(map[K]backend.Head, len(heads))
	for _, head := range heads {
		found[r.nameOf(head.Game)] = head
	}
	for _, call := range calls {
		call.head, call.err = found[call.name], err
		if err == nil && call.head.Game == nil {
			call.err = backend.ErrUnknownGame
		}
		close(call.done)
	}
}
