package boards

import (
	"context"
	"maps"
	"slices"
	"time"

	"ladder/backend"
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
	view.ofGroups = true
	return withBoard(ctx, s, view, func(r *reader) (RegionLeaders, error) {
		regions := s.regions()
		kept, filtered, err := r.readTops(ctx, regions)
		if err != nil {
			return RegionLeaders{}, err
		}
		lines := make([]RegionLeader, len(regions))
		lineOf := map[*backend.Player]*RegionLeader{}
		for i, region := range regions {
			found := filtered
			if r.isKept(region) {
				found = kept
			}
			top := found.windows[i]
			lines[i] = RegionLeader{Region: region.Name, Total: top.Total, Leader: r.leaderOf(top), AsOf: found.asOf}
			if len(top.Players) > 0 {
				lineOf[top.Players[0]] = &lines[i]
			}
		}
		ranked := r.rankRegions(lineOf)
		if byRank {
			vacant := slices.DeleteFunc(lines, func(line RegionLeader) bool { return line.Leader != nil })
			lines = slices.Concat(ranked, vacant)
		}
		return RegionLeaders{Regions: lines, PeriodInfo: r.periodInfo(answer{})}, nil
	})
}

func (s *Service) regions() []backend.Group {
	regions := make([]backend.Group, len(s.layout.Regions.IDs))
	for i, id := range s.layout.Regions.IDs {
		regions[i] = backend.Group{Kind: backend.Region, Name: id}
	}
	return regions
}

// readTops asks the ranks and the filtered board for each region's first row, leaving out either if it has
// none of the regions.
func (r *reader) readTops(ctx context.Context, regions []backend.Group) (kept, filtered answer, err error) {
	queries := make([]backend.Query, len(regions))
	for i, region := range regions {
		queries[i] = backend.Query{Board: ranking.BoardOf(region, r.span.Period), Size: 1}
	}
	if slices.ContainsFunc(regions, func(region backend.Group) bool { return !r.isKept(region) }) {
		filtered, err = r.readFiltered(ctx, filter{leaders: true}, queries)
	}
	if err != nil || !slices.ContainsFunc(regions, r.isKept) {
		return kept, filtered, err
	}
	reading, err := r.tracker.Read(ctx, backend.Request{Queries: queries})
	return answer{windows: reading.Windows}, filtered, err
}

// rankRegions gives each line its leader's rank among the leaders, and returns copies of them in that order.
func (r *reader) rankRegions(lineOf map[*backend.Player]*RegionLeader) []RegionLeader {
	leaders := ranking.Sort(r.game, r.span.Period, slices.Collect(maps.Keys(lineOf)))
	ranked := make([]RegionLeader, len(leaders))
	for i, row := range r.rows(backend.Window{Players: leaders}) {
		line := lineOf[leaders[i]]
		line.Rank = row.Rank
		ranked[i] = *line
	}
	return ranked
}
