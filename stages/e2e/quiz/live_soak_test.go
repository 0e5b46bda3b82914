//go:build soak

package quiz_test

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/backend/live/livetest"
	"ladder/stages/e2e/stagetest"
)

func TestSoakTenThousandStreamsComeAndGo(t *testing.T) {
	const (
		watchers = 10_000
		slack    = 40 // for the stores' pools, which grow and shrink by themselves
	)
	p := stagetest.Launch(t, "v5", settings{"live.max_connections": strconv.Itoa(watchers)})
	registerRace(p.Client)
	scoreInRace(p.Client, "first", 0)
	gauge := func(name string) int { return int(p.Metric(name)) }
	goroutines, files, memory := gauge("go_goroutines"), gauge("process_open_fds"), gauge("process_resident_memory_bytes")

	for round := range 2 {
		streams := make([]*livetest.Stream, watchers)
		for i := range streams {
			streams[i] = openStream(t, p.Client, fmt.Sprint(raceStream, "?deltas=true&top=1&user_id=p", i))
		}
		p.Get(raceStream).Fails(http.StatusServiceUnavailable, "too_many_streams")
		scoreInRace(p.Client, "first", 1+round)
		for _, s := range streams {
			s.AwaitRanks(fmt.Sprint("1 first ", 1+round))
			s.AwaitStanding("unranked")
		}
		each := (gauge("process_resident_memory_bytes") - memory) / watchers
		t.Logf("round %d: %d bytes of memory a stream", round, each)
		require.LessOrEqual(t, each, 5000)
		require.Less(t, gauge("go_goroutines"), goroutines+slack, "an idle stream has no goroutine")

		for _, s := range streams {
			s.Close()
		}
		backendtest.Until(t, "the streams are gone", func() bool {
			return p.Admin().Get("/api/admin/performance").Text("sse_connections") == "0"
		})
		require.Less(t, gauge("go_goroutines"), goroutines+slack)
		require.Less(t, gauge("process_open_fds"), files+slack)
	}
}

func TestSoakTheDefaultCapIsFiveThousand(t *testing.T) {
	p := stagetest.Launch(t, "v5")
	var last *livetest.Stream
	for range 5000 {
		last = openStream(t, p.Client, quizStream)
	}
	p.Get(quizStream).Fails(http.StatusServiceUnavailable, "too_many_streams")
	p.Stop()
	last.AwaitEnd()
}
