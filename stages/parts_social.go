package stages

import (
	"cmp"
	"context"
	"fmt"

	"ladder/backend/redissocial"
	"ladder/backend/social"
)

// friendsBoards keeps friends in PostgreSQL, with copies on a Redis of their own if there is one.
func friendsBoards(_ context.Context, app *App) error {
	copies, err := redissocial.Dial(cmp.Or(app.config.Redis.SocialURL, app.redisURL))
	if err != nil {
		return fmt.Errorf("configuration key redis.social_url: %w", err)
	}
	app.onClose(copies.Close)
	service := social.New(social.Options{
		Ledger: app.scores, Log: app.log, Directory: app.directory, Store: app.db, Copies: copies, Presence: copies, Clock: app.Clock,
	})
	app.onClose(service.Close)
	app.can.Friends, app.can.Auth = service, service.Watch(app.can.Auth)
	app.users.Erasers = append(app.users.Erasers, service.Erase)
	app.metrics.WatchFriends(service)
	return nil
}
