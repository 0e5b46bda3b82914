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
