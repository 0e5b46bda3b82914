package scores

import (
	"context"
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// A tier is a band of scores, and so a run of consecutive entries on a board that already exists. It
// needs no board of its own, only the positions of its two ends.

// boundaryQueries asks where each band starts and ends.
func boundaryQueries(bands []ranking.Band) []backend.Query {
	queries := make([]backend.Query, 0, 2*len(bands))
	for _, band := range bands {
		queries = append(queries, backend.Query{Anchor: backend.AtKey, Key: band.Start}, backend.Query{Anchor: backend.AtKey, Key: band.End})
	}
	return queries
}

// placeInTier adds a standing's tier, given the answers to boundaryQueries.
func placeInTier(standing *backend.Standing, bands []ranking.Band, boundaries []backend.Window) {
	for i, band := range bands {
		if band.Holds(standing.Score.Units) {
			start, end := boundaries[2*i].Ahead, boundaries[2*i+1].Ahead
			standing.Tier, standing.TierRank, standing.TierTotal = band.Name, max(1, standing.Rank-start), end-start
		}
	}
}

func (s *Service) bandsOf(ctx context.Context, gameID string) ([]ranking.Band, error) {
	game, err := s.Game(ctx, gameID)
	if err != nil {
		return nil, err
	}
	return ranking.Bands(game), nil
}

// Tiers implements backend.Tiered.
func (s *Service) Tiers(ctx context.Context, view backend.View) (backend.TierCounts, error) {
	bands, err := s.bandsOf(ctx, view.GameID)
	if err != nil {
		return backend.TierCounts{}, err
	}
	v, err := s.view(ctx, view, append(boundaryQueries(bands), backend.Query{})...)
	if err != nil {
		return backend.TierCounts{}, err
	}
	counts := backend.TierCounts{Tiers: make([]backend.TierCount, len(bands)), Total: v.windows[0].Total, PeriodInfo: v.info()}
	for i, band := range bands {
		counts.Tiers[i] = backend.TierCount{Tier: band.Tier, Count: v.windows[2*i+1].Ahead - v.windows[2*i].Ahead}
	}
	return counts, nil
}

// TierTable implements backend.Tiered.
func (s *Service) TierTable(ctx context.Context, view backend.View, name string, page backend.Page) (backend.Table, error) {
	bands, err := s.bandsOf(ctx, view.GameID)
	if err != nil {
		return backend.Table{}, err
	}
	i := slices.IndexFunc(bands, func(band ranking.Band) bool { return ranking.Comparable(band.Name) == ranking.Comparable(name) })
	if i < 0 {
		return backend.Table{}, backend.ErrUnknownTier
	}
	v, err := s.view(ctx, view,
		backend.Query{Anchor: backend.AtKey, Key: bands[i].Start, Offset: page.Offset, Size: page.Size},
		backend.Query{Anchor: backend.AtKey, Key: bands[i].End})
	if err != nil {
		return backend.Table{}, err
	}
	table, start := v.table(), v.windows[0].Ahead
	table.Total = v.windows[1].Ahead - start
	table.Entries = slices.DeleteFunc(table.Entries, func(row backend.Row) bool { return !bands[i].Holds(row.Score.Units) })
	for i := range table.Entries {
		table.Entries[i].Rank -= start
	}
	return table, nil
}
