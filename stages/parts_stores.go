package stages

import (
	"context"
	"time"

	"ladder/backend"
	"ladder/backend/lib/batch"
	"ladder/backend/metrics"
	"ladder/backend/store/journal"
	"ladder/backend/store/local"
	"ladder/backend/store/postgres"
	"ladder/backend/store/redis"
)

// serviceURL returns the configured URL, or else starts a private server in the data directory.
func (app *App) serviceURL(ctx context.Context, name, configured string, start func(context.Context, string) (*local.Service, error)) (string, error) {
	if configured != "" {
		return configured, nil
	}
	service, err := start(ctx, app.dir.path)
	if err != nil {
		return "", err
	}
	app.private = append(app.private, service)
	app.onClose(service.Stop)
	app.background(service.Run)
	app.Notes = append(app.Notes, name+" is private: Ladder runs it in the data directory, and stops it too. "+service.URL())
	return service.URL(), nil
}

// database connects to PostgreSQL and claims it. Whatever the data directory still holds for it, in
// the journal, is stored first.
func (app *App) database(ctx context.Context, shared bool) (*postgres.Claim, error) {
	if err := app.dir.state.expectDatabase(app.config); err != nil {
		return nil, err
	}
	url, err := app.serviceURL(ctx, "PostgreSQL", app.config.Postgres.URL, local.StartPostgres)
	if err != nil {
		return nil, err
	}
	found, err := postgres.DescribeAt(ctx, url)
	if err != nil {
		return nil, err
	}
	if err := app.dir.state.matchDatabase(found, app.dir.path); err != nil {
		return nil, err
	}
	return app.claimDatabase(ctx, url, shared)
}

func (app *App) claimDatabase(ctx context.Context, url string, shared bool) (_ *postgres.Claim, err error) {
	app.postgresURL = url
	if app.db, err = postgres.Open(ctx, url); err != nil {
		return nil, err
	}
	app.sorter = app.db
	app.onClose(app.db.Close)
	if app.dbInfo, err = app.db.Describe(ctx); err != nil {
		return nil, err
	}
	claim, err := app.db.Claim(ctx, shared)
	if err != nil {
		return nil, err
	}
	app.onClose(claim.Close)
	app.background(func(ctx context.Context) error {
		return batch.Every(ctx, app.every(time.Second), "hold the database", claim.Renew)
	})
	if err := app.keys.Share(ctx, app.db); err != nil {
		return nil, err
	}
	return claim, app.recoverJournal(ctx)
}

// writeBehindPostgres acknowledges from a journal, and copies it to PostgreSQL in batches.
func writeBehindPostgres(ctx context.Context, app *App) error {
	claim, err := app.database(ctx, false)
	if err != nil {
		return err
	}
	if err := app.moveToDatabase(ctx); err != nil {
		return err
	}
	wal, err := journal.Open(app.dir.file(postgresJournal))
	if err != nil {
		return err
	}
	app.onClose(wal.Close)
	log, err := postgres.NewWriteBehind(ctx, app.db, claim, wal, &app.meters, app.config.Postgres.MaxBacklog)
	if err != nil {
		return err
	}
	var users *postgres.LocalDirectory
	if app.plan.has(backend.CanKnowUsers) {
		if users, err = postgres.NewLocalDirectory(ctx, app.db); err != nil {
			return err
		}
		app.directory = users
	}
	log.NoteProgress = app.noteDatabase
	log.Reload = func(ctx context.Context) error {
		if users != nil {
			if err := users.Reload(ctx); err != nil {
				return err
			}
		}
		if err := app.keys.Refresh(ctx); err != nil {
			return err
		}
		return app.acceptDatabase(ctx)
	}
	app.log, app.platform = log, log
	app.archive = &postgres.Archive{Store: app.db, Clock: app.Clock, Flush: log.Flush}
	app.onClose(log.Close)
	app.background(func(ctx context.Context) error { return log.Run(ctx, app.every(time.Second)) })
	return nil
}

func redisSortedSets(ctx context.Context, app *App) error {
	return app.mainRedis(ctx, func(url string, meters *backend.Meters) (*redis.Store, error) {
		return redis.Open(ctx, url, meters)
	})
}

func (app *App) mainRedis(ctx context.Context, connect func(string, *backend.Meters) (*redis.Store, error)) (err error) {
	if app.redisURL, err = app.serviceURL(ctx, "Redis", app.config.Redis.Main(), local.StartRedis); err != nil {
		return err
	}
	if app.redis, err = connect(app.redisURL, &app.meters); err != nil {
		return err
	}
	app.ranks = app.redis
	app.onClose(app.redis.Close)
	return nil
}

func measurements(_ context.Context, app *App) error {
	app.metrics = metrics.New(&app.meters, app.can.Live)
	app.metrics.WatchHealth(app.can.Followers)
	app.can.Metrics = app.metrics
	app.background(app.metrics.Run)
	return nil
}
