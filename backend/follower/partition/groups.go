package partition

import (
	"context"
	"maps"
	"math"
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// groups answers a query of a table of groups. A group's members are in every partition, so this reads all
// the tallies of each and adds them up. That is why such a game cannot rank groups by their best few.
func (a *attempt) groups(ctx context.Context, query backend.Query) (backend.Window, error) {
	readings, err := a.scatter(ctx, one(backend.Query{Board: query.Board, Size: math.MaxInt32}))
	if err != nil {
		return backend.Window{}, err
	}
	sums := map[string]*backend.Tally{}
	for _, reading := range readings {
		for _, tally := range reading.Windows[0].Tallies {
			sums[tally.ID] = ranking.AddTallies(sums[tally.ID], tally)
		}
	}
	table := ranking.SortGroups(a.game, query.Board.Period, slices.Collect(maps.Values(sums)))
	return ranking.GroupWindow(table, query), nil
}
