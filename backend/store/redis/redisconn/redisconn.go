// Package redisconn holds the settings that every connection to Redis shares.
package redisconn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

// Options returns those of a client that gives up quickly, and whose commands are all safe to repeat.
func Options(url string) (*redis.Options, error) {
	options, err := redis.ParseURL(url)
	if err != nil && strings.Contains(url, "@") { // the error quotes parts of the URL
		return nil, errors.New("the Redis URL is not valid; check its database number and options, and percent-encode any punctuation in its password")
	} else if err != nil {
		return nil, fmt.Errorf("the Redis URL: %w", err)
	}
	quietDriver()
	options.Protocol = 2
	options.ContextTimeoutEnabled = true
	options.DialTimeout = cmp.Or(options.DialTimeout, 2*time.Second)
	options.MaxRetries, options.DialerRetries = 1, 1
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	return options, nil
}

// Location returns a server's address and database, which unlike its URL hold no password.
func Location(client *redis.Client) string {
	return fmt.Sprintf("%s/%d", client.Options().Addr, client.Options().DB)
}

// quietDriver sends go-redis's own messages, which repeat the errors that it returns, to the debug log.
var quietDriver = sync.OnceFunc(func() { redis.SetLogger(debugLogger{}) })

type debugLogger struct{}

func (debugLogger) Printf(ctx context.Context, format string, args ...any) {
	slog.DebugContext(ctx, "redis client", "message", fmt.Sprintf(format, args...))
}
