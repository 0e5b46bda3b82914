package scores

import (
	"context"

	"ladder/backend"
)

// roster is a game's roster, by the tokens of its personal links.
type roster struct {
	at     int64
	people map[string]backend.Person
}

// permit applies the game's policy on who may enter scores. For a personal link it returns its owner.
func (l *lane) permit(ctx context.Context, game *backend.Game, caller backend.Caller) (*backend.Person, error) {
	switch {
	case caller.Role >= backend.RoleServer:
		return nil, nil
	case game.Submit == backend.ServerOnly:
		return nil, refuse(caller, backend.ErrOrganiserOnly)
	case caller.Invitation != "":
		person, err := l.invitee(ctx, game, caller.Invitation)
		return &person, err
	case game.Submit == backend.RosterOnly:
		return nil, refuse(caller, backend.ErrRosterOnly)
	case game.Submit == backend.PlayerOnly && (caller.Role == backend.Anonymous || game.IsQuiz()):
		return nil, refuse(caller, backend.ErrUnauthorized)
	default:
		return nil, nil
	}
}

// MayActFor fails unless the caller could submit a score for that player.
func (s *Service) MayActFor(ctx context.Context, gameID string, caller backend.Caller, userID string) error {
	_, err := onLane(ctx, s, gameID, func(l *lane) (struct{}, error) { return struct{}{}, l.mayActFor(ctx, caller, userID) })
	return err
}

func (l *lane) mayActFor(ctx context.Context, caller backend.Caller, userID string) error {
	game := l.now().head.Game
	invitee, err := l.permit(ctx, game, caller)
	switch {
	case err != nil:
		return err
	case invitee != nil && invitee.UserID != userID, caller.Role == backend.RolePlayer && !game.IsQuiz() && caller.UserID != userID:
		return backend.ErrForbidden
	}
	users, err := l.findUsers(game, []*backend.Record{{UserID: userID}})
	if err != nil {
		return err
	}
	user, registered := users[userID]
	return checkIdentity(game, caller, user, registered)
}

// checkIdentity keeps strangers from a registered user's id, and an erased user's token from a new one's.
func checkIdentity(game *backend.Game, caller backend.Caller, user backend.User, registered bool) error {
	switch {
	case game.IsQuiz(): // anyone may type any name there, so being registered gives only a region
	case caller.Role == backend.RolePlayer && (!registered || user.Incarnation != caller.Incarnation):
		return backend.ErrUnauthorized
	case caller.Role == backend.Anonymous && caller.Invitation == "" && registered:
		return backend.ErrRegisteredUser
	}
	return nil
}

// refuse asks a stranger for a credential, and tells someone who gave one that it is not enough.
func refuse(caller backend.Caller, reason *backend.Error) error {
	if caller.Role == backend.RolePlayer {
		return backend.ErrForbidden
	}
	return reason
}

func (l *lane) invitee(ctx context.Context, game *backend.Game, token string) (backend.Person, error) {
	current := l.roster.Load()
	if current == nil || current.at != game.RosterAt {
		people, err := backend.RosterOf(ctx, l.Log, game)
		if err != nil {
			return backend.Person{}, err
		}
		current = &roster{game.RosterAt, make(map[string]backend.Person, len(people))}
		for _, person := range people {
			current.people[game.InvitationToken(person.UserID)] = person
		}
		l.roster.Store(current)
	}
	person, ok := current.people[token]
	if !ok {
		return person, backend.ErrUnauthorized
	}
	return person, nil
}

// Invitee implements backend.Intake.
func (s *Service) Invitee(ctx context.Context, gameID, token string) (backend.Person, error) {
	return onLane(ctx, s, gameID, func(l *lane) (backend.Person, error) {
		return l.invitee(ctx, l.now().head.Game, token)
	})
}
