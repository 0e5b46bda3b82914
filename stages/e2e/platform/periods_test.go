package platform_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
)

var everyDimension = object{"dimensions": []string{"daily", "weekly", "monthly"}}

// awaitSnapshots waits for exactly these rows of a dimension, each written "PERIOD RANK USER SCORE".
func awaitSnapshots(t *testing.T, database *pgx.Conn, dimension string, want ...string) {
	t.Helper()
	var got []string
	defer func() { assert.Equal(t, want, got) }()
	backendtest.Until(t, "the snapshots are taken", func() bool {
		got = column(t, database, `SELECT concat_ws(' ', period, rank, user_id, score) FROM leaderboard_snapshots
			WHERE dimension = $1 ORDER BY period, rank, user_id`, dimension)
		return slices.Equal(want, got)
	})
}

// snapshotIDs change whenever a snapshot is taken again.
func snapshotIDs(t *testing.T, database *pgx.Conn) []string {
	return column(t, database, "SELECT id::text FROM leaderboard_snapshots ORDER BY id")
}

func TestAScoreReachesEveryPeriodWhoseKeyThenExpires(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		g, redis := register(s.Client, "race", everyDimension), backendtest.DialRedis(t, s.Redis)
		for score, elapsed := range []time.Duration{0, 6 * time.Hour} {
			s.Clock.Set(backendtest.Epoch.Add(elapsed))
			g.play("A", score)
			for _, want := range []struct {
				dimension, period, resets string
				left                      time.Duration // at noon on Friday the 15th
			}{
				{"daily", "2027-01-15", "2027-01-16", 36 * time.Hour},
				{"weekly", "2027-W02", "2027-01-18", 10*day + 12*time.Hour},
				{"monthly", "2027-01", "2027-02-01", 50*day + 12*time.Hour},
			} {
				g.read("?dimension="+want.dimension).Ranks(fmt.Sprint("1 A ", score)).
					Has(`{"period": %q, "resets_at": "%sT00:00:00+08:00"}`, want.period, want.resets)
				ttl := redis.PTTL(t.Context(), "leaderboard:race:global:"+want.dimension+":"+want.period).Val()
				assert.InDelta(t, want.left-elapsed, ttl, float64(backendtest.Patience), want.dimension)
			}
		}
		g.read("").Ranks("1 A 1").Has(`{"dimension": "alltime", "resets_at": null}`)
		assert.EqualValues(t, -1, redis.TTL(t.Context(), "leaderboard:race:global:alltime").Val())

		s.Clock.Advance(day)
		g.read("/me?user_id=A").Has(`{"dimensions": {"daily": null, "weekly": {"rank": 1}, "monthly": {"rank": 1}, "alltime": {"rank": 1}}}`)
		g.read("?dimension=daily&date=2027-01-15").Ranks("1 A 1")
	})
}

func TestPeriodsFollowTheCalendarOfTheGamesZone(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		for i, c := range []struct{ zone, dimension, period, starts, ends string }{
			{"Asia/Shanghai", "weekly", "2025-W01", "2024-12-30T00:00:00+08:00", "2025-01-06T00:00:00+08:00"},
			{"America/New_York", "daily", "2026-03-08", "2026-03-08T00:00:00-05:00", "2026-03-09T00:00:00-04:00"},
			{"Asia/Kathmandu", "monthly", "2026-05", "2026-05-01T00:00:00+05:45", "2026-06-01T00:00:00+05:45"},
			{"America/New_York", "daily", "2026-11-01", "2026-11-01T00:00:00-04:00", "2026-11-02T00:00:00-05:00"},
			{"Asia/Shanghai", "daily", "2026-11-10", "2026-11-09T16:00:00Z", "2026-11-11T00:00:00+08:00"},
			{"Asia/Shanghai", "weekly", "2026-W53", "2026-12-28T00:00:00+08:00", "2027-01-04T00:00:00+08:00"},
			{"Asia/Shanghai", "weekly", "2027-W01", "2027-01-04T00:00:00+08:00", "2027-01-11T00:00:00+08:00"},
		} {
			starts, ends := moment(t, c.starts), moment(t, c.ends)
			g := register(s.Client, fmt.Sprint("g", i), everyDimension, object{"timezone": c.zone, "score_type": "cumulative"})
			for digit, at := range []time.Time{starts.Add(-time.Millisecond), starts, ends.Add(-time.Millisecond), ends} {
				s.Clock.Set(at)
				g.play("A", 1<<digit)
			}
			date := starts.Add(12 * time.Hour).Format(time.DateOnly)
			for _, wait := range []time.Duration{0, 70 * day} {
				s.Clock.Advance(wait)
				g.read("?dimension="+c.dimension+"&date="+date).Ranks("1 A 6").Has(`{"period": %q, "resets_at": %q}`, c.period, c.ends)
			}
		}
	})
}

