package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ladder/backend"
	"ladder/backend/follower"
	"ladder/backend/shards"
	"ladder/backend/store/local"
	"ladder/backend/store/postgres"
	"ladder/backend/store/redis"
	"ladder/stages"
)

// services tries each server as a start would, and then checks that Redis agrees with the log.
func (c *checker) services(ctx context.Context) {
	db, databaseID := c.postgres(ctx)
	if db != nil {
		defer db.Close()
	}
	mainURL := c.urlOf("redis", c.config.Redis.Main(), c.state.PrivateRedis, local.CheckRedis)
	main, answers := c.redis(ctx, mainURL)
	if main != nil {
		defer main.Close()
	}
	socialURL := c.config.Redis.SocialURL
	if c.has(backend.CanBefriend) && (socialURL != "" || answers) {
		c.socialRedis(ctx, cmp.Or(socialURL, mainURL))
	}
	if c.has(backend.CanScreen) {
		c.kafka(ctx, databaseID)
	}
	if main == nil {
		return
	}
	router := follower.Router(follower.OneHome{Store: main})
	if c.has(backend.CanShard) {
		var known []shards.Shard
		if db != nil {
			sharded := stages.NewShardRouter(db, main, new(backend.Meters))
			defer sharded.Close()
			known = c.knownShards(ctx, sharded)
			if len(known) > 0 {
				router = sharded
				answers = true // a shard that does not is reported with its games
			}
		}
		c.newShards(ctx, mainURL, known)
	}
	if db != nil && answers {
		c.ranks(ctx, db, router)
	}
}

// urlOf returns where a server is, or reports on a private one that is not running and returns "".
func (c *checker) urlOf(subject, configured, private string, installed func() error) string {
	if !c.running {
		private = ""
	}
	if cmp.Or(configured, private) == "" {
		c.report(subject, "installed; Ladder will run a private one", installed())
	}
	return cmp.Or(configured, private)
}

// postgres returns the database and its id, if it is fit and has been used.
func (c *checker) postgres(ctx context.Context) (*postgres.Store, string) {
	url := c.urlOf("postgres", c.config.Postgres.URL, c.state.PrivatePostgres, func() error { return local.CheckPostgres(ctx, c.config.Data) })
	if url == "" {
		return nil, ""
	}
	db, err := postgres.Connect(ctx, url)
	if err != nil {
		c.fail("postgres", err)
		return nil, ""
	}
	info, err := db.Describe(ctx)
	err = cmp.Or(err, c.state.CheckDatabase(info, c.config.Data))
	if err == nil && !info.Fsync {
		err = postgres.ErrNoFsync
	}
	detail := "version " + info.Version + ", fsync on"
	if c.config.Postgres.URL == "" {
		detail += "; private, at " + url // for pg_dump. It holds no password
	}
	c.report("postgres", detail, err)
	if err != nil || info.ID == "" {
		_ = db.Close()
		return nil, ""
	}
	return db, info.ID
}

// redis returns the main server, if there is one, and whether it can be read.
func (c *checker) redis(ctx context.Context, url string) (store *redis.Store, answers bool) {
	if url == "" {
		return nil, false
	}
	store, err := redis.Dial(url, new(backend.Meters))
	if err != nil {
		c.fail("redis", err)
		return nil, false
	}
	info, err := store.Probe(ctx)
	c.reportRedis("redis", store.Location(), info, err)
	answers = err == nil || errors.Is(err, shards.ErrNoWrites)
	if answers && c.has(backend.CanFanOut) {
		c.report("pub/sub", "a message on Ladder's channels came back", store.ProbeChannels(ctx))
	}
	return store, answers
}

func (c *checker) reportRedis(subject, location string, info shards.ServerInfo, err error) {
	detail := fmt.Sprintf("%s: version %s, no eviction, takes writes and scripts", location, info.Version)
	c.report(subject, detail, err)
}

func (c *checker) socialRedis(ctx context.Context, url string) {
	store, err := redis.DialSocial(url)
	if err != nil {
		c.fail("social redis", err)
		return
	}
	defer store.Close()
	version, err := store.Probe(ctx)
	c.report("social redis", fmt.Sprintf("%s: version %s, takes writes and scripts", store.Location(), version), err)
}

// knownShards tries the shards that the database lists, and returns them.
func (c *checker) knownShards(ctx context.Context, router *shards.Router) []shards.Shard {
	known, err := router.Refresh(ctx)
	if err != nil {
		c.fail("shards", err)
	}
	for _, shard := range known {
		if !shard.Drained {
			info, err := router.Probe(ctx, shard)
			c.reportRedis("shard "+shard.ID, shard.Location, info, err)
		}
	}
	return known
}

// newShards tries the configured shards that the next start will add.
func (c *checker) newShards(ctx context.Context, mainURL string, known []shards.Shard) {
	for _, url := range c.config.Redis.Shards {
		if url == mainURL || slices.ContainsFunc(known, func(shard shards.Shard) bool { return shard.URL == url }) {
			continue
		}
		store, err := redis.Dial(url, new(backend.Meters))
		if err != nil {
			c.fail("new shard", err)
			continue
		}
		info, err := store.Probe(ctx)
		c.reportRedis("new shard", store.Location(), info, errors.Join(err, store.Close()))
	}
}
