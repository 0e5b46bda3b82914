package stages

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"ladder/backend"
	"ladder/backend/lib/batch"
	"ladder/backend/ranking"
	"ladder/backend/store/postgres"
)

// keysTopic announces a rotated key. No game can have this id.
const keysTopic = "#keys"

// sharedPostgres commits each batch to PostgreSQL before it is acknowledged.
func sharedPostgres(ctx context.Context, app *App) error {
	if _, err := app.database(ctx, true); err != nil {
		return err
	}
	app.log, app.platform, app.directory = app.db, app.db, app.db
	app.noUsers = app.db.NoUsers
	app.archive = &postgres.Archive{Store: app.db, Clock: app.Clock}
	if err := app.moveToDatabase(ctx); err != nil {
		return err
	}
	app.background(app.noteWrites)
	return nil
}

// pubSubHints lets instances learn of each other's changes at once. Without it they still would, at
// their next survey.
func pubSubHints(ctx context.Context, app *App) error {
	if err := app.redis.ProbeChannels(ctx); errors.Is(err, backend.ErrUnfitRedis) {
		slog.Warn("other instances' changes take up to half a second to show here", "error", err)
	}
	hints := app.redis.NewHints()
	app.hints.Store(hints)
	app.background(hints.Publish)
	app.background(func(ctx context.Context) error {
		return hints.Listen(ctx, func(ctx context.Context, topic string) {
			if topic == keysTopic {
				_ = app.keys.Refresh(ctx) // tried again below
			} else if ranking.IsGameID(topic) {
				app.can.Followers.Wake(ctx, topic)
			}
		})
	})
	app.background(func(ctx context.Context) error {
		return batch.Every(ctx, app.every(3*time.Second), "read the keys", app.keys.Refresh)
	})
	return nil
}

// hint tells the other instances, if there can be any, that something has changed.
func (app *App) hint(topic string) {
	if hints := app.hints.Load(); hints != nil {
		hints.Send(topic)
	}
}
