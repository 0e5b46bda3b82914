package platform_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

const largestScore = 1<<53 - 1

var cumulative = object{"score_type": "cumulative"}

func TestRankingRules(t *testing.T) {
	scenarios(t, map[string]func(*testing.T, game){
		"shared-ties": func(_ *testing.T, g game) {
			g.register(object{"ties": "shared"})
			for i, score := range []int{101, 100, 100, 99} {
				g.play(string(rune('A'+i)), score)
			}
			g.read("").Ranks("1 A 101", "2 B 100", "2 C 100", "4 D 99")
			g.read("?offset=2").Ranks("2 C 100", "4 D 99")
			g.read("/players?user_id=D&user_id=C&user_id=nobody&user_id=C").Ranks("2 C 100", "4 D 99").Has(`{"total": 4}`)
			g.read("/me?user_id=C").Has(`{"dimensions": {"daily": {"rank": 2, "percentile": 25}}}`)
		},
		"around": func(t *testing.T, g game) {
			g.register()
			for i := 1; i <= 10; i++ {
				g.play(fmt.Sprint(i), -i)
			}
			for query, want := range map[string]string{"2&size=4": "1 2 3 4", "10&size=4": "7 8 9 10", "5&size=3": "4 5 6", "9": "1 2 3 4 5 6 7 8 9 10"} {
				assert.Equal(t, strings.Fields(want), g.read("/around?user_id="+query).List("entries", "rank"))
			}
			g.read("/around?user_id=11").Fails(404, "not_ranked")
			g.read("?offset=10").Ranks().Has(`{"total": 10}`)
		},
		"cumulative": func(_ *testing.T, g game) {
			g.register(cumulative)
			g.play("A", 100)
			g.play("B", 100)
			g.play("A", 0).Has(`{"rank": 1, "improved": false}`)
			g.play("B", 5).Has(`{"rank": 1, "improved": true}`)
			g.play("A", -130)
			g.read("?dimension=weekly").Ranks("1 B 105", "2 A -30")
		},
		"big-numbers": func(_ *testing.T, g game) {
			g.register(cumulative)
			g.via(g.Admin()).send("A", largestScore+2).Fails(400, "out_of_range")
			g.play("B", largestScore-1)
			g.play("A", largestScore)
			g.play("C", -largestScore)
			g.via(g.Admin()).send("A", -1).Fails(400, "total_too_large")
			g.read("").Ranks("1 A 9007199254740991", "2 B 9007199254740990", "3 C -9007199254740991")
		},
		"decimals": func(_ *testing.T, g game) {
			g.register(cumulative, object{"decimals": 2, "order": "asc", "min_score": 0.05, "max_score": 9.5})
			g.play("A", 0.1)
			g.play("A", 0.2)
			g.play("B", json.Number("29e-2"))
			for score, code := range map[float64]string{1.005: "too_precise", 0.04: "out_of_range", 9.51: "out_of_range"} {
				g.via(g.Admin()).send("A", score).Fails(400, code)
			}
			g.read("").Ranks("1 B 0.29", "2 A 0.3")
		},
		"bad-reads": func(_ *testing.T, g game) {
			g.register()
			for query, field := range map[string]string{
				"?top=0": "top", "?top=1001": "top", "?offset=-1": "offset", "?dimension=monthly": "dimension", "?date=2027-02-30": "date",
				"/me": "user_id", "/players": "user_id", "/around?user_id=A&size=0": "size", "/history?dimension=alltime": "dimension",
				"/history?from=yesterday": "from", "/history?from=2027-01-02&to=2027-01-01": "to",
			} {
				g.read(query).Is(400).Has(`{"error": {"field": %q}}`, field)
			}
			game{g.client, "absent"}.read("").Fails(404, "unknown_game")
		},
	})
}

