package boards

import (
	"context"
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// A tier is a band of scores, and so a run of consecutive entries on a board that already exists. It
// needs no board of its own, only the positions of its two ends.

// TierCounts lists a board's tiers, best first. Total also counts those who are in none.
type TierCounts struct {
	Tiers []TierCount `json:"tiers"`
	Total int         `json:"total"`
	PeriodInfo
}

// TierCount is a tier with its number of players.
type TierCount struct {
	backend.Tier
	Count int `json:"count"`
}

// boundaryQueries asks where each band starts and ends.
func (r *reader) boundaryQueries(bands []ranking.Band) []backend.Query {
	var queries []backend.Query
	for _, band := range bands {
		queries = append(queries,
			backend.Query{Board: r.board, Anchor: backend.AtKey, Key: band.Start},
			backend.Query{Board: r.board, Anchor: backend.AtKey, Key: band.End})
	}
	return queries
}

// placeInTier adds a standing's tier, given the answers to boundaryQueries.
func (s *Standing) placeInTier(bands []ranking.Band, boundaries []backend.Window) {
	for i, band := range bands {
		if band.Holds(s.Score.Units) {
			start, end := boundaries[2*i].Ahead, boundaries[2*i+1].Ahead
			s.Tier, s.TierRank, s.TierTotal = band.Name, max(1, s.Rank-start), end-start
		}
	}
}

// Tiers counts the players in each tier.
func (s *Service) Tiers(ctx context.Context, view View) (TierCounts, error) {
	return withBoard(ctx, s, view, func(r *reader) (TierCounts, error) {
		bands := ranking.Bands(r.game)
		found, err := r.query(ctx, append(r.boundaryQueries(bands), r.pageQuery(Page{}))...)
		if err != nil {
			return TierCounts{}, err
		}
		counts := TierCounts{Tiers: make([]TierCount, len(bands)), Total: found.windows[0].Total, PeriodInfo: r.periodInfo(found)}
		for i, band := range bands {
			counts.Tiers[i] = TierCount{Tier: band.Tier, Count: found.windows[2*i+1].Ahead - found.windows[2*i].Ahead}
		}
		return counts, nil
	})
}

// TierTable numbers a tier's players from 1.
func (s *Service) TierTable(ctx context.Context, view View, name string, page Page) (Table, error) {
	return withBoard(ctx, s, view, func(r *reader) (Table, error) {
		bands := ranking.Bands(r.game)
		i := slices.IndexFunc(bands, func(band ranking.Band) bool { return ranking.Comparable(band.Name) == ranking.Comparable(name) })
		if i < 0 {
			return Table{}, backend.ErrUnknownTier
		}
		queries := r.boundaryQueries(bands[i : i+1])
		queries[0].Offset, queries[0].Size = page.Offset, page.Size
		found, err := r.rowQuery(ctx, queries...)
		if err != nil {
			return Table{}, err
		}
		table, start := r.table(found), found.windows[0].Ahead
		table.Total = found.windows[1].Ahead - start
		table.Entries = slices.DeleteFunc(table.Entries, func(row ranking.Row) bool { return !bands[i].Holds(row.Score.Units) })
		for i := range table.Entries {
			table.Entries[i].Rank -= start
		}
		return table, nil
	})
}
