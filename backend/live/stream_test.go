package live_test

import (
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"ladder/backend/backendtest"
	"ladder/backend/calendar"
	"ladder/backend/live"
	"ladder/backend/live/livetest"
)

// flood makes large changes, each of which a watcher who keeps up must get, until enough says so.
func (r *rig) flood(enough func() bool) {
	quick := r.watch(live.Subscription{Top: bulkyTop})
	for score := 0; !enough(); score++ {
		require.Less(r.t, score, 5000)
		r.upheave(score)
		quick.AwaitRanks(r.table(bulkyTop).Ranks()...)
	}
}

func TestAStalledWatcherDelaysNobodyAndFallsBackToASnapshot(t *testing.T) {
	eachTransport(t, func(t *testing.T, open transport) {
		r := newRig(t)
		watch := withPlayer("me", bulkyTop)
		watch.Deltas = true
		stalled := open(r, watch)
		stalled.AwaitStanding("unranked")
		r.play("me", 9000)
		r.flood(func() bool { return r.meters.Dropped.Load() > 0 })
		require.EqualValues(t, 100, r.meters.Dropped.Load())

		require.Contains(t, livetest.Types(stalled.AwaitRanks(r.table(bulkyTop).Ranks()...)), "snapshot")
		r.play("me", 9001)
		stalled.AwaitRanks(r.table(bulkyTop).Ranks()...)
		stalled.AwaitStanding("1 me 9001")
	})
}

func TestAWatcherThatReadsNothingForLongIsClosed(t *testing.T) {
	eachTransport(t, func(t *testing.T, open transport) {
		r := newRig(t, func(o *live.Options) { o.Timing.WriteTimeout = time.Second })
		open(r, live.Subscription{Top: bulkyTop}).Next()
		score := 0
		backendtest.Until(t, "the stream is closed", func() bool {
			score++
			r.upheave(score)
			return r.meters.Watchers.Load() == 0
		})
	})
}

func TestAnIdleStreamIsPingedAndOutlastsTheWriteTimeout(t *testing.T) {
	eachTransport(t, func(t *testing.T, open transport) {
		r := newRig(t, func(o *live.Options) { o.Timing.Ping, o.Timing.WriteTimeout = 100*time.Millisecond, time.Second })
		s := open(r, live.Subscription{Top: 1})
		s.Next()
		for range 12 {
			s.AwaitPing()
		}
		r.play("a", 1)
		s.AwaitRanks("1 a 1")
		backendtest.Until(t, "only the tables are counted", func() bool { return r.meters.Deliveries.Load() == 2 })
	})
}

func TestAPeerThatLeavesFreesItsPlace(t *testing.T) {
	eachTransport(t, func(t *testing.T, open transport) {
		r := newRig(t, func(o *live.Options) { o.MaxStreams = 2 })
		stays, leaves := r.watch(live.Subscription{Top: 1}), open(r, live.Subscription{Top: 1, Dimension: calendar.Daily})
		stays.AwaitField("online", 2)
		_, err := r.tryWatch(live.Subscription{Top: 1})
		require.ErrorContains(t, err, "as many live streams as it allows")
		require.EqualValues(t, 1, r.meters.Refused.Load())

		leaves.Close()
		stays.AwaitField("online", 1)
		r.awaitWatchers(1)
		_, err = r.tryWatch(live.Subscription{Top: 1, Dimension: "yearly"})
		require.ErrorContains(t, err, "dimension must be one of")
		open(r, live.Subscription{Top: 1}).AwaitField("online", 2)
	})
}

func TestShutdownWaitsForNoStream(t *testing.T) {
	eachTransport(t, func(t *testing.T, open transport) {
		r := newRig(t)
		idle, stalled := open(r, withPlayer("a", 0)), open(r, live.Subscription{Top: bulkyTop})
		r.flood(func() bool { return r.boards.tables.Load() > 40 })

		require.NoError(t, r.server.Config.Shutdown(t.Context()))
		require.NoError(t, r.secure.Config.Shutdown(t.Context()))
		require.NoError(t, r.hub.Load().Close())
		idle.AwaitEnd()
		stalled.AwaitEnd()
		r.awaitWatchers(0)
		_, err := r.hub.Load().Snapshot(t.Context(), live.Subscription{GameID: gameID, Top: 1})
		require.ErrorContains(t, err, "stopping")
	})
}

func openFiles(t *testing.T) int {
	files, err := os.ReadDir("/dev/fd")
	require.NoError(t, err)
	return len(files)
}

// Not parallel, as it counts what the whole process has.
func TestStreamsThatComeAndGoLeaveNothingBehind(t *testing.T) {
	r := newRig(t)
	r.play("a", 1)
	before, goroutines, files := goleak.IgnoreCurrent(), runtime.NumGoroutine(), openFiles(t)

	streams := r.crowd(300, func(i int) live.Subscription { return withPlayer("a", i%3) })
	backendtest.Until(t, "only the client and the topic have goroutines", func() bool {
		return runtime.NumGoroutine() <= goroutines+2*len(streams)+2
	})
	for _, open := range slices.Repeat([]transport{transports["WebSocket"], transports["events over TLS"]}, 10) {
		streams = append(streams, open(r, withPlayer("a", 1)))
	}
	r.play("a", 2)
	for _, s := range streams {
		s.AwaitStanding("1 a 2")
		s.Close()
	}
	r.awaitWatchers(0)
	require.Empty(t, r.hub.Load().Audiences())
	backendtest.Until(t, "the goroutines are gone", func() bool { return goleak.Find(before) == nil })
	backendtest.Until(t, "the descriptors are closed", func() bool { return openFiles(t) <= files })
}
