package released_test

import (
	"net/http"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"ladder/stages/e2e/stagetest"
)

// This file is what users did with the release.

type object = stagetest.Object

const (
	tech   = stagetest.Tech
	market = stagetest.Market
)

// submit sends a score, and remembers to ask for its receipt and to send it again.
func (r *recorder) submit(as, path string, score object) *stagetest.Reply {
	r.t.Helper()
	receipt := r.do(as, http.MethodPost, path, score)
	r.receipts = append(r.receipts, receipt.Text("id"))
	if score["submission_id"] != nil {
		r.retries = append(r.retries, r.request(as, http.MethodPost, path, score))
	}
	return receipt
}

func (r *recorder) answer(name, department string, score, seconds any) *stagetest.Reply {
	r.t.Helper()
	return r.submit(anyone, "/api/scores", stagetest.Score(name, department, score, seconds)).OK()
}

func (r *recorder) play(game string, score object) *stagetest.Reply {
	r.t.Helper()
	return r.submit(gameServer, scoresPath(game), score)
}

func scoresPath(game string) string { return "/api/games/" + game + "/scores?wait=true" }

func withID(submissionID string, score object) object {
	score["submission_id"] = submissionID
	return score
}

func (r *recorder) organise(method, game, path string, body any) *stagetest.Reply {
	r.t.Helper()
	return r.do(organiser, method, adminPath(game)+path, body)
}

func (r *recorder) register(game object) {
	r.t.Helper()
	if r.fixture == "v6" && game["anticheat"] == nil {
		game["anticheat"] = object{"max_per_minute": 0, "sigmas": 0}
	}
	r.do(organiser, http.MethodPost, "/api/admin/leaderboards", game)
}

// setRoster keeps each person's link under their name.
func (r *recorder) setRoster(game, sheet string) {
	var roster struct{ People []struct{ Name, Link string } }
	r.organise(http.MethodPut, game, "/roster", sheet).Into(&roster)
	for _, person := range roster.People {
		_, r.recording.Credentials[person.Name], _ = strings.Cut(person.Link, "#invitation=")
	}
}

