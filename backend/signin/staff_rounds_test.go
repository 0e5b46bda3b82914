package signin_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"ladder/stages/e2e/stagetest"
)

func TestAStrangerCannotScoreAsStaffInALaterRound(t *testing.T) {
	t.Parallel()
	c := start(t, "v2")
	c.Configure(object{"max_attempts": 1})
	c.Admin().Put(stagetest.QuizAdmin+"/roster", "user_id,name\nE2,Bo\n").OK()
	listed, moved := c.signIn(person("E2", "Bo", "IT")), c.signIn(person("E3", "Cy Li", "Sales"))
	play(listed, 60).OK()
	play(moved, 70).OK()
	c.Admin().Put(stagetest.QuizAdmin+"/groups/department/Sales", object{"name": "Sales EU"}).OK()
	c.Configure(object{"departments": []string{}})
	strangersAreRefused := func() {
		for _, name := range []string{"Bo", "Cy Li"} {
			c.Post("/api/scores", object{"name": name, "score": 1, "time_spent": 30}).Fails(401, "registered_user")
		}
	}
	for _, stage := range []string{"v2", "v3"} {
		c.Admin().Post(stagetest.QuizAdmin+"/reset", nil).OK()
		strangersAreRefused()
		c.Flip(stage)
		strangersAreRefused()
	}
	play(listed, 61).OK()
	play(moved, 71).OK()
	assert.NotContains(t, c.Admin().Get(stagetest.QuizAdmin+"/changes").OK().List("changes", "kind"), "staff")
}

func TestANameThatStaffWereMergedIntoLeadsToTheirAccount(t *testing.T) {
	t.Parallel()
	c := start(t, "v4")
	shownID := c.Play("Bobby", 10, 30).Text("user_id")
	play(c.signIn(person("E3", "Bo", stagetest.Tech)), 70).OK()
	c.Admin().Put(stagetest.QuizAdmin+"/players/E3", object{"merge_into": shownID}).OK()
	c.Admin().Post(stagetest.QuizAdmin+"/reset", nil).OK()
	c.Admin().Get("/api/users/" + shownID + "/export").OK().Has(`{"other_user_ids": ["E3"]}`)
	c.Admin().Put("/api/users/"+shownID, object{"banned": true}).Fails(409, "merged")
	c.Admin().Delete("/api/users/"+shownID).Fails(409, "merged")
	c.Admin().Delete("/api/users/E3").OK()
	c.Admin().Delete("/api/users/" + shownID).OK()
}