func TestTheTopHundredIsKeptAndAnyRankOutlivesItsKey(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		g := register(s.Client, "race")
		var scores []object
		var top []string
		for i := 1; i <= 120; i++ {
			scores = append(scores, object{"user_id": fmt.Sprint("p", i), "name": fmt.Sprint("P", i), "score": 1000 - i})
			top = append(top, fmt.Sprintf("2027-01-15 %d p%[1]d %d", i, 1000-i))
		}
		g.batch(scores...).OK()
		g.read("/history?dimension=daily").Has(`{"periods": []}`)
		s.Clock.Advance(12 * time.Hour)
		awaitSnapshots(t, databaseOf(t, s), "daily", top[:100]...)

		s.Clock.Advance(3 * day)
		rebuild(t, s)
		const then = "dimension=daily&date=2027-01-15"
		g.read("?offset=118&"+then).Ranks("119 P119 881", "120 P120 880").Has(`{"total": 120}`)
		g.read("/me?user_id=p110&" + then).Has(`{"dimensions": {"daily": {"rank": 110, "total": 120, "percentile": 8.33}}}`)
		g.read("?dimension=daily&date=2027-01-14").Ranks()
		history := g.read("/history?dimension=daily&from=2027-01-01&to=2027-01-15").Has(`{"periods": [{"period": "2027-01-15", "total": 120}]}`)
		assert.Len(t, history.List("periods.0.entries"), 100)
		g.read("/history?dimension=weekly&user_id=p110").Has(`{"periods": [{"period": "2027-W02", "entries": [{"rank": 110, "name": "P110"}]}]}`)
		g.read("/history?dimension=daily&from=2027-01-16").Has(`{"periods": []}`)
	})
}

func TestEachSnapshotMissedWhileDownAppearsOnce(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		g, database := register(s.Client, "race"), databaseOf(t, s)
		g.play("A", 90)
		s.Stop()
		s.Clock.Advance(3 * day)
		s.Restart()
		awaitSnapshots(t, database, "daily", "2027-01-15 1 A 90")
		awaitSnapshots(t, database, "weekly", "2027-W02 1 A 90")
		first := snapshotIDs(t, database)

		g.play("B", 80)
		rebuild(t, s)
		s.Clock.Advance(day)
		awaitSnapshots(t, database, "daily", "2027-01-15 1 A 90", "2027-01-18 1 B 80")
		assert.Equal(t, first, snapshotIDs(t, database)[:2])
	})
}

