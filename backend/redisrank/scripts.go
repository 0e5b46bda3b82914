package redisrank

import (
	_ "embed"

	"github.com/redis/go-redis/v9"
)

var (
	//go:embed cursor.lua
	cursorSource string
	//go:embed load.lua
	loadSource string
	//go:embed apply.lua
	applySource string
	//go:embed read.lua
	readSource string

	loadScript  = redis.NewScript(cursorSource + loadSource)
	applyScript = redis.NewScript(cursorSource + applySource)
	readScript  = redis.NewScript(cursorSource + readSource)
)
