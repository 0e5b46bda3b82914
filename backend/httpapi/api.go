// Package httpapi serves a stage's capabilities and pages over HTTP.
//
// routes.go lists the endpoints. Each has a handler, which makes one call to a service and returns the
// reply. What comes before and after every handler is in request.go.
package httpapi

import (
	"net"
	"net/http"
	"slices"
	"sync"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"ladder/backend"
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
	// TrustedProxies are the peers whose X-Forwarded-For is believed.
	TrustedProxies []*net.IPNet
}

type api struct {
	options  Options
	services Services
	replies  replyCache
	failures *failedCredentials
	document func() ([]byte, error) // the OpenAPI document, built when it is first asked for
}

// New returns the handler of a whole stage.
func New(options Options) http.Handler {
	a := &api{options: options, services: options.Capabilities}
	a.failures = newFailedCredentials(options.Meters)
	a.document = sync.OnceValues(a.buildDocument)
	e := echo.New()
	e.HTTPErrorHandler = a.replyWithError
	e.IPExtractor = addressExtractor(options.TrustedProxies)
	e.Pre(keepPathEscaped)
	e.Use(middleware.RecoverWithConfig(middleware.RecoverConfig{LogErrorFunc: panicAsError}))
	if len(options.Origins) > 0 {
		e.Use(middleware.CORSWithConfig(middleware.CORSConfig{
			AllowOrigins: options.Origins, MaxAge: 7200,
			ExposeHeaders: []string{echo.HeaderRetryAfter, echo.HeaderContentDisposition},
		}))
	}
	for _, route := range a.routes() {
		handle := a.laterStage(route.Capability)
		if a.has(route.Capability) {
			handle = a.serve(route)
		}
		e.Add(route.Method, route.Path, handle)
		if route.Method == http.MethodGet && !route.isStream {
			e.HEAD(route.Path, handle) // the server drops the body
		}
	}
	a.mountPages(e)
	a.mountSignIn(e)
	return e
}

// has reports whether the stage has a capability. Every stage has the empty one.
func (a *api) has(capability backend.Capability) bool {
	return capability == "" || slices.Contains(a.services.Names, capability)
}

// laterStage answers for a capability that the stage lacks, and names the first stage that has it.
func (a *api) laterStage(capability backend.Capability) echo.HandlerFunc {
	return func(echo.Context) error { return errLaterStage.With(a.options.StageOf(capability), a.options.Stage) }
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
