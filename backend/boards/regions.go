package boards

import (
	"context"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// RegionLeaders lists every region with its best player.
type RegionLeaders struct {
	Regions []RegionLeader `json:"regions"`
	PeriodInfo
}

// RegionLeader is one region's line.
type RegionLeader struct {
	Region string       `json:"region_id"`
	Rank   int          `json:"rank,omitempty"` // of its leader among the other regions' leaders
	Total  int          `json:"total"`
	Leader *ranking.Row `json:"leader"`
	AsOf   time.Time    `json:"as_of,omitzero"`
}

// Leaders returns the best player of each region in a view's period. It lists the regions as they are
// configured, or else by rank with the vacant ones last.
func (s *Service) Leaders(ctx context.Context, view View, byRank bool) (RegionLeaders, error) {
	return withReader(ctx, s, view, func(r *reader) (RegionLeaders, error) {
		lines, players, err := r.readLeaders(ctx)
		if err != nil {
			return RegionLeaders{}, err
		}
		ids := s.layout.Regions.IDs
		var ranked []RegionLeader
		for _, row := range r.rows(backend.Window{Players: ranking.Sort(r.game, r.span.Period, players)}) {
			line := &lines[slices.Index(ids, row.Region)]
			line.Rank = row.Rank
			ranked = append(ranked, *line)
		}
		if byRank {
			vacant := slices.DeleteFunc(lines, func(line RegionLeader) bool { return line.Leader != nil })
			lines = append(ranked, vacant...)
		}
		return RegionLeaders{Regions: lines, PeriodInfo: r.periodInfo(answer{})}, nil
	})
}

// readLeaders returns a line without a rank for each region, and the players who lead them.
func (r *reader) readLeaders(ctx context.Context) (lines []RegionLeader, players []*backend.Player, err error) {
	var regions []backend.Group
	var request backend.Request
	for _, id := range r.service.layout.Regions.IDs {
		region := backend.Group{Kind: backend.Region, Name: id}
		regions = append(regions, region)
		request.Queries = append(request.Queries, backend.Query{Board: ranking.BoardOf(region, r.span.Period), Size: 1})
	}
	var kept, computed backend.Reading
	var board *filtered
	if slices.ContainsFunc(regions, func(region backend.Group) bool { return !r.isKept(region) }) {
		if board, err = r.filteredBoard(ctx, filter{group: backend.Group{Kind: backend.Region}, leaders: true}); err != nil {
			return nil, nil, err
		}
		computed, err = board.ranks.Read(ctx, r.game, request)
	}
	if err == nil && !r.expired {
		kept, err = r.tracker.Read(ctx, request)
	}
	if err != nil {
		return nil, nil, err
	}
	for i, region := range regions {
		line := RegionLeader{Region: region.Name}
		var window backend.Window
		if r.isKept(region) {
			window = kept.Windows[i]
			line.Total = window.Total
		} else {
			window = computed.Windows[i]
			line.Total, line.AsOf = board.totals[region.Name], board.asOf
		}
		line.Leader = r.leaderOf(window)
		lines = append(lines, line)
		players = append(players, window.Players...)
	}
	return lines, players, nil
}

// RegionUse counts how one regional board's reads were answered.
type RegionUse struct {
	Region    string             `json:"region_id"`
	Dimension calendar.Dimension `json:"dimension"`
	Kept      int64              `json:"kept"` // from a board that is kept on every write
	Hits      int64              `json:"hits"`
	Misses    int64              `json:"misses"`
}

// note counts a read of a filtered board.
func (u *RegionUse) note(hit bool) {
	if hit {
		u.Hits++
	} else {
		u.Misses++
	}
}
