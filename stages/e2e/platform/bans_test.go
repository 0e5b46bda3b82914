package platform_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/auth"
	"ladder/stages/e2e/stagetest"
)

// firstAndLast runs a test at the first stage with users, whose log is a journal, and at the last, whose log is shared.
func firstAndLast(t *testing.T, test func(t *testing.T, s *server)) {
	t.Parallel()
	for _, stage := range []string{"v4", "v6"} {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			test(t, stagetest.Start(t, stage))
		})
	}
}

func ban(c *client, userID string, banned bool) {
	c.Admin().Put(userPath(userID), object{"banned": banned}).OK().Has(`{"user_id": %q, "banned": %t}`, userID, banned)
}

func (g game) reset() { g.Admin().Post(g.adminPath("/reset"), nil).OK() }

func (g game) merge(userID, into string) {
	g.Admin().Put(g.adminPath("/players/"+userID), object{"merge_into": into}).OK()
}

func TestABanReachesEveryTableAndCanBeLifted(t *testing.T) {
	firstAndLast(t, func(t *testing.T, s *server) {
		const firstDay, secondDay = "?round=1&dimension=daily&date=2027-01-15", "?round=2&dimension=daily&date=2027-01-16"
		g, owls := register(s.Client, "cup", object{"dimensions": []string{"daily", "alltime"}}), object{"team": "Owls"}
		for round := range 2 {
			if round > 0 {
				g.reset()
			}
			g.play("cheat", 90+round, owls)
			g.play("fair", 10+round, owls)
			s.Clock.Advance(day)
		}
		g.play("cheat", 92)
		for _, table := range []string{"?round=1", firstDay, secondDay} {
			g.awaitFinal(t, table, 1).Has(`{"total": 2}`)
		}
		events := &feed{t: t, client: s.Client}
		events.read(100)

		ban(s.Client, "cheat", true)
		for range 2 {
			g.read("").Ranks("1 fair 11")
			g.read("?dimension=daily").Ranks()
			g.read("?team=Owls").Ranks("1 fair 11")
			g.Get(g.path("/groups/team")).Has(`{"entries": [{"members": 1, "score": 11}]}`)
			g.Get(g.path("/groups/team?round=1")).Has(`{"entries": [{"members": 1, "score": 10}]}`)
			g.read("/history").Has(`{"periods": [{"total": 1}]}`)
			g.awaitFinal(t, "?round=1", 2).Ranks("1 fair 10")
			g.awaitFinal(t, firstDay, 2).Ranks("1 fair 10")
			g.awaitFinal(t, secondDay, 2).Ranks("1 fair 11")
			assert.NotContains(t, string(g.Admin().Get(g.adminPath("/export?round=1")).OK().Body), "cheat")
			rebuild(t, s)
			ban(s.Client, "cheat", true) // which is a repeat, and raises no revision
		}
		revised, _ := events.read(100)
		assert.ElementsMatch(t, []string{
			"cup results.revised 1 2027-01-15 2 1 fair", "cup results.revised 2 2027-01-16 2 1 fair", "cup results.revised 1 - 2 1 fair",
		}, revised)
		database := databaseOf(t, s)
		assert.Empty(t, column(t, database, "SELECT period FROM leaderboard_snapshots WHERE user_id = 'cheat'"))

		g.reset()
		g.play("cheat", 93).Has(`{"status": "confirmed", "rank": null}`)
		g.read("").Ranks()
		assert.Equal(t, []string{"reset", "ban", "reset", "create"}, g.Admin().Get(g.adminPath("/changes")).List("changes", "kind"))

		ban(s.Client, "cheat", false)
		g.read("").Ranks("1 cheat 93")
		g.read("?round=2").Ranks("1 cheat 92", "2 fair 11")
		g.awaitFinal(t, "?round=1", 3).Ranks("1 cheat 90", "2 fair 10")
		g.awaitFinal(t, firstDay, 3).Ranks("1 cheat 90", "2 fair 10")
	})
}

