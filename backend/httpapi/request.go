package httpapi

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/ranking"
)

// handler returns the value to reply with, as JSON. A json.RawMessage is sent as it is. A handler that has
// written a reply of its own, such as a file or a stream, returns nil.
type handler func(*request) (any, error)

// request is what a handler is given. Its caller has the route's role, and its query has been checked.
type request struct {
	echo   echo.Context
	ctx    context.Context
	caller auth.Caller
	gameID string // the game in the path, or the route's own
	query  query
	status int // of the reply: 200, unless the handler changes it
}

// serve adapts a route's handler to Echo.
func (a *api) serve(route Route) echo.HandlerFunc {
	handle := func(r *request) (any, error) {
		if err := r.query.parse(route, r.echo.Request().URL.RawQuery); err != nil {
			return nil, err
		}
		return route.handle(r)
	}
	if route.isCached {
		handle = a.withCache(handle) // so a reply from the cache costs no parsing
	}
	return func(c echo.Context) error {
		caller, err := a.identify(c.Request())
		if err != nil {
			return err
		}
		if caller.Role < route.Role {
			return refuse(caller)
		}
		if err := checkNames(route.Parameters, c.Request().URL.RawQuery); err != nil {
			return err
		}
		r := &request{echo: c, ctx: c.Request().Context(), caller: caller, gameID: cmp.Or(route.gameID, gameInPath(c)), status: http.StatusOK}
		value, err := handle(r)
		if err != nil || value == nil {
			return err
		}
		return reply(c, r.status, value)
	}
}

// identify tells who made a request. A credential that is nobody's is an error even on a public route, so
// that its holder is not taken for a stranger without being told.
func (a *api) identify(r *http.Request) (auth.Caller, error) {
	scheme, credential, _ := strings.Cut(r.Header.Get(echo.HeaderAuthorization), " ")
	if !strings.EqualFold(scheme, "Bearer") || a.services.Auth == nil {
		return auth.Caller{}, nil
	}
	return a.services.Auth.Identify(r.Context(), strings.TrimSpace(credential))
}

// refuse returns the error for a caller who may not do what they ask.
func refuse(caller auth.Caller) error {
	if caller.Role == auth.Anonymous {
		return backend.ErrUnauthorized
	}
	return backend.ErrForbidden
}

// gameInPath replaces an id that no game can have, so that odd bytes never reach a store.
func gameInPath(c echo.Context) string {
	if id := c.Param("game"); ranking.IsGameID(id) {
		return id
	}
	return "-unknown game-"
}

// param returns a parameter in the path.
func (r *request) param(name string) string {
	value, _ := url.PathUnescape(r.echo.Param(name)) // the server has refused a path that does not unescape
	return value
}

// scoreID returns the score in the path. No real id needs unescaping.
func (r *request) scoreID() string { return r.echo.Param("id") }

func (r *request) header(name string) string { return r.echo.Request().Header.Get(name) }

func (r *request) language() string { return languageOf(r.echo) }

func languageOf(c echo.Context) string { return c.Request().Header.Get("Accept-Language") }

func reply(c echo.Context, status int, value any) error {
	body, err := encode(value)
	if err != nil {
		return err
	}
	response := c.Response()
	response.Header().Set(echo.HeaderContentType, "application/json; charset=utf-8")
	response.Header().Set(echo.HeaderCacheControl, "no-store")
	response.Header().Set(echo.HeaderContentLength, strconv.Itoa(len(body)))
	response.WriteHeader(status)
	_, _ = response.Write(body) // a caller who has left needs no error
	return nil
}

// encode is json.Marshal, except that it does not scan again what is JSON already.
func encode(value any) (json.RawMessage, error) {
	if encoded, ok := value.(json.RawMessage); ok {
		return encoded, nil
	}
	return json.Marshal(value)
}

// list returns a reply that holds one list, which is never null.
func list[T any](name string, items []T) map[string][]T {
	if items == nil {
		items = []T{}
	}
	return map[string][]T{name: items}
}
