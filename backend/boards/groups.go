package boards

import (
	"cmp"
	"context"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"ladder/backend"
	"ladder/backend/ranking"
)

// GroupRow is one line of a table of groups.
type GroupRow struct {
	Rank         int             `json:"rank"`
	Name         string          `json:"name"`
	Participants int64           `json:"participants"`
	Average      backend.Decimal `json:"average"`
}

// rankGroups ranks the groups of one kind by their exact averages, in the game's order. Of two that are
// level, the larger is first, and then the first by name.
func rankGroups(game *backend.Game, kind backend.GroupKind, tallies []backend.Tally) []GroupRow {
	type group struct {
		backend.Tally
		scope backend.Scope
		mean  *big.Rat
	}
	var groups []group
	for scope, tally := range mergeSpellings(kind, tallies) {
		groups = append(groups, group{tally, scope, tally.Mean()})
	}
	slices.SortFunc(groups, func(a, b group) int {
		byMean := a.mean.Cmp(b.mean)
		if game.Order == backend.Descending {
			byMean = -byMean
		}
		return cmp.Or(byMean, cmp.Compare(b.Players, a.Players), cmp.Compare(a.scope, b.scope))
	})
	rows := make([]GroupRow, len(groups))
	for i, g := range groups {
		rows[i] = GroupRow{Rank: i + 1, Name: g.Group.Name, Participants: g.Players, Average: rounded(game, g.mean)}
	}
	return rows
}

// mergeSpellings returns one tally for each named group of a kind. A group is spelt as most of its members
// spell it. Of two spellings that are as common, the earlier holds.
func mergeSpellings(kind backend.GroupKind, tallies []backend.Tally) map[backend.Scope]backend.Tally {
	commonestFirst := slices.SortedFunc(slices.Values(tallies), func(a, b backend.Tally) int {
		return cmp.Or(cmp.Compare(b.Players, a.Players), cmp.Compare(a.Seqs, b.Seqs), cmp.Compare(a.Group.Name, b.Group.Name))
	})
	merged := map[backend.Scope]backend.Tally{}
	for _, tally := range commonestFirst {
		if tally.Group.Kind != kind || tally.Group.Name == "" {
			continue
		}
		scope := ranking.ScopeOf(tally.Group)
		if commonest, found := merged[scope]; found {
			tally = commonest.Plus(tally)
		}
		merged[scope] = tally
	}
	return merged
}

// rounded shows a mean of scores with two more decimals than the scores have.
func rounded(game *backend.Game, mean *big.Rat) backend.Decimal {
	digits := strings.Replace(mean.FloatString(2), ".", "", 1)
	hundredths, _ := strconv.ParseInt(digits, 10, 64) // a hundred times the largest score still fits
	return backend.Decimal{Units: hundredths, Places: game.Decimals + 2}
}

// Stats describes a game's standing entries. The figures are nil while there are none.
type Stats struct {
	Participants int              `json:"participants"`
	Average      *backend.Decimal `json:"average"`
	Median       *backend.Decimal `json:"median"`
	Highest      *backend.Decimal `json:"highest"`
	Lowest       *backend.Decimal `json:"lowest"`
	Groups       []GroupRow       `json:"-"`
}

// Stats sums up a view that compares groups. It reads four entries and the tallies, whatever the board's size.
func (s *Service) Stats(ctx context.Context, view View) (Stats, error) {
	return withReader(ctx, s, view, func(r *reader) (Stats, error) {
		found, err := r.read(ctx, backend.Request{Tallies: true, Queries: []backend.Query{
			{Board: r.board, Size: 1},
			{Board: r.board, Anchor: backend.AtMiddle, Size: 2},
			{Board: r.board, Anchor: backend.AtBottom, Size: 1},
		}})
		if err != nil {
			return Stats{}, err
		}
		var all backend.Tally
		for _, tally := range found.tallies {
			if tally.Group.Kind == view.Compare {
				all = all.Plus(tally)
			}
		}
		// A partitioned game is not read at one moment, so each figure uses only what was read with it.
		if all.Players == 0 || slices.ContainsFunc(found.windows, func(w backend.Window) bool { return len(w.Players) == 0 }) {
			return Stats{Groups: []GroupRow{}}, nil
		}
		top, middle, bottom := found.windows[0], found.windows[1], found.windows[2]
		best, worst := r.scoreOf(top.Players[0]), r.scoreOf(bottom.Players[0])
		return Stats{
			Participants: top.Total,
			Average:      new(rounded(r.game, all.Mean())),
			Median:       new(rounded(r.game, r.median(middle))),
			Highest:      new(r.game.Points(max(best, worst))),
			Lowest:       new(r.game.Points(min(best, worst))),
			Groups:       rankGroups(r.game, view.Compare, found.tallies),
		}, nil
	})
}

func (r *reader) scoreOf(player *backend.Player) int64 { return player.Entry(r.span.Period).Score }

// median takes the window that starts at the middle of a board.
func (r *reader) median(middle backend.Window) *big.Rat {
	first := r.scoreOf(middle.Players[0])
	if middle.Total%2 == 1 || len(middle.Players) == 1 {
		return big.NewRat(first, 1)
	}
	return big.NewRat(first+r.scoreOf(middle.Players[1]), 2)
}
