package stages

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"ladder/backend"
	"ladder/backend/audit"
	"ladder/backend/local"
	"ladder/backend/pgstore"
	"ladder/backend/redisrank"
	"ladder/backend/shards"
)

// The oldest versions that have every command and function that Ladder uses.
const (
	oldestRedis    = 6
	oldestPostgres = 13
)

// services checks each server, and then that Redis agrees with the log.
func (c *checker) services(ctx context.Context) {
	db := c.postgres(ctx)
	if db != nil {
		defer db.Close()
	}
	main := c.redis(ctx, "redis", c.config.Redis.Main(), c.state.PrivateRedis)
	if main != nil {
		defer main.Close()
	}
	if c.plan.has(backend.CanBefriend) && c.config.Redis.SocialURL != "" {
		if social := c.redis(ctx, "social redis", c.config.Redis.SocialURL, ""); social != nil {
			_ = social.Close()
		}
	}
	if c.plan.has(backend.CanScreen) {
		c.kafka(ctx)
	}
	if db == nil || main == nil {
		return
	}
	router := backend.Router(backend.OneHome{Store: main})
	if c.plan.has(backend.CanShard) {
		sharded := shards.NewRouter(db, main, dialShard(new(backend.Meters)))
		defer sharded.Close()
		if c.shards(ctx, sharded) {
			router = sharded
		}
	}
	c.ranks(ctx, db, router)
}

// urlOf returns where a server is, or reports on a private one that is not running and returns "".
func (c *checker) urlOf(subject, configured, private string, installed func() error) string {
	if !c.running {
		private = ""
	}
	if cmp.Or(configured, private) == "" {
		c.report(Finding{Subject: subject, Detail: "installed; Ladder will run a private one", Err: installed()})
	}
	return cmp.Or(configured, private)
}

func atLeast(name, version string, oldest int) error {
	var major int
	if _, err := fmt.Sscanf(version, "%d", &major); err == nil && major < oldest {
		return fmt.Errorf("%s %s is too old; Ladder needs %d or later", name, version, oldest)
	}
	return nil
}

// postgres returns the database if it is there and has been used.
func (c *checker) postgres(ctx context.Context) *pgstore.Store {
	url := c.urlOf("postgres", c.config.Postgres.URL, c.state.PrivatePostgres, func() error { return local.CheckPostgres(ctx, c.config.Data) })
	if url == "" {
		return nil
	}
	db, err := pgstore.Connect(ctx, url)
	if err != nil {
		c.report(Finding{Subject: "postgres", Err: err})
		return nil
	}
	info, err := db.Describe(ctx)
	err = cmp.Or(err, atLeast("PostgreSQL", info.Version, oldestPostgres), c.state.matchDatabase(info, c.config.Data))
	if err == nil && !info.Fsync {
		err = errors.New("fsync is off, so a power cut can lose acknowledged scores; turn it on in postgresql.conf")
	}
	detail := "version " + info.Version + ", fsync on"
	if c.config.Postgres.URL == "" {
		detail += "; private, at " + url // for pg_dump. It holds no password
	}
	c.report(Finding{Subject: "postgres", Detail: detail, Err: err})
	if err != nil || info.ID == "" {
		_ = db.Close()
		return nil
	}
	return db
}

func (c *checker) redis(ctx context.Context, subject, configured, private string) *redisrank.Store {
	url := c.urlOf(subject, configured, private, local.CheckRedis)
	if url == "" {
		return nil
	}
	store, err := redisrank.Dial(url, new(backend.Meters))
	if err != nil {
		c.report(Finding{Subject: subject, Err: err})
		return nil
	}
	info, err := store.Describe(ctx)
	if c.reportRedis(subject, store.Location(), info, err); err != nil {
		_ = store.Close()
		return nil
	}
	return store
}

func (c *checker) reportRedis(subject, location string, info backend.ServerInfo, err error) {
	c.report(Finding{
		Subject: subject, Detail: fmt.Sprintf("%s: version %s, no eviction", location, info.Version),
		Err: cmp.Or(err, atLeast("Redis", info.Version, oldestRedis)),
	})
}

// shards reports whether the database knows of any.
func (c *checker) shards(ctx context.Context, router *shards.Router) bool {
	known, err := router.Refresh(ctx)
	if err != nil {
		c.report(Finding{Subject: "shards", Err: err})
	}
	for _, shard := range known {
		if !shard.Drained {
			info, err := router.Describe(ctx, shard)
			c.reportRedis("shard "+shard.ID, shard.Location, info, err)
		}
	}
	return len(known) > 0
}

func (c *checker) ranks(ctx context.Context, db *pgstore.Store, router backend.Router) {
	heads, err := db.Heads(ctx)
	if err != nil {
		c.report(Finding{Subject: "ranks", Err: err})
		return
	}
	players, agreeing := 0, 0
	for _, head := range heads {
		var problem error
		for _, home := range router.Homes(head.Game) {
			compared, err := audit.Compare(ctx, db, router.Ranks(home), head.Game, home)
			players, problem = players+compared, cmp.Or(problem, err)
		}
		switch id := head.Game.ID; {
		case problem == nil:
			agreeing++
		case errors.Is(problem, audit.ErrNotBuilt):
			c.report(Finding{Subject: "ranks", Warning: true, Detail: id + ": not in Redis, or not whole; a running Ladder rebuilds them from the log"})
		case errors.Is(problem, audit.ErrDiffers):
			c.report(Finding{Subject: "ranks", Err: fmt.Errorf("%s: %w. Delete the key leaderboard:%[1]s:cursor (or each leaderboard:%[1]s:pN:cursor) to rebuild them", id, problem)})
		default:
			c.report(Finding{Subject: "ranks", Err: fmt.Errorf("%s: %w", id, problem)})
		}
	}
	if agreeing > 0 {
		detail := fmt.Sprintf("Redis agrees with the log; games: %d, players: %d", agreeing, players)
		if agreeing < len(heads) {
			detail = "for the other games, " + detail
		}
		c.report(Finding{Subject: "ranks", Detail: detail})
	}
}
