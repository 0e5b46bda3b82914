package intake

import (
	"context"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/people"
)

// permit applies the game's policy on who may enter scores. For a personal link it returns its owner.
func (w *writer) permit(ctx context.Context, game *backend.Game, caller auth.Caller) (*backend.Person, error) {
	switch {
	case caller.IsTrusted():
		return nil, nil
	case game.Submit == backend.ServerOnly:
		return nil, refuse(caller, backend.ErrOrganiserOnly)
	case caller.Invitation != "":
		person, err := w.invitee(ctx, game, caller.Invitation)
		return &person, err
	case game.Submit == backend.RosterOnly && caller.IsStaff:
		return nil, w.checkOnRoster(ctx, caller.UserID)
	case game.Submit == backend.RosterOnly:
		return nil, refuse(caller, backend.ErrRosterOnly)
	case game.Submit == backend.PlayerOnly && !isSignedIn(game, caller):
		return nil, refuse(caller, backend.ErrUnauthorized)
	default:
		return nil, nil
	}
}

// isSignedIn reports whether a caller's credential says who they are in a game. A player token gives an id, and says
// nothing of a name.
func isSignedIn(game *backend.Game, caller auth.Caller) bool {
	return caller.IsStaff || isBoundToID(game, caller)
}

// MayActFor fails unless the caller could submit a score for that player.
func (s *Service) MayActFor(ctx context.Context, gameID string, caller auth.Caller, userID string) error {
	_, err := withWriter(ctx, s, gameID, func(w *writer) (struct{}, error) { return struct{}{}, w.mayActFor(ctx, caller, userID) })
	return err
}

func (w *writer) mayActFor(ctx context.Context, caller auth.Caller, userID string) error {
	game := w.tracker.Game()
	invitee, err := w.permit(ctx, game, caller)
	switch {
	case err != nil:
		return err
	case invitee != nil && invitee.UserID != userID:
		return backend.ErrForbidden
	case isBoundToID(game, caller) && caller.UserID != userID:
		return backend.ErrForbidden
	case game.IdentifyBy == backend.ByName && invitee == nil && !caller.IsTrusted():
		return w.checkStaffBorder(ctx, caller, userID)
	}
	if !w.needsUsers(game) {
		return checkIdentity(game, caller, backend.User{}, false)
	}
	users, err := w.options.Directory.Lookup(w.work, []string{userID})
	if err != nil {
		return err
	}
	user, registered := users[userID]
	return checkIdentity(game, caller, user, registered)
}

// isBoundToID reports whether a caller may act only for the id in their token.
func isBoundToID(game *backend.Game, caller auth.Caller) bool {
	return caller.Role == auth.RolePlayer && game.IdentifyBy == backend.ByID
}

// checkIdentity keeps strangers from a registered user's id, and an erased user's token from a new one's.
func checkIdentity(game *backend.Game, caller auth.Caller, user backend.User, registered bool) error {
	switch {
	case game.IdentifyBy == backend.ByName: // anyone may type any name there
	case caller.IsStaff: // see confirmStaff
	case caller.Role == auth.RolePlayer && (!registered || user.Incarnation != caller.Incarnation):
		return backend.ErrUnauthorized
	case caller.Role == auth.Anonymous && caller.Invitation == "" && registered:
		return backend.ErrRegisteredUser
	}
	return nil
}

// refuse asks a stranger for a credential, and tells someone who gave one that it is not enough.
func refuse(caller auth.Caller, reason *backend.Error) error {
	if caller.Role == auth.RolePlayer {
		return backend.ErrForbidden
	}
	return reason
}

// invitee returns the person whom a personal link was made for, as they are now.
func (w *writer) invitee(ctx context.Context, game *backend.Game, token string) (backend.Person, error) {
	member, err := w.findMember(ctx, func(register *people.Register) *people.Member { return register.Invitee(game, token) })
	if err != nil {
		return backend.Person{}, err
	}
	if member == nil {
		return backend.Person{}, backend.ErrUnauthorized
	}
	return member.Person, nil
}

// findMember looks twice, since someone whom this instance does not know may just have joined the roster on another.
func (w *writer) findMember(ctx context.Context, find func(*people.Register) *people.Member) (*people.Member, error) {
	register, err := w.tracker.KnownPeople(ctx)
	if err != nil {
		return nil, err
	}
	if member := find(register); member != nil {
		return member, nil
	}
	if _, err := w.tracker.Refresh(ctx); err != nil {
		return nil, err
	}
	if register, err = w.tracker.KnownPeople(ctx); err != nil {
		return nil, err
	}
	return find(register), nil
}

// Invitee returns the player whom a personal link's scores count for.
func (s *Service) Invitee(ctx context.Context, gameID, token string) (backend.Person, error) {
	return withWriter(ctx, s, gameID, func(w *writer) (backend.Person, error) {
		person, err := w.invitee(ctx, w.tracker.Game(), token)
		if err != nil {
			return person, err
		}
		register, err := w.tracker.KnownPeople(ctx)
		if err != nil {
			return person, err
		}
		if owner := register.Member(register.Owner(person.UserID)); owner != nil {
			person = owner.Person
		}
		return person, nil
	})
}
