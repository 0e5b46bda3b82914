package live_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/calendar"
	"ladder/backend/live"
	"ladder/backend/live/livetest"
	"ladder/backend/ranking"
)

func reconciling(o *live.Options) { o.Timing.Reconcile = 5 * time.Millisecond }

func TestOneReadServesEveryWatcherOfEveryLength(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.submit(draft("a", 3), draft("b", 2))
	streams := r.crowd(200, func(i int) live.Subscription { return live.Subscription{Top: 1 + i%2, Deltas: i%3 == 0} })
	for _, s := range streams {
		s.AwaitField("online", 200)
	}
	require.Equal(t, []live.Audience{{GameID: gameID, Dimension: calendar.AllTime, Watchers: 200}}, r.hub.Load().Audiences())

	reads := r.boards.tables.Load()
	r.play("c", 9)
	for i, s := range streams {
		require.Len(t, s.AwaitRanks([]string{"1 c 9", "2 a 3"}[:1+i%2]...), 1)
	}
	// A push for the last online count may still have been due.
	require.LessOrEqual(t, r.boards.tables.Load()-reads, int64(3))
	backendtest.Until(t, "the deliveries are counted", func() bool { return r.meters.Deliveries.Load() >= 400 })
}

func TestReadsAndPushesAreBoundedByTimeAndNotByConnectsOrScores(t *testing.T) {
	t.Parallel()
	const gap = 200 * time.Millisecond
	r := newRig(t, func(o *live.Options) { o.Timing.Push = gap })
	began := time.Now()
	first := r.watch(live.Subscription{Top: 1})
	r.crowd(300, func(int) live.Subscription { return live.Subscription{Top: 1} })
	messages := first.AwaitField("online", 301)
	require.LessOrEqual(t, r.boards.tables.Load(), 2+int64(time.Since(began)/(gap/2)))

	for score := range 100 {
		r.play("a", score)
	}
	messages = append(messages, first.AwaitRanks("1 a 99")...)
	require.LessOrEqual(t, len(messages), 2+int(time.Since(began)/gap))
}

func TestANewWatcherNeverStartsFromAStaleTable(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(o *live.Options) { o.Timing.Push = 200 * time.Millisecond })
	old := r.watch(live.Subscription{Top: 5, Deltas: true})
	r.deaf.Store(true)
	for score := range 10 {
		r.play("a", score)
		first := r.watch(live.Subscription{Top: 5}).Next()
		require.Equal(t, []string{fmt.Sprint("1 a ", score)}, first.Ranks())
		require.EqualValues(t, score+2, first["online"])
	}
	old.AwaitRanks("1 a 9")
}

func TestAChangeThatWasNotAnnouncedIsFound(t *testing.T) {
	t.Parallel()
	r := newRig(t, reconciling)
	s := r.watch(withPlayer("a", 5))
	s.AwaitStanding("unranked")
	r.deaf.Store(true)
	r.play("a", 1)
	s.AwaitRanks("1 a 1")
	s.AwaitStanding("1 a 1")
}

// awaitRounds returns once the hub has read the board and finished with what it saw.
func (r *rig) awaitRounds() {
	reads := r.boards.tables.Load()
	backendtest.Until(r.t, "the board is read again", func() bool { return r.boards.tables.Load() > reads+2 })
}

func TestOnlyAVisibleChangeIsSent(t *testing.T) {
	t.Parallel()
	r := newRig(t, reconciling)
	r.submit(draft("a", 80), draft("b", 10))
	s := r.watch(live.Subscription{Top: 1})
	s.Next()
	r.play("b", 20)
	r.awaitRounds()
	r.play("b", 90)
	require.Equal(t, []string{"1 b 90"}, s.Next().Ranks())
}

func TestAScoreHeldByAFreezeCausesNoEvent(t *testing.T) {
	t.Parallel()
	r := newRig(t, reconciling)
	r.play("a", 80)
	r.freeze(true)
	s := r.watch(withPlayer("b", 5))
	s.AwaitStanding("unranked")
	id, lookups := s.Table["id"], len(r.boards.batches())

	r.play("b", 99)
	backendtest.Until(t, "b is looked up", func() bool { return len(r.boards.batches()) > lookups })
	r.awaitRounds()
	r.watch(live.Subscription{Top: 5})
	next := s.Next()
	require.EqualValues(t, 2, next["online"], "the newcomer is the first news")
	require.Equal(t, id, next["id"])

	r.freeze(false)
	s.AwaitRanks("1 b 99", "2 a 80")
	s.AwaitStanding("1 b 99")
}

