package redis

import (
	"context"
	_ "embed"

	"github.com/redis/go-redis/v9"
)

var (
	//go:embed cursor.lua
	cursorSource string
	//go:embed load.lua
	loadSource string
	//go:embed scan.lua
	scanSource string
	//go:embed apply.lua
	applySource string
	//go:embed read.lua
	readSource string

	loadScript  = redis.NewScript(cursorSource + loadSource)
	scanScript  = redis.NewScript(cursorSource + scanSource)
	applyScript = redis.NewScript(cursorSource + applySource)
	readScript  = redis.NewScript(cursorSource + readSource)
)

// runner adds a script to a pipeline.
type runner func(script *redis.Script, keys []string, args []any) *redis.Cmd

// pipeline runs scripts in one round trip. Unlike a lone script, it does not by itself send their text
// to a Redis that has restarted, so it may call fill twice.
func (s *Store) pipeline(ctx context.Context, fill func(runner)) error {
	eval := (*redis.Script).EvalSha
	for {
		pipe := s.client.Pipeline()
		fill(func(script *redis.Script, keys []string, args []any) *redis.Cmd {
			return eval(script, ctx, pipe, keys, args...)
		})
		if _, err := pipe.Exec(ctx); !redis.HasErrorPrefix(err, "NOSCRIPT") {
			return err
		}
		eval = (*redis.Script).Eval
	}
}
