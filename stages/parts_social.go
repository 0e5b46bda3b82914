package stages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"

	"ladder/backend"
	"ladder/backend/social"
	"ladder/backend/store/redis/redissocial"
)

// friendsBoards keeps friends in PostgreSQL, with copies on a Redis of their own if there is one.
func friendsBoards(ctx context.Context, app *App) error {
	copies, err := redissocial.Dial(cmp.Or(app.config.Redis.SocialURL, app.redisURL))
	if err != nil {
		return fmt.Errorf("configuration key redis.social_url: %w", err)
	}
	app.onClose(copies.Close)
	if _, err := copies.Probe(ctx); errors.Is(err, backend.ErrUnfitRedis) {
		return fmt.Errorf("the Redis for friends: %w", err)
	} else if err != nil {
		slog.Warn("the Redis for friends cannot be used; they are read from PostgreSQL meanwhile", "error", err)
	}
	service := social.New(social.Options{
		Followers: app.can.Followers, Boards: app.can.Boards, Log: app.log, Directory: app.directory, Store: app.db, Copies: copies, Presence: copies, Clock: app.Clock,
	})
	app.onClose(service.Close)
	app.can.Friends, app.can.Auth = service, service.Watch(app.can.Auth)
	app.users.Erasers = append(app.users.Erasers, service.Erase)
	app.metrics.WatchFriends(service)
	return nil
}