func TestSubmissions(t *testing.T) {
	scenarios(t, map[string]func(*testing.T, game){
		"receipts": func(_ *testing.T, g game) {
			g.register()
			id := g.Admin().Post(g.path("/scores"), object{"user_id": "A", "score": 0}).Is(202).Text("id")
			g.play("B", 5).Has(`{"status": "confirmed", "rank": 1, "total": 2, "percentile": 50, "improved": true}`)
			g.Get("/api/scores/" + id).Has(`{"status": "confirmed", "user_id": "A", "rank": 2, "total": 2}`)
			g.SetVoided(id, true)
			g.Get("/api/scores/" + id).Has(`{"status": "voided", "rank": null}`)
			g.unregister()
			g.Get("/api/scores/"+id).Fails(404, "unknown_score")
		},
		"batches": func(t *testing.T, g game) {
			g.register(cumulative)
			good, bad := object{"user_id": "A", "score": 1}, object{"user_id": "B"}
			g.batch(good, bad).Is(400).Has(`{"error": {"field": "scores[1].score"}}`)
			g.batch().Fails(400, "required")
			g.batch(slices.Repeat([]object{good}, 1001)...).Fails(400, "too_many")
			g.batch(object{"name": strings.Repeat("x", 1<<20)}).Is(413)
			g.read("").Ranks()
			assert.Len(t, g.batch(slices.Repeat([]object{good}, 1000)...).OK().List("receipts"), 1000)
			g.read("").Ranks("1 A 1000")
		},
		"repeats": func(t *testing.T, g game) {
			g.register(cumulative, object{"max_attempts": 1})
			once := object{"user_id": "A", "score": 10, "submission_id": "once"}
			ids := g.batch(once, once, merged(once, object{"user_id": "B"})).OK().List("receipts", "id")
			assert.Equal(t, ids[0], ids[1])
			assert.NotEqual(t, ids[0], ids[2])
			g.play("A", 0, once, object{"score": 99}).Has(`{"id": %q}`, ids[0])
			g.read("").Ranks("1 A 10", "2 B 10")
			assert.NotEqual(t, ids[0], register(g.client, "repeats-elsewhere").play("A", 0, once).Text("id"))
		},
		"metadata": func(_ *testing.T, g game) {
			g.register()
			metadata := object{"car": "红\n<b>\x00", "seed": json.Number("12345678901234567890")}
			g.play("A", 90, object{"metadata": metadata})
			g.play("A", 10, object{"metadata": object{"car": "worse"}})
			g.play("A", 5, object{"metadata": metadata, "submitted_at": "2026-01-01T12:00:00Z"})
			for _, view := range []string{"", "?dimension=daily&date=2026-01-01"} {
				g.read(view).Has(`{"entries": [{"metadata": {"car": "红\n<b>\u0000", "seed": 12345678901234567890}}]}`)
			}
			for _, bad := range []any{"text", []int{1}, object{"x": strings.Repeat("x", 2048)}} {
				g.via(g.Admin()).send("A", 99, object{"metadata": bad}).Is(400).Has(`{"error": {"field": "metadata"}}`)
			}
		},
		"dates": func(_ *testing.T, g game) {
			g.register(object{"score_type": "latest", "submit": "open"})
			past := object{"submitted_at": backendtest.Epoch.Add(-time.Hour)}
			g.play("A", 1)
			g.play("A", 2, past)
			g.send("A", 3, past).Fails(403, "forbidden")
			g.via(g.Admin()).send("A", 4, object{"submitted_at": backendtest.Epoch.Add(time.Hour)}).Fails(400, "invalid_value")
			g.read("").Ranks("1 A 1")
		},
	})
}

func TestTheRegistry(t *testing.T) {
	scenarios(t, map[string]func(*testing.T, game){
		"defaults": func(_ *testing.T, g game) {
			g.register().Get(g.path("")).Has(`{"score_type": "highest", "order": "desc", "ties": "earliest", "decimals": 0,
				"dimensions": ["daily", "weekly", "alltime"], "timezone": "Asia/Shanghai", "submit": "server"}`)
			for _, taken := range []string{g.id, "quiz"} {
				g.Admin().Post(registry, object{"game_id": taken, "game_name": "Again"}).Fails(409, "game_exists")
			}
			g.Admin().Delete(registry+"/quiz").Fails(409, "built_in")
		},
		"refusals": func(_ *testing.T, g game) {
			for field, value := range (object{
				"game_id": "A:b", "game_name": " ", "score_type": "best", "order": "up", "ties": "dense", "decimals": 7, "min_score": 0.5,
				"max_score": largestScore + 1, "dimensions": []string{"hourly"}, "timezone": "Local", "submit": "all", "colour": "red",
			}) {
				g.Admin().Post(registry, merged(object{"game_id": g.id, "game_name": "G"}, object{field: value})).
					Is(400).Has(`{"error": {"field": %q}}`, field)
			}
			g.Get(g.path("")).Fails(404, "unknown_game")
		},
		"locks": func(t *testing.T, g game) {
			chosen := object{"score_type": "latest", "order": "asc", "decimals": 1, "dimensions": []string{"monthly"}, "timezone": "UTC"}
			g.register().edit(chosen).OK().Has(`{"has_scores": false}`)
			g.play("A", 1.5)
			g.play("B", 1.5)
			g.play("A", 2.5)
			for field, value := range (object{"score_type": "highest", "order": "desc", "decimals": 2, "dimensions": []string{"daily"}, "timezone": "Asia/Tokyo"}) {
				g.edit(object{field: value}).Fails(409, "rule_locked").Has(`{"error": {"field": %q}}`, field)
			}
			g.edit(merged(chosen, object{"ties": "shared", "max_score": 2})).OK()
			g.read("?dimension=monthly").Ranks("1 B 1.5", "2 A 2.5").Has(`{"resets_at": "2027-02-01T00:00:00Z"}`)
			g.Admin().Post(g.adminPath("/reset"), nil).OK().Has(`{"has_scores": true}`)
			g.edit(object{"order": "desc"}).OK().Has(`{"rules_locked": false}`)
			assert.NotContains(t, g.Get(g.path("")).OK().String(), "has_scores")
		},
	})
}

