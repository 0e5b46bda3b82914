package live_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"ladder/backend/live"
)

// BenchmarkFanOut times one change from its announcement until it is written to every stream.
func BenchmarkFanOut(b *testing.B) {
	b.Run("deltas", func(b *testing.B) { benchmarkFanOut(b, live.Subscription{Top: 50, Deltas: true}) })
	b.Run("snapshots", func(b *testing.B) { benchmarkFanOut(b, live.Subscription{Top: 50}) })
}

func benchmarkFanOut(b *testing.B, watch live.Subscription) {
	const watchers = 2000
	r := newRig(b, func(o *live.Options) { o.Timing.Push, o.Timing.DisconnectCheck = time.Millisecond, never })
	for i := range watch.Top {
		r.play(fmt.Sprint("player", i), -1-i)
	}
	request, err := http.NewRequestWithContext(b.Context(), http.MethodGet, urlOf(r.server, watch), nil)
	require.NoError(b, err)
	conns := make([]net.Conn, watchers)
	for i := range conns {
		conns[i], err = new(net.Dialer).DialContext(b.Context(), "tcp", request.Host)
		require.NoError(b, err)
		b.Cleanup(func() { conns[i].Close() })
	}
	reader := bufio.NewReaderSize(nil, 1<<20)
	readUntil := func(conn net.Conn, ending string) {
		reader.Reset(conn)
		for found := false; !found; {
			line, err := reader.ReadSlice('\n')
			require.NoError(b, err)
			found = len(line) > len(ending) && string(line[len(line)-len(ending):]) == ending
		}
	}
	for _, conn := range conns {
		require.NoError(b, request.Write(conn))
	}
	ending := fmt.Sprintf(`"online":%d}`+"\n", watchers)
	for _, conn := range conns {
		readUntil(conn, ending)
	}

	r.deaf.Store(true)
	for score := 0; b.Loop(); score++ {
		b.StopTimer()
		r.play("leader", score)
		done := r.meters.Deliveries.Load() + watchers
		b.StartTimer()
		for r.hub.Load().Changed(gameID); r.meters.Deliveries.Load() < done; {
			runtime.Gosched()
		}
		b.StopTimer()
		for _, conn := range conns {
			readUntil(conn, ending)
		}
		b.StartTimer()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*watchers), "ns/delivery")
}
