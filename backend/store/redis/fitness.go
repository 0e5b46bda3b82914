package redis

import (
	"cmp"
	"context"
	"fmt"

	"ladder/backend"
	"ladder/backend/shards"
	"ladder/backend/store/redis/redisconn"
)

// trialGame is an id that no game can have, so its keys never exist and nobody acts on its hints.
const trialGame = "#trial"

// Describe fails if the server cannot be reached, or is of a kind that cannot hold ranks.
func (s *Store) Describe(ctx context.Context) (shards.ServerInfo, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	server, _, err := s.describe(ctx)
	return server, err
}

func (s *Store) describe(ctx context.Context) (shards.ServerInfo, redisconn.Info, error) {
	info, err := redisconn.Describe(ctx, s.client)
	if err != nil {
		return shards.ServerInfo{}, info, err
	}
	if policy := info.Text("Memory", "maxmemory_policy"); policy != "noeviction" && policy != "" {
		return shards.ServerInfo{}, info, redisconn.Unfit(s.client, "may evict ranks (maxmemory-policy is "+policy+"); set it to noeviction")
	}
	options := s.client.Options()
	return shards.ServerInfo{
		Version: info.Version(), Keys: s.client.DBSize(ctx).Val(),
		Bytes: info.Number("Memory", "used_memory"), OpsPerSecond: info.Number("Stats", "instantaneous_ops_per_sec"),
		Identity: fmt.Sprintf("%s/%d", cmp.Or(info.Text("Server", "run_id"), options.Addr), options.DB),
	}, info, nil
}

// Probe is Describe, and also tries a script and the kinds of write that ranks need. It changes nothing.
func (s *Store) Probe(ctx context.Context) (shards.ServerInfo, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	server, info, err := s.describe(ctx)
	if err != nil {
		return server, err
	}
	key := s.prefix(&backend.Game{ID: trialGame})
	return server, redisconn.Try(ctx, s.client, info,
		redisconn.WriteTrial(key, "leaderboard:*"),
		redisconn.Trial{Command: []any{"ZREM", key, ""}, Purpose: "use sorted sets", Grant: "+@sortedset"},
		redisconn.Trial{Command: []any{"HDEL", key, ""}, Purpose: "use hashes", Grant: "+@hash"},
		redisconn.Trial{Command: []any{"UNLINK", key}, Purpose: "delete keys", Grant: "+@keyspace"},
	)
}

// ProbeChannels tries the Pub/Sub that hints travel by.
func (s *Store) ProbeChannels(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return redisconn.TryChannels(ctx, s.client, hintChannel("*"), hintChannel(trialGame))
}
