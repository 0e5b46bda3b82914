package organiser

import (
	"cmp"
	"context"
	"slices"

	"ladder/backend"
	"ladder/backend/lookup"
	"ladder/backend/people"
	"ladder/backend/ranking"
	"ladder/backend/sheets"
)

// maxRoster keeps the roster, which is one record of the log, to a few megabytes.
const maxRoster = 100_000

var errListedTwice = backend.Define(backend.Invalid, "row_listed_twice",
	"%s must tell two people apart, such as by an employee number: %q is on line %d too, with other details",
	"请用%s（例如工号）区分不同的人：%q 也出现在第 %d 行，但信息不同")

// Invitations is a roster with each person's link.
type Invitations struct {
	Game     *backend.Game
	Columns  []string            // the headers of the people's Cells
	People   []sheets.Invitation // each Link is only the token
	NeedsIDs bool
}

// SetRoster replaces the roster with the people in a sheet. Someone who stays on the roster keeps their link,
// and takes the name and the groups that it now gives them.
func (s *Service) SetRoster(ctx context.Context, gameID string, sheet sheets.Roster, dryRun bool, seen ...backend.Seen) (Invitations, error) {
	if len(sheet.Rows) > maxRoster {
		return Invitations{}, backend.ErrTooMany.On("roster", maxRoster)
	}
	var invitations Invitations
	err := s.commitSheet(ctx, gameID, dryRun, seen, func(batch *backend.Batch) error {
		head := batch.Head
		register, err := s.options.Followers.People(ctx, head)
		if err != nil {
			return err
		}
		invitees, facts, err := s.readRoster(ctx, head, register, sheet.Rows)
		if err != nil {
			return err
		}
		edits, err := s.editsFor(ctx, head, invitees)
		if err != nil {
			return err
		}
		changePeople(batch, append(facts, edits...))
		batch.SetRoster(backend.Roster{People: invitees, Columns: sheet.Columns})
		invitations = Invitations{Game: batch.Game, Columns: sheet.Columns}
		for _, invitee := range invitees {
			invitations.add(invitee, register.Member(invitee.UserID))
		}
		return nil
	})
	return invitations, err
}

// readRoster returns the people in some rows, each once, and the facts that tie their ids to known players.
func (s *Service) readRoster(ctx context.Context, head backend.Head, register *people.Register, rows []sheets.Row) ([]backend.Invitee, []backend.Record, error) {
	namesAsIDs, err := s.findNamesAsIDs(ctx, head, register, len(rows), func(i int) sheets.Row { return rows[i] })
	if err != nil {
		return nil, nil, err
	}
	var problems badRows
	game, typed := head.Game, make([]backend.Person, len(rows))
	for i, row := range rows {
		ambiguity := namesAsIDs.apply(&row)
		person, problem := ranking.Identify(game, draftOf(game, &row))
		if problem = cmp.Or(row.Problem, ambiguity, problem); problem != nil {
			problems.add(problem, row.Line)
		}
		typed[i] = person
	}
	if problems.count > 0 {
		return nil, nil, problems.err()
	}
	sheet := people.NewSheet(game, register, slices.Values(typed))
	var invitees []backend.Invitee
	firstRow := map[string]int{}
	for i := range rows {
		person, problem := sheet.Invitee(typed[i])
		first, repeated := firstRow[person.UserID]
		switch {
		case problem != nil:
			problems.add(problem, rows[i].Line)
		case !repeated:
			firstRow[person.UserID] = i
			invitee := backend.Invitee{Person: person, Cells: rows[i].Cells}
			if typed[i].UserID != person.UserID {
				invitee.GivenID = typed[i].UserID
			}
			invitees = append(invitees, invitee)
		case mayBeTwo(typed[first], typed[i], rows[first].Cells, rows[i].Cells):
			problems.add(errListedTwice.On("user_id", person.Name, rows[first].Line), rows[i].Line)
		}
	}
	return invitees, sheet.Facts, problems.err()
}

// mayBeTwo reports whether two rows that stand for one player could be meant for two, who would share a link.
func mayBeTwo(a, b backend.Person, cellsOfA, cellsOfB []string) bool {
	sameName := ranking.SameName(a.Name, b.Name)
	if a.UserID != "" {
		return a.UserID == b.UserID && !sameName
	}
	return sameName && (a.Team != b.Team || !slices.Equal(cellsOfA, cellsOfB))
}

// editsFor returns the edits that bring those who are on the boards into line with a roster.
func (s *Service) editsFor(ctx context.Context, head backend.Head, invitees []backend.Invitee) (edits []backend.Record, _ error) {
	if !head.RoundHasScores() && head.Game.PeopleAt < head.Game.RoundStart {
		return nil, nil
	}
	userIDs := make([]string, len(invitees))
	for i, invitee := range invitees {
		userIDs[i] = invitee.UserID
	}
	players, err := s.players(ctx, head, userIDs...)
	for _, invitee := range invitees {
		player := players[invitee.UserID]
		listed := player.Person
		listed.Name = cmp.Or(invitee.Name, listed.Name)
		listed.Groups = invitee.Or(listed.Groups)
		if edit, differ := people.Edit(player.Person, listed); differ && player.isFolded {
			edit.Detail.Cause = backend.SheetRead
			edits = append(edits, edit)
		}
	}
	return edits, err
}

// add takes the register's member, which is nil for someone new.
func (all *Invitations) add(invitee backend.Invitee, member *people.Member) {
	var link string
	if member != nil {
		link = member.Link
	}
	all.People = append(all.People, sheets.Invitation{
		Person: invitee.Person, GivenID: invitee.GivenID, Cells: invitee.Cells, Link: all.Game.InvitationToken(invitee.UserID, link),
	})
}

// Invitations returns the people on the roster, as they are now. It leaves out someone who was merged into
// another on it, though their link still works.
func (s *Service) Invitations(ctx context.Context, gameID string) (Invitations, error) {
	head, err := s.options.Followers.Head(ctx, gameID)
	if err != nil {
		return Invitations{}, err
	}
	register, err := s.options.Followers.People(ctx, head)
	if err != nil {
		return Invitations{}, err
	}
	roster, err := lookup.Roster(ctx, s.options.Log, head.Game)
	invitations := Invitations{Game: head.Game, Columns: roster.Columns, NeedsIDs: register.NeedsIDs()}
	for _, invitee := range roster.People {
		member, owner := register.Member(invitee.UserID), register.Member(register.Owner(invitee.UserID))
		if member != nil && owner != nil && (owner.UserID == member.UserID || !owner.OnRoster) {
			invitee.Name, invitee.Groups = owner.Name, owner.Groups
			invitations.add(invitee, member)
		}
	}
	return invitations, err
}
