package httpapi

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"ladder/backend"
	"ladder/backend/auth"
)

func (a *api) userRoutes() []Route {
	return []Route{
		public(http.MethodPost, "/api/users", a.signUp),
		route(auth.RolePlayer, http.MethodGet, "/api/users/:user", a.user),
		route(auth.RolePlayer, http.MethodPut, "/api/users/:user", a.setUser),
		route(auth.RolePlayer, http.MethodPost, "/api/users/:user/token", a.mintToken),
		route(auth.RoleServer, http.MethodDelete, "/api/users/:user", a.erase),
		admin(http.MethodGet, "/api/admin/keys", a.serverKey),
		admin(http.MethodPost, "/api/admin/keys/:name/rotate", a.rotate),
	}
}

// actFor lets the server act for anyone, and a player for themselves unless they have been erased.
func (a *api) actFor(c echo.Context, userID string) error {
	caller := callerOf(c)
	if caller.Role >= auth.RoleServer {
		return nil
	}
	if caller.Role != auth.RolePlayer || caller.UserID != userID {
		return tooLow(caller)
	}
	user, err := a.can.Users.User(c.Request().Context(), userID)
	if errors.Is(err, backend.ErrUnknownUser) || err == nil && user.Incarnation != caller.Incarnation {
		return backend.ErrUnauthorized
	}
	return err
}

func (a *api) signUp(c echo.Context) error {
	if caller := callerOf(c); !a.SignUp && caller.Role < auth.RoleServer {
		return backend.ErrNoSignUp
	}
	var edit backend.UserEdit
	if err := bind(c, smallBody, &edit); err != nil {
		return err
	}
	user, err := a.can.Users.SignUp(c.Request().Context(), edit)
	if err != nil {
		return err
	}
	return a.replyWithToken(c, http.StatusCreated, user)
}

func (a *api) replyWithToken(c echo.Context, status int, user backend.User) error {
	token, err := a.can.Keys.Mint(user)
	if err != nil {
		return err
	}
	return reply(c, status, token)
}

// userInPath returns the user that the path names, if the caller may act for them.
func (a *api) userInPath(c echo.Context) (backend.User, error) {
	userID := pathParam(c, "user")
	if err := a.actFor(c, userID); err != nil {
		return backend.User{}, err
	}
	return a.can.Users.User(c.Request().Context(), userID)
}

func (a *api) user(c echo.Context) error { return answer[backend.User](c)(a.userInPath(c)) }

func (a *api) setUser(c echo.Context) error {
	userID := pathParam(c, "user")
	if err := a.actFor(c, userID); err != nil {
		return err
	}
	var edit backend.UserEdit
	if err := bind(c, smallBody, &edit); err != nil {
		return err
	}
	return answer[backend.User](c)(a.can.Users.SetUser(c.Request().Context(), userID, edit))
}

func (a *api) mintToken(c echo.Context) error {
	user, err := a.userInPath(c)
	if err != nil {
		return err
	}
	return a.replyWithToken(c, http.StatusOK, user)
}

func (a *api) erase(c echo.Context) error {
	userID := pathParam(c, "user")
	return answer[map[string]any](c)(map[string]any{"user_id": userID, "erased": true}, a.can.Users.Erase(c.Request().Context(), userID))
}

func (a *api) serverKey(c echo.Context) error {
	return reply(c, http.StatusOK, map[string]string{auth.ServerKey: a.can.Keys.Secrets()[auth.ServerKey]})
}

func (a *api) rotate(c echo.Context) error {
	name := c.Param("name")
	if !slices.Contains(auth.SecretNames, name) {
		return backend.ErrNotOneOf.On("name", fmt.Sprint(auth.SecretNames), name)
	}
	err := a.can.Keys.Rotate(c.Request().Context(), name)
	rotated := map[string]string{"name": name}
	if name != auth.PlayerTokens { // that one only signs, and never leaves the server
		rotated["value"] = a.can.Keys.Secrets()[name]
	}
	return answer[map[string]string](c)(rotated, err)
}
