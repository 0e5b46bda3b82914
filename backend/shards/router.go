// Package shards spreads games over Redis servers, and moves them while they are in use.
package shards

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"ladder/backend"
	"ladder/backend/follower"
)

// mainLocation stands for each instance's own redis.url, which for a private server is new at each start.
const mainLocation = "redis.url"

// Server is one Redis.
type Server interface {
	Partition(index, of int) backend.Ranks
	Location() string
	// Describe fails if the server cannot be reached or is not fit to hold ranks.
	Describe(ctx context.Context) (ServerInfo, error)
	// Probe also tries what ranks need, and fails with ErrNoWrites if it is full or read-only.
	Probe(ctx context.Context) (ServerInfo, error)
	Close() error
}

// Router knows the shards, and on which of them each game keeps its ranks.
type Router struct {
	table Table
	main  Server
	dial  func(url string) (Server, error)

	mu      sync.Mutex
	shards  []Shard
	servers map[string]Server // by URL
}

// NewRouter returns a router that is ready once it has been seeded. It does not close main.
func NewRouter(table Table, main Server, dial func(url string) (Server, error)) *Router {
	return &Router{table: table, main: main, dial: dial, servers: map[string]Server{}}
}

// Seed adds the configured shards to the table, or the main server if there are none anywhere.
func (r *Router) Seed(ctx context.Context, mainURL string, urls []string) error {
	known, err := r.Refresh(ctx)
	if err != nil {
		return err
	}
	if len(known) == 0 && len(urls) == 0 {
		urls = []string{mainURL}
	}
	// The main server may be listed under its address, or as mainLocation. It must not be listed as both.
	listedAsMain := slices.ContainsFunc(known, isMain)
	listedByAddress := slices.ContainsFunc(known, func(s Shard) bool { return s.Location == r.main.Location() })
	for _, url := range urls {
		shard, listed := Shard{Location: mainLocation}, listedByAddress
		if url != mainURL {
			server, err := r.serverAt(url)
			if err != nil {
				return fmt.Errorf("configuration key redis.shards: %w", err)
			}
			shard = Shard{Location: server.Location(), URL: url}
			listed = listedAsMain && shard.Location == r.main.Location()
		}
		if listed {
			continue
		}
		if _, err := r.table.PutShard(ctx, shard.Location, shard.URL); err != nil {
			return fmt.Errorf("add a shard: %w", err)
		}
	}
	return r.checkAll(ctx)
}

// checkAll refuses a server that is unfit. It lets an instance start while shards are down or take no
// writes, unless the main server is down too and no shard answers.
func (r *Router) checkAll(ctx context.Context) error {
	shards, err := r.Refresh(ctx)
	if err != nil {
		return err
	}
	up := 0
	for _, shard := range shards {
		if shard.Drained {
			continue
		}
		_, problem := r.Probe(ctx, shard)
		if errors.Is(problem, backend.ErrUnfitRedis) {
			return fmt.Errorf("shard %s: %w", shard.ID, problem)
		}
		if problem != nil {
			slog.Warn("a shard is down or takes no writes; only its own games are affected", "shard", shard.ID, "error", problem)
		}
		if problem == nil || errors.Is(problem, ErrNoWrites) {
			up++
		}
	}
	_, err = r.main.Describe(ctx)
	if err == nil || up == 0 || errors.Is(err, backend.ErrUnfitRedis) {
		return err
	}
	slog.Warn("the main Redis cannot be used; instances hear of each other's changes only through PostgreSQL", "error", err)
	return nil
}

func isMain(shard Shard) bool { return shard.Location == mainLocation }

// Refresh reads the list of shards again.
func (r *Router) Refresh(ctx context.Context) ([]Shard, error) {
	shards, err := r.table.Shards(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the shards: %w", err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.shards = shards
	return shards, nil
}

func (r *Router) known() []Shard {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.shards
}

// serverAt does not block, since dialling only prepares a connection.
func (r *Router) serverAt(url string) (Server, error) {
	if url == "" {
		return r.main, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.servers[url] == nil {
		server, err := r.dial(url)
		if err != nil {
			return nil, err
		}
		r.servers[url] = server
	}
	return r.servers[url], nil
}

// shard finds a shard, also one that another instance has only just added.
func (r *Router) shard(ctx context.Context, id string) (Shard, error) {
	hasID := func(shard Shard) bool { return shard.ID == id }
	shards := r.known()
	if i := slices.IndexFunc(shards, hasID); i >= 0 {
		return shards[i], nil
	}
	shards, err := r.Refresh(ctx)
	if err != nil {
		return Shard{}, err
	}
	if i := slices.IndexFunc(shards, hasID); i >= 0 {
		return shards[i], nil
	}
	return Shard{}, backend.ErrUnknownShard.With(id)
}

// Describe fails if a shard cannot be used.
func (r *Router) Describe(ctx context.Context, shard Shard) (ServerInfo, error) {
	server, err := r.serverAt(shard.URL)
	if err != nil {
		return ServerInfo{}, err
	}
	return server.Describe(ctx)
}

// Probe fails if a shard cannot take ranks now.
func (r *Router) Probe(ctx context.Context, shard Shard) (ServerInfo, error) {
	server, err := r.serverAt(shard.URL)
	if err != nil {
		return ServerInfo{}, err
	}
	return server.Probe(ctx)
}

// Close closes the servers that the router dialled.
func (r *Router) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	var problems []error
	for _, server := range r.servers {
		problems = append(problems, server.Close())
	}
	return errors.Join(problems...)
}

// Homes returns where each of a game's partitions is. A game whose place has not been fixed yet is where hashing puts it.
func (r *Router) Homes(game *backend.Game) []follower.Home {
	if isPlaced(game) {
		return homesOn(game.Shards)
	}
	return homesOn(preferred(game, r.known()))
}

func homesOn(ids []string) []follower.Home {
	homes := make([]follower.Home, len(ids))
	for i, id := range ids {
		homes[i] = follower.Home{Shard: id, Partition: i, Of: len(ids)}
	}
	return homes
}

// isPlaced is false for a new game, and again when its number of partitions has just been changed.
func isPlaced(game *backend.Game) bool { return len(game.Shards) == game.Partitions }

// preferred returns a shard for each of a game's partitions, by rendezvous hashing: the game ranks the
// shards by a hash of the pair, so a new shard takes only those games that rank it first.
func preferred(game *backend.Game, shards []Shard) []string {
	type candidate struct{ id, weight string }
	var candidates []candidate
	for _, shard := range shards {
		if !shard.Drained {
			weight := sha256.Sum256([]byte(game.ID + "\x00" + shard.ID))
			candidates = append(candidates, candidate{shard.ID, string(weight[:])})
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.weight, a.weight) })
	ids := make([]string, game.Partitions)
	for i := range ids {
		ids[i] = candidates[i%len(candidates)].id
	}
	return ids
}
