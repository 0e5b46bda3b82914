package httpapi

import (
	"errors"
	"net/http"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/recovery"
	"ladder/backend/users"
)

// forUser runs a handler only if the caller may act for the user in the path.
func (a *api) forUser(handle handler) handler {
	return func(r *request) (any, error) {
		if err := a.mayActFor(r, r.param("user")); err != nil {
			return nil, err
		}
		return handle(r)
	}
}

// mayActFor lets the server act for anyone, and a player for themselves unless they have been erased.
func (a *api) mayActFor(r *request, userID string) error {
	if r.caller.May(auth.Serve) {
		return nil
	}
	if r.caller.Role != auth.RolePlayer || r.caller.UserID != userID {
		return refuse(r.caller)
	}
	user, err := a.services.Users.User(r.ctx, userID)
	switch {
	case errors.Is(err, backend.ErrUnknownUser):
		return backend.ErrUnauthorized
	case err != nil:
		return err
	case user.Incarnation != r.caller.Incarnation: // the id is someone else's now
		return backend.ErrUnauthorized
	}
	return nil
}

// isOwnWorkAccount reports whether the user in the path is the person who is signed in. Even an admin may not
// rename themselves, lift their own ban, outlast their sign-in, or erase their name from the audit trail.
func (r *request) isOwnWorkAccount() bool {
	return r.caller.IsStaff && r.caller.UserID == r.param("user")
}

// checkMayRename keeps a token that a server has minted for someone on the staff from renaming them.
func (a *api) checkMayRename(r *request) error {
	if r.caller.May(auth.Serve) {
		return nil
	}
	user, err := a.services.Users.User(r.ctx, r.caller.UserID)
	if err == nil && user.IsWorkAccount {
		return backend.ErrWorkAccount
	}
	return err
}

func (a *api) signUp(r *request) (any, error) {
	if !a.options.SignUp && !r.caller.May(auth.Serve) {
		return nil, backend.ErrNoSignUp
	}
	var edit backend.UserEdit
	if err := r.bind(smallBody, &edit); err != nil {
		return nil, err
	}
	user, err := a.services.Users.SignUp(r.ctx, r.caller, edit)
	if err != nil {
		return nil, err
	}
	r.status = http.StatusCreated
	var asker auth.Caller // anyone but a server signs up as a stranger
	if r.caller.May(auth.Serve) {
		asker = r.caller
	}
	var reply signedIn
	reply.Token, err = a.services.Keys.Mint(user, asker.Scope())
	if err != nil || !mayHoldCode(asker) {
		return reply, err
	}
	reply.wayBack, err = a.issueWayBack(r, user, recovery.Options{})
	return reply, err
}

func (a *api) user(r *request) (any, error) {
	return a.services.Users.Profile(r.ctx, r.param("user"))
}

func (a *api) setUser(r *request) (any, error) {
	var edit users.Edit
	if err := r.bind(smallBody, &edit); err != nil {
		return nil, err
	}
	if r.isOwnWorkAccount() && (edit.Name != nil || edit.Banned != nil) {
		return nil, backend.ErrForbidden
	}
	if edit.Name != nil {
		if err := a.checkMayRename(r); err != nil {
			return nil, err
		}
	}
	return a.services.Users.SetUser(r.ctx, r.caller, r.param("user"), edit)
}

func (a *api) mintToken(r *request) (any, error) {
	if r.isOwnWorkAccount() {
		return nil, backend.ErrForbidden
	}
	scope, err := r.tokenScope()
	if err != nil {
		return nil, err
	}
	user, err := a.services.Users.User(r.ctx, r.param("user"))
	if err != nil {
		return nil, err
	}
	if user.IsWorkAccount && !r.caller.May(auth.Serve) { // or a server's token would renew itself after they have left
		return nil, backend.ErrWorkAccount
	}
	return a.services.Keys.Mint(user, scope)
}

// tokenScope returns the caller's own scope, or the games in the body if there is one. Naming a game lets the
// token read it when it is private, so only a caller who may read it can do that.
func (r *request) tokenScope() (auth.Scope, error) {
	scope := r.caller.Scope()
	var body struct {
		Games []string `json:"games"`
	}
	if err := r.bindOptional(smallBody, &body); err != nil {
		return scope, err
	}
	games, problem := auth.CleanGames(body.Games)
	if problem != nil {
		return scope, problem
	}
	for _, gameID := range games {
		if !r.caller.IsMemberOf(gameID) {
			return scope, backend.ErrForbidden
		}
	}
	if games != nil {
		scope.Games = games
	}
	return scope, nil
}

func (a *api) erase(r *request) (any, error) {
	if r.isOwnWorkAccount() {
		return nil, backend.ErrForbidden
	}
	err := a.services.Users.Erase(r.ctx, r.param("user"))
	return map[string]any{"user_id": r.param("user"), "erased": true}, err
}
