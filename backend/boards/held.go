package boards

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"ladder/backend"
	"ladder/backend/follower"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

// heldBack is what a frozen board lacks: the true state of everyone whom the log has named since the freeze.
// Laying it over the public board gives the true one, so a freeze copies nothing. It is never modified once
// it is in the cache.
type heldBack struct {
	revision int64 // of the game whose rules they were folded by
	frozenAt int64
	upTo     int64
	players  map[string]*backend.Player
	onPublic map[string]bool // those of them whom the public board shows
}

// heldGroups are the true tables of groups under a freeze, once they have been asked for.
type heldGroups struct {
	mu     sync.Mutex
	tables *groupTables
	upTo   int64
}

func (g *heldGroups) forget() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.tables = nil
}

// TrueTable is the overall board with the scores that a freeze holds back.
func (s *Service) TrueTable(ctx context.Context, gameID string, page Page) (Table, error) {
	return withBoard(ctx, s, View{GameID: gameID}, func(r *reader) (Table, error) {
		for {
			reading, err := r.tracker.Read(ctx, r.withParts(r.pageQuery(page)))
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
	// The top of the public board is enough, unless held-back scores have moved some of its players down.
	window, reading, err := r.layOver(ctx, held, end, end)
	if err == nil && !r.needsNoMore(window, reading.Windows[0], end) {
		window, reading, err = r.layOver(ctx, held, end, end+len(held.onPublic))
	}
	if err != nil {
		return Table{}, false, err
	}
	if changed, err := r.hasFacts(ctx, at.Seq, reading.Seq); err != nil || changed {
		return Table{}, false, err
	}
	table := r.table(answer{windows: []backend.Window{window}, frozen: true})
	table.Entries = table.Entries[min(page.Offset, len(table.Entries)):]
	return table, true, nil
}

// layOver returns the first rows, up to end, of the held-back players and the top of the public board together.
func (r *reader) layOver(ctx context.Context, held *heldBack, end, publicRows int) (backend.Window, backend.Reading, error) {
	reading, err := r.tracker.Read(ctx, r.withParts(r.pageQuery(Page{Size: publicRows})))
	if err != nil {
		return backend.Window{}, reading, err
	}
	public := reading.Windows[0]
	unchanged := slices.DeleteFunc(slices.Clone(public.Players), func(p *backend.Player) bool { return held.players[p.UserID] != nil })
	sorted := ranking.Sort(r.game, r.span.Period, slices.AppendSeq(unchanged, maps.Values(held.players)))
	window := backend.Window{
		Total:   public.Total - len(held.onPublic) + len(sorted) - len(unchanged),
		Players: sorted[:min(len(sorted), end)],
	}
	return window, reading, nil
}

// needsNoMore reports whether nobody below the top of the public board can belong in the first rows of the true one.
func (r *reader) needsNoMore(rows, public backend.Window, end int) bool {
	if len(public.Players) == public.Total || end == 0 {
		return true
	}
	if len(rows.Players) < end || len(public.Players) < end {
		return false
	}
	keyOf := func(p *backend.Player) backend.Key {
		return ranking.KeyOf(r.game.Order, p.UserID, p.Entry(r.span.Period))
	}
	return ranking.Compare(r.game.Order, keyOf(rows.Players[end-1]), keyOf(public.Players[end-1])) <= 0
}

// hasFacts reports whether a stretch of the log has anything but scores, and so may change a frozen board.
func (r *reader) hasFacts(ctx context.Context, after, upTo int64) (bool, error) {
	facts, err := r.service.options.Log.Read(ctx, backend.Selection{Game: r.game.Key, After: after, UpTo: upTo, Only: backend.Facts, Limit: 1})
	return len(facts) > 0, err
}

// TrueGroups is a table of groups with the scores that a freeze holds back.
func (s *Service) TrueGroups(ctx context.Context, gameID string, kind backend.GroupKind, page Page) (GroupTable, error) {
	return withBoard(ctx, s, View{GameID: gameID, ofGroups: true}, func(r *reader) (GroupTable, error) {
		query := r.groupsQuery(kind, page)
		for {
			reading, err := r.tracker.Read(ctx, backend.Request{Queries: []backend.Query{query}})
			if err != nil {
				return GroupTable{}, err
			}
			if reading.FrozenAt == 0 {
				s.heldGroups.For(r.tracker).forget()
				return r.groupTable(answer{windows: reading.Windows}), nil
			}
			windows, err := r.overlayGroups(ctx, reading.Cursor, query)
			if err != nil {
				return GroupTable{}, err
			}
			if windows != nil {
				return r.groupTable(answer{windows: windows, frozen: true}), nil
			}
		}
	})
}

// overlayGroups returns nil if a correction or a setting changed the public board while it was at work. Until
// the next such change, it lays the held-back players over the same reading of all the others.
func (r *reader) overlayGroups(ctx context.Context, at backend.Cursor, query backend.Query) ([]backend.Window, error) {
	held, err := r.heldBack(ctx, at)
	if err != nil {
		return nil, err
	}
	groups := r.service.heldGroups.For(r.tracker)
	groups.mu.Lock()
	defer groups.mu.Unlock()
	if groups.tables == nil || groups.upTo < at.Seq {
		if groups.tables == nil || groups.upTo < at.Barrier() {
			if groups.tables, err = r.publicGroups(ctx, at); groups.tables == nil {
				return nil, err
			}
		}
		for _, player := range held.players {
			groups.tables.put(player)
		}
		groups.upTo = at.Seq
	}
	return groups.tables.read(ctx, r.game, []backend.Query{query})
}

// publicGroups reads every player. It returns nil if they changed meanwhile.
func (r *reader) publicGroups(ctx context.Context, at backend.Cursor) (*groupTables, error) {
	tables := newGroupTables(r)
	if err := r.service.scans.run(func() error { return r.tracker.EachPlayer(ctx, tables.put) }); err != nil {
		return nil, err
	}
	after, err := r.tracker.Read(ctx, backend.Request{})
	if err != nil || after.Barrier() != at.Barrier() {
		return nil, err
	}
	return tables, nil
}

// heldBack folds only the players whom the log has named since the last call, if it can.
func (r *reader) heldBack(ctx context.Context, at backend.Cursor) (*heldBack, error) {
	cache := r.service.held.For(r.tracker)
	last := cache.Load()
	held := &heldBack{
		revision: r.game.Revision, frozenAt: at.FrozenAt, upTo: at.Seq,
		players: map[string]*backend.Player{}, onPublic: map[string]bool{},
	}
	var named []string
	var continues bool
	if last != nil && last.revision == held.revision && last.frozenAt == held.frozenAt && last.upTo <= held.upTo {
		if last.upTo == held.upTo {
			return last, nil
		}
		named, continues = r.playersNamed(ctx, last.upTo, held.upTo)
	}
	if continues {
		held.players, held.onPublic = maps.Clone(last.players), maps.Clone(last.onPublic)
	} else {
		var err error
		if named, err = r.namedSinceFreeze(ctx, at); err != nil {
			return nil, err
		}
	}
	if err := r.foldHeld(ctx, at, named, held); err != nil {
		return nil, err
	}
	cache.Store(held)
	return held, nil
}

func (r *reader) namedSinceFreeze(ctx context.Context, at backend.Cursor) ([]string, error) {
	named := map[string]bool{}
	for record, err := range backend.Scan(ctx, r.service.options.Log, backend.Selection{Game: r.game.Key, After: at.FrozenAt, UpTo: at.Seq}) {
		if err != nil {
			return nil, fmt.Errorf("read the scores that are held back: %w", err)
		}
		if record.UserID != "" && !r.game.HoldsBack(record) {
			named[record.UserID] = true
		}
	}
	return slices.Collect(maps.Keys(named)), nil
}

// foldHeld gives held the true state of some players.
func (r *reader) foldHeld(ctx context.Context, at backend.Cursor, userIDs []string, held *heldBack) error {
	folder := ranking.FolderFor(r.game, r.span)
	for users := range slices.Chunk(userIDs, follower.StepSize) {
		records, err := lookup.ByUser(ctx, r.service.options.Log, backend.Selection{Game: r.game.Key, Users: users, After: at.RoundStart, UpTo: at.Seq})
		if err != nil {
			return err
		}
		for _, userID := range users {
			history := r.game.Shown(records[userID])
			held.players[userID] = folder.Replay(userID, history, 0)
			delete(held.onPublic, userID)
			if public := folder.Replay(userID, history, at.FrozenAt); r.isRanked(public) {
				held.onPublic[userID] = true
			}
		}
	}
	return nil
}
