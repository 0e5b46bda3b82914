package stages

import (
	"context"
	"time"

	"ladder/backend"
	"ladder/backend/audit"
	"ladder/backend/follower"
	"ladder/backend/metrics"
	"ladder/backend/shards"
	"ladder/backend/store/memory"
	"ladder/backend/store/redis"
	"ladder/configs"
)

const (
	auditInterval = 5 * time.Minute
	// auditPatience allows for a game that nobody reads: a server looks at its ranks only every 3 s.
	auditPatience = follower.MaxLag + 4*time.Second
)

// ranks is what a ranks part makes. Those that the stage lacks are nil.
type ranks struct {
	router   follower.Router
	redis    *redis.Store // the main one
	redisURL string
	shards   *shards.Router
}

// memoryIndex keeps the ranks in this process.
func memoryIndex(context.Context, *env, stores) (ranks, error) {
	return ranks{router: follower.OneHome{Store: memory.New()}}, nil
}

// redisSortedSets keeps every game's ranks on one Redis.
func redisSortedSets(ctx context.Context, e *env, _ stores) (ranks, error) {
	url, err := e.dir.RedisURL(ctx, e.life)
	if err != nil {
		return ranks{}, err
	}
	main, err := redis.Open(ctx, url, e.meters)
	if err != nil {
		return ranks{}, err
	}
	e.life.OnClose(main.Close)
	return ranks{router: follower.OneHome{Store: main}, redis: main, redisURL: url}, nil
}

// redisShards routes each game to the Redis that the database says it is on.
func redisShards(ctx context.Context, e *env, stores stores) (ranks, error) {
	url, err := e.dir.RedisURL(ctx, e.life)
	if err != nil {
		return ranks{}, err
	}
	main, err := redis.Dial(url, e.meters) // it may be down, if a shard is up
	if err != nil {
		return ranks{}, err
	}
	e.life.OnClose(main.Close)
	router := NewShardRouter(stores.db, main, e.meters)
	e.life.OnClose(router.Close)
	err = router.Seed(ctx, e.config.Redis.URL, e.config.Redis.Shards)
	return ranks{router: router, redis: main, redisURL: url, shards: router}, err
}

// NewShardRouter returns a router whose shards are Redis servers.
func NewShardRouter(table shards.Table, main *redis.Store, meters *backend.Meters) *shards.Router {
	return shards.NewRouter(table, main, func(url string) (shards.Server, error) { return redis.Dial(url, meters) })
}

// shardMoves gives each new game a shard, and lets the operator move games while they run.
func shardMoves(ctx context.Context, e *env, stores stores, ranks ranks, core core, metrics *metrics.Service) (*shards.Mover, error) {
	mover := &shards.Mover{Router: ranks.shards, Log: stores.log, Followers: core.followers, Intake: core.intake, Clock: e.clock}
	metrics.WatchShards(mover)
	e.life.Every(3*time.Second, "place new games", mover.PlaceNewGames)
	return mover, mover.PlaceNewGames(ctx)
}

// backgroundAudit finds values in Redis that were edited, which the cursor cannot expose. It reads the
// database rather than the log, since such reads would make a journal flush early.
func backgroundAudit(e *env, stores stores, ranks ranks, core core) {
	auditor := NewAuditor(e.config, stores.db, ranks.router, e.clock)
	e.life.Every(auditInterval, "audit the ranks", func(ctx context.Context) error { return auditor.Patrol(ctx, core.followers.Repair) })
}

// NewAuditor returns an auditor that expects the boards that the configured stage keeps.
func NewAuditor(config configs.Config, log audit.Log, router follower.Router, clock backend.Clock) *audit.Auditor {
	return &audit.Auditor{Log: log, Router: router, Clock: clock, Layout: layoutOf(config), Patience: auditPatience}
}
