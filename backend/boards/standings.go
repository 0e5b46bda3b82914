package boards

import (
	"context"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// Standing is one player's place on a board.
type Standing struct {
	ranking.Row
	// Offset is how many rows come before the player's. Where ties are shared, the rank does not tell.
	Offset     int             `json:"offset"`
	Total      int             `json:"total"`
	Percentile backend.Decimal `json:"percentile"`
	Tier       string          `json:"tier,omitempty"`
	TierRank   int             `json:"tier_rank,omitempty"`
	TierTotal  int             `json:"tier_total,omitempty"`
	PeriodInfo
	// The player's place within their group of the kind that the view compares.
	GroupRank  int `json:"-"`
	GroupTotal int `json:"-"`
}

// Standings returns nil for each person who is not on the board. Of a person it needs the id, and the
// group of the kind that the view compares.
func (s *Service) Standings(ctx context.Context, view View, people []backend.Person) ([]*Standing, error) {
	return withReader(ctx, s, view, func(r *reader) ([]*Standing, error) {
		bands := ranking.Bands(r.game)
		queries := r.boundaryQueries(bands)
		for _, person := range people {
			queries = append(queries, backend.PlayerQuery(r.board, person.UserID))
		}
		if view.Compare != "" {
			for _, person := range people {
				queries = append(queries, backend.PlayerQuery(ranking.BoardOf(person.Group(view.Compare), r.span.Period), person.UserID))
			}
		}
		found, err := r.query(ctx, queries...)
		if err != nil {
			return nil, err
		}
		boundaries, places := found.windows[:2*len(bands)], found.windows[2*len(bands):]
		standings := make([]*Standing, len(people))
		for i, place := range places[:len(people)] {
			if len(place.Players) == 0 {
				continue
			}
			numbering := ranking.NumberFrom(r.game, r.span.Period, place.Start, place.TieStart)
			standing := &Standing{
				Row: numbering.Next(place.Players[0]), Offset: place.Start, Total: place.Total,
				Percentile: ranking.PercentileOf(place), PeriodInfo: r.periodInfo(found),
			}
			standing.placeInTier(bands, boundaries)
			if view.Compare != "" {
				inGroup := places[len(people)+i]
				standing.GroupRank, standing.GroupTotal = inGroup.TieStart+1, inGroup.Total
			}
			standings[i] = standing
		}
		return standings, nil
	})
}

// Profile returns a player's standing in the view's dimension, or in all if it names none.
func (s *Service) Profile(ctx context.Context, view View, userID string) (map[calendar.Dimension]*Standing, error) {
	dimensions := []calendar.Dimension{view.Dimension}
	if view.Dimension == "" {
		game, err := s.options.Followers.Game(ctx, view.GameID)
		if err != nil {
			return nil, err
		}
		dimensions = s.layout.Dimensions(game)
	}
	profile := make(map[calendar.Dimension]*Standing, len(dimensions))
	for _, dimension := range dimensions {
		view.Dimension = dimension
		standings, err := s.Standings(ctx, view, []backend.Person{{UserID: userID}})
		if err != nil {
			return nil, err
		}
		profile[dimension] = standings[0]
	}
	return profile, nil
}
