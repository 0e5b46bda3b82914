package organiser

import (
	"cmp"
	"context"
	"fmt"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// PlayerPage is some of the players that a search found.
type PlayerPage struct {
	Players []backend.Person `json:"players"`
	More    bool             `json:"more"`
}

// FindPlayers returns a page of the round's players whose id, or any name that they have had in the round,
// contains the text. They come in the order of the log, under their present names.
func (s *Service) FindPlayers(ctx context.Context, gameID, text string, page boards.Page) (PlayerPage, error) {
	if err := ranking.CheckText("q", text, ranking.MaxName); err != nil {
		return PlayerPage{}, err
	}
	head, err := s.options.Followers.Head(ctx, gameID)
	if err != nil {
		return PlayerPage{}, err
	}
	users, more, err := s.usersNamed(ctx, head.Game, text, page)
	if err != nil {
		return PlayerPage{}, err
	}
	present, err := s.presentPeople(ctx, head.Game, users)
	found := PlayerPage{Players: make([]backend.Person, len(users)), More: more}
	for i, userID := range users {
		found.Players[i] = present[userID]
	}
	return found, err
}

// usersNamed looks through all kinds of record, since a new name may be in a rename and in no score.
func (s *Service) usersNamed(ctx context.Context, game *backend.Game, text string, page boards.Page) (users []string, more bool, err error) {
	selection := backend.Selection{Game: game.Key, After: game.RoundStart, NameContains: ranking.Comparable(text)}
	seen := map[string]bool{}
	for record, err := range backend.Scan(ctx, s.options.Log, selection) {
		if err != nil {
			return nil, false, fmt.Errorf("search for players: %w", err)
		}
		if record.UserID == "" || seen[record.UserID] {
			continue
		}
		if len(users) == page.Size {
			return users, true, nil
		}
		seen[record.UserID] = true
		if len(seen) > page.Offset {
			users = append(users, record.UserID)
		}
	}
	return users, false, nil
}

// maxPlayersFollowed bounds the players whose attempts a search follows back to their earlier names.
const maxPlayersFollowed = 1000

// selectionFor asks for one score more than the limit, which tells whether any are left.
func (s *Service) selectionFor(ctx context.Context, game *backend.Game, search AttemptSearch) (backend.Selection, error) {
	selection := backend.Selection{Game: game.Key, After: game.RoundStart, Only: backend.Scores, Limit: search.Limit + 1, NewestFirst: true}
	selection.NameContains = ranking.Comparable(search.Text)
	if search.Before > 0 {
		selection.UpTo = max(search.Before-1, 1) // 0 would mean no end, and record 1 is never a score
	}
	if search.UserID != "" {
		selection.Users = []string{search.UserID}
	}
	if search.UserID != "" || search.Text == "" {
		return selection, nil
	}
	users, tooMany, err := s.usersNamed(ctx, game, search.Text, boards.Page{Size: maxPlayersFollowed})
	if len(users) > 0 && !tooMany {
		selection.Users, selection.NameContains = users, ""
	}
	return selection, err
}

// presentPeople returns users as the boards would show them. It asks the log, which also knows those who are
// hidden, held back by a freeze or waiting for a verdict.
func (s *Service) presentPeople(ctx context.Context, game *backend.Game, users []string) (map[string]backend.Person, error) {
	people := map[string]backend.Person{}
	if len(users) == 0 {
		return people, nil
	}
	records, err := s.options.Log.Read(ctx, backend.Selection{Game: game.Key, After: game.RoundStart, Users: users})
	if err != nil {
		return nil, fmt.Errorf("read the players' names: %w", err)
	}
	folder, byUser := ranking.FolderFor(game, calendar.Always), ranking.ByUser(records)
	for _, userID := range users {
		player := folder.Replay(userID, byUser[userID], 0)
		person := player.Person
		if len(player.Entries) == 0 {
			person = lastNamed(userID, byUser[userID])
		}
		person.Name = cmp.Or(person.Name, userID)
		people[userID] = person
	}
	return people, nil
}

// lastNamed stands in for the fold, which knows nothing of a player with no score that counts.
func lastNamed(userID string, records []backend.Record) backend.Person {
	person := backend.Person{UserID: userID}
	for _, record := range records {
		givesName := record.Kind.HasScore() || record.Kind == backend.KindProfile
		if givesName && record.Name != "" {
			person = record.Person()
		}
	}
	return person
}

// noteNewNames marks the attempts of players who now go by another name.
func (s *Service) noteNewNames(ctx context.Context, game *backend.Game, users []string, attempts []ranking.Attempt) error {
	people, err := s.presentPeople(ctx, game, users)
	if err != nil {
		return err
	}
	for i := range attempts {
		name := people[attempts[i].UserID].Name
		if ranking.Comparable(name) != ranking.Comparable(attempts[i].Name) {
			attempts[i].CurrentName = name
		}
	}
	return nil
}
