package platform_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"ladder/stages/e2e/stagetest"
)

func TestTeamsAndNamesOfPlayersWhoGoByID(t *testing.T) {
	scenarios(t, map[string]func(*testing.T, game){
		"roster": func(_ *testing.T, g game) {
			g.register()
			g.Admin().Put(g.adminPath("/roster"), []byte("user_id,name,department\na,Ann,Sales\n")).OK()
			g.play("a", 1)
			g.Get(g.path("/groups/department")).Ranks("1 Sales 1")
			g.play("a", 2, object{"department": "Legal"})
			g.play("a", 3)
			g.Get(g.path("/groups/department")).Ranks("1 Legal 3")
			g.Admin().Post(g.adminPath("/reset"), nil).OK()
			g.play("a", 4)
			g.Get(g.path("/groups/department")).Ranks("1 Legal 4")
			g.read("?department=Legal&team=Red").Fails(http.StatusBadRequest, "invalid_value")
		},
		"tokens": func(_ *testing.T, g game) {
			g.register(object{"submit": "player", "score_type": "cumulative"})
			guest, account := g.via(enrol(g.client, "guest", "Guest")), g.via(enrol(g.client, "account", "Ann"))
			guest.send("guest", 1).OK()
			account.send("account", 10, object{"team": "Red"}).OK()
			g.Admin().Put(g.adminPath("/players/guest"), object{"merge_into": "account"}).OK()
			guest.send("guest", 100, object{"name": "Guest 2", "team": "Blue"}).OK().Has(`{"user_id": "account", "rank": 1}`)
			g.read("?team=Red").Ranks("1 Ann 111")
		},
		"names": func(_ *testing.T, g game) {
			g.register(object{"blocked_names": []string{"rude"}})
			g.play("a", 2, object{"name": "Rude"})
			g.play("b", 1, object{"name": "Nasty", "team": "Red"})
			g.Admin().Put(g.adminPath("/players/b"), object{"name": "Player B", "team": "Blue"}).OK()
			second := g.Admin().Put(g.adminPath("/players/b"), object{"name": "B"}).OK().Text("change")
			g.Admin().Post(g.adminPath("/changes/"+second+"/undo"), nil).OK()
			g.read("").Ranks("1 a 2", "2 Player B 1")
			g.Admin().Post(g.adminPath("/reset"), nil).OK()
			g.play("b", 1, object{"name": "Nasty"})
			g.read("?team=blue").Ranks("1 Player B 1")
		},
	})
}

func TestErasureReachesThroughMergesAndParts(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		g := register(s.Client, "levels", object{"score_type": "cumulative"})
		yesterday := "?dimension=daily&date=" + g.read("?dimension=daily").Text("period")
		for i, userID := range []string{"account", "guest", "old-phone"} {
			g.play(userID, 1<<i, object{"part": fmt.Sprint("level ", i), "team": "Red", "name": "Name of " + userID})
		}
		for _, userID := range []string{"guest", "old-phone"} {
			g.Admin().Put(g.adminPath("/players/"+userID), object{"merge_into": "account"}).OK()
		}
		s.Clock.Advance(3 * day)
		g.read(yesterday).Ranks("1 Name of account 7")

		s.Admin().Delete(userPath("guest")).OK()
		g.read(yesterday).Ranks("1 Name of account 5")
		g.play("account", 10, object{"part": "level 1"})
		g.Get(g.path("/groups/team")).Ranks("1 Red 15")

		s.Admin().Delete(userPath("account")).OK()
		g.read(yesterday).Ranks()
		g.Get(g.path("/groups/team")).Ranks()
		assert.Empty(t, column(t, databaseOf(t, s), "SELECT records::text FROM records WHERE records::text ~ 'guest|account|old-phone'"))
		g.play("account", 1, object{"part": "level 0"})
		g.read("").Ranks("1 account 1")
	})
}

func TestAPartitionedGameIsToldThatItCannotCountTheBestFew(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6")
	bestThree := object{"group_score": object{"by": "sum", "count": 3}}
	const refusal = `{"error": {"field": "group_score.count"}}`
	register(s.Client, "wide", object{"partitions": 2}).edit(bestThree).Is(http.StatusBadRequest).Has(refusal)
	register(s.Client, "clans", bestThree).edit(object{"partitions": 2}).Is(http.StatusBadRequest).Has(refusal)
}

func TestAStreamsFirstMessageCanBeOfOneTeam(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v5")
	g := register(s.Client, "clans")
	g.play("a", 9, object{"team": "Red"})
	g.play("b", 5, object{"team": "Blue"})
	g.Get("/api/leaderboard/snapshot/clans/alltime?team=blue").Ranks("1 b 5")
}

func TestALateVerdictDoesNotOverrideALaterScoreForTheDay(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6", stagetest.Screened)
	g := register(s.Client, "steps", object{"score_type": "cumulative", "parts": "days", "anticheat": object{"max_score": 1000}})
	yesterday := object{"part": s.Clock.Now().Add(-2 * day).Format(time.DateOnly)}
	refused := g.via(g.Admin()).send("a", 10_000, yesterday).Has(`{"status": "rejected"}`).Text("id")
	g.play("a", 100, yesterday)
	g.Admin().Put("/api/admin/anticheat/scores/"+refused+"/verdict", object{"verdict": "confirm"}).OK()
	g.read("").Ranks("1 a 100")
}
