package scores

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/ranking"
)

// expiryMargin is how long before a board expires it stops being read, in case the clocks disagree.
const expiryMargin = time.Minute

// spanOf returns the period that a view asks for.
func (l *lane) spanOf(game *backend.Game, view backend.View) (ranking.Span, error) {
	dimension, dimensions := cmp.Or(view.Dimension, backend.AllTime), game.KeptDimensions(l.Periods)
	if !slices.Contains(dimensions, dimension) {
		return ranking.Span{}, backend.ErrNotOneOf.On("dimension", fmt.Sprint(dimensions), dimension)
	}
	if view.Date != "" {
		date, problem := ranking.ParseDate("date", view.Date)
		if problem != nil {
			return ranking.Span{}, problem
		}
		return ranking.SpanOn(dimension, date, ranking.ZoneOf(game)), nil
	}
	if dimension == backend.AllTime {
		return ranking.Always, nil
	}
	return ranking.SpanAt(dimension, l.Clock(), ranking.ZoneOf(game)), nil
}

// viewing is the answer to some queries of one view.
type viewing struct {
	game    *backend.Game
	span    ranking.Span
	windows []backend.Window
	frozen  bool
	asOf    time.Time
}

func (v viewing) info() backend.PeriodInfo {
	info := v.span.Info()
	info.AsOf = v.asOf
	return info
}

func (v viewing) table() backend.Table {
	table := tableOf(v.game, v.span, v.windows[0], v.frozen)
	table.AsOf = v.asOf
	return table
}

func (l *lane) hasExpired(span ranking.Span) bool {
	return span.Period != backend.Forever && span.ExpiredAt(l.Clock().Add(expiryMargin))
}

// view answers queries, whose boards it fills in, from the ranks, the archive or a filtered board.
func (s *Service) view(ctx context.Context, view backend.View, queries ...backend.Query) (viewing, error) {
	return onLane(ctx, s, view.GameID, func(l *lane) (viewing, error) {
		game := l.now().head.Game
		span, err := l.spanOf(game, view)
		if err != nil {
			return viewing{}, err
		}
		board := backend.Board{Scope: backend.Global, Period: span.Period}
		if view.Region != "" {
			if !slices.Contains(s.Regions.IDs, view.Region) {
				return viewing{}, backend.ErrUnknownRegion.With(view.Region)
			}
			board.Scope = ranking.RegionScope(view.Region)
		}
		for i := range queries {
			queries[i].Board = board
		}
		v, request := viewing{game: game, span: span, frozen: game.FrozenAt != 0}, backend.Request{Queries: queries}
		var reading backend.Reading
		switch {
		case view.Region != "" && !l.keeps(view.Region, span):
			var cold *filtered
			if cold, err = l.filteredBoard(ctx, span, view.Region); err == nil {
				reading, err = cold.ranks.Read(ctx, game, request)
				v.asOf = cold.asOf
			}
		case l.hasExpired(span):
			reading.Windows, err = l.archived(ctx, span, queries)
		default:
			if view.Region != "" {
				s.filtered.count(view.Region, span.Dimension, func(use *backend.RegionUse) { use.Kept++ })
			}
			v.game, reading, err = l.read(ctx, request)
			v.frozen = reading.FrozenAt != 0
		}
		v.windows = reading.Windows
		return v, err
	})
}

// Table implements backend.Boards.
func (s *Service) Table(ctx context.Context, view backend.View, page backend.Page) (backend.Table, error) {
	v, err := s.view(ctx, view, backend.Query{Offset: page.Offset, Size: page.Size})
	if err != nil {
		return backend.Table{}, err
	}
	return v.table(), nil
}

// Around implements backend.Boards.
func (s *Service) Around(ctx context.Context, view backend.View, userID string, size int) (backend.Table, error) {
	v, err := s.view(ctx, view, backend.Query{Anchor: backend.AtPlayer, UserID: userID, Size: size})
	if err != nil {
		return backend.Table{}, err
	}
	if len(v.windows[0].Players) == 0 {
		return backend.Table{}, backend.ErrNotRanked
	}
	return v.table(), nil
}

// Standings implements backend.Boards.
func (s *Service) Standings(ctx context.Context, view backend.View, userIDs []string) ([]*backend.Standing, error) {
	bands, err := s.bandsOf(ctx, view.GameID)
	if err != nil {
		return nil, err
	}
	v, err := s.view(ctx, view, append(playerQueries(backend.Board{}, userIDs), boundaryQueries(bands)...)...)
	if err != nil {
		return nil, err
	}
	standings := make([]*backend.Standing, len(userIDs))
	for i := range standings {
		if standings[i] = standingOf(v.game, v.span, v.windows[i]); standings[i] != nil {
			standings[i].AsOf = v.asOf
			placeInTier(standings[i], bands, v.windows[len(userIDs):])
		}
	}
	return standings, nil
}

// Players implements backend.Boards.
func (s *Service) Players(ctx context.Context, view backend.View, userIDs []string) (backend.Table, error) {
	userIDs = slices.Compact(slices.Sorted(slices.Values(userIDs)))
	v, err := s.view(ctx, view, playerQueries(backend.Board{}, userIDs)...)
	if err != nil {
		return backend.Table{}, err
	}
	slices.SortFunc(v.windows, func(a, b backend.Window) int { return cmp.Compare(a.Start, b.Start) })
	table := v.table()
	for _, window := range v.windows[1:] {
		table.Entries = append(table.Entries, ranking.Rows(v.game, v.span.Period, window)...)
	}
	return table, nil
}

// Profile implements backend.Boards.
func (s *Service) Profile(ctx context.Context, view backend.View, userID string) (map[backend.Dimension]*backend.Standing, error) {
	dimensions := []backend.Dimension{view.Dimension}
	if view.Dimension == "" {
		l, err := s.lane(ctx, view.GameID)
		if err != nil {
			return nil, err
		}
		dimensions = l.now().head.Game.KeptDimensions(l.Periods)
	}
	profile := make(map[backend.Dimension]*backend.Standing, len(dimensions))
	for _, view.Dimension = range dimensions {
		standings, err := s.Standings(ctx, view, []string{userID})
		if err != nil {
			return nil, err
		}
		profile[view.Dimension] = standings[0]
	}
	return profile, nil
}
