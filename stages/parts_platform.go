package stages

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/games"
	"ladder/backend/metrics"
	"ladder/backend/social"
	"ladder/backend/store/redis"
	"ladder/backend/trail"
	"ladder/backend/users"
)

// gameRegistry lets the admin create and delete games.
func gameRegistry(e *env, stores stores, core core) *games.Registry {
	e.life.Every(30*time.Second, "clear deleted games", func(ctx context.Context) error {
		deleted, err := stores.db.DeletedGames(ctx)
		for _, game := range deleted {
			err = cmp.Or(err, core.followers.Clear(ctx, game))
		}
		return err
	})
	return &games.Registry{Followers: core.followers, Boards: core.boards, Log: stores.platform, Clock: e.clock, Timezone: e.config.Timezone}
}

// periodHistory keeps the table of each period that has ended in PostgreSQL, since it expires from Redis.
func periodHistory(e *env, stores stores) {
	e.life.Every(3*time.Second, "sort new scores into periods", stores.archive.Sweep)
}

// registeredUsers gives a player one identity in all games. friends is nil at a stage without them.
func registeredUsers(e *env, stores stores, core core, friends *social.Service) *users.Service {
	var erasers []func(context.Context, string) error
	if friends != nil {
		erasers = append(erasers, friends.Erase)
	}
	friendships := func(ctx context.Context, caller auth.Caller, userID string) (any, error) {
		return social.FriendshipsOf(ctx, stores.db, userID, caller.May(auth.Erase))
	}
	recoveryStatus := func(ctx context.Context, _ auth.Caller, userID string) (any, error) {
		return stores.db.RecoveryStatus(ctx, userID)
	}
	return &users.Service{
		Intake: core.intake, Followers: core.followers, Log: stores.platform, Directory: stores.directory,
		Holdings: stores.db, Archive: stores.archive, Clock: e.clock, Regions: e.config.Regions.IDs, Erasers: erasers,
		Sections: []users.Section{
			{Name: "friends", Read: friendships}, {Name: "recovery", Read: recoveryStatus},
			{Name: "audit_trail", Read: trail.ExportFrom(stores.trail)},
		},
		Forget: stores.trail.Forget, IsInTrail: trail.NamesIn(stores.trail),
	}
}

// regionalBoards returns the operator's own map, if there is one. The boards themselves come with the layout.
func regionalBoards(e *env, core core, metrics *metrics.Service) ([]byte, error) {
	metrics.WatchRegions(core.boards)
	path := e.config.Regions.MapFile
	if path == "" {
		return nil, nil
	}
	regionMap, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("configuration key regions.map_file: %w", err)
	}
	if !json.Valid(regionMap) {
		return nil, fmt.Errorf("configuration key regions.map_file: %s is not JSON", path)
	}
	return regionMap, nil
}

// friendsBoards keeps friends in PostgreSQL, with copies on a Redis of their own if there is one.
func friendsBoards(ctx context.Context, e *env, stores stores, ranks ranks, core core, metrics *metrics.Service) (*social.Service, error) {
	copies, err := redis.DialSocial(cmp.Or(e.config.Redis.SocialURL, ranks.redisURL))
	if err != nil {
		return nil, fmt.Errorf("configuration key redis.social_url: %w", err)
	}
	e.life.OnClose(copies.Close)
	_, err = copies.Probe(ctx)
	if errors.Is(err, backend.ErrUnfitRedis) {
		return nil, fmt.Errorf("the Redis for friends: %w", err)
	}
	if err != nil {
		slog.Warn("the Redis for friends cannot be used; they are read from PostgreSQL meanwhile", "error", err)
	}
	service := social.New(social.Options{
		Followers: core.followers, Boards: core.boards, Log: stores.log, Directory: stores.directory, Store: stores.db,
		Copies: copies, Presence: copies, Clock: e.clock,
	})
	e.life.OnClose(service.Close)
	metrics.WatchFriends(service)
	return service, nil
}
