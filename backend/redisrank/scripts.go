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
