package signin

import (
	"context"
	"errors"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/users"
)

// enrol makes a person a user with a work account, and returns that user's incarnation.
func (s *Service) enrol(ctx context.Context, person auth.Caller) (string, error) {
	user, err := s.options.Users.User(ctx, person.UserID)
	if err != nil && !errors.Is(err, backend.ErrUnknownUser) {
		return "", err
	}
	if user.IsWorkAccount && user.Name == person.Name { // a save would add a record to each of their games
		return user.Incarnation, nil
	}
	edit := users.Edit{UserEdit: backend.UserEdit{Name: &person.Name, MakesWorkAccount: true}}
	profile, err := s.options.Users.SetUser(ctx, person, person.UserID, edit)
	if err == nil && !profile.Registered { // erased meanwhile
		return "", backend.ErrUnknownUser
	}
	return profile.Incarnation, err
}
