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
			found, err := r.rowQuery(ctx, r.standingQueries(people, view.Compare)...)
			if err != nil {
				return nil, err
			}
			if standings := r.standings(found, len(people), view.Compare); !adoptGroups(people, standings, view.Compare) {
				return standings, nil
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

func (r *reader) standingQueries(people []backend.Person, compare backend.GroupKind) []backend.Query {
	queries := r.boundaryQueries(ranking.Bands(r.game))
	for _, person := range people {
		queries = append(queries, backend.PlayerQuery(r.board, person.UserID))
	}
	if compare != "" {
		for _, person := range people {
			queries = append(queries, backend.PlayerQuery(ranking.BoardOf(person.Group(compare), r.span.Period), person.UserID))
		}
	}
	return queries
}

// standings reads the answer to the standingQueries of so many people.
func (r *reader) standings(found answer, people int, compare backend.GroupKind) []*Standing {
	bands := ranking.Bands(r.game)
	boundaries, places := found.windows[:2*len(bands)], found.windows[2*len(bands):]
	standings, info := make([]*Standing, people), r.periodInfo(found)
	for i, place := range places[:people] {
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
			inGroup := places[people+i]
			standing.GroupRank, standing.GroupTotal = inGroup.TieStart+1, inGroup.Total
		}
		standings[i] = standing
	}
	return standings
}

// Profile returns a player's standing in the view's dimension, or in all if it names none. It compares no groups.
func (s *Service) Profile(ctx context.Context, view View, userID string) (map[calendar.Dimension]*Standing, error) {
	return withReader(ctx, s, view, func(r *reader) (map[calendar.Dimension]*Standing, error) {
		readers, err := r.ofEachDimension(view)
		if err != nil {
			return nil, err
		}
		return withFinality(ctx, readers, func() (map[calendar.Dimension]*Standing, error) { return readProfile(ctx, readers, userID) })
	})
}

// ofEachDimension returns a reader for each dimension that a profile shows.
func (r *reader) ofEachDimension(view View) ([]*reader, error) {
	if view.Dimension != "" {
		return []*reader{r}, nil
	}
	var readers []*reader
	for _, dimension := range r.service.dimensionsOn(r.game, view.Date) {
		view.Dimension = dimension
		other := *r
		if err := other.pickPeriod(view); err != nil {
			return nil, err
		}
		readers = append(readers, &other)
	}
	return readers, nil
}

func readProfile(ctx context.Context, readers []*reader, userID string) (map[calendar.Dimension]*Standing, error) {
	people, err := readers[0].people(ctx, []string{userID})
	if err != nil {
		return nil, err
	}
	queries := make([][]backend.Query, len(readers))
	for i, r := range readers {
		queries[i] = r.standingQueries(people, "")
	}
	answers, err := readTogether(ctx, readers, queries)
	if err != nil {
		return nil, err
	}
	profile := make(map[calendar.Dimension]*Standing, len(readers))
	for i, r := range readers {
		profile[r.span.Dimension] = r.standings(answers[i], 1, "")[0]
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