func TestAnOutageIsToldOnceAndIsCaughtUpOn(t *testing.T) {
	eachTransport(t, func(t *testing.T, open transport) {
		r := newRig(t, reconciling)
		r.play("a", 1)
		s := open(r, withPlayer("a", 5))
		s.AwaitStanding("1 a 1")

		r.boards.down.Store(true)
		warning := s.Next()
		require.Equal(t, "unavailable", warning["type"])
		require.Equal(t, "unavailable", warning.ErrorCode())
		backendtest.Until(t, "reads fail", func() bool { return r.boards.failures.Load() > 2 })
		r.play("b", 2)
		_, err := r.tryWatch(live.Subscription{Top: 5})
		require.ErrorContains(t, err, backend.ErrCatchingUp.Error())

		r.boards.down.Store(false)
		require.Equal(t, []any{"snapshot", "standing"}, livetest.Types(slices.Concat(s.AwaitRanks("1 b 2", "2 a 1"), s.AwaitStanding("2 a 1"))))
	})
}

func TestTheEndOfAnOutageIsToldThoughNothingChanged(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		watch live.Subscription
		again []any
	}{
		"a table and a standing": {withPlayer("a", 5), []any{"snapshot", "standing"}},
		"deltas":                 {live.Subscription{Top: 5, Deltas: true, UserID: "a"}, []any{"delta", "standing"}},
		"a standing alone":       {withPlayer("a", 0), []any{"standing"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, reconciling)
			r.play("a", 1)
			s := r.watch(test.watch)
			s.AwaitStanding("1 a 1")
			for range 2 {
				r.boards.down.Store(true)
				require.Equal(t, "unavailable", s.Next()["type"])
				r.boards.down.Store(false)
				for _, messageType := range test.again {
					require.Equal(t, messageType, s.Next()["type"])
				}
			}
		})
	}
}

func TestStandingsAreLookedUpInBoundedBatches(t *testing.T) {
	t.Parallel()
	const players, gap = 500, 100 * time.Millisecond
	r := newRig(t, func(o *live.Options) { o.Timing.Push = gap })
	drafts := make([]ranking.Draft, players)
	for i := range drafts {
		drafts[i] = draft(fmt.Sprint("p", i), -i)
	}
	r.submit(drafts...)
	began := time.Now()
	streams := r.crowd(players, func(i int) live.Subscription { return withPlayer(drafts[i].UserID, 0) })
	for i := range 20 {
		r.play(fmt.Sprint("leader", i), 1)
	}
	for i, s := range streams {
		s.AwaitStanding(fmt.Sprint(21+i, " p", i, " ", -i))
	}
	var lookups int
	for _, batch := range r.boards.batches() {
		require.LessOrEqual(t, len(batch), 200)
		lookups += len(batch)
	}
	require.LessOrEqual(t, lookups, 200+int(800*time.Since(began)/gap))
}

func TestWhoeverHasJustScoredIsLookedUpFirst(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.play("leader", 100)
	table := r.watch(live.Subscription{Top: 1})
	streams := r.crowd(450, func(i int) live.Subscription { return withPlayer(fmt.Sprint("p", i), 0) })
	for _, s := range streams {
		s.AwaitStanding("unranked")
	}
	held := func() int {
		r.boards.gate.Lock()
		defer r.boards.gate.Unlock()
		served := len(r.boards.batches())
		r.play("leader", 101)
		backendtest.Until(t, "a round is held up", func() bool { return len(r.boards.batches()) > served })
		r.play("p7", 1)
		r.play("leader", 102)
		table.AwaitRanks("1 leader 102")
		return len(r.boards.batches())
	}()
	streams[7].AwaitStanding("2 p7 1")
	backendtest.Until(t, "the round goes on", func() bool { return len(r.boards.batches()) > held })
	require.Equal(t, "p7", r.boards.batches()[held][0])
}
