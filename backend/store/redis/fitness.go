package redis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"ladder/backend"
	"ladder/backend/shards"
	"ladder/backend/social"
)

const (
	// oldestVersion has every command that Ladder uses.
	oldestVersion = 6
	// trialGame is an id that no game can have, so its keys never exist and nobody acts on its hints.
	trialGame = "#trial"
)

// Describe fails if the server cannot be reached, or is of a kind that cannot hold ranks.
func (s *Store) Describe(ctx context.Context) (shards.ServerInfo, error) {
	ctx, cancel := context.WithTimeout(ctx, s.server.timeout)
	defer cancel()
	info, err := s.server.info(ctx)
	if err != nil {
		return shards.ServerInfo{}, err
	}
	if policy := info.Item("Memory", "maxmemory_policy"); policy != "noeviction" && policy != "" {
		return shards.ServerInfo{}, s.server.unfit("may evict ranks (maxmemory-policy is " + policy + "); set it to noeviction")
	}
	bytes, _ := strconv.ParseInt(info.Item("Memory", "used_memory"), 10, 64)
	operations, _ := strconv.ParseInt(info.Item("Stats", "instantaneous_ops_per_sec"), 10, 64)
	process := cmp.Or(info.Item("Server", "run_id"), s.server.address())
	return shards.ServerInfo{
		Version: versionIn(info), Keys: s.server.client.DBSize(ctx).Val(), Bytes: bytes, OpsPerSecond: operations,
		Identity: fmt.Sprintf("%s/%d", process, s.server.client.Options().DB),
	}, nil
}

// Probe is Describe, and also tries a script and the kinds of write that ranks need. It changes nothing.
func (s *Store) Probe(ctx context.Context) (shards.ServerInfo, error) {
	ctx, cancel := context.WithTimeout(ctx, s.server.timeout)
	defer cancel()
	info, err := s.Describe(ctx)
	if err != nil {
		return info, err
	}
	key := string(s.keysOf(&backend.Game{ID: trialGame}))
	return info, s.server.try(ctx, []trial{
		writeTrial(key, rankKeysPattern),
		{[]any{"ZREM", key, ""}, "use sorted sets", "+@sortedset"},
		{[]any{"HDEL", key, ""}, "use hashes", "+@hash"},
		{[]any{"UNLINK", key}, "delete keys", "+@keyspace"},
	})
}

// Probe tries a script and a write to each kind of key, and returns the server's version. It changes
// nothing, since no user has an empty id.
func (s *Social) Probe(ctx context.Context) (version string, err error) {
	ctx, cancel := context.WithTimeout(ctx, s.server.timeout)
	defer cancel()
	info, err := s.server.info(ctx)
	if err != nil {
		return "", err
	}
	keys := slices.Concat(
		circleKeys(social.Circle{Side: social.FriendsOf}), circleKeys(social.Circle{Side: social.FollowersOf}),
		[]string{draftKey(social.Circle{}), onlineKey("")},
	)
	trials := []trial{{[]any{"SREM", keys[0], ""}, "use the sets of friends", "~" + keys[0] + "* and +@set"}}
	for _, key := range keys {
		trials = append(trials, writeTrial(key, key+"*"))
	}
	return versionIn(info), s.server.try(ctx, trials)
}

// ProbeChannels tries the Pub/Sub that hints travel by. Other instances get an empty message, and ignore it.
func (s *Store) ProbeChannels(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, s.server.timeout)
	defer cancel()
	err := s.server.echo(ctx, hintChannel("*"), hintChannel(trialGame))
	if isForbidden(err) {
		return s.server.forbids("use Ladder's channels", "&"+hintChannel("*")+" and +@pubsub", err)
	} else if err != nil {
		return fmt.Errorf("cannot use Pub/Sub on the Redis at %s: %w", s.server.address(), err)
	}
	return nil
}

// echo subscribes to a pattern, publishes on a channel that matches it, and waits for the message.
func (s *server) echo(ctx context.Context, pattern, channel string) error {
	subscription := s.client.PSubscribe(ctx, pattern)
	defer subscription.Close()
	if _, err := subscription.Receive(ctx); err != nil {
		return err
	}
	if err := s.client.Publish(ctx, channel, "").Err(); err != nil {
		return err
	}
	_, err := subscription.ReceiveMessage(ctx)
	return err
}

