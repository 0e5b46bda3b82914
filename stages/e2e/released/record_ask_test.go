package released_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/stretchr/testify/require"

	"ladder/stages/e2e/stagetest"
)

// This file is what the release is asked once it has opened a fixture.

func (r *recorder) askEverything() {
	if r.pending != "" {
		receipt := request{Method: http.MethodGet, Path: "/api/scores/" + r.pending}
		awaitVerdict(r.t, r.recording, r.server.Client, receipt)
		r.note(receipt).Has(`{"status": "confirmed"}`)
		r.exchanges[0].Awaited = true
	}
	r.askOfQuiz()
	if r.fixture >= "v4" {
		r.askOfGames()
	}
	if r.fixture == "v6" {
		r.askAtScale()
	}
	for _, id := range r.receipts {
		r.get(anyone, "/api/scores/"+id)
	}
	r.retry()
	r.playOn()
}

func (r *recorder) ask(as, method, path string, body any) *stagetest.Reply {
	r.t.Helper()
	return r.note(r.request(as, method, path, body))
}

func (r *recorder) get(as string, paths ...string) {
	r.t.Helper()
	for _, path := range paths {
		r.ask(as, http.MethodGet, path, nil).OK()
	}
}

func (r *recorder) getUnder(as, prefix string, paths ...string) {
	r.t.Helper()
	for _, path := range paths {
		r.get(as, prefix+path)
	}
}

// askAsOrganiser asks what the console shows of any game.
func (r *recorder) askAsOrganiser(game string) {
	r.get(organiser, "/api/games/"+game)
	r.getUnder(organiser, adminPath(game),
		"/standings", "/scores", "/hidden", "/changes", "/rounds", "/export?format=csv", "/export?format=json")
}

func (r *recorder) askOfQuiz() {
	r.get(anyone, "/api/games", "/api/leaderboard", "/api/leaderboard?top=3&offset=2", "/api/stats")
	for _, department := range []string{tech, "field ops", "财务部"} {
		r.get(anyone, "/api/leaderboard?department="+url.QueryEscape(department))
	}
	for _, who := range [][2]string{{"pLaYeR ａ", tech}, {"Player A", market}, {"STRASSE İ σσ", "Field Ops"}, {"カタカナ é", "Field Ops"}} {
		r.get(anyone, "/api/leaderboard/me?"+url.Values{"name": {who[0]}, "department": {who[1]}}.Encode())
	}
	r.askAsOrganiser("quiz")
	r.getUnder(organiser, stagetest.QuizAdmin, "/roster", "/roster?format=csv",
		"/export?format=csv&round=1", "/export?format=json&round=1", "/export?format=csv&round=2", "/export?format=json&round=2")
	userID := r.server.Me("Player A", tech).OK().Text("user_id")
	for _, text := range []string{"ｐｌａｙｅｒ", "选手", "strasse", "late"} {
		r.get(organiser, stagetest.QuizAdmin+"/scores?q="+url.QueryEscape(text))
	}
	r.get(organiser, stagetest.QuizAdmin+"/scores?user_id="+url.QueryEscape(userID))
	r.get("Invited Two", "/api/games/quiz/invitation")
	r.ask("Struck Off", http.MethodGet, "/api/games/quiz/invitation", nil).Is(http.StatusUnauthorized)
}

func boardPath(game string) string { return "/api/games/" + game + "/leaderboard" }

