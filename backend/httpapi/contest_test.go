package httpapi_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"ladder/stages/e2e/stagetest"
)

var aScore = stagetest.Score("A", tech, 50, 5)

func TestScoresAreTakenOnlyWhileOpen(t *testing.T) {
	stagetest.EachServer(t, "v2", func(_ *testing.T, s *server) {
		s.Configure(`{"opens_at": "2027-01-15T13:00:00+08:00", "closes_at": "2027-01-15T06:00:00Z"}`).Has(`{"status": "upcoming"}`)
		s.Clock.Advance(time.Hour - time.Millisecond)
		s.Post("/api/scores", aScore).Fails(409, "not_open")
		s.Clock.Advance(time.Millisecond)
		s.Play("first", 10, 5)
		s.SetState("closed", true).Has(`{"status": "closed", "frozen": false}`)
		s.Post("/api/scores", aScore).Fails(409, "closed")
		s.SetState("closed", false)
		s.Clock.Advance(time.Hour - time.Millisecond)
		s.Play("last", 20, 5)
		s.Clock.Advance(time.Millisecond)
		s.Post("/api/scores", aScore).Fails(409, "closed")
		s.Get("/api/games").Has(`{"now": "2027-01-15T06:00:00Z", "games": [{"status": "closed", "closed": false}]}`)

		s.Admin().Post(quizAdmin+"/scores", stagetest.Score("entered", tech, 30, 5)).OK()
		s.Import("name,score\nimported,40\n").OK()
		s.Configure(`{"closes_at": null}`).Has(`{"status": "open", "opens_at": "2027-01-15T05:00:00Z", "closes_at": null}`)
		s.Post("/api/scores", aScore).OK()
		s.Board().Ranks("1 A 50", "2 imported 40", "3 entered 30", "4 last 20", "5 first 10")
	})
}

func TestTheAttemptCapHoldsUnderARush(t *testing.T) {
	stagetest.EachServer(t, "v2", func(t *testing.T, s *server) {
		first := s.Post("/api/scores", aScore).OK().Text("id")
		s.Configure(`{"max_attempts": 3}`)
		statuses := together(t, 12, func(int) (*stagetest.Reply, error) { return s.Try(http.MethodPost, "/api/scores", aScore) }, statusOf)
		assert.Equal(t, map[string]int{"200": 2, "409": 10}, statuses)
		s.Play("B", 1, 5)
		s.SetVoided(first, true)
		s.Post("/api/scores", aScore).OK()
		s.Restart()
		s.Post("/api/scores", stagetest.Score(" a", tech, 99, 5)).Fails(409, "attempts_used")
		s.Admin().Post(quizAdmin+"/scores", aScore).OK()
		s.Admin().Post(quizAdmin+"/reset", nil).OK()
		s.Post("/api/scores", aScore).OK()
	})
}

func TestOnlyTheOrganiserOrTheRosterMaySubmit(t *testing.T) {
	stagetest.EachServer(t, "v2", func(t *testing.T, s *server) {
		const roster, invitation = quizAdmin + "/roster", "/api/games/quiz/invitation"
		admin := s.Admin()
		admin.Put(roster+"?dry_run=true", "name\nNobody\n").OK().Has(`{"people": [{"name": "Nobody"}]}`)
		admin.Put(roster, "name,department\nMei,Legal\n,Legal\n").Fails(400, "invalid_rows").Has(`{"error": {"rows": [{"line": 3}]}}`)
		admin.Get(roster).Has(`{"people": []}`)
		links := admin.Put(roster, "name,department\nMei,Legal\nOmar,\nMEI,legal\n").OK().List("people", "link")
		assert.Len(t, links, 2)
		assert.Contains(t, string(admin.Get(roster+"?format=csv").OK().Body), links[1])
		holder := func(link string) *stagetest.Client { return s.As(strings.TrimPrefix(link, s.URL()+"/#invitation=")) }
		mei, omar := holder(links[0]), holder(links[1])

		s.Configure(`{"submit": "server"}`)
		s.Post("/api/scores", aScore).Fails(401, "organiser_only")
		mei.Post("/api/scores", aScore).Fails(401, "organiser_only")
		admin.Post("/api/scores", aScore).OK()

		s.Configure(`{"submit": "roster"}`)
		s.Post("/api/scores", stagetest.Score("Mei", "Legal", 100, 5)).Fails(401, "roster_only")
		s.As("inv_madeup").Post("/api/scores", aScore).Fails(401, "unauthorized")
		mei.Get(invitation).OK().Has(`{"name": "Mei", "department": "Legal"}`)
		mei.Get(roster).Fails(401, "unauthorized")
		mei.Post("/api/scores", stagetest.Score("Omar", "", 70, 5)).OK()
		omar.Post("/api/scores", `{"score": 60, "time_spent": 5}`).OK()
		s.Board().Ranks("1 Mei 70", "2 Omar 60", "3 A 50")

		admin.Put(roster, "name,department\nPia,\nMei,Legal\n").OK()
		for range 2 {
			added := admin.Patch(roster, "name\nRaj\nmei\n").OK()
			assert.Equal(t, []string{"Pia", "Mei", "Raj"}, added.List("people", "name"))
			assert.Equal(t, links[0], added.Text("people.1.link"))
		}
		admin.Post(quizAdmin+"/reset", nil).OK().Has(`{"submit": "roster"}`)
		s.Restart()
		mei.Post("/api/scores", aScore).OK()
		omar.Post("/api/scores", aScore).Fails(401, "unauthorized")
		omar.Get(invitation).Fails(401, "unauthorized")
	})
}

