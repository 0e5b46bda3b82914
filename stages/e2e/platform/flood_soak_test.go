//go:build soak

package platform_test

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

// These run one at a time, since they measure. docs/limits.md has their figures.

var lift = flag.Bool("lift", false, "lift the limits in TestSoakAFloodFromOneAddress, to see what they prevent")

const floodConnections = 64

// filler is 2,000 characters that PostgreSQL cannot compress.
var filler = func() string {
	noise := make([]byte, 1500)
	_, _ = rand.Read(noise) // it never fails
	return base64.StdEncoding.EncodeToString(noise)
}()

// floodScores are the scores that a flood sends, each for a player of that number.
var floodScores = map[string]func(player int64) object{
	"plain": func(player int64) object { return stagetest.Score(fmt.Sprint("p", player), stagetest.Tech, 50, 30) },
	"bulky": func(player int64) object {
		score := stagetest.Score(fmt.Sprint("p", player), stagetest.Tech, 50, 30)
		score["metadata"] = object{"text": filler}
		return score
	},
}

func eachFlood(t *testing.T, test func(t *testing.T, stage string, score func(int64) object)) {
	for _, stage := range []string{"v2", "v4"} {
		for _, kind := range []string{"plain", "bulky"} {
			t.Run(stage+"/"+kind, func(t *testing.T) { test(t, stage, floodScores[kind]) })
		}
	}
}

// flood calls send on every connection, with a new number each time, until it says that it is done.
func flood(t *testing.T, send func(n int64) (isDone bool, err error)) {
	var sent atomic.Int64
	var connections errgroup.Group
	for range floodConnections {
		connections.Go(func() error {
			for {
				if isDone, err := send(sent.Add(1)); isDone || err != nil {
					return err
				}
			}
		})
	}
	require.NoError(t, connections.Wait())
}

func peakMB(t *testing.T, p *stagetest.Process) int {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.PID()))
	require.NoError(t, err)
	kilobytes, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	require.NoError(t, err)
	return kilobytes / 1000
}

// stopAndMeasure says what a flood has left. Stopping writes out what the journal holds.
func stopAndMeasure(t *testing.T, p *stagetest.Process) (memoryMB int) {
	memoryMB = peakMB(t, p)
	p.Stop()
	var disk, redis int64
	require.NoError(t, filepath.WalkDir(p.Dir(), func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			disk += info.Size()
		}
		return err
	}))
	if p.Redis != nil {
		var database int64
		row := backendtest.Connect(t, p.Settings["postgres.url"]).QueryRow(t.Context(), "SELECT pg_database_size(current_database())")
		require.NoError(t, row.Scan(&database))
		disk += database
		redis, _ = strconv.ParseInt(backendtest.DialRedis(t, p.Redis).InfoMap(t.Context(), "memory").Item("Memory", "used_memory"), 10, 64)
	}
	t.Logf("peak memory %d MB, disk %d MB, Redis %d MB", memoryMB, disk/1e6, redis/1e6)
	return memoryMB
}

func TestSoakAFloodFromOneAddress(t *testing.T) {
	eachFlood(t, func(t *testing.T, stage string, score func(int64) object) {
		p := stagetest.Launch(t, stage, settings{"limits.enabled": fmt.Sprint(!*lift)})
		var mu sync.Mutex
		times := map[int][]time.Duration{}
		end := time.Now().Add(20 * time.Second)
		flood(t, func(n int64) (bool, error) {
			sent := time.Now()
			reply, err := p.Try(http.MethodPost, "/api/scores", score(n))
			if err != nil {
				return true, err
			}
			mu.Lock()
			defer mu.Unlock()
			times[reply.Status] = append(times[reply.Status], time.Since(sent))
			hasMetLimit := *lift || reply.Status == http.StatusTooManyRequests || n > 50_000 // a busy machine needs longer
			return sent.After(end) && hasMetLimit, nil
		})
		for status, all := range times {
			slices.Sort(all)
			t.Logf("status %d: %d times, p50 %v, p99 %v", status, len(all), all[len(all)/2], all[len(all)*99/100])
		}
		if *lift {
			t.Log("The limits were lifted.")
			require.Empty(t, times[http.StatusTooManyRequests])
			stopAndMeasure(t, p)
			return
		}
		require.NotEmpty(t, times[http.StatusTooManyRequests])
		assert.Less(t, len(times[http.StatusOK]), 20_100)
		p.From("127.0.0.2").Play("Somebody else", 90, 30)
		assert.Less(t, stopAndMeasure(t, p), 200)
	})
}

