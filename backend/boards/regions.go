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
	Total  int          `json:"total"`
	Leader *ranking.Row `json:"leader"`
	AsOf   time.Time    `json:"as_of,omitzero"`
}

// Leaders returns the best player of each region in a view's period.
func (s *Service) Leaders(ctx context.Context, view View) (RegionLeaders, error) {
	return withReader(ctx, s, view, func(r *reader) (_ RegionLeaders, err error) {
		var regions []backend.Group
		var request backend.Request
		for _, id := range s.layout.Regions.IDs {
			region := backend.Group{Kind: backend.Region, Name: id}
			regions = append(regions, region)
			request.Queries = append(request.Queries, backend.Query{Board: ranking.BoardOf(region, r.span.Period), Size: 1})
		}
		var kept, computed backend.Reading
		var board *filtered
		if slices.ContainsFunc(regions, func(region backend.Group) bool { return !r.isKept(region) }) {
			if board, err = r.filteredBoard(ctx, filter{group: backend.Group{Kind: backend.Region}, leaders: true}); err != nil {
				return RegionLeaders{}, err
			}
			computed, err = board.ranks.Read(ctx, r.game, request)
		}
		if err == nil && !r.expired {
			kept, err = r.tracker.Read(ctx, request)
		}
		if err != nil {
			return RegionLeaders{}, err
		}
		leaders := RegionLeaders{PeriodInfo: r.periodInfo(answer{}), Regions: make([]RegionLeader, len(regions))}
		for i, region := range regions {
			if r.isKept(region) {
				leaders.Regions[i] = RegionLeader{region.Name, kept.Windows[i].Total, r.leaderOf(kept.Windows[i]), time.Time{}}
			} else {
				leaders.Regions[i] = RegionLeader{region.Name, board.totals[region.Name], r.leaderOf(computed.Windows[i]), board.asOf}
			}
		}
		return leaders, nil
	})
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