func TestBans(t *testing.T) {
	all := map[string]func(*testing.T, game){
		"who-may": func(_ *testing.T, g game) {
			own, path := enrol(g.client, "ann", "Ann"), userPath("ann")
			g.Put(path, object{"banned": true}).Fails(401, "unauthorized")
			g.Post("/api/users", object{"name": "Bo", "banned": false}).Fails(400, "unknown_field")
			g.Admin().Put(path, object{"banned": "yes"}).Fails(400, "invalid_value")
			g.Admin().Put(path, object{"banned": true, "name": " "}).Fails(400, "required")
			g.As(g.NewKey(auth.RoleServer)).Put(path, object{"banned": true}).Fails(403, "forbidden")
			own.Get(path).Has(`{"banned": false}`)
			g.As(serverKey(g.client)).Put(path, object{"banned": true, "name": "Cheat"}).Has(`{"name": "Cheat", "banned": true}`)
			own.Put(path, object{"banned": false}).Fails(403, "forbidden")
			own.Put(path, object{"name": "Saint"}).OK()
			own.Get(path).Has(`{"name": "Saint", "registered": true, "banned": true}`)
		},
		"own-scores": func(_ *testing.T, g game) {
			own := g.via(enrol(g.client, "own", "Own"))
			for _, userID := range []string{"own", "guest", "listed"} {
				ban(g.client, userID, true)
			}
			g.register(object{"submit": "open"})
			own.send("", 1).Fails(403, "banned")
			own.Post("/api/scores", stagetest.Score("Another name", stagetest.Tech, 1, 1)).Fails(403, "banned")
			g.send("guest", 1).Fails(403, "banned")
			g.via(invite(g, "listed", "Listed")).send("", 1).Fails(403, "banned")

			g.Admin().Get(userPath("guest")).Has(`{"registered": false, "banned": true}`)
			ban(g.client, "guest", false)
			g.Admin().Get(userPath("guest")).Fails(404, "unknown_user")
			g.send("guest", 2).OK()
			g.read("").Ranks("1 guest 2")
		},
		"scores-from-others": func(t *testing.T, g game) {
			banned := []string{"batched", "entered", "imported"}
			for _, userID := range banned {
				ban(g.client, userID, true)
			}
			g.register()
			for range 2 {
				g.reset()
				receipts := g.batch(object{"user_id": "batched", "score": 9}, object{"user_id": "a", "score": 2}).OK()
				assert.Equal(t, []string{"confirmed -", "confirmed 1"}, receipts.List("receipts", "status", "rank"))
				g.Admin().Post(g.adminPath("/scores"), object{"user_id": "entered", "score": 8}).OK()
				g.Admin().Post(g.adminPath("/import"), "user_id,score\nimported,7\nb,1\n").OK()
				g.read("").Ranks("1 a 2", "2 b 1")
			}
			for _, userID := range banned {
				ban(g.client, userID, false)
			}
			for _, round := range []string{"?round=2", ""} {
				g.read(round).Ranks("1 batched 9", "2 entered 8", "3 imported 7", "4 a 2", "5 b 1")
			}
		},
		"hiding": func(_ *testing.T, g game) {
			g.register()
			g.play("shown", 2)
			g.play("hid", 1)
			g.hide("shown", true)
			ban(g.client, "shown", true)
			ban(g.client, "hid", true)
			g.hide("shown", false)
			g.hide("hid", true)
			g.read("").Ranks()
			g.Admin().Get(g.adminPath("/hidden")).Has(`{"players": [{"user_id": "hid", "banned": true}]}`)
			g.Admin().Get(g.adminPath("/players/shown")).Has(`{"hidden": false, "banned": true}`)
			g.Admin().Get(g.adminPath("/scores?user_id=shown")).Has(`{"scores": [{"hidden": false, "banned": true}]}`)
			g.Admin().Post(g.adminPath("/changes/"+g.Admin().Get(g.adminPath("/changes")).Text("changes.2.id")+"/undo"), nil).Fails(404, "unknown_change")
			ban(g.client, "shown", false)
			ban(g.client, "hid", false)
			g.read("").Ranks("1 shown 2")
		},
		"merges": func(_ *testing.T, g game) {
			g.register(object{"score_type": "cumulative"})
			g.play("second", 90, object{"part": "Music"})
			g.play("main", 1, object{"part": "Sport"})
			ban(g.client, "second", true)
			g.merge("second", "main")
			g.read("").Ranks("1 main 1")
			g.Get(g.path("/parts?user_id=main")).Has(`{"parts": {"Sport": {"score": 1}}}`)
			backup := g.Admin().Get(g.adminPath("/export?format=json")).OK().Body
			g.Admin().Post(g.adminPath("/import?mode=replace"), backup).OK()
			g.read("").Ranks("1 main 1")
			ban(g.client, "second", false)
			g.read("").Ranks("1 main 91")

			ban(g.client, "main", true)
			g.reset()
			g.play("second", 5)
			g.read("").Ranks()
			g.Admin().Put(g.adminPath("/players/second"), object{"merge_into": ""}).OK()
			g.read("").Ranks("1 second 5")
			g.reset()
			g.play("third", 6)
			g.merge("third", "main")
			g.read("").Ranks()
		},
		"freeze": func(_ *testing.T, g game) {
			g.register()
			g.play("early", 3)
			g.freeze(true)
			g.play("late", 2)
			g.play("honest", 1)
			ban(g.client, "early", true)
			ban(g.client, "late", true)
			g.read("").Ranks()
			g.Admin().Get(g.adminPath("/standings")).Ranks("1 honest 1")
			g.freeze(false)
			g.read("").Ranks("1 honest 1")
		},
		"stream": func(t *testing.T, g game) {
			g.register()
			g.play("streamed", 2)
			g.play("stays", 1)
			stream := watch(t, g)
			stream.await("1 streamed 2", "2 stays 1")
			ban(g.client, "streamed", true)
			stream.await("1 stays 1")
		},
		"large-import": func(_ *testing.T, g game) {
			g.register()
			ban(g.client, "row-0", true)
			sheet := []byte("user_id,score\n")
			for row := range 5001 { // one more than a single append takes
				sheet = fmt.Appendf(sheet, "row-%d,%d\n", row, -row)
			}
			id := g.Admin().Post(g.adminPath("/import"), sheet).OK().Text("id")
			g.read("?top=1").Ranks("1 row-1 -1")
			g.Admin().Delete("/api/admin/imports/" + id).OK()
			g.play("row-0", 1).Has(`{"rank": null}`)
		},
		"erasure": func(_ *testing.T, g game) {
			g.register()
			g.play("gone", 1)
			for _, userID := range []string{"gone", "never-seen"} {
				ban(g.client, userID, true)
				g.Admin().Delete(userPath(userID)).OK()
				g.Admin().Get(userPath(userID)).Fails(404, "unknown_user")
			}
			g.play("gone", 2)
			g.read("").Ranks("1 gone 2")
		},
	}
	firstAndLast(t, func(t *testing.T, s *server) {
		for id, test := range all {
			t.Run(id, func(t *testing.T) { test(t, game{s.For(t), id}) })
		}
		rebuild(t, s)
		game{s.Client, "merges"}.read("").Ranks()
		game{s.Client, "hiding"}.read("").Ranks("1 shown 2")
		register(s.Client, "later").play("main", 1).Has(`{"rank": null}`)
	})
}

