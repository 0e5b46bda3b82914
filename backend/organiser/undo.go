package organiser

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ladder/backend"
	"ladder/backend/people"
	"ladder/backend/ranking"
)

// isUndoable reports whether Undo takes a fact. Voiding and hiding have opposites of their own.
func isUndoable(fact *backend.Record) bool {
	detail := fact.Details()
	if detail.Undoes != "" || detail.Cause != "" || fact.IsImported() {
		return false
	}
	switch fact.Kind {
	case backend.KindEdit, backend.KindAmend, backend.KindLink, backend.KindImport:
		return true
	case backend.KindMerge:
		return detail.Other != ""
	default:
		return detail.Group != nil
	}
}

// Undo takes back a rename, a move, a merge, a correction of a score or a new link, by logging its opposite.
// It fails with ErrCannotUndo if that has been done, or if what the change set has been changed since. For an
// import it is UndoImport.
func (s *Service) Undo(ctx context.Context, gameID, changeID string, seen ...backend.Seen) error {
	if !backend.IsID(changeID) {
		return backend.ErrUnknownChange
	}
	game, err := s.options.Followers.Game(ctx, gameID)
	if err != nil {
		return err
	}
	_, err = s.findImport(ctx, game.Key, changeID)
	if err == nil {
		return s.UndoImport(ctx, changeID, seen...)
	}
	if !errors.Is(err, backend.ErrUnknownChange) {
		return err // it may be an import for all we know, and below that would be an unknown change
	}
	_, err = s.commit(ctx, gameID, seen, func(batch *backend.Batch) error {
		found, err := s.options.Log.Read(ctx, backend.Selection{Game: batch.Game.Key, IDs: []string{changeID}})
		if err != nil {
			return fmt.Errorf("look up the change: %w", err)
		}
		if len(found) == 0 || !isUndoable(&found[0]) || found[0].Kind == backend.KindImport {
			return backend.ErrUnknownChange
		}
		change := &found[0]
		later, err := s.factsAfter(ctx, change)
		if err != nil {
			return err
		}
		if hasUndone(later, change) {
			return backend.ErrCannotUndo
		}
		switch change.Kind {
		case backend.KindAmend:
			return s.undoAmendment(ctx, batch, change)
		case backend.KindPeople:
			return s.undoRename(ctx, batch, change, later)
		default:
			return s.undoForPlayer(ctx, batch, change)
		}
	})
	return err
}

func hasUndone(facts []backend.Record, change *backend.Record) bool {
	return slices.ContainsFunc(facts, func(fact backend.Record) bool { return fact.Details().Undoes == change.ID })
}

func (s *Service) undoAmendment(ctx context.Context, batch *backend.Batch, amendment *backend.Record) error {
	score, corrections, err := s.standingScore(ctx, batch, amendment.Detail.Target, nil)
	if err != nil {
		return err
	}
	present := corrections.Amended(score.Score)
	if present.Score != amendment.Score || present.TimeSpent != amendment.TimeSpent {
		return backend.ErrCannotUndo
	}
	fact := amendmentOf(present, amendment.Detail.Was.Score, amendment.Detail.Was.TimeSpent)
	fact.Detail.Undoes = amendment.ID
	batch.Add(fact)
	return nil
}

// undoForPlayer undoes an edit, a merge or a new link.
func (s *Service) undoForPlayer(ctx context.Context, batch *backend.Batch, change *backend.Record) error {
	player, err := s.player(ctx, batch.Head, change.UserID)
	if err != nil {
		return err
	}
	register, err := s.options.Followers.People(ctx, batch.Head)
	if err != nil {
		return err
	}
	detail, member := change.Detail, register.Member(change.UserID)
	var facts []backend.Record
	switch {
	case change.Kind == backend.KindMerge && player.MergedInto == detail.Other:
		facts = people.Unmerge(player.Person, detail.Other)
	case change.Kind == backend.KindLink && member != nil && member.Link == detail.Link:
		facts = []backend.Record{player.About(backend.KindLink, &backend.Detail{Link: detail.Was.Link})}
	case change.Kind == backend.KindEdit && stillHolds(change, player.Person):
		facts = []backend.Record{revert(change, player.Person)}
	default:
		return backend.ErrCannotUndo
	}
	facts[0].Detail.Undoes = change.ID
	batch.ChangePeople(facts...)
	return nil
}

// stillHolds reports whether a person has all that an edit gave them.
func stillHolds(edit *backend.Record, person backend.Person) bool {
	edited := person
	ranking.ApplyPlayerEdit(&edited, edit)
	return edited == person
}

// revert returns the edit that gives a person back what another one replaced.
func revert(edit *backend.Record, person backend.Person) backend.Record {
	was, before := edit.Detail.Was, person
	ranking.ApplyPlayerEdit(&before, &backend.Record{Name: was.Name, Groups: was.Groups, Detail: &backend.Detail{Fields: edit.Detail.Fields}})
	fact, _ := people.Edit(person, before)
	return fact
}

// isRenamedSince reports whether a later rename, which still stands, has moved players into or out of the group
// that a rename made. That one must be undone first.
func isRenamedSince(done backend.GroupRename, later []backend.Record) bool {
	made := backend.Group{Kind: done.Kind, Name: done.To}
	standing := map[string]bool{}
	for i := range later {
		detail := later[i].Details()
		delete(standing, detail.Undoes)
		if other := detail.Group; other != nil && detail.Undoes == "" {
			from, to := backend.Group{Kind: other.Kind, Name: other.From}, backend.Group{Kind: other.Kind, Name: other.To}
			if ranking.SameGroup(made, from) || ranking.SameGroup(made, to) {
				standing[later[i].ID] = true
			}
		}
	}
	return len(standing) > 0
}

// undoRename moves back those whom a group's rename moved. If it made a new group, then whoever has joined that
// since goes along. later has the facts that follow the rename, which begin with its moves.
func (s *Service) undoRename(ctx context.Context, batch *backend.Batch, change *backend.Record, later []backend.Record) error {
	done := *change.Detail.Group
	if isRenamedSince(done, later) {
		return backend.ErrCannotUndo
	}
	search := newMemberSearch(backend.Group{Kind: done.Kind, Name: done.To}, backend.Everyone)
	for i := range later {
		if later[i].Seq <= change.Seq+change.Detail.Spans {
			search.note(later[i].Person())
		}
	}
	if !done.Merges {
		if err := s.findMembers(ctx, batch.Head, max(change.Seq, batch.Game.RoundStart), search); err != nil {
			return err
		}
	}
	back := backend.GroupRename{Kind: done.Kind, From: done.To, To: done.From, FromListed: done.FromListed && !done.ToListed}
	moves, _, err := s.moveMembers(ctx, batch.Head, back, search.candidates())
	if err != nil {
		return err
	}
	departments := relisted(batch.Game.Departments, back)
	if done.FromListed && done.ToListed && !slices.Contains(departments, done.From) {
		departments = slices.Insert(slices.Clone(departments), len(departments)-batch.Game.HeldDepartments, done.From)
	}
	if len(moves) == 0 && slices.Equal(departments, batch.Game.Departments) {
		return backend.ErrCannotUndo
	}
	addRename(batch, back, moves, departments).Detail.Undoes = change.ID
	return nil
}
