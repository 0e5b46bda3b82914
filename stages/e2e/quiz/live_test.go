package quiz_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/backend/live/livetest"
	"ladder/stages/e2e/stagetest"
)

const (
	quizStream = "/api/leaderboard/live"
	raceStream = "/api/games/race/leaderboard/live"
	raceSocket = "/ws/leaderboard/race"
)

func openStream(t *testing.T, c *stagetest.Client, path string, header ...string) *livetest.Stream {
	t.Helper()
	return livetest.Open(t, http.DefaultClient, c.URL()+path, header...)
}

func asQuizPlayer(name string) string {
	return "?" + url.Values{"name": {name}, "department": {stagetest.Tech}}.Encode()
}

func registerRace(c *stagetest.Client) {
	c.Admin().Post("/api/admin/leaderboards", stagetest.Object{"game_id": "race", "game_name": "Race"}).Is(http.StatusCreated)
}

func scoreInRace(c *stagetest.Client, name string, score int) {
	c.Admin().Post("/api/games/race/scores?wait=true", stagetest.Object{"user_id": name, "name": name, "score": score}).OK()
}

func TestLiveQuizStreamsFollowScoresAndTheOrganiser(t *testing.T) {
	stagetest.EachServer(t, "v3", func(t *testing.T, s *stagetest.Server) {
		page := openStream(t, s.Client, quizStream+asQuizPlayer("B"))
		first := page.Next()
		require.Subset(t, first, stagetest.Object{
			"type": "update", "top20": []any{}, "total": 0.0, "online": 1.0, "frozen": false, "departments": []any{},
			"timestamp": backendtest.Epoch.Format(time.RFC3339),
		})
		require.Equal(t, livetest.Message{"type": "standing", "standing": nil}, page.Next())
		require.Equal(t, "no", page.Header.Get("X-Accel-Buffering"))
		require.Contains(t, page.Header.Get("Content-Type"), "text/event-stream")

		me := openStream(t, s.Client, quizStream+"/me"+asQuizPlayer(" b "))
		require.Subset(t, me.Next(), stagetest.Object{"type": "standing", "ranked": false, "rank": nil})
		page.AwaitField("online", 2)
		s.Admin().Get("/api/admin/performance").OK().Has(`{"sse_connections": 2}`)

		s.Play("B", 80, 30)
		require.Subset(t, me.Next(), stagetest.Object{"type": "standing", "ranked": true, "rank": 1.0, "total": 1.0, "department_rank": 1.0})
		leader := s.Play("A", 90, 30).Text("user_id")
		page.AwaitRanks("1 A 90", "2 B 80")
		page.AwaitStanding("2 B 80")
		me.AwaitStanding("2 B 80")

		s.SetHidden(leader, true)
		page.AwaitRanks("1 B 80")
		me.AwaitStanding("1 B 80")

		s.SetState("frozen", true)
		page.AwaitField("frozen", true)
		s.Play("C", 99, 30)
		s.Configure(stagetest.Object{"game_name": "Final", "closes_at": s.Clock.Now().Add(time.Hour)})
		page.Until(func() bool { return page.Table.Game("game_name") == "Final" })
		require.Equal(t, []string{"1 B 80"}, page.Table.Ranks())
		require.EqualValues(t, 1, page.Table["total"])
		me.AwaitPing()

		s.SetState("frozen", false)
		page.AwaitRanks("1 C 99", "2 B 80")
		s.Clock.Advance(time.Hour)
		page.Until(func() bool { return page.Table.Game("status") == "closed" })

		s.Stop()
		page.AwaitEnd()
		me.AwaitEnd()
	})
}

func TestLiveQuizStreamShowsTwentyAndOutlastsRedis(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v3")
	var want []string
	for i := range 21 {
		s.Play(fmt.Sprint("p", i), 90-i, 30)
		want = append(want, fmt.Sprint(i+1, " p", i, " ", 90-i))
	}
	page := openStream(t, s.Client, quizStream)
	require.Equal(t, want[:20], page.Next().Ranks())

	require.NoError(t, s.Redis.Kill())
	s.Clock.Advance(time.Second) // past the life of the last reading
	s.Get(quizStream).Fails(http.StatusServiceUnavailable, "unavailable")
	require.Equal(t, "unavailable", page.Next()["type"])
	require.NoError(t, s.Redis.Restart(t.Context()))
	require.Subset(t, page.Next(), stagetest.Object{"total": 21.0})
	s.Play("late", 1, 30)
	require.Subset(t, page.Next(), stagetest.Object{"total": 22.0})
	require.Equal(t, want[:20], page.Table.Ranks())
}

