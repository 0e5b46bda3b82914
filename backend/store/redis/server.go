// Package redis keeps in Redis what can be made again from PostgreSQL: the ranks (Store), and copies of
// who follows whom and who is online (Social). Each change and each read of them is a Lua script that also
// checks that the keys are whole, so a Redis that was flushed or rolled back is never believed.
package redis

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

// commandItems keeps each command short, and its arguments within what Lua can unpack.
const commandItems = 1000

// server is one Redis. It connects when it is first used, and gives up quickly.
type server struct {
	client  *redis.Client
	timeout time.Duration // of one round trip

	mu    sync.Mutex
	runID string
	epoch atomic.Uint64 // counts its restarts and failovers, as far as we have seen them
}

func dial(url string, timeout time.Duration) (*server, error) {
	options, err := redis.ParseURL(url)
	if err != nil && strings.Contains(url, "@") { // the error quotes parts of the URL
		return nil, errors.New("the Redis URL is not valid; check its database number and options, and percent-encode any punctuation in its password")
	} else if err != nil {
		return nil, fmt.Errorf("the Redis URL: %w", err)
	}
	quietDriver()
	s := &server{timeout: timeout}
	options.Protocol = 2
	options.ContextTimeoutEnabled = true
	options.DialTimeout = cmp.Or(options.DialTimeout, 2*time.Second)
	options.MaxRetries, options.DialerRetries = 1, 1 // every command of ours is safe to repeat
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	options.OnConnect = s.noteProcess
	s.client = redis.NewClient(options)
	return s, nil
}

// noteProcess starts a new epoch if a connection leads to another process than the last one did.
func (s *server) noteProcess(ctx context.Context, conn *redis.Conn) error {
	runID := conn.InfoMap(ctx, "server").Item("Server", "run_id")
	s.mu.Lock()
	defer s.mu.Unlock()
	if runID != s.runID || runID == "" {
		s.runID = runID
		s.epoch.Add(1)
	}
	return nil
}

func (s *server) address() string { return s.client.Options().Addr }

func (s *server) location() string { return fmt.Sprintf("%s/%d", s.address(), s.client.Options().DB) }

//go:embed lua
var luaFiles embed.FS

// newScript joins what a family of scripts shares, lua/FAMILY.lua, with lua/FAMILY_NAME.lua.
func newScript(family, name string) *redis.Script {
	start, startErr := luaFiles.ReadFile("lua/" + family + ".lua")
	body, bodyErr := luaFiles.ReadFile("lua/" + family + "_" + name + ".lua")
	if err := errors.Join(startErr, bodyErr); err != nil {
		panic(err)
	}
	return redis.NewScript(string(start) + string(body))
}

// run runs one script. Its reply holds any error.
func (s *server) run(ctx context.Context, script *redis.Script, keys []string, args ...any) *redis.Cmd {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	return script.Run(ctx, s.client, keys, args...)
}

// runner adds a script to a pipeline.
type runner func(script *redis.Script, keys []string, args ...any) *redis.Cmd

// pipeline sends commands and scripts in one round trip. A Redis that has restarted no longer knows the
// scripts by their digests; then fill is called a second time, and their text is sent.
func (s *server) pipeline(ctx context.Context, fill func(redis.Pipeliner, runner)) error {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	eval := (*redis.Script).EvalSha
	for {
		pipe := s.client.Pipeline()
		fill(pipe, func(script *redis.Script, keys []string, args ...any) *redis.Cmd {
			return eval(script, ctx, pipe, keys, args...)
		})
		if _, err := pipe.Exec(ctx); !redis.HasErrorPrefix(err, "NOSCRIPT") {
			return err
		}
		eval = (*redis.Script).Eval
	}
}

// appendStrings adds each string as an argument of its own.
func appendStrings(args []any, texts []string) []any {
	args = slices.Grow(args, len(texts))
	for _, text := range texts {
		args = append(args, text)
	}
	return args
}

// wrap says that an error, if there is one, came from Redis.
func wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("redis: %w", err)
}

// quietDriver sends go-redis's own messages, which repeat the errors that it returns, to the debug log.
var quietDriver = sync.OnceFunc(func() { redis.SetLogger(debugLogger{}) })

type debugLogger struct{}

func (debugLogger) Printf(ctx context.Context, format string, args ...any) {
	slog.DebugContext(ctx, "redis client", "message", fmt.Sprintf(format, args...))
}
