package boards

import (
	"context"
	"math/big"
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Stats describes a game's standing entries. The figures are nil while there are none.
type Stats struct {
	Participants int                  `json:"participants"`
	Average      *backend.LongDecimal `json:"average"`
	Median       *backend.LongDecimal `json:"median"`
	Highest      *backend.Decimal     `json:"highest"`
	Lowest       *backend.Decimal     `json:"lowest"`
	Groups       []ranking.GroupRow   `json:"-"`
}

// Stats sums up a game's overall board, and ranks the groups that a view compares. It reads four entries,
// whatever the board's size.
func (s *Service) Stats(ctx context.Context, view View) (Stats, error) {
	return withReader(ctx, s, View{GameID: view.GameID}, func(r *reader) (Stats, error) {
		reading, err := r.tracker.Read(ctx, backend.Request{Queries: []backend.Query{
			{Board: r.board, Size: 1},
			{Board: r.board, Anchor: backend.AtMiddle, Size: 2},
			{Board: r.board, Anchor: backend.AtBottom, Size: 1},
			r.groupsQuery(view.Compare, wholeTable),
		}})
		if err != nil {
			return Stats{}, err
		}
		// A partitioned game is not read at one moment, so each figure uses only what was read with it.
		isEmpty := func(w backend.Window) bool { return len(w.Players) == 0 }
		if reading.Overall.Count == 0 || slices.ContainsFunc(reading.Windows[:3], isEmpty) {
			return Stats{}, nil
		}
		top, middle, bottom, groups := reading.Windows[0], reading.Windows[1], reading.Windows[2], reading.Windows[3]
		best, worst := r.scoreOf(top.Players[0]), r.scoreOf(bottom.Players[0])
		return Stats{
			Participants: top.Total,
			Average:      new(ranking.Rounded(r.game, reading.Overall.Mean())),
			Median:       new(ranking.Rounded(r.game, r.median(middle))),
			Highest:      new(r.game.Points(max(best, worst))),
			Lowest:       new(r.game.Points(min(best, worst))),
			Groups:       r.groupRows(groups),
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
