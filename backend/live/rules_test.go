package live_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/live"
	"ladder/backend/live/livetest"
	"ladder/backend/ranking"
)

// nextRound starts a round, and changes its rules.
func (r *rig) nextRound(edit ranking.Edit) {
	_, err := r.core.Organiser.Reset(r.t.Context(), gameID)
	require.NoError(r.t, err)
	_, err = r.core.Organiser.Configure(r.t.Context(), gameID, edit)
	require.NoError(r.t, err)
}

// requireSameAsSnapshot checks a table that was built from deltas against one that was sent whole.
func (r *rig) requireSameAsSnapshot(s *livetest.Stream, subscription live.Subscription) {
	subscription.Deltas = false
	want := r.watch(subscription).Next()
	s.AwaitField("id", want["id"])
	for _, name := range []string{"online", "timestamp"} {
		want[name] = s.Table[name]
	}
	require.Equal(r.t, want, s.Table)
}

func TestDeltasFollowTheRulesOfANewRound(t *testing.T) {
	eachTransport(t, func(t *testing.T, open transport) {
		r := newRig(t)
		r.submit(draft("a", 30), draft("b", 20))
		subscription := withPlayer("a", 5)
		subscription.Dimension, subscription.Deltas = calendar.Weekly, true
		s, away := open(r, subscription), open(r, subscription)
		s.AwaitStanding("1 a 30")
		away.Next()
		away.Close()
		require.NotEmpty(t, s.Table["first_day"])
		require.NotEmpty(t, s.Table["last_day"])

		r.nextRound(ranking.Edit{Order: new(backend.Ascending), Decimals: new(1), Timezone: new("Pacific/Auckland")})
		s.AwaitStanding("unranked")
		r.submit(draft("a", 30), draft("b", 20), ranking.Draft{UserID: "c", Name: "c", Score: "20.5"})
		require.NotContains(t, livetest.Types(s.AwaitRanks("1 b 20", "2 c 20.5", "3 a 30")), "snapshot")
		s.AwaitStanding("3 a 30")
		require.Equal(t, "asc", s.Table.Game("order"))
		require.NotEqual(t, away.Table["resets_at"], s.Table["resets_at"])
		r.requireSameAsSnapshot(s, subscription)

		subscription.LastEventID = away.Table["id"].(string)
		back := open(r, subscription)
		back.Table = away.Table
		require.Equal(t, "delta", back.Next()["type"])
		r.requireSameAsSnapshot(back, subscription)
	})
}

func TestOnlyTheStreamsOfADroppedDimensionEnd(t *testing.T) {
	eachTransport(t, func(t *testing.T, open transport) {
		r := newRig(t)
		r.play("a", 1)
		daily := open(r, live.Subscription{Top: 5, Dimension: calendar.Daily, Deltas: true})
		allTime := open(r, live.Subscription{Top: 5, Deltas: true})
		daily.AwaitRanks("1 a 1")

		r.nextRound(ranking.Edit{Dimensions: &[]calendar.Dimension{calendar.Monthly}})
		last := daily.Next()
		for last["type"] == "delta" {
			last = daily.Next()
		}
		require.Equal(t, "error", last["type"])
		require.Equal(t, "invalid_value", last.ErrorCode())
		daily.AwaitEnd()

		r.play("b", 2)
		allTime.AwaitRanks("1 b 2")
		open(r, live.Subscription{Top: 5, Dimension: calendar.Monthly}).AwaitRanks("1 b 2")
	})
}

func TestAWebSocketCanSwitchToADimensionThatANewRoundAdds(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	s := transports["WebSocket"](r, live.Subscription{Top: 5, Deltas: true})
	s.Next()
	const subscribe = `{"type": "subscribe", "dimension": "monthly"}`
	s.Send(subscribe)
	require.Equal(t, "invalid_value", s.Next().ErrorCode())

	r.nextRound(ranking.Edit{Dimensions: &[]calendar.Dimension{calendar.Monthly}})
	s.Send(subscribe)
	s.AwaitField("dimension", "monthly")
	r.play("a", 1)
	s.AwaitRanks("1 a 1")
	r.requireSameAsSnapshot(s, live.Subscription{Top: 5, Dimension: calendar.Monthly})
}

func TestOneRoundsScoresAreNeverSentWithAnothersRules(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.submit(draft("a", 30), draft("b", 20))
	r.boards.afterNextTable.Store(new(func() { r.nextRound(ranking.Edit{Order: new(backend.Ascending)}) }))
	s := r.watch(live.Subscription{Top: 5})
	for _, m := range s.Until(func() bool { return s.Table.Game("order") == "asc" }) {
		if len(m.Ranks()) > 0 {
			require.Equal(t, "desc", m.Game("order"))
			require.EqualValues(t, 1, m.Game("round"))
		}
	}
}
