package redissocial

import (
	"context"
	_ "embed"
	"errors"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"ladder/backend/social"
)

const (
	// copyLifetime keeps in memory only the circles of those who play.
	copyLifetime = 24 * time.Hour
	// commandItems keeps each command short, however many followers someone has.
	commandItems = 2000
)

var (
	//go:embed label.lua
	labelSource string
	//go:embed select.lua
	selectSource string
	//go:embed change.lua
	changeSource string
	//go:embed keep.lua
	keepSource string

	selectScript = redis.NewScript(labelSource + selectSource)
	changeScript = redis.NewScript(labelSource + changeSource)
	keepScript   = redis.NewScript(labelSource + keepSource)
)

// Select implements backend.CircleCopies.
func (s *Store) Select(ctx context.Context, circle social.Circle, candidates []string) ([]string, bool, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	args := []any{circle.Stamp, candidates == nil}
	for _, userID := range candidates {
		args = append(args, userID)
	}
	members, err := selectScript.Run(ctx, s.client, circleKeys(circle), args...).StringSlice()
	if errors.Is(err, redis.Nil) {
		return nil, false, nil
	}
	return members, err == nil, err
}

// Keep implements backend.CircleCopies.
func (s *Store) Keep(ctx context.Context, circle social.Circle, members []string) error {
	draft := draftKey(circle)
	return s.pipelined(ctx, func(ctx context.Context, pipe redis.Pipeliner) {
		for chunk := range slices.Chunk(members, commandItems) {
			pipe.SAdd(ctx, draft, chunk)
			pipe.Expire(ctx, draft, copyLifetime)
		}
		keepScript.Eval(ctx, pipe, append(circleKeys(circle), draft), circle.Stamp, len(members), copyLifetime.Milliseconds())
	})
}

// Change implements backend.CircleCopies.
func (s *Store) Change(ctx context.Context, changes []social.CircleChange) error {
	return s.pipelined(ctx, func(ctx context.Context, pipe redis.Pipeliner) {
		for _, change := range changes {
			changeScript.Eval(ctx, pipe, circleKeys(change.Circle), change.Before, change.Stamp, change.Joins, change.Member, copyLifetime.Milliseconds())
		}
	})
}

// Drop implements backend.CircleCopies.
func (s *Store) Drop(ctx context.Context, circles []social.Circle) error {
	for chunk := range slices.Chunk(circles, commandItems) {
		var keys []string
		for _, circle := range chunk {
			keys = append(keys, circleKeys(circle)...)
		}
		if err := s.pipelined(ctx, func(ctx context.Context, pipe redis.Pipeliner) { pipe.Unlink(ctx, keys...) }); err != nil {
			return err
		}
	}
	return nil
}
