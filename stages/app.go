package stages

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/follower"
	"ladder/backend/httpapi"
	"ladder/backend/metrics"
	"ladder/backend/organiser"
	"ladder/backend/screening"
	"ladder/backend/store/local"
	"ladder/backend/store/postgres"
	"ladder/backend/store/redis"
	"ladder/backend/users"
	"ladder/configs"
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

	config configs.Config
	plan   plan
	Options
	can    httpapi.Services
	meters backend.Meters

	dir         *dataDir
	keys        *auth.Keys
	log         backend.Log
	sorter      organiser.Sorter
	ranks       backend.Ranks
	db          *postgres.Store
	dbInfo      postgres.Description
	postgresURL string
	redis       *redis.Store
	redisURL    string
	router      follower.Router
	regionMap   []byte
	metrics     *metrics.Service
	platform    users.Log
	directory   backend.Directory
	noUsers     func() bool
	archive     *postgres.Archive
	users       *users.Service
	hints       atomic.Pointer[redis.Hints]
	screening   *screening.Service
	relay       *screening.Relay

	closers []func() error
	private []*local.Service

	broken    chan struct{}
	breakOnce sync.Once
}

// Start builds the configured stage and sets its background work going. ctx bounds only the start.
func Start(ctx context.Context, config configs.Config, options Options) (*App, error) {
	app := &App{config: config, plan: plans[config.Stage](), Options: options, broken: make(chan struct{})}
	if app.Clock == nil {
		app.Clock = time.Now
	}
	if err := app.build(ctx); err != nil {
		return nil, errors.Join(err, app.Close())
	}
	return app, nil
}

func (app *App) build(ctx context.Context) error {
	var parts []part
	if app.plan.log != nil {
		parts = []part{dataDirectory, app.plan.log, app.plan.ranks}
	}
	for _, f := range app.plan.features {
		app.can.Names = append(app.can.Names, f.name)
		parts = append(parts, f.build)
	}
	parts = append(parts, app.plan.chores...)
	for _, build := range parts {
		if build == nil {
			continue
		}
		if err := build(ctx, app); err != nil {
			return err
		}
	}
	if app.dir != nil {
		if err := app.dir.starting.Close(); err != nil {
			return err
		}
	}
	app.Handler = httpapi.New(httpapi.Options{
		Stage: app.config.Stage, Capabilities: app.can, StageOf: firstStageWith, Meters: &app.meters, Clock: app.Clock,
		PublicURL: app.config.PublicURL, Addresses: app.Addresses,
		SignUp: app.config.Auth.SignUp, Origins: app.config.CORS.Origins, Regions: app.regions(), RegionMap: app.regionMap,
	})
	return nil
}

// onClose registers what undoes a part.
func (app *App) onClose(undo func() error) { app.closers = append(app.closers, undo) }

// background runs a part's task from now until the part is closed. A task mends its own failures, so
// one that returns an error before then has left the stage broken.
func (app *App) background(task func(context.Context) error) {
	ctx, stop := context.WithCancel(context.Background())
	var group errgroup.Group
	group.Go(func() error {
		err := task(ctx)
		if err == nil || ctx.Err() != nil {
			return err
		}
		slog.Error("a background task has died, so the server must stop", "error", err)
		app.breakOnce.Do(func() { close(app.broken) })
		return fmt.Errorf("a background task died: %w", err)
	})
	app.onClose(func() error {
		stop()
		return group.Wait()
	})
}

// Broken is closed when a background task has died. The caller must then stop serving and call Close,
// which returns the task's error.
func (app *App) Broken() <-chan struct{} { return app.broken }

// every scales an interval by the pace.
func (app *App) every(interval time.Duration) time.Duration {
	return interval / time.Duration(max(app.Pace, 1))
}

// Close stops every part, the last built first, so that each can still flush to those beneath it.
func (app *App) Close() error {
	var problems []error
	for _, service := range app.private { // or each part in turn would wait for it
		problems = append(problems, service.StopIfHung())
	}
	for _, undo := range slices.Backward(app.closers) {
		problems = append(problems, undo())
	}
	app.closers, app.private = nil, nil
	return errors.Join(problems...)
}

// Secrets returns the credentials in force; none at a stage that has no server side.
func (app *App) Secrets() auth.Secrets {
	if app.keys == nil {
		return auth.Secrets{}
	}
	return app.keys.Secrets()
}
