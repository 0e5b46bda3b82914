package screening_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/auth"
	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

func signUp(c *client, name string) (string, *client) {
	user := c.Post("/api/users", object{"name": name}).Is(http.StatusCreated)
	return user.Text("user_id"), c.As(user.Text("token"))
}

func TestAnAppealThatWinsLandsOnTheDayItWasPlayed(t *testing.T) {
	s := start(t)
	g := register(s.Client, "g", object{"submit": "player"})
	_, ada := signUp(s.Client, "Ada")
	id := stopped(ada.Post(g.path("/scores?wait=true"), merged(object{"score": 90}, scripted)), "rejected", "instant_answers")
	s.Clock.Advance(24 * time.Hour)
	appeal(ada, id).OK().Has(`{"status": "appealed", "reason_code": "instant_answers"}`)
	appeal(ada, id).Fails(409, "already_appealed")
	s.Admin().Get(review + "/suspicious").Has(`{"total": 1, "scores": [{"name": "Ada", "status": "appealed", "stage": 3,
		"appeal": {"message": "I am just quick"}, "evidence": {"answers": 10, "slowest_seconds": 0.1}}]}`)

	s.Admin().Put(review+"/scores/"+id+"/verdict", `{"verdict": "confirm", "note": "saw the video"}`).OK().
		Has(`{"status": "confirmed", "note": "saw the video", "stage": 3}`)
	assert.NotContains(t, string(receipt(ada, id).Has(`{"status": "confirmed", "rank": 1}`).Body), "video")
	s.Get(g.path("/leaderboard?dimension=daily&date=2027-01-15")).Ranks("1 Ada 90")
	s.Get(g.path("/leaderboard?dimension=daily")).Ranks()

	const figures = `{"screened": 1, "rejected": 1, "appeals": 1, "overturned": 1, "appeal_rate": 1, "waiting": 0}`
	stats(s.Client).Has(figures)
	backendtest.Until(t, "the sweep has counted it all", func() bool {
		return count(t, s.Deployment, "SELECT coalesce(sum(overturned), 0) FROM screening_cursors") == 1
	})
	stats(s.Client).Has(figures)
}

func TestOnlyWhoeverMaySubmitForAPlayerMayAppeal(t *testing.T) {
	s := start(t)
	closed, open := register(s.Client, "closed"), register(s.Client, "open", object{"submit": "open"})
	adaID, ada := signUp(s.Client, "Ada")
	_, bo := signUp(s.Client, "Bo")
	reject := func(g game, userID string) string {
		return stopped(g.play(userID, 1, scripted), "rejected", "instant_answers")
	}

	id := reject(closed, adaID)
	appeal(s.Client, id).Is(401)
	appeal(ada, id).Is(403)
	appeal(s.As(s.App.Secrets()["server_key"]), id).OK()

	id = reject(open, adaID)
	appeal(s.Client, id).Fails(401, "registered_user")
	appeal(bo, id).Is(403)
	for _, message := range []string{" ", "nul\x00", strings.Repeat("长", 1001)} {
		ada.Post("/api/scores/"+id+"/appeal", object{"message": message}).Is(400)
	}
	appeal(ada, id).OK()
	appeal(s.Client, reject(open, "guest")).OK()
	appeal(s.Client, strings.Repeat("0", 32)).Fails(404, "unknown_score")

	links := s.Admin().Put(stagetest.QuizAdmin+"/roster", "name\nMei\nLin\n").OK().List("people", "link")
	invitee := func(i int) *client {
		_, token, _ := strings.Cut(links[i], "#invitation=")
		return s.As(token)
	}
	s.Configure(`{"submit": "roster"}`)
	id = stopped(invitee(0).Post("/api/scores", `{"score": 100, "time_spent": 0.1}`), "rejected", "implausible_time")
	appeal(invitee(1), id).Is(403)
	appeal(invitee(0), id).OK()
}

func TestAVerdictCanBeRepeatedAndReversed(t *testing.T) {
	s := start(t)
	g := register(s.Client, "g", object{"score_type": "cumulative"})
	g.play("ada", 1).OK()
	id := stopped(g.play("ada", 10, scripted), "rejected", "instant_answers")
	for range 2 {
		for range 2 {
			rule(s.Client, id, "confirm").OK().Has(`{"status": "confirmed"}`)
			g.board().Ranks("1 ada 11")
		}
		for range 2 {
			rule(s.Client, id, "reject").OK()
			receipt(s.Client, id).Has(`{"status": "rejected", "reason_code": "admin_rejected", "appealable": true}`)
			g.board().Ranks("1 ada 1")
		}
	}
	const latestAttempt, latestChange = "/api/admin/games/g/scores?limit=1", "/api/admin/games/g/changes?limit=1"
	s.Admin().Get(latestAttempt).Has(`{"scores": [{"status": "voided", "verdict": "rejected"}]}`)
	s.Admin().Get(latestChange).Has(`{"changes": [{"kind": "void", "verdict": "rejected"}]}`)
	s.Admin().Post("/api/admin/scores/"+id+"/restore?seen=score_status:voided", nil).Fails(409, "changed")
	rule(s.Client, id, "maybe").Fails(400, "invalid_value")

	appeal(s.Admin(), id).OK()
	verdict := review + "/scores/" + id + "/verdict?seen=score_status:"
	s.Admin().Put(verdict+"rejected", `{"verdict": "confirm"}`).Fails(409, "changed")
	s.Admin().Put(verdict+"appealed", `{"verdict": "reject"}`).OK()
	s.Admin().Put(verdict+"appealed", `{"verdict": "confirm"}`).Fails(409, "changed")
	appeal(s.Admin(), id).Fails(409, "already_appealed")
	s.Admin().Get(review+"/suspicious?status=rejected").Has(`{"total": 1, "scores": [{"id": %q}]}`, id)

	rule(s.Client, id, "confirm").OK()
	s.SetVoided(id, true)
	receipt(s.Client, id).Has(`{"status": "voided"}`)
	assert.Nil(t, s.Admin().Get(latestAttempt).Has(`{"scores": [{"status": "voided"}]}`).Value("scores.0.verdict"))
	assert.Nil(t, s.Admin().Get(latestChange).Has(`{"changes": [{"kind": "void"}]}`).Value("changes.0.verdict"))
	rule(s.Client, id, "confirm").OK()
	g.board().Ranks("1 ada 11")
}