func (r *recorder) askOfGames() {
	for _, game := range []string{"arcade", "laps", "league", "rating"} {
		r.askAsOrganiser(game)
		r.getUnder(anyone, boardPath(game), "", "/me?user_id=p1")
	}
	for _, past := range []struct{ game, dimension, date string }{
		{"arcade", "daily", "2025-03-01"}, {"arcade", "weekly", "2025-03-01"}, {"arcade", "monthly", "2025-02-28"},
		{"laps", "daily", "2025-03-09"}, {"league", "weekly", "2024-12-30"}, {"league", "monthly", "2025-03-02"},
	} {
		r.getUnder(anyone, boardPath(past.game),
			"?dimension="+past.dimension,
			fmt.Sprintf("?dimension=%s&date=%s", past.dimension, past.date),
			fmt.Sprintf("/history?dimension=%s&from=2024-12-30&to=2025-03-31", past.dimension))
	}
	r.getUnder(anyone, boardPath("arcade"), "/around?user_id=p2&size=3", "/players?user_id=p1&user_id=gone&user_id=p3",
		"/history?dimension=monthly&from=2025-01-01&to=2025-03-31&user_id=p1")
	r.get(anyone, "/api/games/rating/podium")
	r.get(organiser, "/api/admin/keys", adminPath("laps")+"/roster", adminPath("rating")+"/export?format=json&round=1",
		adminPath("arcade")+"/scores?user_id=p3", adminPath("arcade")+"/scores?q=guest", adminPath("arcade")+"/scores?q=p2")
	r.get("p1", "/api/users/p1")
	r.get("p3", "/api/users/p3")
	r.get("signed up", "/api/users/"+r.signedUp)

	r.ask(anyone, http.MethodGet, "/api/scores/"+r.erased, nil).Is(http.StatusNotFound)
	r.ask(gameServer, http.MethodGet, "/api/users/gone", nil).Is(http.StatusNotFound)
	r.ask("gone", http.MethodPost, scoresPath("arcade"), object{"score": 1}).Is(http.StatusUnauthorized)
}

func (r *recorder) askAtScale() {
	r.getUnder(anyone, boardPath("arcade"), "/regions", "/region/shanghai", "/region/guangdong?dimension=monthly&date=2025-03-01",
		"/tiers", "/tier/Gold", "/tier/Silver?dimension=daily&date=2025-02-28", "/composite?region=shanghai&tier=Silver")
	r.get("p1", "/api/users/p1/friends", boardPath("arcade")+"/friends", boardPath("wide")+"/friends")
	r.get("p2", "/api/users/p2/friends")
	for _, game := range []string{"wide", "screened"} {
		r.askAsOrganiser(game)
		r.getUnder(anyone, boardPath(game), "", "/around?user_id=p3&size=3")
	}
	r.getUnder(organiser, "/api/admin/anticheat", "/suspicious", "/suspicious?status=rejected", "/stats?game=screened")
	r.getUnder(organiser, "/api/admin/anticheat/scores/", r.cases...)
}

// retry sends again all that had a submission_id. Each gets its first receipt, and nothing is added.
func (r *recorder) retry() {
	for _, q := range r.retries {
		receipt := r.note(q)
		require.True(r.t, slices.Contains(r.receipts, receipt.Text("id")), receipt)
	}
	r.get(organiser, stagetest.QuizAdmin+"/export?format=json")
	if r.fixture >= "v4" {
		r.get(anyone, boardPath("league"))
	}
}

// playOn writes to the opened store. Each score has a submission_id, because its receipt's id then
// follows from the game's secret, and is the same in every run.
func (r *recorder) playOn() {
	r.ask(organiser, http.MethodPut, stagetest.QuizAdmin+"/state", object{"frozen": false}).OK()
	r.get(anyone, "/api/leaderboard", "/api/stats")
	r.ask(anyone, http.MethodPost, "/api/scores", withID("next", stagetest.Score("PLAYER A", tech, 99, 27))).OK()
	r.ask(anyone, http.MethodPost, "/api/scores", withID("next", stagetest.Score("カタカナ é", market, 30, 27))).OK()
	r.ask(anyone, http.MethodPost, "/api/scores", stagetest.Score("Player A", tech, 100, 26)).Fails(http.StatusConflict, "attempts_used")
	r.ask("Invited Two", http.MethodPost, "/api/scores", object{"score": 81, "time_spent": 44, "submission_id": "next"}).OK()
	r.get(anyone, "/api/stats")
	if r.fixture < "v4" {
		return
	}
	r.ask("p2", http.MethodPost, scoresPath("arcade"), object{"score": 920, "submission_id": "next"}).OK()
	r.ask("Driver One", http.MethodPost, scoresPath("laps"), object{"score": 61.005, "submission_id": "next"}).OK()
	r.ask(gameServer, http.MethodPost, scoresPath("league"),
		object{"user_id": "p1", "score": 7, "submitted_at": "2025-03-02T16:00:00Z", "submission_id": "next"}).OK()
	r.getUnder(anyone, boardPath("league"), "", "?dimension=monthly&date=2025-03-02")
	r.ask(gameServer, http.MethodPost, scoresPath("rating"), object{"user_id": "p1", "score": 1}).Fails(http.StatusConflict, "closed")
}
