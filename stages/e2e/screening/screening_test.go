package screening_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"ladder/stages/e2e/stagetest"
)

func TestEveryPublicWayInIsScreenedByDefault(t *testing.T) {
	s := start(t)
	assert.Contains(t, strings.Join(s.App.Notes, "\n"), "trials only")
	s.Post("/api/scores", merged(stagetest.Score("Mei", stagetest.Tech, 80, 40), human)).OK().
		Has(`{"status": "confirmed", "rank": 1, "total": 1, "improved": true}`)
	cheat := merged(stagetest.Score("Bot", stagetest.Tech, 100, 40), scripted)
	id := stopped(s.Post("/api/scores", cheat), "rejected", "instant_answers")
	stopped(s.Post("/api/games/quiz/scores?wait=true", cheat), "rejected", "instant_answers")
	s.Admin().Post("/api/games/quiz/scores/batch?wait=true", object{"scores": []object{cheat, stagetest.Score("Lin", stagetest.Tech, 70, 40)}}).
		Is(http.StatusAccepted).Has(`{"receipts": [{"status": "rejected"}, {"status": "confirmed", "rank": 2}]}`)

	assert.Contains(t, receipt(s.Client, id).Text("reason"), "too quickly")
	assert.Contains(t, receipt(s.With("Accept-Language", "zh-CN"), id).Text("reason"), "过快")

	s.Admin().Post(stagetest.QuizAdmin+"/scores", stagetest.Score("Paper", stagetest.Tech, 60, 0.1)).OK()
	s.Import("name,score,time_spent\nSheet,50,0.1\n").OK()
	s.Board().Ranks("1 Mei 80", "2 Lin 70", "3 Paper 60", "4 Sheet 50")
	stats(s.Client).Has(`{"screened": 5, "passed": 2, "rejected": 3, "pass_rate": 0.4, "reject_rate": 0.6, "stages": [
		{"checked": 5, "passed": 5}, {"checked": 5, "passed": 5}, {"name": "behaviour", "checked": 5, "rejected": 3}]}`)
	metrics := string(s.Admin().Get("/metrics").OK().Body)
	for _, line := range []string{`scores{outcome="rejected"} 3`, `stage_results_total{result="passed",stage="behaviour"} 2`, "consumer_lag "} {
		assert.Contains(t, metrics, "\nladder_screening_"+line)
	}
}

func TestThreeAMinuteGoesByTimeOfReceipt(t *testing.T) {
	s := start(t)
	g := register(s.Client, "g")
	for score := range 3 {
		g.play("ada", score, object{"submitted_at": s.Clock.Now().Add(-time.Duration(score) * time.Hour)}).OK()
		s.Clock.Advance(10 * time.Second)
	}
	stopped(g.play("ada", 9), "rejected", "too_frequent")
	g.play("bo", 1).OK()
	s.Clock.Advance(40 * time.Second) // the second is now a minute old
	g.play("ada", 3).OK()
	g.board().Ranks("1 ada 3", "2 bo 1")
}

func TestABurstAfterAnOutageIsNotTooFrequent(t *testing.T) {
	b := newBroker(t)
	s := start(t, b.settings())
	g := register(s.Client, "g")
	var ids []string
	for score := range 4 {
		ids = append(ids, g.send("ada", score))
		s.Clock.Advance(time.Hour)
	}
	b.up()
	for _, id := range ids {
		awaitStatus(t, s.Client, id, "confirmed")
	}
	g.board().Ranks("1 ada 3")
}

func TestAnOutlierIsHeldUntilTheAdminRules(t *testing.T) {
	s := start(t)
	g := register(s.Client, "g")
	for _, score := range []int{60, 61, 62, 60, 61, 65} {
		g.play("ada", score).OK()
		s.Clock.Advance(time.Minute)
	}
	id := stopped(g.play("ada", 100, human), "suspicious", "unusual_score")
	appeal(s.Admin(), id).Fails(409, "not_appealable")
	g.board().Ranks("1 ada 65")
	s.Admin().Get(review + "/suspicious").Has(`{"total": 1, "scores": [{"game_id": "g", "user_id": "ada", "score": 100, "stage": 2,
		"history": [60, 61, 62, 60, 61, 65], "evidence": {"scores": 6, "sigmas": 3}}]}`)
	s.Admin().Get(review + "/suspicious?game=quiz").Has(`{"total": 0, "scores": []}`)
	rule(s.Client, id, "confirm").OK()
	g.board().Ranks("1 ada 100")
	s.Admin().Get(review + "/suspicious").Has(`{"total": 0, "scores": []}`)
}

func TestEachGameHasItsOwnThresholdsAndKeepsThemSecret(t *testing.T) {
	s := start(t)
	g := register(s.Client, "g", object{"decimals": 1, "max_score": 1000, "anticheat": object{"max_score": 99.5, "max_per_minute": 0}})
	g.play("ada", 1001).Fails(400, "out_of_range")
	stopped(g.play("ada", 99.6), "rejected", "implausible_score")
	stopped(g.play("ada", 1, object{"time_spent": 0.2}), "rejected", "implausible_time")
	g.configure(`{"anticheat": {"require_summary": true}}`).OK().Has(`{"anticheat": {"enabled": true, "max_score": 99.5, "sigmas": 3}}`)
	stopped(g.play("ada", 1), "rejected", "summary_missing")
	g.play("ada", 99.5, human).OK()
	g.play("ada", 1, answers(-1)).Fails(400, "out_of_range").Has(`{"error": {"field": "summary.answers[0].seconds"}}`)
	assert.Len(t, s.Get(g.path("")).Value("anticheat"), 3)

	for _, bad := range []string{`"max_per_minute": -1`, `"min_score": 100`, `"max_score": 0.01`, `"min_history": 1`, `"max_seconds": 0.5`, `"sigma": 2`} {
		g.configure(`{"anticheat": {` + bad + `}}`).Is(400)
	}
	g.configure(`{"anticheat": {"enabled": false, "max_score": null}}`).OK()
	g.play("bot", 500, scripted).OK()
}

