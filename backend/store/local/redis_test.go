//go:build unix

package local

import (
	"path/filepath"
	"testing"
)

func TestRedisKeepsNothingByItself(t *testing.T) {
	t.Parallel()
	s := redisKind.mustStart(t, t.TempDir())
	for name, want := range map[string]any{"port": "0", "save": "", "appendonly": "no", "maxmemory-policy": "noeviction"} {
		equal(t, name, redisDo(t, s.URL(), "CONFIG", "GET", name).(map[any]any)[name], want)
	}
	redisDo(t, s.URL(), "SET", "note", "lost")
	must(t, s.Stop())
	must(t, s.Restart(t.Context()))
	equal(t, "keys", redisDo(t, s.URL(), "DBSIZE").(int64), 0)
}

func TestFailedRedisStartQuotesTheLog(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "redis", "dump.rdb"), "not a dump of anything")
	_, err := StartRedis(t.Context(), dir)
	refused(t, err, "redis-server ended (exit status 1)", logFile, "Wrong signature")
}
