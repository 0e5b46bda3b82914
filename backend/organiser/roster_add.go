package organiser

import (
	"context"

	"ladder/backend"
	"ladder/backend/lookup"
	"ladder/backend/sheets"
)

// AddToRoster puts the people in a sheet at the end of the roster. Someone who is on it already stays as they
// are, so repeating it changes nothing. The roster keeps its own other columns, which are empty for the newcomers.
func (s *Service) AddToRoster(ctx context.Context, gameID string, sheet sheets.Roster, seen ...backend.Seen) (Invitations, error) {
	err := s.commitSheet(ctx, gameID, false, seen, func(batch *backend.Batch) error {
		head := batch.Head
		register, err := s.options.Followers.People(ctx, head)
		if err != nil {
			return err
		}
		stored, err := lookup.Roster(ctx, s.options.Log, head.Game)
		if err != nil {
			return err
		}
		invitees, facts, err := s.readRoster(ctx, head, register, sheet.Rows)
		if err != nil {
			return err
		}
		var newcomers []backend.Invitee
		for _, invitee := range invitees {
			if member := register.Member(invitee.UserID); member == nil || !member.OnRoster {
				newcomers = append(newcomers, backend.Invitee{Person: invitee.Person, Cells: make([]string, len(stored.Columns))})
			}
		}
		if len(stored.People)+len(newcomers) > maxRoster {
			return backend.ErrTooMany.On("roster", maxRoster)
		}
		edits, err := s.editsFor(ctx, head, newcomers)
		if err != nil {
			return err
		}
		changePeople(batch, append(facts, edits...))
		if len(newcomers) > 0 {
			roster := register.Present(stored, "")
			roster.People = append(roster.People, newcomers...)
			batch.SetRoster(roster)
		}
		return nil
	})
	if err != nil {
		return Invitations{}, err
	}
	return s.Invitations(ctx, gameID)
}
