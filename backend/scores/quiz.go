package scores

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

func departmentBoard(department string) backend.Board {
	return backend.Board{Scope: ranking.DepartmentScope(department), Period: backend.Forever}
}

// QuizTable implements backend.Quiz.
func (s *Service) QuizTable(ctx context.Context, department string, page backend.Page) (backend.QuizTable, error) {
	department, problem := ranking.CleanText("department", department, ranking.MaxDepartment)
	if problem != nil {
		return backend.QuizTable{}, problem
	}
	board := backend.Overall
	if department != "" {
		board = departmentBoard(department)
	}
	game, reading, err := s.readGame(ctx, backend.QuizID, backend.Request{Queries: []backend.Query{pageQuery(board, page)}, Tallies: true})
	if err != nil {
		return backend.QuizTable{}, err
	}
	return backend.QuizTable{
		Table:       tableOf(game, ranking.Always, reading.Windows[0], reading.FrozenAt != 0),
		Departments: departmentRows(reading.Tallies),
	}, nil
}

// QuizStandings implements backend.Quiz.
func (s *Service) QuizStandings(ctx context.Context, people []backend.Person) ([]*backend.QuizStanding, error) {
	bands, err := s.bandsOf(ctx, backend.QuizID)
	if err != nil {
		return nil, err
	}
	queries := make([]backend.Query, 0, 2*len(people)+2*len(bands))
	for _, person := range people {
		queries = append(queries,
			playerQuery(backend.Overall, person.UserID), playerQuery(departmentBoard(person.Department), person.UserID))
	}
	for _, boundary := range boundaryQueries(bands) {
		boundary.Board = backend.Overall
		queries = append(queries, boundary)
	}
	game, reading, err := s.readGame(ctx, backend.QuizID, backend.Request{Queries: queries})
	if err != nil {
		return nil, err
	}
	standings := make([]*backend.QuizStanding, len(people))
	for i := range people {
		if overall := standingOf(game, ranking.Always, reading.Windows[2*i]); overall != nil {
			placeInTier(overall, bands, reading.Windows[2*len(people):])
			within := reading.Windows[2*i+1]
			standings[i] = &backend.QuizStanding{
				Standing: *overall, DepartmentRank: within.TieStart + 1, DepartmentTotal: within.Total,
			}
		}
	}
	return standings, nil
}

// Stats implements backend.Quiz. It reads four entries and the tallies, whatever the board's size.
func (s *Service) Stats(ctx context.Context) (backend.Stats, error) {
	_, reading, err := s.readGame(ctx, backend.QuizID, backend.Request{Tallies: true, Queries: []backend.Query{
		{Board: backend.Overall, Size: 1},
		{Board: backend.Overall, Anchor: backend.AtMiddle, Size: 2},
		{Board: backend.Overall, Anchor: backend.AtBottom, Size: 1},
	}})
	if err != nil {
		return backend.Stats{}, err
	}
	top, middle, bottom := reading.Windows[0], reading.Windows[1], reading.Windows[2]
	stats := backend.Stats{Participants: top.Total, Departments: departmentRows(reading.Tallies)}
	// A partitioned quiz is not read at one moment, so each figure uses only what was read with it.
	var sum, players int64
	for _, tally := range reading.Tallies {
		sum, players = sum+tally.Sum, players+tally.Players
	}
	if players == 0 || slices.ContainsFunc(reading.Windows, func(w backend.Window) bool { return len(w.Players) == 0 }) {
		return backend.Stats{Departments: departmentRows(nil)}, nil
	}
	score := func(window backend.Window, i int) int64 { return window.Players[i].Entry(backend.Forever).Score }
	stats.Average = new(mean(sum, players))
	stats.Median = new(mean(score(middle, 0)+score(middle, min(1-middle.Total%2, len(middle.Players)-1)), 2))
	stats.Highest, stats.Lowest = new(score(top, 0)), new(score(bottom, 0))
	return stats, nil
}

// mean is rounded to two decimals.
func mean(sum, count int64) float64 { return math.Round(float64(sum*100)/float64(count)) / 100 }

// mergeSpellings returns a tally for each department, in the order of their names. A department is spelt
// as most of its members spell it; of two spellings that are as common, the earlier holds.
func mergeSpellings(tallies []backend.Tally) []backend.Tally {
	commonestFirst := slices.SortedFunc(slices.Values(tallies), func(a, b backend.Tally) int {
		return cmp.Or(cmp.Compare(b.Players, a.Players), cmp.Compare(a.Seqs, b.Seqs), cmp.Compare(a.Department, b.Department))
	})
	merged := map[backend.Scope]backend.Tally{}
	for _, tally := range commonestFirst {
		if tally.Department == "" {
			continue
		}
		scope := ranking.DepartmentScope(tally.Department)
		if commonest, found := merged[scope]; found {
			tally = commonest.Plus(tally)
		}
		merged[scope] = tally
	}
	var departments []backend.Tally
	for _, scope := range slices.Sorted(maps.Keys(merged)) {
		departments = append(departments, merged[scope])
	}
	return departments
}

// departmentRows ranks departments by their exact averages; of two that are level, the larger is first,
// and then the first by name.
func departmentRows(tallies []backend.Tally) []backend.DepartmentRow {
	tallies = mergeSpellings(tallies)
	slices.SortStableFunc(tallies, func(a, b backend.Tally) int {
		return cmp.Or(cmp.Compare(b.Sum*a.Players, a.Sum*b.Players), cmp.Compare(b.Players, a.Players))
	})
	rows := make([]backend.DepartmentRow, len(tallies))
	for i, tally := range tallies {
		rows[i] = backend.DepartmentRow{
			Rank: i + 1, Name: tally.Department, Participants: tally.Players, Average: mean(tally.Sum, tally.Players),
		}
	}
	return rows
}
