package organiser

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/ranking"
)

// PlayerPage is some of the players that a search found.
type PlayerPage struct {
	Players []Player `json:"players"`
	More    bool     `json:"more"`
}

// FindPlayers returns a page of the players whose id or name contains the text, under their present names. Those
// on the roster come first, in its order. Then come the round's others, in the order of the log, who are also
// found by any name that they have had in the round. Someone who was merged is found as their owner.
func (s *Service) FindPlayers(ctx context.Context, gameID, text string, page boards.Page) (PlayerPage, error) {
	if err := ranking.CheckText("q", text, ranking.MaxName); err != nil {
		return PlayerPage{}, err
	}
	head, err := s.options.Followers.Head(ctx, gameID)
	if err != nil {
		return PlayerPage{}, err
	}
	named, err := s.usersNamed(ctx, head, text, page)
	if err != nil {
		return PlayerPage{}, err
	}
	players, err := s.players(ctx, head, named.users...)
	found := PlayerPage{Players: make([]Player, len(named.users)), More: named.more}
	for i, userID := range named.users {
		found.Players[i] = players[userID].shown()
	}
	return found, err
}

// namedUsers is a page of the players whom a text finds.
type namedUsers struct {
	users        []string
	more         bool
	hasWithdrawn bool // the text also finds records of players whose import was undone
}

// usersNamed looks through all kinds of record, since a new name may be in a rename and in no score.
func (s *Service) usersNamed(ctx context.Context, head backend.Head, text string, page boards.Page) (namedUsers, error) {
	game, text := head.Game, ranking.Comparable(text)
	register, err := s.options.Followers.People(ctx, head)
	if err != nil {
		return namedUsers{}, err
	}
	log, err := s.search.Log(ctx, head)
	if err != nil {
		return namedUsers{}, err
	}
	seen := map[string]bool{"": true}
	var found []string
	add := func(userID string) (enough bool) {
		if owner := register.Owner(userID); !seen[owner] {
			seen[owner] = true
			found = append(found, owner)
		}
		return len(found) > page.Offset+page.Size
	}
	for _, userID := range register.Roster() {
		if member := register.Member(userID); member != nil && matches(member.Person, text) && add(member.UserID) {
			return namedUsers{users: found[page.Offset : len(found)-1], more: true}, nil
		}
	}
	selection := backend.Selection{Game: game.Key, After: game.RoundStart, NameContains: text, Limit: page.Offset + page.Size + 1}
	hasWithdrawn := false
	for record, err := range backend.Scan(ctx, log, selection) {
		if err != nil {
			return namedUsers{}, fmt.Errorf("search for players: %w", err)
		}
		isWithdrawn := game.IdentifyBy == backend.ByName && register.Member(record.UserID) == nil
		hasWithdrawn = hasWithdrawn || isWithdrawn
		if !isWithdrawn && add(record.UserID) {
			return namedUsers{users: found[page.Offset : len(found)-1], more: true}, nil
		}
	}
	return namedUsers{users: found[min(page.Offset, len(found)):], hasWithdrawn: hasWithdrawn}, nil
}

// matches reports whether a search for comparable text finds a person.
func matches(person backend.Person, text string) bool {
	return ranking.IsFoundBy(new(person.About("", nil)), text)
}

// maxPlayersFollowed bounds the players whose attempts a search follows back to their earlier names.
const maxPlayersFollowed = 1000

// selectionFor asks for one score more than the limit, which tells whether any are left. mayFind is false
// if it is known already that there are none.
func (s *Service) selectionFor(ctx context.Context, head backend.Head, search AttemptSearch) (_ backend.Selection, mayFind bool, _ error) {
	selection := backend.Selection{Game: head.Game.Key, After: head.Game.RoundStart, Only: backend.Scores, Limit: search.Limit + 1, NewestFirst: true}
	selection.NameContains = ranking.Comparable(search.Text)
	if search.Before > 0 {
		selection.UpTo = max(search.Before-1, 1) // 0 would mean no end, and record 1 is never a score
	}
	if search.UserID != "" {
		selection.Users = []string{search.UserID}
	} else if search.Text != "" {
		named, err := s.usersNamed(ctx, head, search.Text, boards.Page{Size: maxPlayersFollowed})
		if err != nil {
			return selection, false, err
		}
		if len(named.users) == 0 {
			return selection, named.hasWithdrawn, nil
		}
		if !named.more {
			selection.Users, selection.NameContains = named.users, ""
		}
	}
	if len(selection.Users) == 0 {
		return selection, true, nil
	}
	register, err := s.options.Followers.People(ctx, head)
	if err != nil {
		return selection, false, err
	}
	selection.Users = append(selection.Users, register.MergedInto(selection.Users...)...)
	return selection, true, nil
}

// noteNewNames marks the attempts of players who now go by another name, or were merged into another.
func (s *Service) noteNewNames(ctx context.Context, head backend.Head, attempts []ranking.Attempt) error {
	register, err := s.options.Followers.People(ctx, head)
	if err != nil {
		return err
	}
	owners := map[string]bool{}
	for i := range attempts {
		owners[register.Owner(attempts[i].UserID)] = true
	}
	players, err := s.players(ctx, head, slices.Collect(maps.Keys(owners))...)
	for i := range attempts {
		attempt := &attempts[i]
		player := players[register.Owner(attempt.UserID)]
		isForgotten := player.Name == "" && player.Score == nil // as their import was undone
		if name := player.shown().Name; !isForgotten && !ranking.SameName(name, attempt.Name) {
			attempt.CurrentName = name
		}
		if player.UserID != attempt.UserID {
			attempt.MergedInto = player.UserID
		}
		attempt.Groups, attempt.Hidden = player.Groups, player.Hidden
		attempt.Banned = player.Banned || register.IsBanned(attempt.UserID)
	}
	return err
}
