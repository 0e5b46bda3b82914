package signin_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

const steps = "/api/games/steps"

func play(who *stagetest.Client, score int) *stagetest.Reply {
	return who.Post("/api/scores", object{"score": score, "time_spent": 30})
}

func walk(who *stagetest.Client, score int) *stagetest.Reply {
	return who.Post(steps+"/scores?wait=true", object{"score": score})
}

func (c *company) shows(board string, rows ...string) {
	c.t.Helper()
	assert.Equal(c.t, rows, c.Admin().Get(board).OK().List("entries", "user_id", "name", "department", "score"))
}

func (c *company) quizShows(rows ...string) {
	c.t.Helper()
	c.shows(stagetest.QuizAdmin+"/standings", rows...)
}

func (c *company) registerSteps(settings object) {
	settings["game_id"], settings["game_name"] = "steps", "Steps"
	c.Admin().Post("/api/admin/leaderboards", settings).Is(201)
}

func TestStaffPlayTheQuizAsThemselves(t *testing.T) {
	t.Parallel()
	c := start(t, "v2")
	first, namesake := c.signIn(ann()), c.signIn(person("E2", "Ann Lee", "Sales"))
	admin := c.signIn(person("E3", "Bo", stagetest.Tech, adminGroup))
	asAnother := object{"user_id": "E9", "name": "Somebody", "department": stagetest.Market, "score": 70, "time_spent": 30}
	play(first, 90).OK()
	play(namesake, 80).OK()
	admin.Post("/api/scores", asAnother).OK()
	first.Post("/api/scores", asAnother).OK().Has(`{"user_id": "E1"}`)
	c.quizShows("E1 Ann Lee Sales 90", "E2 Ann Lee Sales 80", "E3 Bo 技术部 70")

	admin.Post(stagetest.QuizAdmin+"/scores", asAnother).OK().Has(`{"user_id": "E9"}`)
	play(c.signIn(person("E1", "Ann Park", "Legal")), 10).OK()
	for range 2 {
		c.quizShows("E1 Ann Park Legal 90", "E2 Ann Lee Sales 80", "E3 Bo 技术部 70", "E9 Somebody 市场部 70")
		c.Me("Ann Park", "Legal").Has(`{"user_id": "E1"}`)
		c.Restart()
	}

	c.Admin().Put(stagetest.QuizAdmin+"/players/E2", object{"name": "Ann Lee (2)"}).OK()
	play(namesake, 85).OK()
	c.Me("Ann Lee (2)", "Sales").Has(`{"user_id": "E2", "score": 85}`)
}

func TestAStrangerCannotScoreAsStaff(t *testing.T) {
	t.Parallel()
	c := start(t, "v2")
	typedID := c.Play("Bobby", 10, 30).Text("user_id")
	play(c.signIn(person("E3", "Bo", stagetest.Tech)), 70).OK()
	c.Admin().Put(stagetest.QuizAdmin+"/players/"+typedID, object{"merge_into": "E3"}).OK()
	for range 2 {
		for _, who := range []object{{"name": "bo"}, {"name": "Bo", "user_id": "E3"}, {"name": "Bobby"}} {
			who["department"], who["score"], who["time_spent"] = stagetest.Tech, 100, 30
			c.Post("/api/scores", who).Fails(401, "registered_user")
		}
		c.Restart()
	}
	c.quizShows("E3 Bo 技术部 70")
	c.Admin().Post(stagetest.QuizAdmin+"/scores", stagetest.Score("Bo", stagetest.Tech, 75, 30)).OK()
	c.quizShows("E3 Bo 技术部 75")
}

