package benchmarks

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/backend/cli/client"
	"ladder/stages/e2e/stagetest"
)

var sizes = []int{1000, 100_000, 1_000_000}

const (
	departments = 200
	reads       = 200
)

// BenchmarkQuiz times everything that an organiser does, on a board with Chinese names, 200 departments,
// and so few different results that nearly everyone ties.
func BenchmarkQuiz(b *testing.B) {
	for _, stage := range stagetest.StagesFrom("v2") {
		for _, players := range sizes {
			b.Run(fmt.Sprintf("%s/%d", stage, players), func(b *testing.B) { quiz(launch(b, stage), players) })
		}
	}
}

func quiz(r rig, players int) {
	const admin = "/api/admin/games/quiz"
	person := func(player int) (string, string) {
		return fmt.Sprintf("选手%d号", player), fmt.Sprintf("第%d部", player%departments)
	}
	r.once("import", func() {
		r.fill("quiz", "姓名,部门,分数,用时", players, func(w io.Writer, player int) {
			name, department := person(player)
			fmt.Fprintf(w, "%s,%s,%d,60\n", name, department, 98+rand.IntN(2))
		})
	})
	r.server.Stop()
	r.once("start", r.server.Restart)
	r.reportMemory("start")
	watchRedis(r)

	median := func(name string, path func() string) {
		r.ReportMetric(r.sample(reads, path).percentile(50), name+"-ms")
	}
	median("top", func() string { return "/api/leaderboard?top=50" })
	median("deep", func() string { return fmt.Sprint("/api/leaderboard?offset=", rand.IntN(players)) })
	median("stats", func() string { return "/api/stats?" })
	median("me", func() string {
		name, department := person(rand.IntN(players))
		return "/api/leaderboard/me?" + url.Values{"name": {name}, "department": {department}}.Encode()
	})
	r.once("search-first", func() { r.get(admin + "/scores?q=" + url.QueryEscape("选手1号")) })
	median("search", func() string {
		return admin + "/scores?q=" + url.QueryEscape(fmt.Sprintf("选手%d号", rand.IntN(players)))
	})

	var receipt struct {
		ID     string `json:"id"`
		UserID string `json:"user_id"`
	}
	submit := func(player int) {
		name, department := person(player)
		r.call(http.MethodPost, "/api/scores", client.Object{"name": name, "department": department, "score": 100, "time_spent": 60}, &receipt)
	}
	var submissions timings
	for range reads {
		started := time.Now()
		submit(rand.IntN(players))
		submissions.add(time.Since(started))
	}
	r.ReportMetric(submissions.percentile(50), "submit-ms")
	r.once("void", func() { r.call(http.MethodDelete, "/api/admin/scores/"+receipt.ID, nil, nil) })
	r.once("hide", func() { r.call(http.MethodPut, admin+"/players/"+receipt.UserID, client.Object{"hidden": true}, nil) })
	r.once("freeze", func() { r.call(http.MethodPut, admin+"/state", client.Object{"frozen": true}, nil) })
	for range 500 {
		submit(rand.IntN(players))
	}
	r.once("held", func() { r.get(admin + "/standings") })
	r.once("unfreeze", func() { r.call(http.MethodPut, admin+"/state", client.Object{"frozen": false}, nil) })
	for _, format := range []string{"csv", "json", "xlsx"} {
		r.once(format, func() { r.get(admin + "/export?format=" + format) })
	}
	r.reportMemory("export")
	rebuild(r, "/api/leaderboard?top=1")
	r.once("reset", func() { r.call(http.MethodPost, admin+"/reset", nil, nil) })
	r.once("final", func() {
		for page := (struct{ Events []any }{}); len(page.Events) == 0; time.Sleep(20 * time.Millisecond) {
			r.call(http.MethodGet, "/api/admin/events", nil, &page)
		}
	})
	median("past", func() string { return fmt.Sprint("/api/leaderboard?round=1&offset=", rand.IntN(players)) })
	r.reportMemory("past")
	reportRedis(r)
}

