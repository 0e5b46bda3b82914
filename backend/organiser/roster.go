package organiser

import (
	"cmp"
	"context"

	"ladder/backend"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
	"ladder/backend/sheets"
)

// maxRoster keeps the roster, which is one record of the log, to a few megabytes.
const maxRoster = 100_000

// SetRoster replaces the roster with the people in a sheet. Someone who stays on the roster keeps their link.
func (s *Service) SetRoster(ctx context.Context, gameID string, rows []sheets.Row, dryRun bool, seen ...backend.Seen) (*backend.Game, []backend.Person, error) {
	if len(rows) > maxRoster {
		return nil, nil, backend.ErrTooMany.On("roster", maxRoster)
	}
	var people []backend.Person
	game, err := s.commitSheet(ctx, gameID, dryRun, seen, func(batch *backend.Batch) error {
		var problems badRows
		seen := map[string]bool{}
		people = nil
		for i := range rows {
			person, problem := ranking.Identify(batch.Game, draftOf(batch.Game, &rows[i]))
			problem = cmp.Or(rows[i].Problem, problem)
			if problem != nil {
				problems.add(problem, rows[i].Line)
			} else if !seen[person.UserID] {
				seen[person.UserID] = true
				people = append(people, person)
			}
		}
		batch.SetRoster(people)
		return problems.err()
	})
	return game, people, err
}

// People returns the roster, and the game that signs their links.
func (s *Service) People(ctx context.Context, gameID string) (*backend.Game, []backend.Person, error) {
	head, err := s.options.Followers.Head(ctx, gameID)
	if err != nil {
		return nil, nil, err
	}
	people, err := lookup.Roster(ctx, s.options.Log, head.Game)
	return head.Game, people, err
}