func TestADeletedGameLeavesNothingToItsSuccessor(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		g, neighbour := register(s.Client, "race"), register(s.Client, "race-2")
		once := object{"submission_id": "once"}
		g.play("A", 90, once)
		neighbour.play("A", 7)
		s.Clock.Advance(day)
		g.read("/history").Has(`{"periods": [{"total": 1}]}`)
		g.unregister()
		g.read("").Fails(404, "unknown_game")
		assert.Empty(t, backendtest.DialRedis(t, s.Redis).Keys(t.Context(), "leaderboard:race:*").Val())
		assert.Empty(t, column(t, databaseOf(t, s), "SELECT user_id FROM records WHERE score = 90 UNION SELECT user_id FROM period_standings WHERE score = 90"))

		g.register().play("B", 10)
		for range 2 {
			g.read("").Ranks("1 B 10").Has(`{"total": 1}`)
			g.read("/history").Has(`{"periods": []}`)
			neighbour.read("").Ranks("1 A 7")
			s.Restart()
		}
		g.play("A", 5, once).Has(`{"rank": 2}`)
	})
}

func TestTheDashboardSumsUpEveryGame(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		s.Clock.Advance(time.Second)
		g := register(s.Client, "race")
		g.play("A", 90)
		s.Clock.Advance(day)
		g.play("B", 10)
		g.play("B", 20)
		g.play("C", 30, object{"submitted_at": "2026-01-01T00:00:00Z"})
		for range 2 {
			s.Admin().Get("/api/admin/dashboard").Has(`{"games": [
				{"game_id": "quiz", "participants": {"alltime": 0}, "submissions_today": 0, "leader": null},
				{"game_id": "race", "visibility": "public", "participants": {"daily": 1, "weekly": 2, "alltime": 3}, "submissions_today": 2, "leader": {"name": "A", "score": 90}}]}`)
			rebuild(t, s)
		}
		s.Admin().Get(registry).Has(`{"games": [{"participants": 0}, {"game_name": "The race", "participants": 3}]}`)
		s.Clock.Advance(day)
		s.Admin().Get("/api/admin/dashboard").Has(`{"games": [{}, {"participants": {"daily": 0}, "submissions_today": 0}]}`)
	})
}

func TestTheOrganisersToolsServeAnyGame(t *testing.T) {
	scenarios(t, map[string]func(*testing.T, game){
		"closing": func(_ *testing.T, g game) {
			admin := g.register(object{"submit": "open", "order": "asc"}).Admin()
			g.send("A", 30).OK()
			admin.Put(g.adminPath("/state"), object{"closed": true}).OK()
			g.via(admin).send("B", 20).Fails(409, "closed")
			admin.Post(g.adminPath("/scores"), object{"user_id": "B", "score": 20}).OK()
			admin.Put(g.adminPath("/podium"), object{"shown": true, "revealed": 3}).OK()
			g.Get(g.path("/podium")).Ranks("1 B 20", "2 A 30")
			admin.Post(g.adminPath("/reset"), nil).OK()
			g.read("?dimension=daily").Ranks()
			admin.Get(g.adminPath("/export?format=json&round=1")).Has(`[{"user_id": "A"}, {"user_id": "B", "source": "organiser"}]`)
			admin.Get(g.adminPath("/changes")).Has(`{"changes": [{"kind": "reset"}, {"kind": "podium"}, {"kind": "entry"}, {"kind": "close"}, {"kind": "create"}]}`)
		},
		"roster": func(_ *testing.T, g game) {
			g.register(object{"submit": "roster"})
			g.send("A", 1).Fails(401, "roster_only")
			g.via(invite(g, "mei@example.com", "Mei")).send("somebody else", 5).OK().Has(`{"user_id": "mei@example.com"}`)
			g.read("").Ranks("1 Mei 5")
		},
		"highest": checkRoundTrips, "latest": checkRoundTrips, "cumulative": checkRoundTrips,
	})
}