func TestLimitsAndRepeatsAreSettledAtTheDoor(t *testing.T) {
	s := start(t)
	g := register(s.Client, "g", object{"max_attempts": 2, "score_type": "cumulative", "anticheat": object{"max_per_minute": 0}})
	once := object{"submission_id": "once"}
	rejected := stopped(g.play("ada", 1<<53-1, scripted, once), "rejected", "instant_answers")
	g.play("ada", 5, once).Has(`{"id": %q, "status": "rejected", "appealable": true}`, rejected)
	g.configure(`{"decimals": 2}`).Fails(409, "rule_locked")

	held := stopped(g.play("ada", 10, metronome), "suspicious", "uniform_answers")
	confirmed := g.play("ada", 1, object{"submission_id": "twice"}).OK().Text("id")
	g.play("ada", 1).Fails(409, "attempts_used")
	g.play("ada", 1, object{"submission_id": "twice"}).OK().Has(`{"id": %q, "rank": 1}`, confirmed)
	rule(s.Client, rejected, "confirm").Fails(400, "total_too_large")

	s.Admin().Put("/api/admin/games/g/state", `{"closed": true}`).OK()
	rule(s.Client, held, "confirm").OK()
	g.board().Ranks("1 ada 11")
}

func TestAVerdictDoesNotUndoARenameOrAMove(t *testing.T) {
	s := start(t)
	g := register(s.Client, "g")
	s.Admin().Put("/api/users/ada", `{"name": "Ada", "region_id": "tibet"}`).OK()
	id := stopped(g.play("ada", 7, metronome, object{"name": "Ada"}), "suspicious", "uniform_answers")
	s.Admin().Put("/api/users/ada", `{"name": "Countess", "region_id": "shanghai"}`).OK()
	rule(s.Client, id, "confirm").OK()
	s.Get(g.path("/leaderboard/region/shanghai")).Ranks("1 Countess 7")
	s.Get(g.path("/leaderboard/region/tibet")).Ranks()
}

func TestScoresThatWaitedMeetWhatHappenedMeanwhile(t *testing.T) {
	b := newBroker(t)
	s := start(t, b.settings())
	old, g := register(s.Client, "old"), register(s.Client, "g", object{"max_attempts": 1})
	outlived := old.send("ada", 1)
	old.reset()
	register(s.Client, "gone").send("ada", 1)
	s.Admin().Delete("/api/admin/leaderboards/gone").OK()
	erased := g.send("eve", 9, human, object{"name": "Eve"})
	s.Admin().Delete("/api/users/eve").OK()
	s.Admin().Put("/api/users/bo", `{"name": "Bo", "region_id": "tibet"}`).OK()
	moved := g.send("bo", 5)
	g.play("bo", 6).Fails(409, "attempts_used")
	s.Admin().Put("/api/users/bo", `{"region_id": "shanghai"}`).OK()

	b.up()
	awaitIdle(t, s.Client)
	awaitStatus(t, s.Client, moved, "confirmed")
	g.board().Ranks("1 Bo 5").Has(`{"entries": [{"region": "shanghai"}]}`)
	receipt(s.Client, erased).Fails(404, "unknown_score")
	receipt(s.Client, outlived).Has(`{"status": "rejected", "reason_code": "round_over"}`)
	old.board().Ranks()
	stats(s.Client).Has(`{"set_aside": 0}`)
}

func TestStageChangesKeepScoresThatWait(t *testing.T) {
	b := newBroker(t).up()
	s := start(t, b.settings())
	quiz := game{s.Client, "quiz"}
	entry := func(name string) object { return object{"name": name, "department": stagetest.Tech, "time_spent": 30} }
	confirmed := quiz.play("", 50, entry("Mei")).OK().Text("id")
	rejected := stopped(quiz.play("", 100, entry("Bot"), scripted), "rejected", "instant_answers")
	b.Close()
	honest, cheat := quiz.send("", 80, entry("Lin"), human), quiz.send("", 90, entry("Droid"), scripted)

	for _, stage := range []string{"v5", "v3", "v2", "v2"} {
		s.Flip(stage)
		receipt(s.Client, honest).Has(`{"status": "pending"}`)
		receipt(s.Client, confirmed).Has(`{"status": "confirmed", "rank": 1}`)
		receipt(s.Client, rejected).Has(`{"status": "rejected", "reason_code": "instant_answers"}`)
		s.Board().Ranks("1 Mei 50")
	}
	s.Configure(`{"anticheat": {"max_per_minute": 5}}`)

	b.up()
	s.Flip("v6")
	awaitStatus(t, s.Client, honest, "confirmed")
	awaitStatus(t, s.Client, cheat, "rejected")
	s.Board().Ranks("1 Lin 80", "2 Mei 50")
	s.Get("/api/games/quiz").Has(`{"anticheat": {"max_per_minute": 5}}`)
}
