package live_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"ladder/backend/live"
	"ladder/backend/live/livetest"
)

var pageOfOne = live.Subscription{Top: 1, Changes: true}

func nextTypes(s *livetest.Stream, count int) []any {
	var messages []livetest.Message
	for range count {
		messages = append(messages, s.Next())
	}
	return livetest.Types(messages)
}

func TestEveryChangeIsToldWhateverTheRank(t *testing.T) {
	eachTransport(t, func(t *testing.T, open transport) {
		r := newRig(t)
		r.deaf.Store(true) // so that each change is one read, and so one notice
		r.submit(draft("a", 80), draft("b", 10))
		s := open(r, pageOfOne)
		// The first notice is for any new stream, whose page may have read before it listened.
		require.Equal(t, []any{"snapshot", "changed", "changed"}, nextTypes(s, 3))
		next := func(count int) []any {
			r.hub.Load().Changed(gameID)
			return nextTypes(s, count)
		}

		r.play("b", 20)
		require.Equal(t, []any{"changed"}, next(1), "below the table, with the same total")

		r.core.Clock.Advance(24 * time.Hour)
		require.Equal(t, []any{"changed"}, next(1), "the day of a board that the stream does not carry has ended")

		r.boards.down.Store(true)
		require.Equal(t, []any{"unavailable"}, next(1))
		r.boards.down.Store(false)
		require.Equal(t, []any{"snapshot", "changed"}, next(2), "reads that failed meanwhile must be made again")
	})
}

func TestNoticesAreBoundedByTimeAndSpreadByTheAudience(t *testing.T) {
	t.Parallel()
	const gap = 100 * time.Millisecond
	r := newRig(t, func(o *live.Options) { o.Timing.Push = gap })
	r.crowd(199, func(int) live.Subscription { return live.Subscription{Top: 1} })
	r.awaitWatchers(199)
	began := time.Now()
	s := r.watch(pageOfOne)
	s.Next()
	require.EqualValues(t, 400, s.Next()["spread_ms"])

	for score := range 100 {
		r.play("a", score)
	}
	notices := 0
	for _, m := range s.AwaitRanks("1 a 99") {
		if m["type"] == "changed" {
			notices++
		}
	}
	require.LessOrEqual(t, notices, 1+int(time.Since(began)/gap))
}

func TestAPageCanSeeItsHeartbeat(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(o *live.Options) { o.Timing.Ping = 10 * time.Millisecond })
	s := r.watch(pageOfOne)
	for m := s.Next(); m["type"] != "ping"; m = s.Next() {
		require.Contains(t, []any{"snapshot", "changed"}, m["type"])
	}
}
