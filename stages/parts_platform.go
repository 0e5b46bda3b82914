package stages

import (
	"cmp"
	"context"
	"time"

	"ladder/backend/games"
	"ladder/backend/lib/batch"
	"ladder/backend/users"
)

func gameRegistry(_ context.Context, app *App) error {
	app.can.Registry = &games.Registry{Followers: app.can.Followers, Boards: app.can.Boards, Log: app.platform, Clock: app.Clock, Timezone: app.config.Timezone}
	app.background(func(ctx context.Context) error {
		return batch.Every(ctx, app.every(30*time.Second), "clear deleted games", func(ctx context.Context) error {
			deleted, err := app.db.DeletedGames(ctx)
			for _, game := range deleted {
				err = cmp.Or(err, app.can.Followers.Clear(ctx, game))
			}
			return err
		})
	})
	return nil
}

func periodHistory(_ context.Context, app *App) error {
	app.background(func(ctx context.Context) error {
		return batch.Every(ctx, app.every(3*time.Second), "archive finished periods", app.archive.Sweep)
	})
	return nil
}

func registeredUsers(_ context.Context, app *App) error {
	app.keys.OnRotate(func() { app.hint(keysTopic) })
	app.users = &users.Service{Intake: app.can.Intake, Log: app.platform, Directory: app.directory, Regions: app.config.Regions.IDs}
	app.can.Users, app.can.Keys = app.users, app.keys
	return nil
}
