package boards

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"ladder/backend"
	"ladder/backend/follower"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

// heldBack is what a frozen board lacks: the true state of everyone who has scored since the freeze.
// Laying it over the public board gives the true one, so a freeze copies nothing.
type heldBack struct {
	revision int64 // of the game whose rules they were folded by
	upTo     int64
	players  map[string]*backend.Player
	onPublic int // how many of them the public board shows
}

// TrueTable is the overall board with the scores that a freeze holds back.
func (s *Service) TrueTable(ctx context.Context, gameID string, page Page) (Table, error) {
	return withReader(ctx, s, View{GameID: gameID}, func(r *reader) (Table, error) {
		for {
			reading, err := r.tracker.Read(ctx, backend.Request{Queries: []backend.Query{r.pageQuery(page)}})
			if err != nil {
				return Table{}, err
			}
			if reading.FrozenAt == 0 {
				return r.table(answer{windows: reading.Windows}), nil
			}
			if table, ok, err := r.overlay(ctx, reading.Cursor, page); ok || err != nil {
				return table, err
			}
		}
	})
}

// overlay reports false if a fact changed the public board while it was at work.
func (r *reader) overlay(ctx context.Context, at backend.Cursor, page Page) (Table, bool, error) {
	held, err := r.heldBack(ctx, at)
	if err != nil {
		return Table{}, false, err
	}
	end := page.Offset + page.Size
	reading, err := r.tracker.Read(ctx, backend.Request{Queries: []backend.Query{r.pageQuery(Page{Size: end + held.onPublic})}})
	if err != nil {
		return Table{}, false, err
	}
	since := backend.Selection{Game: r.game.Key, After: at.Seq, UpTo: reading.Seq, Only: backend.Facts, Limit: 1}
	if facts, err := r.service.options.Log.Read(ctx, since); err != nil || len(facts) > 0 {
		return Table{}, false, err
	}
	public := reading.Windows[0]
	unchanged := slices.DeleteFunc(public.Players, func(p *backend.Player) bool { return held.players[p.UserID] != nil })
	sorted := ranking.Sort(r.game, r.span.Period, slices.AppendSeq(unchanged, maps.Values(held.players)))
	window := backend.Window{
		Total:   public.Total - held.onPublic + len(sorted) - len(unchanged),
		Players: sorted[:min(len(sorted), end)],
	}
	table := r.table(answer{windows: []backend.Window{window}, frozen: true})
	table.Entries = table.Entries[min(page.Offset, len(table.Entries)):]
	return table, true, nil
}

func (r *reader) heldBack(ctx context.Context, at backend.Cursor) (*heldBack, error) {
	cache, log := r.service.held.For(r.tracker), r.service.options.Log
	if held := cache.Load(); held != nil && held.upTo == at.Seq && held.revision == r.game.Revision {
		return held, nil
	}
	held := &heldBack{revision: r.game.Revision, upTo: at.Seq, players: map[string]*backend.Player{}}
	for score, err := range backend.Scan(ctx, log, backend.Selection{Game: r.game.Key, After: at.FrozenAt, UpTo: at.Seq, Only: backend.Scores}) {
		if err != nil {
			return nil, fmt.Errorf("read the scores that are held back: %w", err)
		}
		held.players[score.UserID] = nil
	}
	folder := ranking.FolderFor(r.game, r.span)
	for users := range slices.Chunk(slices.Collect(maps.Keys(held.players)), follower.StepSize) {
		records, err := lookup.ByUser(ctx, log, backend.Selection{Game: r.game.Key, Users: users, After: at.RoundStart, UpTo: at.Seq})
		if err != nil {
			return nil, err
		}
		for _, userID := range users {
			held.players[userID] = folder.Replay(userID, records[userID], 0)
			if public := folder.Replay(userID, records[userID], at.FrozenAt); !public.Hidden && !public.IsBlank() {
				held.onPublic++
			}
		}
	}
	cache.Store(held)
	return held, nil
}
