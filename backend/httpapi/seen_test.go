package httpapi_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

const (
	quizGame     = "/api/games/quiz"
	quizSettings = "/api/admin/leaderboards/quiz"
)

// seenIn returns the query that says that some parts were as a reply shows them.
func seenIn(reply *stagetest.Reply, parts ...string) string {
	var shown struct{ Versions map[string]string }
	reply.Into(&shown)
	var pairs []string
	for _, part := range parts {
		pairs = append(pairs, part+":"+shown.Versions[part])
	}
	return "?seen=" + strings.Join(pairs, ",")
}

func changed(reply *stagetest.Reply, part string) {
	reply.Fails(409, "changed").Has(`{"error": {"field": %q}}`, part)
}

func TestAnActionIsRefusedOnceWhatItSawHasChanged(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	admin := s.Admin()
	assert.Nil(t, s.Get(quizGame).Value("versions"), "they would tell of what a freeze holds back")

	for _, action := range []struct{ part, method, path, body string }{
		{"prizes", http.MethodPatch, quizSettings, `{"prizes": 5}`},
		{"anticheat.sigmas", http.MethodPatch, quizSettings, `{"anticheat": {"sigmas": 4}}`},
		{"roster", http.MethodPut, quizAdmin + "/roster", "name\nMei\n"},
		{"frozen", http.MethodPut, quizAdmin + "/state", `{"frozen": true}`},
		{"status", http.MethodPut, quizAdmin + "/state", `{"closed": true}`},
		{"podium", http.MethodPut, quizAdmin + "/podium", `{"shown": true, "revealed": 1}`},
		{"round", http.MethodPost, quizAdmin + "/reset", ""},
	} {
		seen := seenIn(admin.Get(quizGame), "game", action.part)
		// None of this has to do with the action.
		s.Import("name,department,score\nAnn,New for " + action.part + ",1\n").OK()
		s.Configure(stagetest.Object{"game_name": action.part, "anticheat": stagetest.Object{"max_per_minute": len(action.part)}})

		done := admin.Do(action.method, action.path+seen, action.body).OK()
		changed(admin.Do(action.method, action.path+seen, action.body), action.part)
		if done.Value("versions") != nil {
			assert.Equal(t, admin.Get(quizGame).Value("versions"), done.Value("versions"))
		}
	}
	s.Get(quizGame).Has(`{"round": 2}`)

	round := seenIn(admin.Get(quizGame), "round")
	score := admin.Post(quizAdmin+"/scores"+round, aScore).OK()
	attempt, player := "/api/admin/scores/"+score.Text("id"), quizAdmin+"/players/"+score.Text("user_id")
	admin.Delete(attempt + "?seen=score_status:confirmed").OK()
	changed(admin.Delete(attempt+"?seen=score_status:confirmed"), "score_status")
	admin.Post(attempt+"/restore?seen=score_status:voided", nil).OK()
	changed(admin.Post(attempt+"/restore?seen=score_status:voided", nil), "score_status")
	admin.Patch(attempt, `{"score": 70, "time_spent": 30.5}`).OK()
	admin.Patch(attempt+"?seen=score:70,time_spent:30.5", `{"score": 71, "time_spent": 31}`).OK()
	changed(admin.Patch(attempt+"?seen=score:70", `{"score": 72}`), "score")
	changed(admin.Delete(attempt+"?seen=score:71,time_spent:30.5"), "time_spent")
	admin.Put(player+round+",hidden:false", `{"hidden": true}`).OK()
	changed(admin.Put(player+round+",hidden:false", `{"hidden": true}`), "hidden")

	admin.Post(quizAdmin+"/reset", nil).OK()
	changed(admin.Post(quizAdmin+"/scores"+round, aScore), "round")
	changed(admin.Post(quizAdmin+"/import"+round, "name,score\nBo,1\n"), "round")
	changed(admin.Post(quizAdmin+"/import"+round+"&dry_run", "name,score\nBo,1\n"), "round")
	changed(admin.Put(player+round, `{"hidden": true}`), "round")
	s.Board().Ranks()

	// The closing time changes the status with no record in the log.
	open := seenIn(s.Configure(`{"closes_at": "2027-01-15T05:00:00Z"}`), "status")
	s.Clock.Advance(time.Hour)
	changed(admin.Patch(quizSettings+open, `{"closes_at": null}`), "status")

	for _, bad := range []string{"", "round", "round:", ":1", "colour:red", "hidden:true"} {
		admin.Post(quizAdmin+"/reset?seen="+bad, nil).Fails(400, "invalid_value").Has(`{"error": {"field": "seen"}}`)
	}
	s.Get(quizGame).Has(`{"round": 3}`)
}

func TestOfTwoInstancesThatSawTheSameOnlyOneActs(t *testing.T) {
	t.Parallel()
	a := stagetest.Start(t, "v5")
	b := a.Sibling()
	race := func(path string) {
		t.Helper()
		statuses := together(t, 8, func(i int) (*stagetest.Reply, error) {
			return []*server{a, b}[i%2].Admin().Try(http.MethodPost, path, nil)
		}, statusOf)
		assert.Equal(t, map[string]int{"200": 1, "409": 7}, statuses, path)
	}

	// One instance has these as they were sent, and the other as the database returns them.
	saved := a.Configure(`{"closes_at": "2027-01-16T13:00:00.5+08:00", "departments": [], "description": "<a> é",
		"tiers": [{"name": "gold", "min_score": 9e1}], "anticheat": {"max_score": 1.0e2, "sigma_floor": 0.10}}`)
	backendtest.Until(t, "the other instance has the settings", func() bool { return b.Get(quizGame).Text("description") != "" })
	require.Equal(t, saved.Value("versions"), b.Admin().Get(quizGame).Value("versions"))
	race(quizAdmin + "/reset" + seenIn(saved, "round"))

	keys := a.Admin().Get("/api/admin/keys")
	for _, name := range []string{"server_key", "player_tokens"} {
		race("/api/admin/keys/" + name + "/rotate" + seenIn(keys, name))
	}

	const games, arcade = "/api/admin/leaderboards", `{"game_id": "arcade", "game_name": "Arcade"}`
	first := a.Admin().Post(games, arcade).Is(http.StatusCreated)
	b.Admin().Delete(games + "/arcade" + seenIn(first, "game")).OK()
	second := b.Admin().Post(games, arcade).Is(http.StatusCreated)
	changed(a.Admin().Delete(games+"/arcade"+seenIn(first, "game")), "game")
	changed(a.Admin().Post("/api/admin/games/arcade/reset"+seenIn(first, "round"), nil), "round")
	a.Admin().Delete(games + "/arcade" + seenIn(second, "game")).OK()
}
