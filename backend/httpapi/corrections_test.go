package httpapi_test

import (
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"ladder/stages/e2e/stagetest"
)

func TestCorrections(t *testing.T) {
	scenarios(t, map[string]func(*testing.T, *stagetest.Client){
		"voiding brings the previous best back": func(_ *testing.T, c *stagetest.Client) {
			low, high := c.Play("A", 60, 5).Text("id"), c.Play("A", 100, 5).Text("id")
			c.Play("B", 80, 5)
			for range 2 {
				c.SetVoided(high, true).Has(`{"id": %q, "score": 100, "status": "voided"}`, high)
			}
			c.Board().Ranks("1 B 80", "2 A 60")
			c.Get("/api/scores/" + high).Has(`{"status": "voided", "rank": null}`)
			c.SetVoided(low, true)
			c.Me("A", tech).Fails(404, "not_ranked")
			c.Get("/api/stats").Has(`{"participants": 1, "average": 80}`)
			c.SetVoided(high, false).Has(`{"status": "confirmed"}`)
			c.Board().Ranks("1 A 100", "2 B 80")
		},
		"a restored score has its old place in a tie": func(_ *testing.T, c *stagetest.Client) {
			first := c.Play("A", 50, 5).Text("id")
			c.SetVoided(first, true)
			c.Play("B", 50, 5)
			c.SetVoided(first, false)
			c.Board().Ranks("1 A 50", "2 B 50")
		},
		"a hidden player is in no public view": func(_ *testing.T, c *stagetest.Client) {
			leader := c.Post("/api/scores", stagetest.Score("A", market, 90, 5)).OK().Text("user_id")
			c.Play("B", 80, 5)
			c.SetHidden(leader, true).Has(`{"user_id": %q, "hidden": true}`, leader)
			c.Post("/api/scores", stagetest.Score("a", market, 95, 5)).OK().Has(unplaced)
			c.Board().Ranks("1 B 80").Has(`{"total": 1, "departments": [{"name": %q}]}`, tech)
			c.Get("/api/leaderboard?department=" + url.QueryEscape(market)).Ranks()
			c.Me("B", tech).Has(`{"rank": 1, "total": 1}`)
			c.Me("A", market).Fails(404, "not_ranked")
			c.Get("/api/stats").Has(`{"participants": 1, "average": 80, "highest": 80}`)
			c.Admin().Get(quizAdmin+"/hidden").Has(`{"players": [{"user_id": %q, "name": "A"}]}`, leader)
			c.SetHidden(leader, false)
			c.Board().Ranks("1 A 95", "2 B 80")
			c.Admin().Get(quizAdmin + "/hidden").Has(`{"players": []}`)
		},
		"attempts are found by player or name": func(t *testing.T, c *stagetest.Client) {
			first := c.Play("Mei Lin", 10, 5)
			c.Admin().Post(quizAdmin+"/scores", stagetest.Score("mei lin", tech, 20, 5)).OK().Has(`{"rank": 1}`)
			c.Import("name,score\n100% Omar,30\n").OK()
			c.SetVoided(first.Text("id"), true)
			c.SetHidden(first.Text("user_id"), true)
			mei1, mei2, omar := "10 voided true player", "20 confirmed true organiser", "30 confirmed false import"
			for query, want := range map[string][]string{
				"user_id=" + first.Text("user_id"): {mei1, mei2}, "": {omar, mei2, mei1}, "limit=1": {omar},
				"q=EI+L": {mei2, mei1}, "q=%25": {omar}, "q=zz": {}, "user_id=nobody": {},
				"q=lin&user_id=" + first.Text("user_id"): {mei1, mei2}, "q=omar&user_id=" + first.Text("user_id"): {},
			} {
				assert.Equal(t, want, c.Admin().Get(quizAdmin+"/scores?"+query).OK().List("scores", "score", "status", "hidden", "source"), query)
			}
			next := c.Admin().Get(quizAdmin + "/scores?limit=2").OK().Text("next")
			older := c.Admin().Get(quizAdmin + "/scores?limit=1&before=" + next).Has(`{"scores": [{"score": 10}]}`)
			assert.Equal(t, "-", older.Text("next"), "the last page")
			c.Admin().Get(quizAdmin + "/scores?before=1").Has(`{"scores": []}`)
			for query, want := range map[string]string{
				"q=m&top=1":          `{"players": [{"name": "mei lin"}], "more": true}`,
				"q=m&top=1&offset=1": `{"players": [{"name": "100% Omar"}], "more": false}`,
				"q=zz":               `{"players": [], "more": false}`,
			} {
				c.Admin().Get(quizAdmin+"/players?"+query).Has("%s", want)
			}
		},
		"a freeze gives nothing away":   checkAFreezeGivesNothingAway,
		"corrections show under freeze": checkCorrectionsUnderAFreeze,
	})
}