// invite makes one person the game's roster, and returns a client that holds their link.
func invite(g game, userID, name string) *client {
	link := g.Admin().Put(g.adminPath("/roster"), "user_id,name\n"+userID+","+name+"\n").OK().Text("people.0.link")
	_, token, _ := strings.Cut(link, "#invitation=")
	return g.As(token)
}

// checkRoundTrips takes the game's id for its score type.
func checkRoundTrips(t *testing.T, g game) {
	rules := object{"score_type": g.id, "decimals": 3, "order": "asc", "timezone": "America/New_York"}
	g.register(rules)
	g.play("007", 1.125, object{"name": "=1+1", "time_spent": 2.5})
	g.play("玩家/1", -4, object{"name": "Before", "submitted_at": "2026-11-01T01:30:00-05:00"})
	g.play("玩家/1", 2.25, object{"name": "After"})
	g.play("tied", 9)
	g.play("also tied", 9)
	g.Admin().Put(userPath("tied"), object{"name": "Renamed " + g.id}).OK()
	g.SetVoided(g.play("007", -50).Text("id"), true)
	g.play("hidden", 0)
	g.hide("hidden", true)
	table := func(g game) []string {
		return g.read("").OK().List("entries", "rank", "user_id", "name", "score", "time_spent", "submitted_at")
	}
	for _, format := range []string{"csv", "xlsx", "json"} {
		file := g.export(format)
		twin := register(g.client, g.id+"-"+format, rules)
		g.Admin().Post(twin.adminPath("/import"), file).OK()
		g.Admin().Post(twin.adminPath("/import"), file).OK().Has(`{"imported": 0}`)
		assert.Equal(t, table(g), table(twin), format)
	}
}

func TestALoneInstanceTakesScoresWhilePostgresIsDown(t *testing.T) {
	t.Parallel()
	line := backendtest.NewProxy(t, backendtest.NewDatabase(t), nil)
	s := stagetest.Start(t, "v4", settings{"postgres.url": line.URL.String()})
	g := register(s.Client, "race", cumulative, object{"submit": "open"})
	ann := g.via(enrol(s.Client, "ann", "Ann"))
	s.Restart()
	// A start compares each game's ranks with the database, and being ready covers only the quiz.
	backendtest.Until(t, "the game's board is served", func() bool { return g.read("").Status == http.StatusOK })
	line.Cut()
	ann.send("", 30).OK()
	g.play("bob", 20, object{"submission_id": "once"})
	g.send("guest", 10).OK()
	g.send("ann", 99).Fails(401, "registered_user")
	g.read("?dimension=daily").Ranks("1 Ann 30", "2 bob 20", "3 guest 10")
	s.Clock.Advance(3 * day)
	g.read("/history").Fails(503, "unavailable")

	s.Stop()
	line.Mend()
	s.Restart()
	g.play("bob", 20, object{"submission_id": "once"})
	g.read("?dimension=daily&date=2027-01-15").Ranks("1 Ann 30", "2 bob 20", "3 guest 10")
}

func TestAGameRegisteredJustBeforePostgresGoesDownIsRanked(t *testing.T) {
	t.Parallel()
	database := backendtest.NewProxy(t, backendtest.NewDatabase(t), nil)
	redis := backendtest.NewProxy(t, backendtest.NewRedis(t).URL(), nil)
	s := stagetest.Start(t, "v4", settings{"postgres.url": database.URL.String(), "redis.url": redis.URL.String()})
	redis.Cut() // so that nothing of the game is ranked until the database is gone
	g := register(s.Client, "race", object{"submit": "open"})
	database.Cut()
	redis.Mend()

	backendtest.Until(t, "the game's board is served", func() bool { return g.read("").Status == http.StatusOK })
	g.play("ann", 30)
	g.read("").Ranks("1 ann 30")
	database.Mend()
}