func TestRestoringARejectedScoreClosesItsCase(t *testing.T) {
	s := start(t)
	g := register(s.Client, "g")
	id := g.play("ada", 7).OK().Text("id")
	rule(s.Client, id, "reject").OK()
	appeal(s.Admin(), id).OK()
	s.As(s.NewKey(auth.RoleScorekeeper)).Post("/api/admin/scores/"+id+"/restore", nil).Fails(403, "forbidden")
	s.SetVoided(id, false)
	g.board().Ranks("1 ada 7")
	s.Admin().Get(review + "/suspicious").Has(`{"total": 0}`)
	stats(s.Client).Has(`{"waiting": 0, "overturned": 1}`)
}

func TestAHeldScoreNeverCountsInTheNextRound(t *testing.T) {
	s := start(t)
	g := register(s.Client, "g")
	held := stopped(g.play("ada", 1, metronome), "suspicious", "uniform_answers")
	rejected := stopped(g.play("bo", 1, scripted), "rejected", "instant_answers")
	g.reset()
	receipt(s.Client, held).Has(`{"status": "rejected", "reason_code": "round_over"}`)
	rule(s.Client, held, "confirm").Fails(409, "past_round")
	appeal(s.Admin(), rejected).Fails(409, "past_round")
	s.Admin().Get(review + "/suspicious").Has(`{"total": 0}`)
	g.board().Ranks()
}

func TestErasureScrubsSummariesAndAppeals(t *testing.T) {
	s := start(t)
	id := stopped(register(s.Client, "g").play("eve", 1, scripted, object{"name": "Eve"}), "rejected", "instant_answers")
	appeal(s.Admin(), id).OK()
	const traces = `SELECT count(*) FROM records r WHERE r::text ~* '\meve\M|just quick|correct'`
	require.Equal(t, 3, count(t, s.Deployment, traces))
	s.Admin().Delete("/api/users/eve").OK()
	assert.Zero(t, count(t, s.Deployment, traces))
	rule(s.Client, id, "confirm").Fails(404, "unknown_score")
	s.Admin().Get(review + "/suspicious").Has(`{"total": 0, "scores": []}`)
}

func TestTheAdminHearsOfAnotherInstancesVerdict(t *testing.T) {
	s := start(t)
	other := s.Sibling() // with a private broker of its own
	first := s.Admin().Get(review + "/notices").Has(`{"waiting": 0, "scores": []}`).Text("version")
	heard := make(chan *reply, 1)
	go func() {
		notices, _ := s.Admin().Try(http.MethodGet, review+"/notices?after="+first, nil)
		heard <- notices
	}()
	id := stopped(other.Post("/api/scores", merged(stagetest.Score("Bot", stagetest.Tech, 100, 50), metronome)), "suspicious", "uniform_answers")
	notices := <-heard
	require.NotNil(t, notices)
	if notices.Text("version") == first { // its wait was over first
		notices = s.Admin().Get(review + "/notices?after=" + first)
	}
	notices.Has(`{"waiting": 1, "scores": [{"id": %q, "status": "suspicious"}]}`, id)
}

func TestTheOrganiserFindsScoresThatScreeningStopped(t *testing.T) {
	s := start(t)
	g := register(s.Client, "g")
	attempts := func(query string) []string {
		return s.Admin().Get("/api/admin/games/g/scores?"+query).OK().List("scores", "score", "status")
	}
	g.play("ada", 1, human).OK()
	rejected := stopped(g.play("ada", 2, scripted), "rejected", "instant_answers")
	held := g.play("ada", 3, metronome).Has(`{"status": "suspicious"}`).Text("id")
	g.play("bo", 4, human).OK()
	appeal(s.Admin(), stopped(g.play("cy", 5, scripted), "rejected", "instant_answers")).OK()

	assert.Equal(t, []string{"1 confirmed", "2 rejected", "3 suspicious"}, attempts("user_id=ada"))
	assert.Equal(t, []string{"3 suspicious", "2 rejected"}, attempts("q=AD&limit=2"))
	newest := []string{"5 appealed", "4 confirmed", "3 suspicious", "2 rejected", "1 confirmed"}
	for i := range newest {
		assert.Equal(t, newest[:i+1], attempts(fmt.Sprint("limit=", i+1)))
	}
	assert.Contains(t, s.Admin().Delete("/api/admin/scores/"+held).Fails(409, "not_confirmed").Text("error.message"), "suspicious")
	s.Admin().Post("/api/admin/scores/"+rejected+"/restore", nil).Fails(409, "not_confirmed")

	rule(s.Client, held, "confirm").OK()
	s.SetVoided(held, true)
	assert.Equal(t, []string{"1 confirmed", "2 rejected", "3 voided"}, attempts("user_id=ada"))
	g.reset()
	assert.Empty(t, attempts(""))
	s.Admin().Delete("/api/admin/scores/"+rejected).Fails(409, "past_round")
}
