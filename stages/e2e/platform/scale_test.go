package platform_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/backend/store/local"
	"ladder/stages/e2e/stagetest"
)

// unscreened lets a game at v6 rank its scores as the earlier stages do.
var unscreened = object{"anticheat": object{"enabled": false}}

// sharded is a v6 deployment with several Redis servers: s1, which is also redis.url, then s2 and so on.
type sharded struct {
	*stagetest.Deployment
	shards map[string]*local.Service
}

func newSharded(t *testing.T, count int, more ...settings) sharded {
	d, urls := sharded{shards: map[string]*local.Service{}}, make([]string, count)
	for i := range urls {
		redis := backendtest.NewRedis(t)
		d.shards[fmt.Sprint("s", i+1)], urls[i] = redis, redis.URL()
	}
	d.Deployment = stagetest.NewDeployment(t, "v6", append(more, settings{"redis.url": urls[0], "redis.shards": strings.Join(urls, ",")})...)
	d.Redis = d.shards["s1"]
	return d
}

func (d sharded) start() *server {
	s := d.Server()
	s.Restart()
	return s
}

// fill gives each of so many players one score, and waits until they are ranked.
func (g game) fill(players int, score func(player int) int) {
	for first := 0; first < players; first += 1000 {
		var bodies []object
		for player := first; player < min(players, first+1000); player++ {
			bodies = append(bodies, object{"user_id": fmt.Sprint("p", player), "score": score(player)})
		}
		g.batch(bodies...)
	}
}

// awaitRead returns the first reply that is not a refusal for the time being.
func (g game) awaitRead(t testing.TB, rest string) (reply *stagetest.Reply) {
	t.Helper()
	backendtest.Until(t, "the board can be read", func() bool {
		reply = g.read(rest)
		return reply.Status != http.StatusServiceUnavailable
	})
	return reply.OK()
}

// crash kills a Redis and starts it again, from the dump that it last saved if there is one.
func crash(t *testing.T, redis *local.Service) {
	require.NoError(t, redis.Kill())
	require.NoError(t, redis.Restart(t.Context()))
}
