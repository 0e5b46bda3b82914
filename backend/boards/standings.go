package boards

import (
	"context"
	"slices"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/lookup"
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

// Standings returns nil for each player who is not on the board. One who was merged gets their owner's.
func (s *Service) Standings(ctx context.Context, view View, userIDs []string) ([]*Standing, error) {
	return withBoard(ctx, s, view, func(r *reader) ([]*Standing, error) {
		people, err := r.people(ctx, userIDs)
		if err != nil {
			return nil, err
		}
		for {
			standings, err := r.standings(ctx, people, view.Compare)
			if err != nil || !adoptGroups(people, standings, view.Compare) {
				return standings, err
			}
		}
	})
}

// people returns the players that some ids stand for, in the groups that the game's register has them in.
func (r *reader) people(ctx context.Context, userIDs []string) ([]backend.Person, error) {
	people := make([]backend.Person, len(userIDs))
	if r.past != nil { // the register knows only the present
		owners, err := lookup.Owners(ctx, r.service.options.Log, r.past.Round, userIDs)
		for i, owner := range owners {
			people[i].UserID = owner
		}
		return people, err
	}
	register, err := r.tracker.KnownPeople(ctx)
	if err != nil {
		return nil, err
	}
	for i, userID := range userIDs {
		people[i].UserID = register.Owner(userID)
		if member := register.Member(people[i].UserID); member != nil {
			people[i] = member.Person
		}
	}
	return people, nil
}

// adoptGroups reports whether anyone was looked for in another group than the board shows them in, as under a
// freeze, and gives them that one.
func adoptGroups(people []backend.Person, standings []*Standing, kind backend.GroupKind) (changed bool) {
	for i, standing := range standings {
		if kind != "" && standing != nil && !ranking.SameGroup(standing.Group(kind), people[i].Group(kind)) {
			people[i].Groups = standing.Groups
			changed = true
		}
	}
	return changed
}

func (r *reader) standings(ctx context.Context, people []backend.Person, compare backend.GroupKind) ([]*Standing, error) {
	bands := ranking.Bands(r.game)
	queries := r.boundaryQueries(bands)
	for _, person := range people {
		queries = append(queries, backend.PlayerQuery(r.board, person.UserID))
	}
	if compare != "" {
		for _, person := range people {
			queries = append(queries, backend.PlayerQuery(ranking.BoardOf(person.Group(compare), r.span.Period), person.UserID))
		}
	}
	found, err := r.rowQuery(ctx, queries...)
	if err != nil {
		return nil, err
	}
	boundaries, places := found.windows[:2*len(bands)], found.windows[2*len(bands):]
	standings, info := make([]*Standing, len(people)), r.periodInfo(found)
	for i, place := range places[:len(people)] {
		if len(place.Players) == 0 {
			continue
		}
		numbering := ranking.NumberFrom(r.game, r.span.Period, place.Start, place.TieStart)
		standing := &Standing{
			Row: numbering.Next(place.Players[0]), Offset: place.Start, Total: place.Total,
			Percentile: ranking.PercentileOf(place), PeriodInfo: info,
		}
		standing.placeInTier(bands, boundaries)
		if compare != "" {
			inGroup := places[len(people)+i]
			standing.GroupRank, standing.GroupTotal = inGroup.TieStart+1, inGroup.Total
		}
		standings[i] = standing
	}
	return standings, nil
}

// Profile returns a player's standing in the view's dimension, or in all if it names none.
func (s *Service) Profile(ctx context.Context, view View, userID string) (map[calendar.Dimension]*Standing, error) {
	dimensions := []calendar.Dimension{view.Dimension}
	if view.Dimension == "" {
		game, err := s.Game(ctx, view.GameID, view.Round)
		if err != nil {
			return nil, err
		}
		dimensions = s.dimensionsOn(game, view.Date)
	}
	profile := make(map[calendar.Dimension]*Standing, len(dimensions))
	for _, dimension := range dimensions {
		view.Dimension = dimension
		standings, err := s.Standings(ctx, view, []string{userID})
		if err != nil {
			return nil, err
		}
		profile[dimension] = standings[0]
	}
	return profile, nil
}

// dimensionsOn leaves out the seasons for a date before the first one.
func (s *Service) dimensionsOn(game *backend.Game, date string) []calendar.Dimension {
	dimensions := s.layout.Dimensions(game)
	if game.Seasons == nil || date == "" {
		return dimensions
	}
	day, problem := ranking.ParseDate("date", date)
	if problem != nil || !game.Calendar.IsBeforeSeasons(day) {
		return dimensions
	}
	return slices.DeleteFunc(slices.Clone(dimensions), func(d calendar.Dimension) bool { return d == calendar.Season })
}
