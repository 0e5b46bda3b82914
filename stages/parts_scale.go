package stages

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"ladder/backend"
	"ladder/backend/lib/batch"
	"ladder/backend/ranking"
	"ladder/backend/shards"
	"ladder/backend/store/redis"
	"ladder/configs"
)

// redisShards routes each game to the Redis that the database says it is on.
func redisShards(ctx context.Context, app *App) error {
	if err := app.mainRedis(ctx, redis.Dial); err != nil {
		return err
	}
	router := shards.NewRouter(app.db, app.redis, dialShard(&app.meters))
	app.router = router
	app.onClose(router.Close)
	return router.Seed(ctx, app.config.Redis.URL, app.config.Redis.Shards)
}

func dialShard(meters *backend.Meters) func(string) (shards.Server, error) {
	return func(url string) (shards.Server, error) { return redis.Dial(url, meters) }
}

func shardMoves(ctx context.Context, app *App) error {
	mover := &shards.Mover{Router: app.router.(*shards.Router), Log: app.log, Followers: app.can.Followers, Intake: app.can.Intake, Clock: app.Clock}
	app.can.Shards = mover
	app.metrics.WatchShards(mover)
	app.background(func(ctx context.Context) error {
		return batch.Every(ctx, app.every(3*time.Second), "place new games", mover.PlaceNewGames)
	})
	return mover.PlaceNewGames(ctx)
}

// regions returns none at a stage without regional boards.
func (p *plan) regions(config configs.Regions) ranking.Regions {
	if !p.has(backend.CanLocate) {
		return ranking.Regions{}
	}
	return ranking.Regions{IDs: config.IDs, Cold: append([]string{}, config.Cold...)}
}

func (app *App) regions() ranking.Regions { return app.plan.regions(app.config.Regions) }

func regionalBoards(_ context.Context, app *App) (err error) {
	app.metrics.WatchRegions(app.can.Boards)
	if path := app.config.Regions.MapFile; path != "" {
		if app.regionMap, err = os.ReadFile(path); err != nil {
			return fmt.Errorf("configuration key regions.map_file: %w", err)
		}
		if !json.Valid(app.regionMap) {
			return fmt.Errorf("configuration key regions.map_file: %s is not JSON", path)
		}
	}
	return nil
}
