package benchmarks

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"ladder/backend/cli/client"
)

// The pace of static/lib/data.js.
const (
	settlingTime      = 150 * time.Millisecond
	leastBetweenTurns = time.Second
)

// BenchmarkWatchedPages has every player watch their own page of a board and their own ranks, as the
// player's page does, while scores arrive. It reports what the watchers cost, and how long they wait.
func BenchmarkWatchedPages(b *testing.B) {
	for _, run := range []struct{ watchers, scoresPerSecond int }{{500, 200}, {watchers, 0}, {watchers, 1}, {watchers, 200}} {
		b.Run(fmt.Sprintf("%d watchers, %d scores a second", run.watchers, run.scoresPerSecond), func(b *testing.B) {
			benchmarkWatchedPages(b, run.watchers, run.scoresPerSecond)
		})
	}
}

func benchmarkWatchedPages(b *testing.B, count, scoresPerSecond int) {
	// Each part lasts longer than the longest wait of 10,000 pages. The first lets them settle.
	const part = 25 * time.Second
	r := launch(b, "v4")
	r.register("g", client.Object{"score_type": "cumulative"})
	r.fillGame("g", count)
	crowd := &crowd{b: b, client: r.admin().As("")}
	crowd.waits.Store(new(timings))
	ctx, leave := context.WithCancel(b.Context())
	for player := range count {
		crowd.join(ctx, player)
	}
	play := func() {
		ctx := lasting(b, part)
		load(ctx, b, min(scoresPerSecond, 8), float64(scoresPerSecond), func() error {
			score := client.Object{"user_id": fmt.Sprint("p", rand.IntN(count)), "score": 1}
			return r.admin().Call(b.Context(), http.MethodPost, "/api/games/g/scores", score, nil)
		})
		<-ctx.Done()
	}

	play()
	waits := new(timings)
	crowd.waits.Store(waits)
	began, reads, cpu := time.Now(), crowd.reads.Load(), r.cpuSeconds()
	play()
	seconds := time.Since(began).Seconds()
	b.ReportMetric(float64(crowd.reads.Load()-reads)/seconds, "reads/s")
	b.ReportMetric(100*(r.cpuSeconds()-cpu)/seconds, "server-%-of-a-core")
	leave()
	crowd.pages.Wait()
	if scoresPerSecond > 0 {
		b.ReportMetric(waits.percentile(50), "wait-p50-ms")
		b.ReportMetric(waits.percentile(99), "wait-p99-ms")
	}
}

// crowd plays the pages of many players.
type crowd struct {
	b      *testing.B
	client client.Client
	pages  sync.WaitGroup
	reads  atomic.Int64
	waits  atomic.Pointer[timings] // from hearing of a change until a page has been read again
}

// notice is a stream's message that the game has changed.
type notice struct {
	SpreadMS int64 `json:"spread_ms"`
	heardAt  time.Time
}

func (c *crowd) join(ctx context.Context, player int) {
	const board = "/api/games/g/leaderboard"
	stream, err := c.client.Open(ctx, http.MethodGet, fmt.Sprint(board, "/live?changes=true&top=50&user_id=p", player), nil)
	require.NoError(c.b, err)
	notices := make(chan notice, 1) // holds the first that came since the page last read
	c.pages.Go(func() { listen(stream, notices) })
	c.pages.Go(func() {
		c.follow(ctx, notices, fmt.Sprint(board, "?top=50&offset=", player/50*50), fmt.Sprint(board, "/me?user_id=p", player))
	})
}

func listen(stream io.ReadCloser, notices chan<- notice) {
	defer stream.Close()
	defer close(notices)
	for lines := bufio.NewScanner(stream); lines.Scan(); {
		data := bytes.TrimPrefix(lines.Bytes(), []byte("data: "))
		heard := notice{heardAt: time.Now()}
		if bytes.HasPrefix(data, []byte(`{"type":"changed"`)) && json.Unmarshal(data, &heard) == nil {
			select {
			case notices <- heard:
			default:
			}
		}
	}
}

// follow reads the paths again after each notice, once it is the page's turn.
func (c *crowd) follow(ctx context.Context, notices <-chan notice, paths ...string) {
	var lastTurn time.Time
	for heard := range notices {
		wait := settlingTime + time.Duration(rand.Int64N(1+heard.SpreadMS))*time.Millisecond
		select {
		case <-time.After(max(wait, time.Until(lastTurn.Add(leastBetweenTurns)))):
		case <-ctx.Done():
			return
		}
		select {
		case <-notices: // the reads below cover it
		default:
		}
		lastTurn = time.Now()
		for _, path := range paths {
			if err := c.client.Call(c.b.Context(), http.MethodGet, path, nil, nil); err != nil {
				c.b.Error(err)
				return
			}
			c.reads.Add(1)
		}
		c.waits.Load().add(time.Since(heard.heardAt))
	}
}

// cpuSeconds is the processor time that the server has used so far.
func (r rig) cpuSeconds() float64 { return r.server.Metric("process_cpu_seconds_total") }
