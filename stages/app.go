package stages

import (
	"context"
	"errors"
	"net/http"
	"time"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/httpapi"
	"ladder/configs"
	"ladder/stages/datadir"
	"ladder/stages/lifecycle"
)

// Options are what a stage needs besides its configuration.
type Options struct {
	// Addresses lists the URLs that the server can be reached at, best first.
	Addresses func() []string
	// Clock defaults to the real one.
	Clock backend.Clock
	// Pace divides every interval and time limit of the background work. Tests raise it from 1.
	Pace int
}

// App is a running stage.
type App struct {
	Handler http.Handler
	// Notes are what the operator should know about this start.
	Notes []string

	life *lifecycle.Group
	dir  *datadir.Dir // nil at v1
}

// env is what every part may use.
type env struct {
	config configs.Config
	clock  backend.Clock
	meters *backend.Meters
	life   *lifecycle.Group
	dir    *datadir.Dir
}

func (e *env) has(name backend.Capability) bool { return Has(e.config.Stage, name) }

// Start builds the configured stage and sets its background work going. ctx bounds only the start.
func Start(ctx context.Context, config configs.Config, options Options) (_ *App, err error) {
	e := &env{config: config, clock: options.Clock, meters: new(backend.Meters), life: lifecycle.New(options.Pace)}
	if e.clock == nil {
		e.clock = time.Now
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, e.life.Close())
		}
	}()
	var built served
	if p := planOf(config.Stage); !p.offline {
		e.dir, err = openDataDirectory(config, e.clock, e.life)
		if err != nil {
			return nil, err
		}
		built, err = p.wire(ctx, e)
		if err != nil {
			return nil, err
		}
	}
	built.services.Names = capabilities(config.Stage)
	if built.services.SignIn != nil {
		built.services.Names = append(built.services.Names, backend.CanSignIn)
	}
	handler := httpapi.New(httpapi.Options{
		Stage: config.Stage, Capabilities: built.services, StageOf: FirstWith, Meters: e.meters, Clock: e.clock,
		PublicURL: config.PublicURL, Addresses: options.Addresses, SignUp: config.Auth.AllowsSignUp(), Origins: config.CORS.Origins,
		Regions: layoutOf(config).Regions, RegionMap: built.regionMap, TrustedProxies: config.ProxyRanges(),
	})
	return &App{Handler: handler, Notes: e.life.Notes(), life: e.life, dir: e.dir}, nil
}

func openDataDirectory(config configs.Config, clock backend.Clock, life *lifecycle.Group) (*datadir.Dir, error) {
	return datadir.Open(life, datadir.Options{
		Config: config, Clock: clock,
		HasPeers: Has(config.Stage, backend.CanFanOut), HasUsers: Has(config.Stage, backend.CanKnowUsers),
	})
}

// Broken is closed when a background task has died. The caller must then stop serving and call Close,
// which returns the task's error.
func (app *App) Broken() <-chan struct{} { return app.life.Broken() }

// Close stops every part, in the opposite order to the start.
func (app *App) Close() error { return app.life.Close() }

// Secrets returns the credentials in force; none at a stage that has no server side.
func (app *App) Secrets() auth.Secrets {
	if app.dir == nil {
		return auth.Secrets{}
	}
	return app.dir.Keys.Secrets()
}

// Listening records in the data directory where the server can be reached.
func (app *App) Listening(url string) error {
	if app.dir == nil {
		return nil
	}
	return app.dir.Listening(url)
}