func TestTheQuizSaysWhichStaffMayPlay(t *testing.T) {
	t.Parallel()
	c := start(t, "v2")
	listed, admin := c.signIn(ann()), c.signIn(person("E3", "Bo", "IT", adminGroup))

	c.Configure(object{"submit": "player", "max_attempts": 1})
	c.Post("/api/scores", stagetest.Score("Mei", stagetest.Tech, 90, 30)).Fails(401, "unauthorized")
	play(admin, 60).OK()
	play(c.signIn(person("E3", "Bo Again", "IT")), 70).Fails(409, "attempts_used")

	c.Admin().Put(stagetest.QuizAdmin+"/roster", "user_id,name,department,team\nE1,A. Lee,Shop,Owls\n").OK()
	c.Configure(object{"submit": "roster", "max_attempts": 0})
	play(admin, 70).Fails(403, "not_on_roster")
	listed.Post("/api/scores", object{"score": 80, "time_spent": 30, "team": "Foxes"}).OK()
	c.quizShows("E1 Ann Lee Sales 80", "E3 Bo IT 60")
	c.Get("/api/leaderboard/me?user_id=E1").Has(`{"team": "Owls"}`)

	c.Configure(object{"submit": "server"})
	play(admin, 100).Fails(403, "forbidden")
}

func TestStaffAreUsersOnceThereAreAny(t *testing.T) {
	t.Parallel()
	c := start(t, "v2")
	early := c.signIn(person("E2", "Bo", "IT"))
	play(early, 50).OK()
	c.Flip("v4")
	c.Get("/api/capabilities").Has(`{"signup": false}`)
	c.Post("/api/users", object{"name": "Ann Lee"}).Fails(403, "signup_closed")
	c.registerSteps(object{"submit": "player", "departments": []string{"IT"}})

	staff := c.signIn(ann())
	staff.Get("/api/users/E1").Has(`{"name": "Ann Lee"}`)
	staff.Put("/api/users/E1", object{"name": "Champion"}).Fails(403, "forbidden")
	staff.Put("/api/users/E1", object{"region_id": "tibet"}).OK()
	staff.Post("/api/users/E1/token", nil).Fails(403, "forbidden")
	staff.Post("/api/users/E1/recovery-code", nil).Fails(403, "forbidden")
	c.Admin().Post("/api/users/E1/recovery-code", nil).Fails(403, "work_account")
	staff.Post(steps+"/scores?wait=true", object{"user_id": "E2", "name": "Champion", "department": "IT", "score": 9}).OK()
	walk(early, 9).Fails(401, "unauthorized") // no erasure could end that token
	c.signIn(person("E1", "Ann Park", "Sales"))
	again := c.signIn(person("E2", "Bo", "IT"))
	walk(again, 8).OK()
	play(again, 60).OK().Has(`{"user_id": "E2"}`)
	early.Get("/api/users/E2").Fails(401, "unauthorized")
	c.shows(steps+"/leaderboard", "E1 Ann Park Sales 9", "E2 Bo IT 8")

	admin := c.signIn(person("E3", "Cy", "IT", adminGroup))
	admin.Post(steps+"/scores?wait=true", object{"user_id": "E1", "score": 2}).OK().Has(`{"user_id": "E3"}`)
	admin.Post(steps+"/scores/batch?wait=true", object{"scores": []object{{"user_id": "E1", "score": 1}}}).OK().Has(`{"receipts": [{"user_id": "E1"}]}`)

	c.Admin().Put("/api/users/E2", object{"banned": true}).OK()
	play(c.signIn(person("E2", "Bo Renamed", "IT")), 99).Fails(403, "banned")

	c.Admin().Put("/api/users/p1", object{"name": "Mei"}).OK()
	player := c.As(c.Admin().Post("/api/users/p1/token", nil).OK().Text("token"))
	c.Configure(object{"submit": "player"})
	player.Post("/api/scores", stagetest.Score("Anyone", stagetest.Tech, 90, 30)).Fails(403, "forbidden")
}