// Each request has an address of its own, so only the ceilings stop it.
func TestSoakAFloodFromManyAddressesEndsAtTheCeilings(t *testing.T) {
	const players = 100_000
	eachFlood(t, func(t *testing.T, stage string, score func(int64) object) {
		p := stagetest.Launch(t, stage, stagetest.BehindProxy)
		var taken atomic.Int64
		untilRefused := func(player func(n int64) int64) {
			flood(t, func(n int64) (bool, error) {
				reply, err := p.Forwarding(fmt.Sprintf("2001:db8:%x:%x::", n>>16, n&0xffff)).Try(http.MethodPost, "/api/scores", score(player(n)))
				if err == nil && reply.Status == http.StatusOK {
					taken.Add(1)
				}
				return err == nil && reply.Status == http.StatusTooManyRequests, err
			})
		}
		untilRefused(func(n int64) int64 { return n })
		untilRefused(func(n int64) int64 { return 1 + n%(players/2) })
		assert.Contains(t, enter(p.Client, "p1").Fails(429, "round_full").Text("error.message"), "as many scores")
		t.Logf("%d scores were taken, from %s players", taken.Load(), p.Admin().Get(quizLimits).Text("round_players.used"))
		p.Board().OK()
		assert.Less(t, stopAndMeasure(t, p), 1500)
		p.Restart()
		enter(p.Client, "p1").Fails(429, "round_full")
	})
}

// Each connection makes the server hold as much as it can, and then does nothing.
func TestSoakAFloodOfConnectionsThatStall(t *testing.T) {
	const connections = 2000
	get := func(format string) func(int) string {
		return func(n int) string { return "GET " + fmt.Sprintf(format, n) + " HTTP/1.1\r\nHost: a\r\n\r\n" }
	}
	for name, request := range map[string]func(n int) string{
		"headers": func(int) string { return "GET /?" + strings.Repeat("x", 1_000_000) },
		"bodies": func(int) string {
			return "POST /api/scores HTTP/1.1\r\nHost: a\r\nContent-Length: 65000\r\n\r\n" + strings.Repeat(" ", 64_000)
		},
		"replies": get("/api/leaderboard?top=1000&_=%d"),
		"streams": get("/api/games/quiz/leaderboard/live?top=1000&_=%d"),
		"topics":  get("/api/games/quiz/leaderboard/live?team=%d"),
	} {
		t.Run(name, func(t *testing.T) {
			p := stagetest.Launch(t, "v4")
			for player := range int64(1000) {
				p.Post("/api/scores", floodScores["bulky"](player)).OK()
			}
			for n := range connections {
				conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", addressOf(p.Client))
				require.NoError(t, err)
				defer conn.Close()
				require.NoError(t, conn.(*net.TCPConn).SetReadBuffer(4096))
				_, _ = io.WriteString(conn, request(n)) // the server may have hung up
			}
			spent := -1.0
			for range time.Tick(time.Second) { // until it has done all that they make it do
				before := spent
				spent = p.From("127.0.0.2").Metric("process_cpu_seconds_total")
				if spent-before < 0.3 {
					break
				}
			}
			p.From("127.0.0.2").Play("Somebody else", 90, 30)
			t.Logf("peak memory %d MB", peakMB(t, p))
			assert.Less(t, peakMB(t, p), 700)
		})
	}
}

func TestSoakTenThousandPeopleJoinFromOneAddressWithinAMinute(t *testing.T) {
	const people = 10_000
	p := stagetest.Launch(t, "v4")
	g := register(p.Client, "race", object{"submit": "player"})
	began := time.Now()
	flood(t, func(n int64) (bool, error) {
		if n > people {
			return true, nil
		}
		return false, join(t, g)
	})
	t.Logf("they joined in %v, with %.1f s of processor time and %d MB", time.Since(began), p.Metric("process_cpu_seconds_total"), peakMB(t, p))
	assert.Less(t, time.Since(began), time.Minute)
	g.read("").Has(`{"total": %d}`, people)
	assert.Zero(t, p.Metric("ladder_requests_limited_total"))
}

// join opens the page, signs up, sends a score twice and starts to watch.
func join(t *testing.T, g game) error {
	if _, err := g.Try(http.MethodGet, "/?game="+g.id, nil); err != nil {
		return err
	}
	reply, err := g.Try(http.MethodPost, "/api/users", object{"name": "欧阳小明"})
	if err != nil {
		return err
	}
	var account struct{ Token string }
	if err := json.Unmarshal(reply.Body, &account); err != nil {
		return err
	}
	for range 2 {
		reply, err := g.As(account.Token).Try(http.MethodPost, g.path("/scores?wait=true"), object{"score": 1, "submission_id": "first"})
		if err != nil {
			return err
		}
		assert.Less(t, reply.Status, http.StatusMultipleChoices, reply)
	}
	stream, err := g.Open(http.MethodGet, g.path("/leaderboard/live?top=1"), nil)
	if err != nil {
		return err
	}
	assert.Equal(t, http.StatusOK, stream.StatusCode)
	t.Cleanup(func() { stream.Body.Close() })
	return nil
}
