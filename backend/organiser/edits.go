package organiser

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strconv"

	"ladder/backend"
	"ladder/backend/people"
	"ladder/backend/ranking"
)

// PlayerEdit changes the attributes of a player that it mentions. An empty group takes them out of theirs, and
// an empty MergeInto gives them back the scores that a merge took.
type PlayerEdit struct {
	Hidden     *bool   `json:"hidden"`
	Name       *string `json:"name"`
	Department *string `json:"department"`
	Team       *string `json:"team"`
	MergeInto  *string `json:"merge_into"`
}

// EditedPlayer is a player after an edit.
type EditedPlayer struct {
	Player
	Change string `json:"change,omitempty"` // the id by which the rename, move or merge can be undone
}

// EditPlayer renames, moves, merges, hides or shows a player. Their scores are kept. Repeating it changes nothing.
func (s *Service) EditPlayer(ctx context.Context, gameID, userID string, edit PlayerEdit, seen ...backend.Seen) (EditedPlayer, error) {
	var edited EditedPlayer
	_, err := s.options.Intake.Commit(ctx, gameID, func(batch *backend.Batch) error {
		before, unknown := s.player(ctx, batch.Head, userID)
		if unknown != nil && !errors.Is(unknown, backend.ErrUnknownPlayer) {
			return unknown
		}
		// A new round is the likelier reason for an unknown player, and the one that the caller asked about.
		changed := batch.CheckSeen(seen, backend.Versions{backend.PartHidden: strconv.FormatBool(before.Hidden)})
		if err := cmp.Or(changed, unknown); err != nil {
			return err
		}
		after := before
		facts, err := s.factsFor(ctx, batch.Head, &after, edit)
		if err != nil {
			return err
		}
		edited = EditedPlayer{Change: changePeople(batch, facts)}
		if edit.Hidden != nil && *edit.Hidden != before.Hidden {
			if *edit.Hidden && after.MergedInto != "" {
				return backend.ErrMerged.With(after.MergedInto)
			}
			after.Hidden = *edit.Hidden
			batch.Add(visibility(after.Person, after.Hidden))
		}
		edited.Player = after.shown()
		return nil
	})
	return edited, err
}

// changePeople adds facts to a batch, if there are any, and returns the id of the first.
func changePeople(batch *backend.Batch, facts []backend.Record) (id string) {
	if len(facts) == 0 {
		return ""
	}
	batch.ChangePeople(facts...)
	return batch.Records[len(batch.Records)-len(facts)].ID
}

// factsFor makes an edit to a player, and returns the facts that record it.
func (s *Service) factsFor(ctx context.Context, head backend.Head, player *Player, edit PlayerEdit) (facts []backend.Record, err error) {
	person, problem := edit.applyTo(head.Game, player.Person)
	if problem != nil {
		return nil, problem
	}
	if fact, differ := people.Edit(player.Person, person); differ {
		if player.MergedInto != "" {
			return nil, backend.ErrMerged.With(player.MergedInto)
		}
		player.Person = person
		facts = append(facts, fact)
	}
	if edit.MergeInto == nil || *edit.MergeInto == player.MergedInto {
		return facts, nil
	}
	merge, err := s.merge(ctx, head, player, *edit.MergeInto)
	return append(merge, facts...), err
}

func (edit PlayerEdit) applyTo(game *backend.Game, person backend.Person) (_ backend.Person, problem *backend.Error) {
	if edit.Name != nil {
		if person.Name, problem = ranking.CleanText("name", *edit.Name, ranking.MaxName); problem != nil {
			return person, problem
		}
		if person.Name == "" {
			return person, backend.ErrRequired.On("name")
		}
	}
	for kind, name := range map[backend.GroupKind]*string{backend.Department: edit.Department, backend.Team: edit.Team} {
		if name == nil {
			continue
		}
		group, problem := ranking.CleanGroup(game, backend.Group{Kind: kind, Name: *name})
		if problem != nil {
			return person, problem
		}
		person.Join(group)
	}
	return person, nil
}

var errSelfMerge = backend.ErrBadValue.On("merge_into", backend.Text{English: "another player", Chinese: "另一位选手"})

var errBannedAlias = backend.Define(backend.Forbidden, "banned",
	"the id %q is banned, and stays with its player until an admin lifts the ban", "编号 %q 已被封禁，管理员解除封禁前不能与该选手分开")

// merge returns the facts that merge a player into another, or with no other undo their merge.
func (s *Service) merge(ctx context.Context, head backend.Head, player *Player, into string) ([]backend.Record, error) {
	register, err := s.options.Followers.People(ctx, head)
	if err != nil {
		return nil, err
	}
	if into == "" {
		if register.IsBannedAlias(s.options.Intake.Bans(), player.UserID) {
			return nil, errBannedAlias.With(player.UserID)
		}
		facts := people.Unmerge(player.Person, player.MergedInto)
		player.MergedInto = ""
		return facts, nil
	}
	owner, err := s.player(ctx, head, register.Owner(into))
	switch {
	case err != nil:
		return nil, err
	case player.MergedInto != "" && register.Owner(player.UserID) == owner.UserID:
		return nil, nil
	case player.MergedInto != "":
		return nil, backend.ErrMerged.With(player.MergedInto)
	case owner.UserID == player.UserID:
		return nil, errSelfMerge
	}
	player.MergedInto = owner.UserID
	owner.Groups = owner.public // or the fact would give away a move that a freeze holds back
	return people.Merge(player.Person, owner.Person, ""), nil
}

// NewLink is a person's personal link after it has been replaced.
type NewLink struct {
	backend.Person
	Token  string
	Change string
}

// ReplaceLink gives someone on the roster a new personal link. Their old one stops working, and their scores stay.
func (s *Service) ReplaceLink(ctx context.Context, gameID, userID string, seen ...backend.Seen) (NewLink, error) {
	var link NewLink
	_, err := s.commit(ctx, gameID, seen, func(batch *backend.Batch) error {
		register, err := s.options.Followers.People(ctx, batch.Head)
		if err != nil {
			return err
		}
		member := register.Member(userID)
		if member == nil || !member.OnRoster {
			return backend.ErrNotOnRoster
		}
		fact := member.About(backend.KindLink, &backend.Detail{Link: rand.Text()[:8], Was: &backend.Former{Link: member.Link}})
		link = NewLink{member.Person, batch.Game.InvitationToken(userID, fact.Detail.Link), changePeople(batch, []backend.Record{fact})}
		return nil
	})
	return link, err
}

func visibility(person backend.Person, hidden bool) backend.Record {
	if hidden {
		return person.About(backend.KindHide, nil)
	}
	return person.About(backend.KindUnhide, nil)
}
