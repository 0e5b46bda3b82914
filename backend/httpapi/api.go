// Package httpapi serves a stage's capabilities and pages over HTTP. Handlers bind, make one call and reply.
package httpapi

import (
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/ranking"
)

// Options describe the server to its handlers.
type Options struct {
	Stage        string
	Capabilities Services
	// StageOf names the first stage that has a capability.
	StageOf func(backend.Capability) string
	Clock   backend.Clock
	Meters  *backend.Meters
	// PublicURL is where players reach the server, if the operator said so.
	PublicURL string
	// Addresses lists the server's own URLs, the likeliest to work from a phone first.
	Addresses func() []string
	// SignUp lets anyone register as a user.
	SignUp bool
	// Regions are listed to the pages, with the operator's own map of them if there is one.
	Regions   ranking.Regions
	RegionMap []byte
	// Origins are the sites whose scripts may read the API's replies.
	Origins []string
}

type api struct {
	Options
	can     *Services
	replies replyCache
}

// Route is one endpoint, with the least role that may call it. Some handlers ask for more.
type Route struct {
	Method, Path string
	Role         auth.Role
	Capability   backend.Capability // empty for those of every stage
	Parameters   []Parameter        // any other in the query is refused
	handle       echo.HandlerFunc
	endless      bool // a stream, which takes its connection over
}

func route(role auth.Role, method, path string, handle echo.HandlerFunc) Route {
	return Route{Method: method, Path: path, Role: role, handle: handle}
}

func public(method, path string, handle echo.HandlerFunc) Route {
	return route(auth.Anonymous, method, path, handle)
}

func stream(path string, handle echo.HandlerFunc) Route {
	r := public(http.MethodGet, path, handle)
	r.endless = true
	return r
}

func admin(method, path string, handle echo.HandlerFunc) Route {
	return route(auth.RoleAdmin, method, path, handle)
}

// Routes lists the endpoints of all stages.
func Routes() []Route { return new(api).routes() }

func (a *api) routes() []Route {
	var routes []Route
	add := func(capability backend.Capability, groups ...[]Route) {
		for _, r := range slices.Concat(groups...) {
			r.Capability = capability
			routes = append(routes, r)
		}
	}
	add("", a.statusRoutes())
	add(backend.CanScore, a.quizRoutes(), a.commonRoutes(), a.joinRoutes(), a.documentRoutes())
	add(backend.CanOrganise, a.controlRoutes(), a.correctionRoutes(), a.sheetRoutes())
	add(backend.CanPush, a.quizStreamRoutes())
	add(backend.CanMeasure, a.metricsRoutes())
	add(backend.CanHostGames, a.registryRoutes(), a.gameRoutes(), a.gameStreamRoutes())
	add(backend.CanKeepHistory, a.historyRoutes())
	add(backend.CanKnowUsers, a.userRoutes())
	add(backend.CanFanOut, a.fanOutRoutes())
	add(backend.CanScreen, a.screeningRoutes())
	add(backend.CanBefriend, a.friendRoutes())
	add(backend.CanLocate, a.regionRoutes())
	add(backend.CanTier, a.tierRoutes())
	add(backend.CanShard, a.shardRoutes())
	return routes
}

// New returns the handler of a whole stage.
func New(options Options) http.Handler {
	a := &api{Options: options, can: &options.Capabilities}
	e := echo.New()
	e.HTTPErrorHandler = a.replyWithError
	e.Pre(keepPathEscaped)
	e.Use(middleware.RecoverWithConfig(middleware.RecoverConfig{LogErrorFunc: notePanic}))
	if len(a.Origins) > 0 {
		e.Use(middleware.CORSWithConfig(middleware.CORSConfig{
			AllowOrigins: a.Origins, MaxAge: 7200,
			ExposeHeaders: []string{echo.HeaderRetryAfter, echo.HeaderContentDisposition},
		}))
	}
	for _, r := range a.routes() {
		handle := a.notYet(r.Capability)
		if r.Capability == "" || a.has(r.Capability) {
			handle = a.guard(r.Role, checkQuery(r.Parameters, r.handle))
		}
		e.Add(r.Method, r.Path, handle)
		if r.Method == http.MethodGet && !r.endless {
			e.HEAD(r.Path, handle) // the server drops the body
		}
	}
	a.mountPages(e)
	return e
}

func (a *api) has(capability backend.Capability) bool {
	return slices.Contains(a.can.Names, capability)
}

func (a *api) notYet(capability backend.Capability) echo.HandlerFunc {
	return func(echo.Context) error { return errLaterStage.With(a.StageOf(capability), a.Stage) }
}

// keepPathEscaped makes Echo route on the escaped path always, not just sometimes, so that a path
// parameter needs unescaping exactly once.
func keepPathEscaped(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		u := c.Request().URL
		u.RawPath = u.EscapedPath()
		return next(c)
	}
}

const callerKey = "caller"

// guard refuses a caller below a role. A credential that is nobody's is refused on public routes too,
// rather than passed over.
func (a *api) guard(role auth.Role, next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		var caller auth.Caller
		scheme, credential, _ := strings.Cut(c.Request().Header.Get(echo.HeaderAuthorization), " ")
		if strings.EqualFold(scheme, "Bearer") && a.can.Auth != nil {
			var err error
			if caller, err = a.can.Auth.Identify(c.Request().Context(), strings.TrimSpace(credential)); err != nil {
				return err
			}
			c.Set(callerKey, caller)
		}
		if caller.Role < role {
			return tooLow(caller)
		}
		return next(c)
	}
}

func tooLow(caller auth.Caller) error {
	if caller.Role == auth.Anonymous {
		return backend.ErrUnauthorized
	}
	return backend.ErrForbidden
}

func callerOf(c echo.Context) auth.Caller {
	caller, _ := c.Get(callerKey).(auth.Caller)
	return caller
}
