package platform_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

func addressOf(c *client) string { return strings.TrimPrefix(c.URL(), "http://") }

// launchBehindNginx runs two processes that keep their ports across restarts.
func launchBehindNginx(t *testing.T) (front *client, instances []*stagetest.Process) {
	a := stagetest.Launch(t, "v5")
	instances = []*stagetest.Process{a, a.Sibling().Launch()}
	for _, p := range instances {
		p.Settings["listen"] = addressOf(p.Client)
		p.Client = p.With("Connection", "close") // a stopping instance would wait for an idle one
		p.AwaitReady()
	}
	return stagetest.StartNginx(t, a.Client, instances[1].Client), instances
}

func TestNginxPassesEveryKindOfRequest(t *testing.T) {
	t.Parallel()
	front, instances := launchBehindNginx(t)
	g := register(front, "race")
	for _, id := range awkwardIDs {
		enrol(front, id, "N").Get(userPath(id)).Has(`{"user_id": %q}`, id)
	}
	front.With("Host", "scores.example:81").Get("/api/join").Has(`{"url": "http://scores.example:81"}`)
	g.read("/players?" + strings.Repeat("user_id="+strings.Repeat("x", 128)+"&", 1000)).Ranks()
	largest := make([]byte, 100_000_000)
	copy(largest, "PK\x03\x04") // a broken workbook, which is quick to refuse once it has all arrived
	assert.NotEmpty(t, front.Admin().Post(g.adminPath("/import"), largest).Is(400).Text("error.code"))
	g.play("A", 90)

	ctx, cancel := context.WithTimeout(t.Context(), backendtest.Patience)
	defer cancel()
	socket, _, err := websocket.Dial(ctx, front.URL()+"/ws/leaderboard/race", nil) //nolint:bodyclose // the library closes it
	require.NoError(t, err)
	_, message, err := socket.Read(ctx)
	require.NoError(t, err)
	assert.Contains(t, string(message), `"user_id":"A"`)
	require.NoError(t, socket.CloseNow())

	for _, p := range instances {
		p.Kill()
	}
	assert.NotEmpty(t, g.send("A", 1).Fails(503, "unavailable").Header.Get("Retry-After"))
}

func TestAnIdleStreamOutlastsNginxsReadTimeout(t *testing.T) {
	t.Parallel()
	const readTimeout, heartbeat = 60 * time.Second, 15 * time.Second
	a, b := startPair(t)
	scaled := fmt.Sprintf("proxy_read_timeout %dms", readTimeout.Milliseconds()/int64(a.Pace))
	g := register(stagetest.StartNginx(t, a.Client, b.Client, "proxy_read_timeout 60s", scaled), "race")
	stream := watch(t, g)
	stream.await()
	for range 2*readTimeout/heartbeat + 1 {
		_, open := stream.next(":")
		require.True(t, open)
	}
	g.play("A", 90)
	stream.await("1 A 90")
}

func TestAnInstanceKilledForGoodLosesNoScoreAndNoWatcher(t *testing.T) {
	t.Parallel()
	const watchers = 6
	front, instances := launchBehindNginx(t)
	g, doomed := register(front, "coins", cumulative), instances[0]
	var streams []*stream
	for range watchers {
		streams = append(streams, watch(t, g))
	}
	doomed.Admin().Get("/api/admin/performance").Has(`{"sse_connections": %d}`, watchers/2)
	doomed.Admin().Post(g.path("/scores"), object{"user_id": "A", "score": 10}).Is(http.StatusAccepted)
	doomed.Kill()
	require.NoError(t, os.RemoveAll(doomed.Dir()))

	var cut int
	g.via(instances[1].Client).play("A", 5)
	for _, stream := range streams {
		if !stream.reaches("1 A 15") {
			cut++
			watch(t, g).await("1 A 15")
		}
	}
	assert.Equal(t, watchers/2, cut)
}

func TestARollingRestartDropsNoRequest(t *testing.T) {
	t.Parallel()
	front, instances := launchBehindNginx(t)
	g := register(front, "coins", cumulative)
	var sent atomic.Int64
	var stopping atomic.Bool
	load, failed := errgroup.WithContext(t.Context())
	defer func() { stopping.Store(true); _ = load.Wait() }()
	for worker := range 16 {
		load.Go(func() error {
			// No retry and no submission_id: each POST must succeed, and count, exactly once.
			method, path, body, count := http.MethodPost, g.path("/scores"), any(object{"user_id": "A", "score": 1}), int64(1)
			if worker == 0 {
				method, path, body, count = http.MethodGet, g.path("/leaderboard"), nil, 0
			}
			for !stopping.Load() {
				if reply, err := front.Admin().Try(method, path, body); err != nil {
					return err
				} else if reply.Status > http.StatusAccepted {
					return fmt.Errorf("dropped: %s", reply)
				}
				sent.Add(count)
			}
			return nil
		})
	}
	awaitTraffic := func() {
		goal := sent.Load() + 300
		backendtest.Until(t, "scores flow", func() bool { return sent.Load() >= goal || failed.Err() != nil })
	}
	for _, p := range instances {
		awaitTraffic()
		p.Stop()
		p.Restart()
	}
	awaitTraffic()
	stopping.Store(true)
	require.NoError(t, load.Wait())
	g.awaitRanks(t, "", fmt.Sprint("1 A ", sent.Load()))
}

func TestAStoppingInstanceAnswersOnceMoreOnEachOpenConnection(t *testing.T) {
	t.Parallel()
	p := stagetest.Launch(t, "v5")
	checker := stagetest.ClientOf(t, p.URL(), "")
	checker.Get("/readyz").OK()
	process, err := os.FindProcess(p.PID())
	require.NoError(t, err)
	require.NoError(t, process.Signal(syscall.SIGTERM))
	backendtest.Until(t, "it says that it is stopping", func() bool { return checker.Get("/readyz").Status == http.StatusServiceUnavailable })
	_, err = checker.Try(http.MethodGet, "/readyz", nil)
	require.ErrorIs(t, err, syscall.ECONNREFUSED)
	p.Play("A", 90, 5) // on the connection that has been idle since the start
}