// BenchmarkGame times what a developer does, on a cumulative game with shared ranks, 30 days of history
// and one player who has 10,000 scores.
func BenchmarkGame(b *testing.B) {
	for _, stage := range stagetest.StagesFrom("v4") {
		for _, players := range sizes {
			b.Run(fmt.Sprintf("%s/%d", stage, players), func(b *testing.B) { game(launch(b, stage), players) })
		}
	}
}

func game(r rig, players int) {
	const board = "/api/games/g/leaderboard"
	day := func(ago int) time.Time { return time.Now().UTC().AddDate(0, 0, -ago) }
	r.register("g", client.Object{"score_type": "cumulative", "ties": "shared", "timezone": "UTC"})
	watchRedis(r)
	r.once("import", func() {
		r.fill("g", "user_id,score,submitted_at", players, func(w io.Writer, player int) {
			fmt.Fprintf(w, "p%d,%d,%s\n", player, rand.IntN(1000), day(player%30).Format(time.RFC3339))
		})
	})
	r.fill("g", "user_id,score", 10_000, func(w io.Writer, _ int) { fmt.Fprintln(w, "busy,1") })
	r.once("history-first", func() { r.get(board + "/history?dimension=weekly"); r.get(board + "/history?dimension=daily") })

	median := func(name string, path func() string) {
		r.ReportMetric(r.sample(reads, path).percentile(50), name+"-ms")
	}
	someone := func() string { return fmt.Sprint("user_id=p", rand.IntN(players)) }
	past := "dimension=daily&date=" + day(10).Format(time.DateOnly)
	median("top", func() string { return board + "?top=50" })
	median("deep", func() string { return fmt.Sprint(board, "?offset=", rand.IntN(players)) })
	median("me", func() string { return board + "/me?" + someone() })
	median("around", func() string { return board + "/around?" + someone() })
	median("past-page", func() string { return fmt.Sprint(board, "?", past, "&offset=", rand.IntN(players/30)) })
	median("past-me", func() string { return board + "/me?" + past + "&" + someone() })
	median("history", func() string { return board + "/history?" + someone() })

	var receipt struct{ ID string }
	r.once("busy-submit", func() {
		r.call(http.MethodPost, "/api/games/g/scores?wait=true", client.Object{"user_id": "busy", "score": 1}, &receipt)
	})
	r.once("busy-void", func() { r.call(http.MethodDelete, "/api/admin/scores/"+receipt.ID, nil, nil) })
	r.once("rename", func() {
		r.call(http.MethodPut, "/api/users/p1", client.Object{"name": "One", "region_id": "tibet"}, nil)
	})
	r.once("erase", func() { r.call(http.MethodDelete, "/api/users/p2", nil, nil) })
	if r.server.Stage() >= "v6" {
		r.once("region-map", func() { r.get(board + "/regions") })
		r.once("region-past", func() { r.get(board + "/region/tibet?" + past) })
	}
	rebuild(r, board+"?top=1")
	r.once("delete", func() { r.call(http.MethodDelete, "/api/admin/leaderboards/g", nil, nil) })
	reportRedis(r)
}

func rebuild(r rig, board string) {
	if r.server.Redis != nil {
		require.NoError(r, backendtest.DialRedis(r, r.server.Redis).FlushAllAsync(r.Context()).Err())
		r.once("rebuild", func() { r.awaitBoard(board) })
	}
}

func watchRedis(r rig) {
	if r.server.Redis != nil {
		redis := backendtest.DialRedis(r, r.server.Redis)
		require.NoError(r, redis.ConfigSet(r.Context(), "slowlog-max-len", "100000").Err())
		require.NoError(r, redis.ConfigSet(r.Context(), "slowlog-log-slower-than", "2000").Err())
	}
}

// reportRedis reports the longest that Redis was blocked, if that was over 2 ms.
func reportRedis(r rig) {
	if r.server.Redis == nil {
		return
	}
	slow, err := backendtest.DialRedis(r, r.server.Redis).SlowLogGet(r.Context(), 100_000).Result()
	require.NoError(r, err)
	var longest time.Duration
	for _, command := range slow {
		longest = max(longest, command.Duration)
	}
	r.ReportMetric(milliseconds(longest), "redis-blocked-ms")
}
