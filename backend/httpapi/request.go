package httpapi

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"

	fastjson "github.com/goccy/go-json"
	"github.com/labstack/echo/v4"

	"ladder/backend/auth"
)

// handler returns the value to reply with, as JSON. A json.RawMessage is sent as it is. A handler that has
// written a reply of its own, such as a file or a stream, returns nil.
type handler func(*request) (any, error)

// request is what a handler is given. Its caller may use the route, and its query has been checked.
type request struct {
	echo   echo.Context
	ctx    context.Context
	caller auth.Caller
	gameID string // "" if the route is about no one game
	query  query
	status int // of the reply: 200, unless the handler changes it

	content    []byte // see readBody
	contentErr error

	// For the audit trail:
	body       []byte // that bind has accepted
	isCutShort bool   // the handler failed once its reply had begun, and has said so there
}

// serve adapts a route's handler to Echo.
func (a *api) serve(route Route) echo.HandlerFunc {
	route.handle = a.recorded(route)
	handle := func(r *request) (any, error) {
		if err := r.query.parse(route, r.echo.Request().URL.RawQuery); err != nil {
			return nil, err
		}
		return a.handleInTurn(route, r)
	}
	if route.isCached {
		handle = a.withCache(handle) // so a reply from the cache costs no parsing
	}
	handle = a.limitingWrites(route, handle)
	return func(c echo.Context) error {
		caller, err := a.identify(c.Request())
		if err != nil {
			return err
		}
		if err := checkRole(route, caller); err != nil {
			return err
		}
		if err := checkNames(route.Parameters, c.Request().URL.RawQuery); err != nil {
			return err
		}
		r := &request{echo: c, ctx: c.Request().Context(), caller: caller, status: http.StatusOK}
		if err := a.enterGame(route, r); err != nil {
			return err
		}
		value, err := handle(r)
		if err != nil || value == nil {
			return err
		}
		if route.Method == http.MethodGet { // the read may have found that the game has become private
			if err := a.checkVisible(r.ctx, caller, r.gameID); err != nil {
				return err
			}
		}
		return a.replyWithinLimits(r, value)
	}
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

// encode writes what json.Marshal would, in half the time. It does not scan again what is JSON already.
func encode(value any) (json.RawMessage, error) {
	if encoded, ok := value.(json.RawMessage); ok {
		return encoded, nil
	}
	return fastjson.Marshal(value)
}

// list returns a reply that holds one list, which is never null.
func list[T any](name string, items []T) map[string][]T {
	if items == nil {
		items = []T{}
	}
	return map[string][]T{name: items}
}
