package organiser

import (
	"context"
	"slices"

	"ladder/backend"
	"ladder/backend/people"
	"ladder/backend/ranking"
)

// RenamedGroup says what renaming a group did.
type RenamedGroup struct {
	Kind    backend.GroupKind `json:"kind"`
	Name    string            `json:"name"`
	Members int               `json:"members"`
	Change  string            `json:"change,omitempty"` // the id by which it can be undone
}

// RenameGroup moves all of a department's or a team's members to the group with another name, which may have
// members already. The game's list of departments follows.
func (s *Service) RenameGroup(ctx context.Context, gameID string, group backend.Group, name string, seen ...backend.Seen) (RenamedGroup, error) {
	if !slices.Contains(backend.NamedKinds, group.Kind) {
		return RenamedGroup{}, backend.ErrNotOneOf.On("kind", backend.List(backend.NamedKinds...), group.Kind)
	}
	// Most of the search for members is done before the game is locked.
	searched, err := s.options.Followers.Head(ctx, gameID)
	if err != nil {
		return RenamedGroup{}, err
	}
	search := newMemberSearch(group, backend.Group{Kind: group.Kind, Name: name})
	if err := s.findMembers(ctx, searched, searched.Game.RoundStart, search); err != nil {
		return RenamedGroup{}, err
	}
	var renamed RenamedGroup
	_, err = s.commit(ctx, gameID, seen, func(batch *backend.Batch) error {
		after := batch.Game.RoundStart
		if batch.Continues(searched) {
			after = max(after, searched.Seq)
		}
		if err := s.findMembers(ctx, batch.Head, after, search); err != nil {
			return err
		}
		renamed, err = s.renameGroup(ctx, batch, group, name, search)
		return err
	})
	return renamed, err
}

func (s *Service) renameGroup(ctx context.Context, batch *backend.Batch, group backend.Group, name string, search *memberSearch) (RenamedGroup, error) {
	rename, problem := checkRename(batch.Game, group, name)
	if problem != nil {
		return RenamedGroup{}, problem
	}
	moves, found, err := s.moveMembers(ctx, batch.Head, rename, search.candidates())
	if err != nil {
		return RenamedGroup{}, err
	}
	if !found && !rename.FromListed {
		return RenamedGroup{}, backend.ErrUnknownGroup.With(group.Name)
	}
	if len(moves) > 0 && !rename.FromListed {
		rename.From = moves[0].Detail.Was.Group(group.Kind).Name // as it was spelt, and not as it was asked for
	}
	rename.Merges = search.targetExists
	renamed := RenamedGroup{Kind: group.Kind, Name: rename.To, Members: len(moves)}
	if len(moves) > 0 || rename.From != rename.To && rename.FromListed {
		renamed.Change = addRename(batch, rename, moves, relisted(batch.Game.Departments, rename)).ID
	}
	return renamed, nil
}

func checkRename(game *backend.Game, group backend.Group, name string) (backend.GroupRename, *backend.Error) {
	rename := backend.GroupRename{Kind: group.Kind, From: group.Name}
	var problem *backend.Error
	if rename.To, problem = ranking.CleanText("name", name, ranking.MaxGroupName); problem != nil {
		return rename, problem
	}
	if rename.To == "" {
		return rename, backend.ErrRequired.On("name")
	}
	if group.Kind != backend.Department {
		return rename, nil
	}
	rename.From, rename.FromListed = ranking.AsListed(game.Departments, rename.From)
	if !ranking.SameGroup(group, backend.Group{Kind: group.Kind, Name: rename.To}) { // which only changes the spelling
		rename.To, rename.ToListed = ranking.AsListed(game.Departments, rename.To)
	}
	return rename, nil
}

// moveMembers returns an edit for each candidate who is in the group, in truth or on a frozen board.
func (s *Service) moveMembers(ctx context.Context, head backend.Head, rename backend.GroupRename, candidates []string) (moves []backend.Record, found bool, err error) {
	players, err := s.players(ctx, head, candidates...)
	from, to := backend.Group{Kind: rename.Kind, Name: rename.From}, backend.Group{Kind: rename.Kind, Name: rename.To}
	for _, userID := range candidates {
		before := players[userID].Person
		if !ranking.SameGroup(before.Group(from.Kind), from) {
			before.Join(players[userID].public.Group(from.Kind))
		}
		if !ranking.SameGroup(before.Group(from.Kind), from) {
			continue
		}
		found = true
		after := before
		after.Join(to)
		if move, differ := people.Edit(before, after); differ {
			move.Detail.Cause = backend.GroupRenamed
			moves = append(moves, move)
		}
	}
	return moves, found, err
}

// relisted returns a list of departments after a rename.
func relisted(departments []string, rename backend.GroupRename) []string {
	i := slices.Index(departments, rename.From)
	switch {
	case !rename.FromListed || i < 0:
		return departments
	case slices.Contains(departments, rename.To) && rename.To != rename.From:
		return slices.Concat(departments[:i], departments[i+1:])
	default:
		return slices.Concat(departments[:i], []string{rename.To}, departments[i+1:])
	}
}

// addRename adds a group's rename to a batch, and returns the record that stands for all of it.
func addRename(batch *backend.Batch, rename backend.GroupRename, moves []backend.Record, departments []string) backend.Record {
	if game := batch.Game; !slices.Equal(departments, game.Departments) {
		held := game.Departments[len(game.Departments)-game.HeldDepartments:]
		batch.Change(backend.KindSettings, func(game *backend.Game) {
			if len(departments) < len(game.Departments) && slices.Contains(held, rename.From) {
				game.HeldDepartments--
			}
			game.Departments = departments
		}).Cause = backend.GroupRenamed
	}
	batch.ChangePeople(moves...).Group = &rename
	return batch.Records[len(batch.Records)-len(moves)-1]
}