func TestAQuizPlayersBanHoldsAtEarlierStages(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v4")
	quiz, cheat := game{s.Client, "quiz"}, s.Play("Cheat", 99, 1).Text("user_id")
	s.Play("Lin", 98, 1)
	s.Admin().Put(quiz.adminPath("/roster"), "user_id,name,department\nE7,Lin,"+stagetest.Tech+"\n").OK()
	ban(s.Client, cheat, true)
	ban(s.Client, "E7", true) // the roster's id for someone who already had another
	s.Board().Ranks()
	for _, stage := range []string{"v3", "v2", "v4"} {
		s.Flip(stage)
		quiz.reset()
		for _, name := range []string{"cheat", "Lin"} {
			s.Post("/api/scores", stagetest.Score(name, stagetest.Tech, 1, 1)).Fails(403, "banned")
		}
		s.Admin().Post(quiz.adminPath("/scores"), stagetest.Score("Cheat", stagetest.Tech, 97, 1)).OK()
		s.Play("Fair", 1, 1)
		s.Board().Ranks("1 Fair 1")
	}
	ban(s.Client, cheat, false)
	ban(s.Client, "E7", false)
	s.Play("Lin", 2, 1)
	s.Board().Ranks("1 Cheat 97", "2 Lin 2", "3 Fair 1")
}