func TestLiveStreamsPastTheCapGet503(t *testing.T) {
	stagetest.EachStage(t, "v3", func(t *testing.T, stage string) {
		s := stagetest.Start(t, stage, settings{"live.max_connections": "8"})
		retries := map[string]bool{}
		var last *livetest.Stream
		for range 8 {
			last = openStream(t, s.Client, quizStream)
			last.Next()
			retry, err := strconv.Atoi(last.Retry)
			require.NoError(t, err)
			require.InDelta(t, 3000, retry, 2000)
			retries[last.Retry] = true
		}
		require.Greater(t, len(retries), 1)
		refusal := s.Get(quizStream).Fails(http.StatusServiceUnavailable, "too_many_streams")
		require.NotEmpty(t, refusal.Header.Get("Retry-After"))
		s.Play("A", 1, 1)

		last.Close()
		backendtest.Until(t, "the place is free", func() bool { return s.Status(http.MethodGet, quizStream) == http.StatusOK })
	})
}

func TestLiveGameStreamFollowsItsBoardToTheEnd(t *testing.T) {
	stagetest.EachStage(t, "v4", func(t *testing.T, stage string) {
		const origin = "https://game.example"
		s := stagetest.Start(t, stage, settings{"cors.origins": origin})
		registerRace(s.Client)
		scoreInRace(s.Client, "a", 1)
		daily := openStream(t, s.Client, raceStream+"?dimension=daily&top=2&user_id=a", "Origin", origin)
		require.Equal(t, origin, daily.Header.Get("Access-Control-Allow-Origin"))
		first := daily.Next()
		var table stagetest.Object
		s.Get("/api/games/race/leaderboard?dimension=daily").Ranks("1 a 1").Into(&table)
		require.Subset(t, first, table)
		require.Equal(t, stage != "v4", first["id"] != nil)
		allTime := openStream(t, s.Client, raceStream+"?deltas=true")

		scoreInRace(s.Client, "b", 2)
		scoreInRace(s.Client, "c", 3)
		require.NotContains(t, livetest.Types(daily.AwaitRanks("1 c 3", "2 b 2")), "delta")
		daily.AwaitStanding("3 a 1")

		s.Clock.Advance(24 * time.Hour)
		daily.AwaitRanks()
		daily.AwaitStanding("unranked")
		require.NotEqual(t, first["period"], daily.Table["period"])

		s.Admin().Patch("/api/admin/leaderboards/race", stagetest.Object{"game_name": "Rally"}).OK()
		kinds := livetest.Types(allTime.Until(func() bool { return allTime.Table.Game("game_name") == "Rally" }))
		require.Equal(t, map[string]string{"v4": "snapshot", "v5": "delta"}[min(stage, "v5")], kinds[len(kinds)-1])
		require.Equal(t, []string{"1 c 3", "2 b 2", "3 a 1"}, allTime.Table.Ranks())

		require.Less(t, s.Admin().Delete("/api/admin/leaderboards/race").Status, 300)
		registerRace(s.Client)
		for _, stream := range []*livetest.Stream{daily, allTime} {
			require.Equal(t, "unknown_game", nextOfType(stream, "error").ErrorCode())
			stream.AwaitEnd()
		}
		require.Empty(t, openStream(t, s.Client, raceStream).Next().Ranks())
	})
}

func nextOfType(stream *livetest.Stream, kind string) livetest.Message {
	for {
		if m := stream.Next(); m["type"] == kind {
			return m
		}
	}
}

func TestLiveRequestsThatAreWrongGetAnError(t *testing.T) {
	stagetest.EachServer(t, "v5", func(_ *testing.T, s *stagetest.Server) {
		registerRace(s.Client)
		for path, field := range map[string]string{
			quizStream + "/me":                            "name",
			quizStream + "?name=%00":                      "name",
			raceStream + "?top=0":                         "top",
			raceStream + "?top=1001":                      "top",
			raceStream + "?dimension=monthly":             "dimension",
			raceStream + "?user_id=%0A":                   "user_id",
			raceStream + "?deltas=perhaps":                "deltas",
			"/api/leaderboard/snapshot/race/hourly":       "dimension",
			"/api/leaderboard/snapshot/race/daily?top=-1": "top",
		} {
			s.Get(path).Is(http.StatusBadRequest).Has(`{"error": {"field": %q}}`, field)
		}
		s.Get("/api/games/other/leaderboard/live").Fails(http.StatusNotFound, "unknown_game")
		s.Get("/api/leaderboard/snapshot/other/daily").Fails(http.StatusNotFound, "unknown_game")
		s.Get(raceSocket).Fails(http.StatusBadRequest, "not_websocket")
		s.With("Upgrade", "websocket").With("Connection", "Upgrade").Get(raceSocket).Is(http.StatusBadRequest)
		s.Admin().Get("/api/admin/performance").OK().Has(`{"sse_connections": 0}`)
	})
}

