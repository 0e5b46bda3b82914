package redissocial

import (
	"context"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
)

// Touch implements backend.Presence.
func (s *Store) Touch(ctx context.Context, userIDs []string, until time.Time, lifetime time.Duration) error {
	return s.pipelined(ctx, func(ctx context.Context, pipe redis.Pipeliner) {
		for _, userID := range userIDs {
			pipe.Set(ctx, onlineKey(userID), until.UnixMilli(), lifetime)
		}
	})
}

// Online implements backend.Presence.
func (s *Store) Online(ctx context.Context, userIDs []string, now time.Time) ([]bool, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	keys := make([]string, len(userIDs))
	for i, userID := range userIDs {
		keys[i] = onlineKey(userID)
	}
	values, err := s.client.MGet(ctx, keys...).Result()
	online := make([]bool, len(values))
	for i, value := range values {
		text, _ := value.(string)
		until, _ := strconv.ParseInt(text, 10, 64)
		online[i] = now.UnixMilli() < until
	}
	return online, err
}
