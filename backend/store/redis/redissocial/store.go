// Package redissocial keeps copies of who follows whom, and who is online, in Redis. Each set has beside
// it the stamp and size that it was copied with, so a Redis that was flushed or rolled back, or has
// evicted a key, is never believed.
package redissocial

import (
	"context"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"ladder/backend/social"
	"ladder/backend/store/redis/redisconn"
)

// callTimeout bounds one round trip.
const callTimeout = 2 * time.Second

// Store implements backend.CircleCopies and backend.Presence.
type Store struct{ client *redis.Client }

// Dial returns a store that connects when it is first used.
func Dial(url string) (*Store, error) {
	options, err := redisconn.Options(url)
	if err != nil {
		return nil, err
	}
	return &Store{redis.NewClient(options)}, nil
}

// Close closes the connections.
func (s *Store) Close() error { return s.client.Close() }

// Location returns the server's address and database, which unlike its URL hold no password.
func (s *Store) Location() string { return redisconn.Location(s.client) }

// Probe tries a script and a write to each kind of key, and returns the server's version. It changes
// nothing, since no user has an empty id. The server may evict keys, as each copy is checked when it is read.
func (s *Store) Probe(ctx context.Context) (version string, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	info, err := redisconn.Describe(ctx, s.client)
	if err != nil {
		return "", err
	}
	keys := slices.Concat(
		circleKeys(social.Circle{Side: social.FriendsOf}), circleKeys(social.Circle{Side: social.FollowersOf}),
		[]string{draftKey(social.Circle{}), onlineKey("")},
	)
	trials := []redisconn.Trial{{Command: []any{"SREM", keys[0], ""}, Purpose: "use the sets of friends", Grant: "~" + keys[0] + "* and +@set"}}
	for _, key := range keys {
		trials = append(trials, redisconn.WriteTrial(key, key+"*"))
	}
	return info.Version(), redisconn.Try(ctx, s.client, info, trials...)
}

func (s *Store) pipelined(ctx context.Context, add func(context.Context, redis.Pipeliner)) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	pipe := s.client.Pipeline()
	add(ctx, pipe)
	_, err := pipe.Exec(ctx)
	return err
}

// circleKeys are a set of user ids, "friends:USER" or "followers:USER", and its label: "STAMP SIZE".
func circleKeys(circle social.Circle) []string {
	return []string{string(circle.Side) + ":" + circle.UserID, string(circle.Side) + "_stamp:" + circle.UserID}
}

// draftKey is where a set is put together before it replaces a circle's.
func draftKey(circle social.Circle) string { return "circle_draft:" + circle.Stamp }

// onlineKey holds the moment, in milliseconds, until which a player counts as online.
func onlineKey(userID string) string { return "online:" + userID }
