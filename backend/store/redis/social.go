package redis

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"ladder/backend/social"
)

// copyLifetime keeps in memory only the circles of those who play.
const copyLifetime = 24 * time.Hour

var (
	selectScript = newScript("circle", "select")
	changeScript = newScript("circle", "change")
	keepScript   = newScript("circle", "keep")
)

// Social keeps copies of who follows whom, and who is online. Each set has beside it the stamp and size
// that it was copied with, so the server may even evict keys.
type Social struct{ server *server }

// DialSocial returns a store that connects when it is first used.
func DialSocial(url string) (*Social, error) {
	server, err := dial(url, 2*time.Second)
	if err != nil {
		return nil, err
	}
	return &Social{server}, nil
}

// Close closes the connections.
func (s *Social) Close() error { return s.server.client.Close() }

// Location returns the server's address and database, which unlike its URL hold no password.
func (s *Social) Location() string { return s.server.location() }

// Select returns those of the candidates who are in a circle or, given nil, all of its members. found is
// false unless there is a whole copy with the circle's stamp.
func (s *Social) Select(ctx context.Context, circle social.Circle, candidates []string) (members []string, found bool, err error) {
	args := appendStrings([]any{circle.Stamp, candidates == nil}, candidates)
	members, err = s.server.run(ctx, selectScript, circleKeys(circle), args...).StringSlice()
	if errors.Is(err, redis.Nil) {
		return nil, false, nil
	}
	return members, err == nil, wrap(err)
}

// Keep replaces the copy of a circle, all at once.
func (s *Social) Keep(ctx context.Context, circle social.Circle, members []string) error {
	draft := draftKey(circle)
	return wrap(s.server.pipeline(ctx, func(pipe redis.Pipeliner, run runner) {
		for chunk := range slices.Chunk(members, commandItems) {
			pipe.SAdd(ctx, draft, chunk)
			pipe.Expire(ctx, draft, copyLifetime)
		}
		run(keepScript, append(circleKeys(circle), draft), circle.Stamp, len(members), copyLifetime.Milliseconds())
	}))
}

// Change applies each change whose circle's copy is as it was before, and drops the other copies.
func (s *Social) Change(ctx context.Context, changes []social.CircleChange) error {
	return wrap(s.server.pipeline(ctx, func(_ redis.Pipeliner, run runner) {
		for _, change := range changes {
			run(changeScript, circleKeys(change.Circle), change.Before, change.Stamp, change.Joins, change.Member, copyLifetime.Milliseconds())
		}
	}))
}

// Drop removes the copies of circles.
func (s *Social) Drop(ctx context.Context, circles []social.Circle) error {
	for chunk := range slices.Chunk(circles, commandItems) {
		err := s.server.pipeline(ctx, func(pipe redis.Pipeliner, _ runner) {
			for _, circle := range chunk {
				pipe.Unlink(ctx, circleKeys(circle)...)
			}
		})
		if err != nil {
			return wrap(err)
		}
	}
	return nil
}

// Touch counts players as online until a moment that is a lifetime away.
func (s *Social) Touch(ctx context.Context, userIDs []string, until time.Time, lifetime time.Duration) error {
	return wrap(s.server.pipeline(ctx, func(pipe redis.Pipeliner, _ runner) {
		for _, userID := range userIDs {
			pipe.Set(ctx, onlineKey(userID), until.UnixMilli(), lifetime)
		}
	}))
}

// Online says for each player whether they are online at that moment.
func (s *Social) Online(ctx context.Context, userIDs []string, now time.Time) ([]bool, error) {
	ctx, cancel := context.WithTimeout(ctx, s.server.timeout)
	defer cancel()
	keys := make([]string, len(userIDs))
	for i, userID := range userIDs {
		keys[i] = onlineKey(userID)
	}
	values, err := s.server.client.MGet(ctx, keys...).Result()
	online := make([]bool, len(values))
	for i, value := range values {
		text, _ := value.(string)
		until, _ := strconv.ParseInt(text, 10, 64)
		online[i] = now.UnixMilli() < until
	}
	return online, wrap(err)
}
