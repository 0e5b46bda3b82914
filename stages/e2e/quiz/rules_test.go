package quiz_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"ladder/stages/e2e/stagetest"
)

const (
	halfPointsThatAddUp = `{"score_type": "cumulative", "decimals": 1, "max_score": 150, "timing": "none"}`
	lowestWins          = `{"score_type": "highest", "order": "asc", "decimals": 0, "timing": "required", "timezone": "Europe/Berlin"}`
)

func playTwoRoundsWithTheirOwnRules(s *stagetest.Server) {
	s.Configure(halfPointsThatAddUp).Has(`{"rules_locked": false, "identify_by": "name"}`)
	s.Play("A", 120.5, nil)
	s.Play("B", 150, nil)
	voided := s.Play("B", 0.5, nil).Text("id")
	s.Play("a", 31, nil).Has(`{"rank": 1, "total": 2}`)
	s.SetVoided(voided, true)
	s.Post("/api/scores", stagetest.Score("C", stagetest.Tech, 150.5, nil)).Fails(400, "out_of_range")
	s.Post("/api/scores", stagetest.Score("C", stagetest.Tech, 1.25, nil)).Fails(400, "too_precise")
	s.Board().Ranks("1 A 151.5", "2 B 150").Has(`{"departments": [{"average": 150.75}]}`)
	s.Get("/api/stats").Has(`{"average": 150.75, "median": 150.75, "highest": 151.5, "lowest": 150}`)
	s.Admin().Patch(stagetest.QuizSettings, lowestWins).Fails(409, "rule_locked")
	s.Configure(`{"max_score": 200}`).Has(`{"rules_locked": true}`)

	s.Admin().Post(quizAdmin+"/reset", nil).OK().Has(`{"rules_locked": false, "has_scores": true}`)
	s.Configure(lowestWins)
	s.Post("/api/scores", stagetest.Score("A", stagetest.Tech, 72, nil)).Fails(400, "required")
	s.Play("A", 72, 60)
	s.Post("/api/scores", stagetest.Score("B", stagetest.Market, 68, 60)).OK()
}

func expectBothRounds(t *testing.T, s *stagetest.Server) {
	assert.Equal(t, []string{stagetest.Market, stagetest.Tech}, s.Board().Ranks("1 B 68", "2 A 72").List("departments", "name"))
	s.Get("/api/stats").Has(`{"highest": 72, "lowest": 68}`)
	s.Admin().Patch(stagetest.QuizSettings, `{"decimals": 1}`).Fails(409, "rule_locked")

	first := s.Admin().Get(quizAdmin + "/export?round=1&format=csv").OK().Body
	assert.Regexp(t, `1,A,技术部,151\.5,.*\s+2,B,技术部,150,`, string(first))
	assert.Contains(t, s.Admin().Get(quizAdmin+"/changes").List("changes", "kind", "score"), "void 0.5")
}

func TestEachRoundOfTheQuizKeepsItsOwnRules(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	playTwoRoundsWithTheirOwnRules(s)
	for _, stage := range []string{"v2", "v3", "v6", "v2"} {
		s.Flip(stage)
		expectBothRounds(t, s)
	}
}

func TestRulesChangeBetweenRoundsOnRedis(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v5")
	other := s.Sibling()
	other.Restart()
	playTwoRoundsWithTheirOwnRules(s)
	expectBothRounds(t, other)
}

func TestATimeThatNobodyWasAskedForSettlesNoTie(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	s.Configure(`{"timing": "none"}`)
	s.Play("A", 90, nil)
	s.Play("B", 90, 5)
	s.Import("name,department,score,time\nC," + stagetest.Tech + ",90,1\n").OK()
	assert.NotContains(t, s.Board().Ranks("1 A 90", "2 B 90", "3 C 90").String(), "time_spent")
}

func TestAScoreOfZeroLocksTheRules(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	s.Play("A", 0, 5)
	s.Admin().Patch(stagetest.QuizSettings, `{"order": "asc"}`).Fails(409, "rule_locked")
}
