package httpapi_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"ladder/stages/e2e/stagetest"
)

type (
	server = stagetest.Server
	object = stagetest.Object
)

const (
	quizAdmin = stagetest.QuizAdmin
	tech      = stagetest.Tech
	market    = stagetest.Market
	unplaced  = `{"status": "confirmed", "rank": null, "total": null, "percentile": null, "improved": null}`
)

// scenarios runs each on a round of its own, which is much quicker than a server of its own. They must
// leave the quiz's settings alone.
func scenarios(t *testing.T, all map[string]func(*testing.T, *stagetest.Client)) {
	stagetest.EachServer(t, "v2", func(t *testing.T, s *server) {
		for name, scenario := range all {
			t.Run(name, func(t *testing.T) { scenario(t, s.For(t)) })
			s.Admin().Post(quizAdmin+"/reset", nil).OK()
		}
	})
}

func TestRanking(t *testing.T) {
	scenarios(t, map[string]func(*testing.T, *stagetest.Client){
		"an empty board": func(_ *testing.T, c *stagetest.Client) {
			c.Board().Ranks().Has(`{"total": 0, "departments": [], "frozen": false}`)
			c.Me("Mei", tech).Fails(404, "not_ranked")
			c.Get("/api/stats").OK().Has(`{"participants": 0, "average": null, "median": null, "highest": null, "lowest": null, "departments": []}`)
		},
		"score, then time, then who came first": func(_ *testing.T, c *stagetest.Client) {
			c.Play("slow", 90, 50)
			for _, name := range []string{"m", "z", "a"} {
				c.Play(name, 90, 30)
			}
			c.Play("best", 91, 99).Has(`{"status": "confirmed", "rank": 1, "total": 5, "percentile": 80, "improved": true}`)
			c.Play("zero", 0, 0.001).Has(`{"rank": 6, "percentile": 0}`)
			c.Board().Ranks("1 best 91", "2 m 90", "3 z 90", "4 a 90", "5 slow 90", "6 zero 0")
		},
		"the best attempt is kept whole": func(_ *testing.T, c *stagetest.Client) {
			c.Play("A", 90, 50).Has(`{"rank": 1, "total": 1, "percentile": 0}`)
			c.Play("A", 90, 30).Has(`{"improved": true}`)
			c.Play("B", 80, 10)
			c.Play("B", 90, 50.25)
			c.Play("A", 70, 1).Has(`{"rank": 1, "total": 2, "improved": false}`)
			c.Play("A", 90, 30).Has(`{"improved": false}`)
			c.Board().Has(`{"total": 2, "entries": [
				{"name": "A", "score": 90, "time_spent": 30, "submitted_at": "2027-01-15T04:00:00Z"},
				{"name": "B", "score": 90, "time_spent": 50.25}]}`)
		},
		"spellings of a name are one player": func(t *testing.T, c *stagetest.Client) {
			id := c.Play(" Greta ", 10, 5).Text("user_id")
			assert.Equal(t, id, c.Play("greta", 30, 5).Text("user_id"))
			assert.Equal(t, id, c.Play("Ｇｒｅｔａ", 20, 5).Text("user_id"))
			c.Post("/api/scores", stagetest.Score("Greta", market, 5, 5)).OK()
			c.Board().Ranks("1 Greta 30", "2 Greta 5")
			c.Me("GRE\u200bTA", " "+tech).OK().Has(`{"user_id": %q, "score": 30}`, id)
		},
		"departments and statistics": checkDepartmentsAndStatistics,
		"pages": func(t *testing.T, c *stagetest.Client) {
			c.Import(sheetOf(60, "p")).OK()
			c.Get("/api/leaderboard?top=2&offset=1").Ranks("2 p58 58", "3 p57 57")
			c.Get("/api/leaderboard?offset=59").Ranks("60 p0 0")
			c.Get("/api/leaderboard?offset=60").Ranks().Has(`{"total": 60}`)
			c.Get("/api/leaderboard?offset=2147483647&top=1000").Ranks()
			assert.Len(t, c.Get("/api/leaderboard").List("entries"), 50)
		},
		"a receipt can be read again": func(_ *testing.T, c *stagetest.Client) {
			id := c.Play("A", 50, 5).Text("id")
			c.Play("B", 60, 5)
			c.Get("/api/scores/"+id).OK().Has(`{"id": %q, "status": "confirmed", "rank": 2, "total": 2}`, id)
			c.Get("/api/scores/"+id[:31]).Fails(404, "unknown_score")
			c.Get("/api/scores/x"+id).Fails(404, "unknown_score")
		},
		"a crowd behind one address": checkACrowd,
	})
}