// info returns what the server says of itself. It fails if that is a kind of server that Ladder cannot use.
func (s *server) info(ctx context.Context) (*redis.InfoCmd, error) {
	info := s.client.InfoMap(ctx)
	majorText, _, _ := strings.Cut(versionIn(info), ".")
	major, majorErr := strconv.Atoi(majorText)
	switch err := info.Err(); {
	case isForbidden(err):
		return nil, s.forbids("ask about the server", "+info", err)
	case err != nil:
		return nil, fmt.Errorf("cannot use Redis at %s; check that it runs, and the URL: %w", s.address(), err)
	case info.Item("Sentinel", "sentinel_masters") != "":
		return nil, s.unfit("is a Sentinel, which holds no data; give an address that leads to the primary")
	case info.Item("Cluster", "cluster_enabled") == "1":
		return nil, s.unfit("is in cluster mode; Ladder needs plain servers, and shards across them itself")
	case majorErr == nil && major < oldestVersion:
		return nil, s.unfit(fmt.Sprintf("has version %s; Ladder needs %d or later", versionIn(info), oldestVersion))
	}
	return info, nil
}

func versionIn(info *redis.InfoCmd) string { return info.Item("Server", "redis_version") }

// trial is a command that changes nothing, such as a write that applies only to a key that exists.
type trial struct {
	command []any
	// purpose and grant complete "does not let this user ..." and "grant it ...".
	purpose, grant string
}

// writeTrial tries a write to a key that never exists. Redis judges it as it would any other write.
func writeTrial(key, pattern string) trial {
	return trial{[]any{"SET", key, "", "XX"}, "write Ladder's keys", "~" + pattern + " and +@write"}
}

// scriptTrials send one script, first as text and then by its digest.
var scriptTrials = []trial{
	{[]any{"EVAL", "return 1", 0}, "run scripts", "+@scripting"},
	{[]any{"EVALSHA", redis.NewScript("return 1").Hash(), 0}, "run scripts", "+@scripting"},
}

// try runs the trials and then a script. It fails with backend.ErrUnfitRedis if one is forbidden, and
// with shards.ErrNoWrites if the server is full or read-only.
func (s *server) try(ctx context.Context, trials []trial) error {
	var refusal error
	for _, trial := range append(trials, scriptTrials...) {
		err := s.client.Do(ctx, trial.command...).Err()
		_, answered := errors.AsType[redis.Error](err)
		switch {
		case err == nil, errors.Is(err, redis.Nil):
		case isForbidden(err):
			return s.forbids(trial.purpose, trial.grant, err)
		case answered:
			refusal = err // go on, so that trouble which passes does not hide a fault that stays
		default:
			return fmt.Errorf("cannot use Redis at %s: %w", s.address(), err)
		}
	}
	var cause string
	switch {
	case s.client.InfoMap(ctx, "replication").Item("Replication", "role") == "slave":
		cause = "it is a replica; promote it, or give the primary's address"
	case redis.HasErrorPrefix(refusal, "OOM"):
		cause = "it is full; raise maxmemory, or delete a game"
	case refusal != nil:
		cause = refusal.Error()
	default:
		return nil
	}
	return fmt.Errorf("the Redis at %s %w: %s", s.address(), shards.ErrNoWrites, cause)
}

// isForbidden is also true of a command that the operator has renamed.
func isForbidden(err error) bool {
	return redis.HasErrorPrefix(err, "NOPERM") || redis.HasErrorPrefix(err, "unknown command")
}

func (s *server) forbids(purpose, grant string, cause error) error {
	return s.unfit(fmt.Sprintf("does not let this user %s; grant it %s (%v)", purpose, grant, cause))
}

// unfit returns the error for a server that Ladder can never work with, as it is set up.
func (s *server) unfit(problem string) error { return backend.ErrUnfitRedis.With(s.address(), problem) }
