// Package benchmarks times the real program through its HTTP API. docs/performance.md has the commands.
package benchmarks

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/backend/cli/client"
	"ladder/backend/lib/batch"
	"ladder/stages/e2e/stagetest"
)

var hugePlayers = flag.Int("huge", 10_000_000, "players in BenchmarkPartitioned")

func TestMain(m *testing.M) { backendtest.Main(m) }

// rig is a running program. Unlike the tests' client, its own has no time limit.
type rig struct {
	*testing.B
	server *stagetest.Process
}

func launch(b *testing.B, stage string, settings ...stagetest.Settings) rig {
	b.ReportMetric(0, "ns/op") // each benchmark reports figures of its own
	b.Log(stagetest.LoadHasKey)
	return rig{b, stagetest.Launch(b, stage, settings...)}
}

func (r rig) admin() client.Client {
	return client.Client{URL: r.server.URL(), Credential: stagetest.AdminToken}
}

func (r rig) call(method, path string, body, result any) {
	r.Helper()
	require.NoError(r, r.admin().Call(r.Context(), method, path, body, result), path)
}

func (r rig) get(path string) { r.call(http.MethodGet, path, nil, nil) }

func (r rig) register(gameID string, fields client.Object) {
	fields["game_id"], fields["game_name"] = gameID, gameID
	r.call(http.MethodPost, "/api/admin/leaderboards", fields, nil)
}

// fill imports players, a sheet at a time.
func (r rig) fill(gameID, header string, players int, row func(w io.Writer, player int)) {
	const sheetRows = 250_000
	for first := 0; first < players; first += sheetRows {
		sheet := bytes.NewBufferString(header + "\n")
		for player := first; player < min(players, first+sheetRows); player++ {
			row(sheet, player)
		}
		r.call(http.MethodPost, "/api/admin/games/"+gameID+"/import", sheet.Bytes(), nil)
	}
}

func (r rig) fillGame(gameID string, players int) {
	r.fill(gameID, "user_id,score", players, func(w io.Writer, player int) { fmt.Fprintf(w, "p%d,%d\n", player, rand.IntN(1e9)) })
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// once reports how long something takes.
func (r rig) once(name string, do func()) {
	started := time.Now()
	do()
	r.ReportMetric(milliseconds(time.Since(started)), name+"-ms")
}

// timings collects durations from any number of goroutines.
type timings struct {
	mu    sync.Mutex
	times []time.Duration
}

func (t *timings) add(d time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.times = append(t.times, d)
}

func (t *timings) percentile(percent int) float64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	slices.Sort(t.times)
	return milliseconds(t.times[(len(t.times)-1)*percent/100])
}

var calls int

// sample times reads, one at a time. A parameter that is new each time keeps the reply cache out of it.
func (r rig) sample(count int, path func() string) *timings {
	var times timings
	for range count {
		calls++
		target, started := fmt.Sprint(path(), "&_=", calls), time.Now()
		r.get(target)
		times.add(time.Since(started))
	}
	return &times
}

// load calls do on many connections, at most so often a second in all, until ctx ends. It returns the
// rate at which it began them, which falls short of the offer if the replies hold the connections up.
func load(ctx context.Context, b *testing.B, connections int, perSecond float64, do func() error) (float64, *timings) {
	started := time.Now()
	var times timings
	var workers sync.WaitGroup
	for worker := range connections {
		workers.Go(func() {
			for turn := worker; ctx.Err() == nil; turn += connections {
				due := started.Add(time.Duration(float64(turn) / perSecond * float64(time.Second)))
				if wait := time.Until(due); wait > 0 && !batch.Sleep(ctx, wait) {
					return
				}
				sent := time.Now()
				if err := do(); err != nil {
					b.Error(err)
					return
				}
				times.add(time.Since(sent))
			}
		})
	}
	<-ctx.Done()
	offeredFor := time.Since(started)
	workers.Wait()
	return float64(len(times.times)) / offeredFor.Seconds(), &times
}

func lasting(b *testing.B, d time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(b.Context(), d)
	b.Cleanup(cancel)
	return ctx
}

// reportMemory reports the most that the program has had resident since it started, where /proc says.
func (r rig) reportMemory(name string) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", r.server.PID()))
	if peak := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status); peak != nil {
		kilobytes, _ := strconv.ParseFloat(string(peak[1]), 64)
		r.ReportMetric(kilobytes/1000, name+"-MB")
	}
}

// awaitBoard returns once a board can be read and is not empty.
func (r rig) awaitBoard(path string) {
	for {
		var board struct{ Total int }
		calls++
		if r.admin().Call(r.Context(), http.MethodGet, fmt.Sprint(path, "&_=", calls), nil, &board) == nil && board.Total > 0 {
			return
		}
		require.NoError(r, r.Context().Err())
	}
}