func TestAnyInstanceFinishesASignInAndAnErasureEndsItOnAll(t *testing.T) {
	t.Parallel()
	c := start(t, "v5")
	other := c.Sibling()
	c.registerSteps(object{"submit": "player", "visibility": "private"})
	b := c.browser(t)
	token := b.get(other.URL() + b.begin("/", person("E3", "Cy", "IT", adminGroup)).RequestURI()).token()
	here, there := c.As(token), other.As(token)
	walk(here, 5).OK()
	there.Get(steps + "/leaderboard").OK()

	c.Admin().Delete("/api/users/E3").OK()
	here.Get("/api/admin/leaderboards").Fails(401, "unauthorized")
	walk(there, 6).Fails(401, "unauthorized")
	play(there, 6).Fails(401, "unauthorized")
	backendtest.Until(t, "the other instance knows", func() bool { return there.Get(steps+"/leaderboard").Status == 401 })

	walk(c.signIn(person("E3", "Cy", "IT")), 1).OK()
	here.Get("/api/me").Fails(401, "unauthorized")
	c.shows(steps+"/leaderboard", "E3 Cy IT 1")
}

func TestAnAdminOnTheStaffIsAlwaysNamed(t *testing.T) {
	t.Parallel()
	c := start(t, "v4")
	c.registerSteps(object{})
	c.signIn(ann())
	admin := c.signIn(person("E3", "Cy", "IT", adminGroup))
	admin.Post("/api/users/E3/token", object{"games": []string{"steps"}}).Fails(403, "forbidden")
	admin.Put("/api/users/E3", object{"banned": false}).Fails(403, "forbidden")
	admin.Delete("/api/users/E3").Fails(403, "forbidden")

	minted := c.As(admin.Post("/api/users/E1/token", nil).OK().Text("token"))
	minted.Post("/api/users/E1/token", nil).Fails(403, "work_account")
	admin.Post(steps+"/scores/batch", object{"scores": []object{{"user_id": "E1", "score": 1}}}).Is(202)
	assert.Equal(t, []string{"score.enter_many Cy", "user.token Cy"}, c.Admin().Get("/api/admin/audit?actor_id=E3").List("entries", "action", "actor"))
}

func TestOnlyColleaguesFindStaffAsFriends(t *testing.T) {
	t.Parallel()
	c := start(t, "v6")
	c.signIn(ann())
	c.Admin().Put("/api/users/p1", object{"name": "Mei"}).OK()
	outsider := c.As(c.Admin().Post("/api/users/p1/token", nil).OK().Text("token"))
	outsider.Put("/api/users/p1/friends/E1", nil).Fails(404, "unknown_user")
	c.signIn(person("E2", "Bo", "IT")).Put("/api/users/E2/friends/E1", nil).OK().Has(`{"name": "Ann Lee"}`)
}

func TestASheetsIDLeadsStaffToTheScoresThatTheyTyped(t *testing.T) {
	t.Parallel()
	c := start(t, "v4")
	typedID := c.Play("Bo", 50, 30).Text("user_id")
	c.Admin().Put(stagetest.QuizAdmin+"/roster", "user_id,name,department\nE3,Bo,"+stagetest.Tech+"\n").OK()
	c.Configure(object{"submit": "roster"})
	play(c.signIn(person("E3", "Bo Chen", stagetest.Tech)), 60).OK()
	c.quizShows(typedID + " Bo Chen 技术部 60")
	c.Get("/api/leaderboard/me?user_id=E3").Has(`{"score": 60}`)
}

func TestOnlyStaffThemselvesAppealTheirScores(t *testing.T) {
	t.Parallel()
	c := start(t, "v6")
	own, colleague := c.signIn(ann()), c.signIn(person("E2", "Bo", "IT"))
	appeal, message := "/api/scores/"+play(own, 60).OK().Text("id")+"/appeal", object{"message": "It was fair."}
	c.Post(appeal, message).Fails(401, "registered_user")
	colleague.Post(appeal, message).Fails(403, "forbidden")
	own.Post(appeal, message).Fails(409, "not_appealable")
}
