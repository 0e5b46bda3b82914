package scores

import (
	"context"
	"maps"
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// heldBack is what a frozen board lacks: the true state of everyone who has scored since the freeze.
// Laying it over the public board gives the true one, so a freeze copies nothing.
type heldBack struct {
	upTo     int64
	players  map[string]*backend.Player
	onPublic int // how many of them the public board shows
}

// TrueTable implements backend.Ledger.
func (s *Service) TrueTable(ctx context.Context, gameID string, page backend.Page) (backend.Table, error) {
	return onLane(ctx, s, gameID, func(l *lane) (backend.Table, error) {
		for {
			game, reading, err := l.read(ctx, backend.Request{Queries: []backend.Query{pageQuery(backend.Overall, page)}})
			if err != nil {
				return backend.Table{}, err
			}
			if reading.FrozenAt == 0 {
				return tableOf(game, ranking.Always, reading.Windows[0], false), nil
			}
			if table, ok, err := l.overlay(ctx, game, reading.Cursor, page); ok || err != nil {
				return table, err
			}
		}
	})
}

// overlay reports false if a fact changed the public board while it was at work.
func (l *lane) overlay(ctx context.Context, game *backend.Game, at backend.Cursor, page backend.Page) (backend.Table, bool, error) {
	held, err := l.heldBack(ctx, game, at)
	if err != nil {
		return backend.Table{}, false, err
	}
	top := backend.Page{Size: page.Offset + page.Size + held.onPublic}
	_, reading, err := l.read(ctx, backend.Request{Queries: []backend.Query{pageQuery(backend.Overall, top)}})
	if err != nil {
		return backend.Table{}, false, err
	}
	facts, err := l.Log.Read(ctx, backend.Selection{Game: l.key, After: at.Seq, UpTo: reading.Seq, Only: backend.Facts, Limit: 1})
	if err != nil || len(facts) > 0 {
		return backend.Table{}, false, err
	}
	public := reading.Windows[0]
	players := slices.DeleteFunc(public.Players, func(p *backend.Player) bool { return held.players[p.UserID] != nil })
	placed := ranking.Sort(game, backend.Forever, slices.AppendSeq(players, maps.Values(held.players)))

	window := backend.Window{Total: public.Total - held.onPublic + len(placed) - len(players)}
	for _, p := range placed[:min(len(placed), page.Offset+page.Size)] {
		window.Players = append(window.Players, p.Player)
	}
	table := tableOf(game, ranking.Always, window, true)
	table.Entries = table.Entries[min(page.Offset, len(table.Entries)):]
	return table, true, nil
}

func (l *lane) heldBack(ctx context.Context, game *backend.Game, at backend.Cursor) (*heldBack, error) {
	if held := l.held.Load(); held != nil && held.upTo == at.Seq {
		return held, nil
	}
	held := &heldBack{upTo: at.Seq, players: map[string]*backend.Player{}}
	for score, err := range backend.Scan(ctx, l.Log, backend.Selection{Game: l.key, After: at.FrozenAt, UpTo: at.Seq, Only: backend.Scores}) {
		if err != nil {
			return nil, err
		}
		held.players[score.UserID] = nil
	}
	folder := ranking.FolderFor(game, ranking.Always)
	for users := range slices.Chunk(slices.Collect(maps.Keys(held.players)), stepSize) {
		histories, err := l.histories(ctx, users, at.RoundStart, at.Seq)
		if err != nil {
			return nil, err
		}
		for _, userID := range users {
			held.players[userID] = folder.Replay(userID, histories[userID], 0)
			if public := folder.Replay(userID, histories[userID], at.FrozenAt); !public.Hidden && !public.IsBlank() {
				held.onPublic++
			}
		}
	}
	l.held.Store(held)
	return held, nil
}
