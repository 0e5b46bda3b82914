package boards

import (
	"context"
	"math"

	"ladder/backend"
	"ladder/backend/ranking"
)

// GroupTable is part of a table of groups.
type GroupTable struct {
	Entries []ranking.GroupRow `json:"entries"`
	Total   int                `json:"total"`
	Frozen  bool               `json:"frozen"`
	PeriodInfo
}

// GroupStanding is one group's place in its table.
type GroupStanding struct {
	ranking.GroupRow
	Offset int `json:"offset"` // how many rows come before the group's
	Total  int `json:"total"`
	PeriodInfo
}

func (r *reader) groupsQuery(kind backend.GroupKind, page Page) backend.Query {
	return backend.Query{Board: ranking.TableOf(kind, r.span.Period), Offset: page.Offset, Size: page.Size}
}

// wholeTable is a page with every row.
var wholeTable = Page{Size: math.MaxInt32}

// readGroups answers queries of the tables of groups, from wherever those are kept.
func (r *reader) readGroups(ctx context.Context, queries ...backend.Query) (answer, error) {
	if r.leftRanks {
		return r.readFiltered(ctx, filter{tables: true}, queries)
	}
	reading, err := r.tracker.Read(ctx, backend.Request{Queries: queries})
	return answer{windows: reading.Windows, frozen: reading.FrozenAt != 0}, err
}

func (r *reader) groupRows(window backend.Window) []ranking.GroupRow {
	return ranking.GroupRows(r.game, r.span.Period, window)
}

func (r *reader) groupTable(found answer) GroupTable {
	window := found.windows[0]
	return GroupTable{Entries: r.groupRows(window), Total: window.Total, Frozen: found.frozen, PeriodInfo: r.periodInfo(found)}
}

// Groups returns a page of the table of one kind of group, in a view's period.
func (s *Service) Groups(ctx context.Context, view View, kind backend.GroupKind, page Page) (GroupTable, error) {
	view.ofGroups = true
	return withBoard(ctx, s, view, func(r *reader) (GroupTable, error) {
		found, err := r.readGroups(ctx, r.groupsQuery(kind, page))
		if err != nil {
			return GroupTable{}, err
		}
		return r.groupTable(found), nil
	})
}

// GroupCounts says how many groups of each kind a view's period has, and so which tables are worth showing.
func (s *Service) GroupCounts(ctx context.Context, view View) (map[backend.GroupKind]int, error) {
	return withReader(ctx, s, view, func(r *reader) (map[backend.GroupKind]int, error) {
		var queries []backend.Query
		for _, kind := range backend.GroupKinds {
			queries = append(queries, r.groupsQuery(kind, Page{}))
		}
		found, err := r.readGroups(ctx, queries...)
		counts := map[backend.GroupKind]int{}
		for i, window := range found.windows {
			counts[backend.GroupKinds[i]] = window.Total
		}
		return counts, err
	})
}

// GroupStanding returns the place of a view's group in its table, or fails with ErrUnknownGroup.
func (s *Service) GroupStanding(ctx context.Context, view View) (GroupStanding, error) {
	return withBoard(ctx, s, view, func(r *reader) (GroupStanding, error) {
		table := ranking.TableOf(r.group.Kind, r.span.Period)
		found, err := r.readGroups(ctx, backend.PlayerQuery(table, ranking.TallyID(r.game.Order, r.group)))
		if err != nil {
			return GroupStanding{}, err
		}
		window := found.windows[0]
		if len(window.Tallies) == 0 {
			return GroupStanding{}, backend.ErrUnknownGroup.With(r.group.Name)
		}
		return GroupStanding{r.groupRows(window)[0], window.Start, window.Total, r.periodInfo(found)}, nil
	})
}

// groupTables makes the tables of groups that the ranks do not have, from everyone who is in a group.
type groupTables struct {
	reader  *reader
	players map[string]*backend.Player
	sorted  map[backend.Board][]*backend.Tally // those that have been made since the last change
}

func newGroupTables(r *reader) *groupTables {
	return &groupTables{reader: r, players: map[string]*backend.Player{}, sorted: map[backend.Board][]*backend.Tally{}}
}

func (g *groupTables) put(player *backend.Player) {
	g.remove(player.UserID)
	if g.reader.isRanked(player) && player.Groups != (backend.Groups{}) {
		g.players[player.UserID] = player
	}
}

func (g *groupTables) remove(userID string) {
	delete(g.players, userID)
	clear(g.sorted)
}

func (g *groupTables) isWhole() bool { return true }

func (g *groupTables) size() int { return len(g.players) }

func (g *groupTables) read(_ context.Context, game *backend.Game, queries []backend.Query) ([]backend.Window, error) {
	if len(g.sorted) == 0 {
		for _, kind := range backend.GroupKinds {
			tallier := ranking.NewTallier(game, g.reader.service.layout, kind, g.reader.span.Period)
			for _, player := range g.players {
				tallier.Add(player)
			}
			g.sorted[ranking.TableOf(kind, g.reader.span.Period)] = tallier.Table()
		}
	}
	windows := make([]backend.Window, len(queries))
	for i, query := range queries {
		windows[i] = ranking.GroupWindow(g.sorted[query.Board], query)
	}
	return windows, nil
}