func checkAFreezeGivesNothingAway(t *testing.T, c *stagetest.Client) {
	early := c.Play("A", 80, 5).Text("id")
	c.Play("C", 10, 5)
	c.SetState("frozen", true).Has(`{"frozen": true, "closed": false, "status": "open"}`)
	publicViews := func() (bodies []string) {
		for _, path := range []string{
			"/api/leaderboard", "/api/leaderboard?offset=2", "/api/leaderboard?department=" + url.QueryEscape(market),
			"/api/stats", "/api/games", "/api/games/quiz/podium", "/api/scores/" + early,
		} {
			bodies = append(bodies, c.Get(path).OK().String())
		}
		return append(bodies, c.Me("A", tech).String(), c.Me("B", market).String(), c.Me("C", tech).String())
	}
	before := publicViews()

	held := c.Post("/api/scores", stagetest.Score("B", market, 99, 5)).OK().Has(unplaced).Text("id")
	c.Play("C", 90, 5).Has(unplaced)
	c.Admin().Post(quizAdmin+"/scores", stagetest.Score("D", tech, 85, 5)).OK().Has(unplaced)
	c.Import("name,score\nE,1\n").OK()
	c.SetState("frozen", true)
	c.Get("/api/scores/" + held).Has(unplaced)
	assert.Equal(t, before, publicViews())
	c.Board().Ranks("1 A 80", "2 C 10").Has(`{"frozen": true}`)

	truth := []string{"1 B 99", "2 C 90", "3 D 85", "4 A 80", "5 E 1"}
	c.Admin().Get(quizAdmin + "/standings").Ranks(truth...).Has(`{"total": 5}`)
	assert.Regexp(t, `(?s)\n1,B,.*\n4,A,`, string(c.Admin().Get(quizAdmin+"/export").OK().Body))
	c.SetState("frozen", false)
	c.Board().Ranks(truth...).Has(`{"frozen": false}`)
	c.Get("/api/scores/" + held).Has(`{"rank": 1, "total": 5}`)
}

func checkCorrectionsUnderAFreeze(_ *testing.T, c *stagetest.Client) {
	c.Play("A", 60, 5)
	typo, rude := c.Play("A", 100, 5).Text("id"), c.Play("rude", 70, 5).Text("user_id")
	c.SetState("frozen", true)
	c.Play("A", 90, 5)
	late := c.Play("late", 95, 5).Text("user_id")
	c.SetVoided(typo, true)
	c.SetHidden(rude, true)
	c.SetHidden(late, true)
	c.SetHidden(late, false)
	c.Board().Ranks("1 A 60")
	c.Admin().Get(quizAdmin+"/standings").Ranks("1 late 95", "2 A 90")
}

func TestEachChangeIsLoggedOnce(t *testing.T) {
	stagetest.EachServer(t, "v2", func(t *testing.T, s *server) {
		score := s.Admin().Post(quizAdmin+"/scores", stagetest.Score("A", tech, 0, 5)).OK()
		s.Play("B", 1, 5)
		s.Clock.Advance(time.Hour)
		for _, on := range []bool{true, true, false, false} {
			s.SetVoided(score.Text("id"), on)
			s.SetHidden(score.Text("user_id"), on)
			s.SetState("frozen", on)
			s.SetState("closed", on)
			s.Configure(`{"game_name": "Finals", "prizes": 3}`)
			s.Import("name,score\nC,1\nD,2\n").OK()
		}
		changes := s.Admin().Get(quizAdmin + "/changes").OK()
		assert.Equal(t, []string{
			"reopen - - - -", "unfreeze - - - -", "unhide A - - -", "restore A 0 - -", "import - - 2 -", "settings - - - [game_name]",
			"close - - - -", "freeze - - - -", "hide A - - -", "void A 0 - -", "entry A 0 - -", "create - - - -",
		}, changes.List("changes", "kind", "name", "score", "count", "fields"))
		s.Admin().Get(quizAdmin + "/changes?limit=2&before=" + changes.Text("changes.8.seq")).
			Has(`{"changes": [{"kind": "void", "at": "2027-01-15T05:00:00Z"}, {"kind": "entry", "at": "2027-01-15T04:00:00Z"}]}`)
		s.Admin().Get(quizAdmin + "/changes?before=1").Has(`{"changes": []}`)
	})
}
