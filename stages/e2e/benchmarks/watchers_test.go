package benchmarks

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"ladder/backend/cli/client"
	"ladder/stages/e2e/stagetest"
)

const (
	watchers = 10_000
	runFor   = 10 * time.Second
	// A marked name ends in the time when it was sent.
	markPrefix = "mark-"
)

// watch opens the streams, and returns how long each marked name then takes to arrive on each.
func watch(b *testing.B, c client.Client, path func(watcher int) string) *timings {
	var lags timings
	for watcher := range watchers {
		stream, err := c.Open(b.Context(), http.MethodGet, path(watcher), nil)
		require.NoError(b, err)
		go func() {
			defer stream.Close()
			var newest int64
			for lines := bufio.NewScanner(stream); lines.Scan(); {
				// Each marked player takes the lead, and so is the first in the message.
				if _, rest, marked := bytes.Cut(lines.Bytes(), []byte(markPrefix)); marked {
					if sent, _ := strconv.ParseInt(string(rest[:bytes.IndexByte(rest, '"')]), 10, 64); sent > newest {
						newest = sent
						lags.add(time.Since(time.UnixMicro(sent)))
					}
				}
			}
		}()
	}
	return &lags
}

// mark has a new marked player take the lead every second, until ctx ends.
func mark(ctx context.Context, b *testing.B, lead func(name string, turn int) error) {
	turn := 0
	load(ctx, b, 1, 1, func() error {
		turn++
		return lead(fmt.Sprint(markPrefix, time.Now().UnixMicro()), turn)
	})
}

func reportLag(b *testing.B, lags *timings) {
	b.ReportMetric(lags.percentile(50), "lag-p50-ms")
	b.ReportMetric(lags.percentile(99), "lag-p99-ms")
	b.ReportMetric(lags.percentile(100), "lag-max-ms")
}

// BenchmarkWatchedQuiz reads the board at v3 while 10,000 players each watch it and their own rank, and
// 200 of them submit a second.
func BenchmarkWatchedQuiz(b *testing.B) {
	const department = "技术部"
	r := launch(b, "v3")
	r.fill("quiz", "name,department,score,time_spent", watchers, func(w io.Writer, player int) {
		fmt.Fprintf(w, "p%d,%s,%d,%d\n", player, department, rand.IntN(90), 1+rand.IntN(600))
	})
	anyone := r.admin().As("")
	lags := watch(b, anyone, func(watcher int) string {
		return fmt.Sprintf("/api/leaderboard/live?name=p%d&department=%s", watcher, url.QueryEscape(department))
	})
	submit := func(name string, score, seconds int) error {
		return anyone.Call(b.Context(), http.MethodPost, "/api/scores",
			client.Object{"name": name, "department": department, "score": score, "time_spent": seconds}, nil)
	}
	ctx := lasting(b, runFor)
	var others sync.WaitGroup
	others.Go(func() { mark(ctx, b, func(name string, turn int) error { return submit(name, 100, 1000-turn) }) })
	others.Go(func() {
		load(ctx, b, 8, 200, func() error { return submit(fmt.Sprint("p", rand.IntN(watchers)), rand.IntN(100), 1+rand.IntN(600)) })
	})
	_, reads := load(ctx, b, 16, 1000, func() error { return anyone.Call(b.Context(), http.MethodGet, "/api/leaderboard?top=50", nil, nil) })
	others.Wait()
	b.ReportMetric(reads.percentile(99), "read-p99-ms")
	reportLag(b, lags)
}

// BenchmarkCluster sends 5,000 scores a second, each with a submission_id, to a cumulative game on two
// instances behind nginx, while 10,000 watch it.
func BenchmarkCluster(b *testing.B) {
	const players, path = 100_000, "/api/games/g/scores"
	r := launch(b, "v5", stagetest.Settings{"live.max_connections": "12000"})
	second := r.server.Sibling().Launch()
	front := client.Client{URL: stagetest.StartNginx(b, r.server.Client, second.Client).URL(), Credential: stagetest.AdminToken}
	r.register("g", client.Object{"score_type": "cumulative"})
	r.fillGame("g", players)
	lags := watch(b, front.As(""), func(int) string { return "/api/games/g/leaderboard/live?top=20&deltas=true" })

	ctx := lasting(b, runFor)
	var marker sync.WaitGroup
	marker.Go(func() {
		mark(ctx, b, func(name string, turn int) error {
			return front.Call(b.Context(), http.MethodPost, path, client.Object{"user_id": name, "score": math.MaxInt32 + turn}, nil)
		})
	})
	var sent atomic.Int64
	rate, replies := load(ctx, b, 1024, 5000, func() error {
		return front.Call(b.Context(), http.MethodPost, path,
			client.Object{"user_id": fmt.Sprint("p", rand.IntN(players)), "score": 1, "submission_id": fmt.Sprint(sent.Add(1))}, nil)
	})
	marker.Wait()
	b.ReportMetric(rate, "submissions/s")
	b.ReportMetric(replies.percentile(99), "submit-p99-ms")
	reportLag(b, lags)
}