func TestACorrectionRevisesAFinishedPeriod(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		g, database := register(s.Client, "race"), databaseOf(t, s)
		g.play("A", 60)
		best := g.play("A", 100).Text("id")
		g.play("B", 80)
		s.Clock.Advance(5 * day)
		expect := func(lines ...string) {
			t.Helper()
			rows := make([]string, len(lines))
			for i, line := range lines {
				rows[i] = "2027-01-15 " + line
			}
			awaitSnapshots(t, database, "daily", rows...)
			g.read("?dimension=daily&date=2027-01-15").Ranks(lines...)
			assert.Equal(t, lines, g.read("/history?dimension=daily").List("periods.0.entries", "rank", "name", "score"))
		}
		expect("1 A 100", "2 B 80")
		s.SetVoided(best, true)
		expect("1 B 80", "2 A 60")
		g.hide("B", true)
		expect("1 A 60")
		s.SetVoided(best, false)
		g.hide("B", false)
		expect("1 A 100", "2 B 80")
		g.play("C", 80, object{"submitted_at": "2027-01-15T08:00:00+08:00"})
		expect("1 A 100", "2 C 80", "3 B 80")
		g.edit(object{"ties": "shared"}).OK()
		awaitSnapshots(t, database, "daily", "2027-01-15 1 A 100", "2027-01-15 2 B 80", "2027-01-15 2 C 80")
	})
}

func TestAScoreCountsOnTheDayItWasReceivedHoweverLateItIsRanked(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		g := register(s.Client, "race")
		s.Clock.Set(moment(t, "2027-01-15T23:59:59.950+08:00"))
		require.NoError(t, s.Redis.Kill())
		id := s.Admin().Post(g.path("/scores"), object{"user_id": "A", "score": 90}).Is(202).Has(`{"status": "accepted", "rank": null}`).Text("id")
		s.Clock.Advance(time.Hour)
		require.NoError(t, s.Redis.Restart(t.Context()))
		g.awaitRanks(t, "?dimension=daily&date=2027-01-15", "1 A 90")
		g.read("?dimension=daily").Ranks()
		s.Get("/api/scores/" + id).Has(`{"status": "confirmed", "rank": 1}`)
		awaitSnapshots(t, databaseOf(t, s), "daily", "2027-01-15 1 A 90")
	})
}

func TestThePastGivesNothingAwayUnderAFreeze(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		g := register(s.Client, "race")
		g.play("A", 80)
		g.freeze(true)
		g.play("B", 99).Has(`{"rank": null, "total": null, "improved": null}`)
		s.Clock.Advance(day)
		g.play("C", 70)
		for _, wait := range []time.Duration{0, 20 * day} {
			s.Clock.Advance(wait)
			for _, dimension := range []string{"daily", "weekly", "alltime"} {
				view := "dimension=" + dimension + "&date=2027-01-15"
				g.read("?" + view).Ranks("1 A 80").Has(`{"total": 1, "frozen": true}`)
				g.read("/players?user_id=A&user_id=B&" + view).Ranks("1 A 80")
				g.read("/around?user_id=B&"+view).Fails(404, "not_ranked")
			}
			g.read("/me?user_id=B&date=2027-01-15").Has(`{"dimensions": {"daily": null, "weekly": null, "alltime": null}}`)
			g.read("/history?dimension=daily").Has(`{"periods": [{"total": 1, "entries": [{"rank": 1, "name": "A"}]}]}`)
			g.read("/history?dimension=daily&user_id=B").Has(`{"periods": [{"total": 1, "entries": []}]}`)
		}
		g.Admin().Get(g.adminPath("/standings")).Ranks("1 B 99", "2 A 80", "3 C 70")
		g.freeze(false)
		awaitSnapshots(t, databaseOf(t, s), "daily", "2027-01-15 1 B 99", "2027-01-15 2 A 80", "2027-01-16 1 C 70")
		g.read("?dimension=weekly&date=2027-01-15").Ranks("1 B 99", "2 A 80", "3 C 70")
	})
}

func TestANewRoundStartsWithNoHistoryAndLeavesTheOldSnapshotsWhole(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		s.Pace = 1 // so that the round ends between two sweeps
		s.Restart()
		g := register(s.Client, "race")
		g.play("A", 80)
		g.freeze(true)
		g.play("B", 99)
		g.Admin().Post(g.adminPath("/reset"), nil).OK()
		s.Clock.Advance(day)
		g.read("/history?dimension=daily").Has(`{"periods": []}`)
		awaitSnapshots(t, databaseOf(t, s), "daily", "2027-01-15 1 B 99", "2027-01-15 2 A 80")
	})
}
