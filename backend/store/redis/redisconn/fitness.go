package redisconn

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"ladder/backend"
	"ladder/backend/shards"
)

// oldestVersion has every command that Ladder uses.
const oldestVersion = 6

// Info is what a server says of itself.
type Info struct{ reply *redis.InfoCmd }

// Text returns an item of INFO, or "" if there is none.
func (i Info) Text(section, name string) string { return i.reply.Item(section, name) }

// Number returns an item of INFO, or 0 if there is none.
func (i Info) Number(section, name string) int64 {
	n, _ := strconv.ParseInt(i.Text(section, name), 10, 64)
	return n
}

// Version returns the server's version.
func (i Info) Version() string { return i.Text("Server", "redis_version") }

// Unfit returns the error for a server that Ladder can never work with, as it is set up.
func Unfit(client *redis.Client, problem string) error {
	return backend.ErrUnfitRedis.With(client.Options().Addr, problem)
}

// Describe fails if the server cannot be reached, or is of a kind that Ladder cannot use.
func Describe(ctx context.Context, client *redis.Client) (Info, error) {
	info := Info{client.InfoMap(ctx)}
	if err := info.reply.Err(); isForbidden(err) {
		return info, forbidden(client, "ask about the server", "+info", err)
	} else if err != nil {
		return info, fmt.Errorf("cannot use Redis at %s; check that it runs, and the URL: %w", client.Options().Addr, err)
	}
	if info.Text("Sentinel", "sentinel_masters") != "" {
		return info, Unfit(client, "is a Sentinel, which holds no data; give an address that leads to the primary")
	}
	if info.Number("Cluster", "cluster_enabled") == 1 {
		return info, Unfit(client, "is in cluster mode; Ladder needs plain servers, and shards across them itself")
	}
	major, _, _ := strings.Cut(info.Version(), ".")
	if n, err := strconv.Atoi(major); err == nil && n < oldestVersion {
		return info, Unfit(client, fmt.Sprintf("has version %s; Ladder needs %d or later", info.Version(), oldestVersion))
	}
	return info, nil
}

// Trial is a command that changes nothing, such as a write that applies only to a key that exists.
type Trial struct {
	Command []any
	// Purpose and Grant complete "does not let this user ..." and "grant it ...".
	Purpose, Grant string
}

// WriteTrial tries a write to a key that never exists. Redis judges it as it would any other write.
func WriteTrial(key, pattern string) Trial {
	return Trial{[]any{"SET", key, "", "XX"}, "write Ladder's keys", "~" + pattern + " and +@write"}
}

// scriptTrials send a script both ways. The digest is that of the script before it.
var scriptTrials = []Trial{
	{[]any{"EVAL", "return 1", 0}, "run scripts", "+@scripting"},
	{[]any{"EVALSHA", redis.NewScript("return 1").Hash(), 0}, "run scripts", "+@scripting"},
}

// Try runs a script and then the trials. It fails with backend.ErrUnfitRedis if one is forbidden, and
// with backend.ErrNoWrites if the server is full or read-only.
func Try(ctx context.Context, client *redis.Client, info Info, trials ...Trial) error {
	var refusal error
	for _, trial := range append(trials, scriptTrials...) {
		err := client.Do(ctx, trial.Command...).Err()
		_, answered := errors.AsType[redis.Error](err)
		switch {
		case err == nil, errors.Is(err, redis.Nil):
		case isForbidden(err):
			return forbidden(client, trial.Purpose, trial.Grant, err)
		case answered:
			refusal = err // go on, so that trouble which passes does not hide a fault that stays
		default:
			return fmt.Errorf("cannot use Redis at %s: %w", client.Options().Addr, err)
		}
	}
	var cause string
	switch {
	case info.Text("Replication", "role") == "slave":
		cause = "it is a replica; promote it, or give the primary's address"
	case redis.HasErrorPrefix(refusal, "OOM"):
		cause = "it is full; raise maxmemory, or delete a game"
	case refusal != nil:
		cause = refusal.Error()
	default:
		return nil
	}
	return fmt.Errorf("the Redis at %s %w: %s", client.Options().Addr, shards.ErrNoWrites, cause)
}

// TryChannels subscribes to a pattern and publishes on a channel that matches it. Whoever else listens
// there gets an empty message.
func TryChannels(ctx context.Context, client *redis.Client, pattern, channel string) error {
	subscription := client.PSubscribe(ctx, pattern)
	defer subscription.Close()
	_, err := subscription.Receive(ctx)
	if err == nil {
		err = client.Publish(ctx, channel, "").Err()
	}
	if err == nil {
		_, err = subscription.ReceiveMessage(ctx)
	}
	if isForbidden(err) {
		return forbidden(client, "use Ladder's channels", "&"+pattern+" and +@pubsub", err)
	} else if err != nil {
		return fmt.Errorf("cannot use Pub/Sub on the Redis at %s: %w", client.Options().Addr, err)
	}
	return nil
}

// isForbidden is also true of a command that the operator has renamed.
func isForbidden(err error) bool {
	return redis.HasErrorPrefix(err, "NOPERM") || redis.HasErrorPrefix(err, "unknown command")
}

func forbidden(client *redis.Client, purpose, grant string, cause error) error {
	return Unfit(client, fmt.Sprintf("does not let this user %s; grant it %s (%v)", purpose, grant, cause))
}
