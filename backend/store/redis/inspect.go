package redis

import (
	"cmp"
	"context"
	"slices"

	"github.com/redis/go-redis/v9"

	"ladder/backend/shards"
)

// Inspect describes the server and lists some of Ladder's keys, in one step of a scan.
func (s *Store) Inspect(ctx context.Context, limit int) *Info {
	server, err := s.Describe(ctx)
	info := &Info{Up: err == nil, ServerInfo: server, Sample: []KeyInfo{}}
	if !info.Up {
		return info
	}
	keys, _ := s.server.client.Scan(ctx, 0, rankKeysPattern, 2000).Val()
	// Short keys first puts the global boards before the many regional ones.
	slices.SortFunc(keys, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	keys = keys[:min(len(keys), limit)]
	slices.Sort(keys)
	type probe struct {
		kind            *redis.StatusCmd
		members, fields *redis.IntCmd // whichever does not fit the type fails, and reads 0
		ttl             *redis.DurationCmd
	}
	pipe := s.server.client.Pipeline()
	probes := make([]probe, len(keys))
	for i, key := range keys {
		probes[i] = probe{pipe.Type(ctx, key), pipe.ZCard(ctx, key), pipe.HLen(ctx, key), pipe.TTL(ctx, key)}
	}
	_, _ = pipe.Exec(ctx)
	for i, p := range probes {
		info.Sample = append(info.Sample, KeyInfo{
			Key: keys[i], Type: p.kind.Val(), Size: p.members.Val() + p.fields.Val(), TTL: int64(max(0, p.ttl.Val()).Seconds()),
		})
	}
	return info
}

// Info describes the main Redis, with some of its keys.
type Info struct {
	Up bool `json:"up"`
	shards.ServerInfo
	Sample []KeyInfo `json:"sample"`
}

// KeyInfo describes one key.
type KeyInfo struct {
	Key  string `json:"key"`
	Type string `json:"type"`
	Size int64  `json:"size"`
	TTL  int64  `json:"ttl_seconds,omitempty"`
}