func TestInstancesShareBansWithoutLookingThemUp(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6")
	here := register(s.Client, "race", object{"submit": "open"})
	there := here.via(s.Sibling().Client)
	there.send("known", 2).OK()
	ban(s.Client, "known", true)
	ban(s.Client, "new", true)
	there.send("new", 3).Fails(403, "banned")

	locked, err := databaseOf(t, s).Begin(t.Context())
	require.NoError(t, err)
	_, err = locked.Exec(t.Context(), "LOCK TABLE bans")
	require.NoError(t, err)
	there.send("known", 3).Fails(403, "banned")
	there.play("new", 3)
	there.send("fair", 1).OK()
	require.NoError(t, locked.Rollback(t.Context()))
	here.awaitRanks(t, "", "1 fair 1")

	ban(s.Client, "new", false)
	there.send("new", 4).OK().Has(`{"rank": 1}`)
}

func TestABanThatFailsHalfWayIsFinishedByRepeatingIt(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6")
	games := []game{register(s.Client, "one"), register(s.Client, "two")}
	for _, g := range games {
		g.play("cheat", 1)
	}
	database := databaseOf(t, s)
	execute := func(sql string) {
		_, err := database.Exec(t.Context(), sql)
		require.NoError(t, err)
	}
	ranked := func() []string { return []string{games[0].read("").Text("total"), games[1].read("").Text("total")} }
	for _, step := range []struct {
		banned     bool
		kind, want string
	}{{true, "ban", "0"}, {false, "unban", "1"}} {
		execute("CREATE UNIQUE INDEX only_one_game ON records (kind) WHERE kind = '" + step.kind + "'")
		s.Admin().Put(userPath("cheat"), object{"banned": step.banned}).Is(http.StatusServiceUnavailable)
		assert.ElementsMatch(t, []string{"0", "1"}, ranked())
		execute("DROP INDEX only_one_game")
		ban(s.Client, "cheat", step.banned)
		assert.Equal(t, []string{step.want, step.want}, ranked())
	}
}

func TestNoScoreSlipsPastABan(t *testing.T) {
	firstAndLast(t, func(t *testing.T, s *server) {
		var games []game
		for _, id := range []string{"a", "b", "c", "d", "e", "f"} {
			games = append(games, register(s.Client, id))
		}
		done := make(chan error)
		for _, g := range games {
			go func() {
				_, err := s.Admin().Try(http.MethodPost, g.path("/scores?wait=true"), object{"user_id": "cheat", "score": 1})
				done <- err
			}()
		}
		ban(s.Client, "cheat", true)
		for range games {
			require.NoError(t, <-done)
		}
		for _, g := range games {
			g.read("").Ranks()
		}
		ban(s.Client, "cheat", false)
		for _, g := range games {
			g.read("").Ranks("1 cheat 1")
		}
	})
}
