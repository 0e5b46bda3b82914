package httpapi

import (
	"errors"
	"net/http"
	"slices"

	"ladder/backend"
	"ladder/backend/auth"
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
	if r.caller.Role >= auth.RoleServer {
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

func (a *api) signUp(r *request) (any, error) {
	if !a.options.SignUp && r.caller.Role < auth.RoleServer {
		return nil, backend.ErrNoSignUp
	}
	var edit backend.UserEdit
	if err := r.bind(smallBody, &edit); err != nil {
		return nil, err
	}
	user, err := a.services.Users.SignUp(r.ctx, edit)
	if err != nil {
		return nil, err
	}
	r.status = http.StatusCreated
	return a.services.Keys.Mint(user)
}

func (a *api) user(r *request) (any, error) {
	return a.services.Users.User(r.ctx, r.param("user"))
}

func (a *api) setUser(r *request) (any, error) {
	var edit backend.UserEdit
	if err := r.bind(smallBody, &edit); err != nil {
		return nil, err
	}
	return a.services.Users.SetUser(r.ctx, r.param("user"), edit)
}

func (a *api) mintToken(r *request) (any, error) {
	user, err := a.services.Users.User(r.ctx, r.param("user"))
	if err != nil {
		return nil, err
	}
	return a.services.Keys.Mint(user)
}

func (a *api) erase(r *request) (any, error) {
	err := a.services.Users.Erase(r.ctx, r.param("user"))
	return map[string]any{"user_id": r.param("user"), "erased": true}, err
}

func (a *api) serverKey(*request) (any, error) {
	keys := a.services.Keys
	return map[string]any{"versions": keys.Versions(), auth.ServerKey: keys.Secrets()[auth.ServerKey]}, nil
}

func (a *api) rotate(r *request) (any, error) {
	name := r.echo.Param("name")
	if !slices.Contains(auth.SecretNames, name) {
		return nil, backend.ErrNotOneOf.On("name", backend.List(auth.SecretNames...), name)
	}
	err := a.services.Keys.Rotate(r.ctx, name, r.query.seen...)
	rotated := map[string]string{"name": name}
	if name != auth.PlayerTokens { // that one only signs, and never leaves the server
		rotated["value"] = a.services.Keys.Secrets()[name]
	}
	return rotated, err
}