func TestLiveStreamsResumeAndCrossInstances(t *testing.T) {
	stagetest.EachServer(t, "v5", func(t *testing.T, s *stagetest.Server) {
		registerRace(s.Client)
		other := s.Sibling()
		scoreInRace(s.Client, "a", 1)
		var held livetest.Message
		s.Get("/api/leaderboard/snapshot/race/alltime").Ranks("1 a 1").Into(&held)
		resume := func(at *stagetest.Server, want, query string, header ...string) *livetest.Stream {
			t.Helper()
			stream := openStream(t, at.Client, raceStream+query, header...)
			stream.Table = held
			require.Equal(t, want, stream.Next()["type"])
			stream.AwaitRanks("1 b 2", "2 a 1")
			return stream
		}
		id := held["id"].(string)
		scoreInRace(s.Client, "b", 2)
		resume(s, "delta", "?last_event_id="+id)
		resume(s, "snapshot", "?deltas=false", "Last-Event-ID", id)
		resume(s, "snapshot", "?dimension=daily", "Last-Event-ID", id)
		resume(s, "snapshot", "", "Last-Event-ID", "nonsense")
		here := resume(s, "delta", "?last_event_id=older", "Last-Event-ID", id)
		there := resume(other, "snapshot", "", "Last-Event-ID", id)

		scoreInRace(s.Client, "c", 3)
		scoreInRace(other.Client, "d", 4)
		for _, stream := range []*livetest.Stream{here, there} {
			require.NotContains(t, livetest.Types(stream.AwaitRanks("1 d 4", "2 c 3", "3 b 2", "4 a 1")), "snapshot")
		}
	})
}

func TestLiveStreamsKeepTheirKindWhenABrowserReconnects(t *testing.T) {
	stagetest.EachServer(t, "v4", func(t *testing.T, s *stagetest.Server) {
		registerRace(s.Client)
		plain, changes := openStream(t, s.Client, raceStream), openStream(t, s.Client, raceStream+"?deltas=true")
		plain.Next()
		changes.Next()
		reconnect := func(old *livetest.Stream, query string) *livetest.Stream {
			stream := openStream(t, s.Client, raceStream+query, "Last-Event-ID", old.LastEventID)
			stream.Table = old.Table
			return stream
		}
		for score := 1; score <= 2; score++ {
			plain = reconnect(plain, "")
			require.Equal(t, "snapshot", plain.Next()["type"])
			scoreInRace(s.Client, "a", score)
			require.NotContains(t, livetest.Types(plain.AwaitRanks(fmt.Sprint("1 a ", score))), "delta")
		}
		if s.Stage() == "v4" {
			return
		}
		require.Equal(t, changes.Table["id"], changes.LastEventID)
		for _, stream := range []*livetest.Stream{
			reconnect(changes, "?deltas=true"), reconnect(changes, ""),
			reconnect(plain, "?deltas=true"), reconnect(plain, "?last_event_id="+plain.LastEventID),
		} {
			require.Equal(t, "delta", stream.Next()["type"])
		}
	})
}

func TestLiveWebSocketObeysItsPeer(t *testing.T) {
	stagetest.EachServer(t, "v5", func(t *testing.T, s *stagetest.Server) {
		registerRace(s.Client)
		scoreInRace(s.Client, "a", 5)
		s.Clock.Advance(24 * time.Hour)
		socket := livetest.Dial(t, http.DefaultClient, s.URL()+raceSocket+"?deltas=true&user_id=a", "Origin", "https://elsewhere.example")
		socket.AwaitStanding("1 a 5")

		socket.Send(`{"type": "subscribe", "dimension": "daily"}`)
		require.Subset(t, socket.Next(), stagetest.Object{"type": "snapshot", "dimension": "daily", "entries": []any{}, "online": 1.0})
		socket.AwaitStanding("unranked")
		for command, code := range map[string]string{
			`{"type": "subscribe", "dimension": "hourly"}`: "invalid_value", `{"type": "dance"}`: "invalid_message", `[`: "invalid_message",
		} {
			socket.Send(command)
			require.Equal(t, code, socket.Next().ErrorCode())
		}

		scoreInRace(s.Client, "b", 1)
		require.Equal(t, "delta", socket.Next()["type"])
		socket.Send(`{"type": "refresh"}`)
		require.Equal(t, []string{"1 b 1"}, socket.Next().Ranks())
		require.Equal(t, "standing", socket.Next()["type"])
	})
}