// sheetOf returns a sheet in which players PREFIX0, PREFIX1 and so on score their number, modulo 101.
func sheetOf(players int, prefix string) []byte {
	sheet := []byte("name,department,score,time_spent\n")
	for i := range players {
		sheet = fmt.Appendf(sheet, "%s%d,%s,%d,10\n", prefix, i, tech, i%101)
	}
	return sheet
}

func checkDepartmentsAndStatistics(_ *testing.T, c *stagetest.Client) {
	c.Play("A", 1, 5)
	c.Play("A", 60, 5)
	c.Play("B", 80, 5)
	c.Post("/api/scores", stagetest.Score("C", market, 100, 5)).OK()
	c.Get("/api/stats").Has(`{"participants": 3, "average": 80, "median": 80}`)
	c.Post("/api/scores", stagetest.Score("D", market, 70, 5)).OK()

	departments := fmt.Sprintf(`[{"rank": 1, "name": %q, "participants": 2, "average": 85},
		{"rank": 2, "name": %q, "participants": 2, "average": 70}]`, market, tech)
	c.Get("/api/stats").Has(`{"participants": 4, "average": 77.5, "median": 75, "highest": 100, "lowest": 60, "departments": %s}`, departments)
	c.Get("/api/leaderboard?department="+url.QueryEscape(tech)).Ranks("1 B 80", "2 A 60").Has(`{"total": 2, "departments": %s}`, departments)
	c.Get("/api/leaderboard?department=").Ranks("1 C 100", "2 B 80", "3 D 70", "4 A 60")
	c.Get("/api/leaderboard?department=nowhere").Ranks().Has(`{"total": 0}`)
	c.Me("B", tech).OK().Has(`{"rank": 2, "score": 80, "total": 4, "percentile": 50, "department_rank": 1}`)
	c.Me("B", market).Fails(404, "not_ranked")
}

// together sends requests at once, and counts the replies by what summarise makes of them.
func together(t *testing.T, count int, send func(i int) (*stagetest.Reply, error), summarise func(*stagetest.Reply) string) map[string]int {
	replies := make([]*stagetest.Reply, count)
	var group errgroup.Group
	group.SetLimit(32)
	for i := range replies {
		group.Go(func() (err error) {
			replies[i], err = send(i)
			return err
		})
	}
	require.NoError(t, group.Wait())
	counts := map[string]int{}
	for _, reply := range replies {
		counts[summarise(reply)]++
	}
	return counts
}

func statusOf(reply *stagetest.Reply) string { return fmt.Sprint(reply.Status) }

func checkACrowd(t *testing.T, c *stagetest.Client) {
	const players = 350
	statuses := together(t, players, func(i int) (*stagetest.Reply, error) {
		return c.Try(http.MethodPost, "/api/scores", stagetest.Score(fmt.Sprint("p", i), tech, 100-i/4, 1+i))
	}, statusOf)
	assert.Equal(t, map[string]int{"200": players}, statuses)
	var want []string
	for i := range players {
		want = append(want, fmt.Sprintf("%d p%d %d", i+1, i, 100-i/4))
	}
	c.Board().Ranks(want...)
}