// playQuiz plays three rounds, and leaves the last one frozen.
func (r *recorder) playQuiz() {
	quiz := r.server.Client

	// Listed departments, every correction, and a prize-giving.
	r.server.Configure(object{"game_name": "年会 Quiz", "description": "Three rounds", "departments": []string{tech, market, "Legal"}, "prizes": 2})
	r.submit(anyone, "/api/scores", withID("round-1", stagetest.Score("Player A", tech, 70, 41.5)))
	r.answer("选手乙", market, 70, 41.5)
	restored := r.answer("Player C", "Legal", 95, 60).Text("id")
	quiz.SetVoided(restored, true)
	quiz.SetVoided(restored, false)
	quiz.SetVoided(r.answer("选手乙", market, 100, 2).Text("id"), true)
	quiz.SetHidden(r.answer("Hidden One", tech, 99, 9).Text("user_id"), true)
	quiz.SetState("frozen", true)
	r.answer("Player D", tech, 0, 300)
	quiz.SetState("frozen", false)
	quiz.SetState("closed", true)
	r.organise(http.MethodPut, "quiz", "/podium", object{"shown": true, "revealed": 3})
	quiz.SetState("closed", false)
	r.organise(http.MethodPost, "quiz", "/reset", nil)

	// Departments as free text.
	r.server.Configure(object{"departments": []string{}})
	r.answer("Player A", "Night Shift", 50, 20)
	r.answer("Player C", "Night Shift", 60, 25)
	r.organise(http.MethodPost, "quiz", "/reset", nil)

	// One name in several spellings and in two departments, then a list that leaves one department out.
	r.submit(anyone, "/api/scores", withID("round-3", stagetest.Score("Player A", tech, 80, 30)))
	r.answer("ＰＬＡＹＥＲ　Ａ", tech, 85, 33.333)
	r.answer("  player   a ", tech, 60, 10)
	r.answer("Player A", market, 85, 33.333)
	r.answer("Straße İ Σς", "Field Ops", 77, 45)
	r.answer("ｶﾀｶﾅ e\u0301", "Field Ops", 64, 50)
	r.answer(`=1+1, "O'x" <b>\`, "ＦＩＥＬＤ ops", 12, 3725.5)
	r.server.Configure(object{"departments": []string{tech, market}, "opens_at": "2020-01-01T00:00:00Z", "closes_at": "2999-01-01T00:00:00+08:00"})
	quiz.SetVoided(r.answer("选手乙", market, 100, 5).Text("id"), true)
	r.answer("选手乙", market, 90, 75)
	shown := r.answer("Shown Again", tech, 40, 40).Text("user_id")
	quiz.SetHidden(shown, true)
	quiz.SetHidden(shown, false)
	quiz.SetHidden(r.answer("Hidden Two", market, 98, 8).Text("user_id"), true)
	r.submit(organiser, stagetest.QuizAdmin+"/scores", stagetest.Score("On Paper", tech, 66, 120))
	quiz.Import(quizSheet).OK()
	r.setRoster("quiz", "name,department\nStruck Off,"+tech+"\nInvited One,"+tech+"\n")
	r.setRoster("quiz", "name,department\nInvited One,"+tech+"\nInvited Two,"+market+"\n")
	r.submit("Invited One", "/api/scores", object{"score": 72, "time_spent": 52, "submission_id": "by-link"})
	quiz.SetState("frozen", true)
	r.answer("Held Back", market, 97, 31)
	quiz.Import("name,department,score,time_spent\nImported Late,Held Department,93,70\n").OK()
}

const quizSheet = "name,department,score,time_spent,submitted_at\n" +
	"Imported One,财务部,88,1:35,2025-03-01T10:00:00Z\n" +
	"Imported Two," + tech + ",88,,\n"

// playLateInQuiz needs nothing but the journal.
func (r *recorder) playLateInQuiz() {
	r.submit(anyone, "/api/scores", withID("late", stagetest.Score("Late Comer", tech, 91, 19.25)))
	r.answer("player a", tech, 96, 28)
	r.server.Configure(object{"prizes": 5, "max_attempts": 5})
}

// playGames makes a game of each score type and order. Their dated scores are in finished periods.
func (r *recorder) playGames() {
	r.do(organiser, http.MethodPost, "/api/admin/keys/server_key/rotate", nil)
	r.recording.Credentials[gameServer] = r.do(organiser, http.MethodGet, "/api/admin/keys", nil).Text("server_key")
	for id, region := range map[string]string{"p1": "shanghai", "p2": "shanghai", "p3": "beijing", "gone": "beijing"} {
		r.do(gameServer, http.MethodPut, "/api/users/"+id, object{"name": "User " + id, "region_id": region})
		r.recording.Credentials[id] = r.do(gameServer, http.MethodPost, "/api/users/"+id+"/token", nil).Text("token")
	}
	user := r.do(anyone, http.MethodPost, "/api/users", object{"name": "注册玩家"})
	r.signedUp, r.recording.Credentials["signed up"] = user.Text("user_id"), user.Text("token")

	r.register(object{
		"game_id": "arcade", "game_name": "Arcade", "description": "街机", "submit": "player",
		"dimensions": []string{"daily", "weekly", "monthly"}, "min_score": 0,
		"tiers": []object{{"name": "Gold", "min_score": 900}, {"name": "Silver", "min_score": 500}},
	})
	// In Shanghai the first two are either side of the midnight that ends February.
	r.play("arcade", object{"user_id": "p1", "score": 500, "submitted_at": "2025-02-28T15:59:59.999Z"})
	r.play("arcade", object{"user_id": "p1", "score": 400, "submitted_at": "2025-02-28T16:00:00Z"})
	r.play("arcade", object{"user_id": "p3", "score": 950, "submitted_at": "2025-03-01T04:00:00Z", "metadata": object{"level": 7}})
	r.erased = r.do(gameServer, http.MethodPost, scoresPath("arcade"),
		object{"user_id": "gone", "score": 999, "submitted_at": "2025-03-01T05:00:00Z", "metadata": object{"level": 9}}).Text("id")
	r.submit("p2", scoresPath("arcade"), object{"score": 700, "time_spent": 12.5, "submission_id": "by-token"})
	r.submit("signed up", scoresPath("arcade"), object{"score": 100})
	r.play("arcade", object{"user_id": "访客/1", "name": "Guest", "score": 1<<53 - 1})

	r.register(object{
		"game_id": "laps", "game_name": "Laps", "order": "asc", "decimals": 3, "ties": "shared",
		"timezone": "America/New_York", "dimensions": []string{"daily"}, "submit": "roster",
	})
	// New York's 9 March 2025 has 23 hours.
	r.play("laps", object{"user_id": "p1", "score": 61.005, "submitted_at": "2025-03-09T05:00:00Z", "metadata": object{"car": "红", "splits": []float64{30.5, 30.505}}})
	r.play("laps", object{"user_id": "p2", "score": 61.005, "submitted_at": "2025-03-10T03:59:00Z"})
	r.play("laps", object{"user_id": "p3", "score": 62, "submitted_at": "2025-03-10T04:00:00Z"})
	r.server.SetVoided(r.play("laps", object{"user_id": "p3", "score": 0.001, "submitted_at": "2025-03-09T12:00:00Z"}).Text("id"), true)
	r.setRoster("laps", "user_id,name\nd1,Driver One\ngone,User gone\n")
	r.submit("Driver One", scoresPath("laps"), object{"score": 70.25})

	r.register(object{
		"game_id": "league", "game_name": "League", "score_type": "cumulative", "decimals": 1,
		"timezone": "Europe/London", "dimensions": []string{"weekly", "monthly"},
	})
	// The first is in week 1 of 2025, though its date is in 2024.
	r.play("league", object{"user_id": "p1", "score": 3, "time_spent": 90, "submitted_at": "2024-12-30T12:00:00Z", "submission_id": "match-1"})
	r.play("league", object{"user_id": "p1", "score": -0.5, "time_spent": 90, "submitted_at": "2025-03-01T15:00:00Z"})
	r.play("league", object{"user_id": "p2", "score": 1.5, "submitted_at": "2025-03-01T15:00:00Z", "submission_id": "match-1"})
	r.play("league", object{"user_id": "p3", "score": -2, "submission_id": "match-2"})
	r.play("league", object{"user_id": "cheat", "name": "Hidden Three", "score": 50, "submitted_at": "2025-03-02T15:00:00Z"})
	r.organise(http.MethodPut, "league", "/players/cheat", object{"hidden": true})

	// This one is deleted and registered again, has an earlier round, and ends in a prize-giving.
	r.register(object{"game_id": "rating", "game_name": "Deleted"})
	r.do(gameServer, http.MethodPost, scoresPath("rating"), object{"user_id": "p3", "score": 1})
	r.do(organiser, http.MethodDelete, "/api/admin/leaderboards/rating", nil)
	r.register(object{"game_id": "rating", "game_name": "Rating", "score_type": "latest", "timezone": "UTC", "dimensions": []string{"alltime"}})
	r.play("rating", object{"user_id": "p2", "score": 1400})
	r.organise(http.MethodPost, "rating", "/reset", nil)
	r.play("rating", object{"user_id": "p1", "score": 1600})
	r.play("rating", object{"user_id": "p1", "score": 1450})
	r.organise(http.MethodPost, "rating", "/import", "user_id,name,score\np2,User p2,1500\nr1,Rated One,1300\n")
	r.organise(http.MethodPut, "rating", "/state", object{"closed": true})
	r.organise(http.MethodPut, "rating", "/podium", object{"shown": true, "revealed": 2})

	if r.fixture == "v6" {
		for _, pair := range [][2]string{{"p1", "p2"}, {"p2", "p1"}, {"p1", "p3"}, {"p1", "gone"}, {"p1", r.signedUp}} {
			r.do(pair[0], http.MethodPut, "/api/users/"+pair[0]+"/friends/"+pair[1], nil)
		}
	}
	r.do("p3", http.MethodPut, "/api/users/p3", object{"name": "Renamed p3", "region_id": "guangdong"})
	r.do(gameServer, http.MethodDelete, "/api/users/gone", nil)
}

// playLateInGames needs nothing but the journal. One score changes periods that are archived already.
func (r *recorder) playLateInGames() {
	r.submit("p1", scoresPath("arcade"), object{"score": 910, "metadata": object{"level": 8}})
	r.play("league", object{"user_id": "p2", "score": 4, "submitted_at": "2025-03-02T15:00:00Z", "submission_id": "match-3"})
}

// playAtScale spreads a game over both shards.
func (r *recorder) playAtScale() {
	r.register(object{
		"game_id": "wide", "game_name": "Wide", "partitions": 4, "ties": "shared", "dimensions": []string{"alltime"},
		"anticheat": object{"enabled": false},
	})
	for i, id := range strings.Fields("p1 p2 p3 w1 w2 w3 w4 w5") {
		r.play("wide", object{"user_id": id, "score": 10 * (i % 5)})
	}
	for partition, shard := range []string{"s1", "s2", "s2", "s1"} {
		moved := r.do(organiser, http.MethodPost, "/api/admin/shards/moves",
			object{"operation": "move", "game_id": "wide", "partition": partition, "shard_id": shard})
		require.Contains(r.t, string(moved.Body), `"done"`)
	}
}

// playScreened leaves a score with each outcome.
func (r *recorder) playScreened() {
	r.register(object{
		"game_id": "screened", "game_name": "Screened", "dimensions": []string{"alltime"},
		"anticheat": object{"max_per_minute": 0, "max_score": 1000, "min_history": 2},
	})
	stopped := func(status string, score object) string {
		id := r.play("screened", score).Has(`{"status": %q}`, status).Text("id")
		r.cases = append(r.cases, id)
		return id
	}
	appeal := func(id string) {
		r.do(gameServer, http.MethodPost, "/api/scores/"+id+"/appeal", object{"message": "请复核 this score"})
	}
	rule := func(id, verdict string) {
		r.do(organiser, http.MethodPut, "/api/admin/anticheat/scores/"+id+"/verdict", object{"verdict": verdict, "note": "Seen"})
	}
	answers := func(seconds float64) object {
		return object{"answers": slices.Repeat([]object{{"seconds": seconds, "correct": true}}, 5)}
	}

	r.play("screened", object{"user_id": "p1", "score": 50})
	r.play("screened", object{"user_id": "p1", "score": 52})
	stopped("suspicious", object{"user_id": "p1", "score": 900, "submission_id": "held"})
	stopped("rejected", object{"user_id": "p2", "score": 100, "summary": answers(0.1), "submission_id": "rejected"})
	appeal(stopped("rejected", object{"user_id": "p2", "score": 2000}))
	overturned := stopped("rejected", object{"user_id": "p3", "score": 3000})
	appeal(overturned)
	rule(overturned, "confirm")
	rule(stopped("suspicious", object{"user_id": "s1", "score": 80, "summary": answers(3)}), "reject")
	rule(stopped("confirmed", object{"user_id": "s2", "score": 60}), "reject")
}