func TestTheFinish(t *testing.T) {
	const podium = "/api/games/quiz/podium"
	reveal := func(c *stagetest.Client, places int) *stagetest.Reply {
		return c.Admin().Put(quizAdmin+"/podium", object{"shown": true, "revealed": places})
	}
	scenarios(t, map[string]func(*testing.T, *stagetest.Client){
		"the podium shows the truth, a place at a time": func(_ *testing.T, c *stagetest.Client) {
			c.Import(sheetOf(3, "p")).OK()
			c.SetState("frozen", true)
			c.Play("held", 99, 5)
			reveal(c, 3).Fails(409, "not_closed")
			c.SetState("closed", true)
			places := []string{"1 held 99", "2 p2 2", "3 p1 1"}
			for revealed := range 4 {
				reveal(c, revealed).OK()
				c.Get(podium).Ranks(places[3-revealed:]...).Has(`{"shown": true, "revealed": %d}`, revealed)
			}
			c.SetState("closed", false)
			c.Get(podium).Ranks().Has(`{"shown": false, "revealed": 0}`)
		},
		"a place that nobody holds is absent": func(_ *testing.T, c *stagetest.Client) {
			c.Import(sheetOf(2, "p")).OK()
			c.SetState("closed", true)
			reveal(c, 1).OK()
			c.Get(podium).Ranks()
			reveal(c, 2).OK()
			c.Get(podium).Ranks("2 p0 0")
		},
		"a tie at the prize cut-off is pointed out": func(_ *testing.T, c *stagetest.Client) {
			c.Import("name,score,time_spent\nA,90,5\nB,80,5\nC,80,6\nZ,70,5\n").OK()
			c.Admin().Get(quizAdmin + "/standings").Has(`{"tie": null}`)
			c.Play("E", 80, 7)
			c.Admin().Get(quizAdmin + "/standings?top=1").
				Has(`{"tie": {"decided_by": "time_spent", "entries": [{"name": "B"}, {"name": "C"}, {"name": "E", "rank": 4}]}}`)
			c.SetState("frozen", true)
			c.Play("D", 80, 6)
			c.Admin().Get(quizAdmin + "/standings").Has(`{"tie": {"decided_by": "submitted_at", "entries": [{}, {"name": "C"}, {"name": "D"}, {}]}}`)
		},
	})
}

func TestANewRoundKeepsTheOldOneExportable(t *testing.T) {
	stagetest.EachServer(t, "v2", func(t *testing.T, s *server) {
		admin := s.Admin()
		s.Configure(`{"game_name": "Heats", "closes_at": "2027-01-15T04:30:00Z"}`)
		old := s.Play("A", 90, 5)
		s.SetHidden(old.Text("user_id"), true)
		s.SetState("frozen", true)
		s.Play("held", 70, 5)
		s.Clock.Advance(time.Hour)
		admin.Put(quizAdmin+"/podium", `{"shown": true, "revealed": 1}`).OK()
		heats := admin.Get(quizAdmin + "/export").OK().Body

		admin.Post(quizAdmin+"/reset", nil).OK().
			Has(`{"round": 2, "game_name": "Heats", "status": "open", "frozen": false, "closes_at": null, "podium": {"shown": false}}`)
		s.Board().Ranks().Has(`{"departments": []}`)
		s.Play("a", 10, 5).Has(`{"rank": 1, "total": 1, "improved": true}`)
		s.Restart()
		s.Board().Ranks("1 a 10")
		s.Get("/api/scores/" + old.Text("id")).Has(unplaced)
		admin.Delete("/api/admin/scores/"+old.Text("id")).Fails(409, "past_round")
		admin.Get(quizAdmin + "/rounds").Has(`{"rounds": [
			{"round": 1, "started_at": "2027-01-15T04:00:00Z", "ended_at": "2027-01-15T05:00:00Z"}, {"round": 2, "ended_at": null}]}`)
		again := admin.Get(quizAdmin + "/export?round=1").OK()
		assert.Equal(t, string(heats), string(again.Body))
		assert.Contains(t, string(heats), "\n1,held,")
		assert.Equal(t, "attachment; filename=quiz-round-1.csv", again.Header.Get("Content-Disposition"))
	})
}

func TestANewRoundKeepsOnlyTheTimesThatAreAheadAndABlankZoneIsTheServers(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2", stagetest.Settings{"timezone": "Europe/Paris"})
	s.Configure(`{"opens_at": "2027-01-15T05:00:00Z", "closes_at": "2027-01-15T06:00:00Z", "timezone": "UTC"}`)
	for _, times := range []string{
		`{"opens_at": "2027-01-15T05:00:00Z", "closes_at": "2027-01-15T06:00:00Z"}`,
		`{"opens_at": null, "closes_at": "2027-01-15T06:00:00Z"}`,
		`{"opens_at": null, "closes_at": null}`,
	} {
		s.Admin().Post(quizAdmin+"/reset", nil).OK().Has("%s", times)
		s.Clock.Advance(time.Hour)
	}
	s.Configure(`{"timezone": ""}`).Has(`{"timezone": "Europe/Paris"}`)
}