func TestARepeatedSubmissionCountsOnce(t *testing.T) {
	stagetest.EachServer(t, "v2", func(t *testing.T, s *server) {
		body := func(name string, score int) object {
			return object{"name": name, "department": tech, "score": score, "time_spent": 5, "submission_id": "once"}
		}
		ids := together(t, 16, func(int) (*stagetest.Reply, error) { return s.Try(http.MethodPost, "/api/scores", body("A", 50)) },
			func(reply *stagetest.Reply) string { return reply.OK().Text("id") })
		s.Post("/api/scores", body("B", 50)).OK()
		s.SetState("closed", true)
		s.Restart()

		again := s.Post("/api/scores", body("a", 99)).OK().Has(`{"rank": 1}`)
		assert.Equal(t, map[string]int{again.Text("id"): 16}, ids)
		assert.Equal(t, []string{"B 50", "A 50"}, s.Admin().Get(quizAdmin+"/scores").List("scores", "name", "score"))
		s.SetVoided(again.Text("id"), true)
		s.Post("/api/scores", body("A", 50)).Is(202).Has(`{"status": "voided", "rank": null}`)
		s.Get("/api/leaderboard/player?name=a&department="+tech).Has(`{"user_id": %q}`, again.Text("user_id"))

		assert.NotContains(t, string(s.Post("/api/scores", body("B", 50)).OK().Body), "past_round")
		s.Admin().Post(quizAdmin+"/reset", nil).OK()
		s.Post("/api/scores", body("B", 50)).Has(`{"status": "confirmed", "past_round": true, "rank": null}`)
		s.Board().Ranks()
	})
}

func TestSharedRanksAgreeInEveryView(t *testing.T) {
	stagetest.EachServer(t, "v2", func(t *testing.T, s *server) {
		s.Configure(`{"ties": "shared"}`)
		s.Play("A", 91, 5)
		s.Play("B", 90, 5)
		s.Play("D", 89, 5)
		s.Play("C", 90, 5).Has(`{"rank": 2, "percentile": 25}`)
		s.Board().Ranks("1 A 91", "2 B 90", "2 C 90", "4 D 89")
		s.Get("/api/leaderboard?offset=2").Ranks("2 C 90", "4 D 89")
		s.Me("C", tech).Has(`{"rank": 2, "department_rank": 2, "percentile": 25}`)
		assert.Contains(t, string(s.Admin().Get(quizAdmin+"/export").OK().Body), "\n2,C,")
		s.SetState("frozen", true)
		s.Play("E", 90, 5)
		s.Admin().Get(quizAdmin+"/standings?offset=3").Ranks("2 E 90", "5 D 89")
	})
}

func TestWithNoListAnyDepartmentWillDo(t *testing.T) {
	stagetest.EachServer(t, "v2", func(t *testing.T, s *server) {
		assert.Len(t, s.Get("/api/games").Value("games.0.departments"), 5)
		s.Configure(`{"departments": []}`)
		s.Post("/api/scores", stagetest.Score("a:b", "c", 30, 5)).OK()
		s.Post("/api/scores", stagetest.Score("a", "b:c", 20, 5)).OK()
		s.Post("/api/scores", stagetest.Score("x", "B:C", 10, 5)).OK()
		s.Post("/api/scores", `{"name": "loner", "score": 4, "time_spent": 5}`).OK()
		s.Board().Ranks("1 a:b 30", "2 a 20", "3 x 10", "4 loner 4")
		s.Get("/api/leaderboard?department=b:C").Ranks("1 a 20", "2 x 10")
		s.Me("loner", "").OK().Has(`{"rank": 4}`)
		s.Get("/api/stats").Has(`{"average": 16, "departments": [{"name": "c"}, {"name": "b:c", "participants": 2}]}`)
		s.Import("name,department,score\ny,Legal,1\n").OK().Has(`{"new_departments": []}`)
		s.Get("/api/games/quiz").Has(`{"departments": []}`)
	})
}
