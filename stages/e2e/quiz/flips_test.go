package quiz_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

func TestChangingStageChangesNothing(t *testing.T) {
	stagetest.EachStage(t, "v3", func(t *testing.T, stage string) {
		day := newContestDay(t, stagetest.Start(t, "v2"), uint64(stage[1]))
		repeated := stagetest.Object{"name": "early", "department": stagetest.Tech, "score": 1, "time_spent": 1, "submission_id": "once"}
		id := day.Post("/api/scores", repeated).OK().Text("id")
		day.reset()
		for _, next := range []string{stage, "v2", stage, "v3", stage} {
			day.play(10)
			want := everything(day.Client)
			day.Flip(next)
			require.Equal(t, want, everything(day.Client), "at %s", next)
			day.Post("/api/scores", repeated).OK().Has(`{"id": %q}`, id)
			day.check()
		}
	})
}

func TestPrivateServicesCarryAContestThroughKillsAndFlips(t *testing.T) {
	t.Parallel()
	p := stagetest.Launch(t, "v2", settings{"redis.url": "", "postgres.url": "", "auth.admin_token": ""})
	admin := p.As(p.AdminToken())
	var want []string
	for i, step := range []struct{ name, next string }{{"m", "v3"}, {"z", "v3"}, {"a", "v2"}} {
		p.Play(step.name, 90, 30)
		want = append(want, fmt.Sprintf("%d %s 90", i+1, step.name))
		p.Settings["stage"] = step.next
		p.Restart()
		admin.Get(quizAdmin + "/standings").Ranks(want...)
	}
	assert.Len(t, scoresIn(p.Dir()), 3)
}

func TestADirectoryKeepsItsStageUntilAnotherIsAskedFor(t *testing.T) {
	t.Parallel()
	p := stagetest.Launch(t, "v4")
	registerCoins(p.Client)
	earn(p.Client, "a", 1).OK()
	restartAt := func(stage string) {
		p.Settings["stage"] = stage
		p.Restart()
	}
	restartAt("v1")
	restartAt("")
	p.Get(coinsBoard).Ranks("1 a 1")

	restartAt("v2")
	assert.Contains(t, p.Stop().Stdout, "Other games (1) stay in PostgreSQL")
	restartAt("")
	assert.Contains(t, p.Stop().Stdout, "running at stage v2")
	assert.Contains(t, stagetest.Launch(t, "").Stop().Stdout, "running at stage v2", "a new directory")
}

func TestAStartThatWouldServeTheWrongScoresIsRefused(t *testing.T) {
	stagetest.EachServer(t, "v3", func(t *testing.T, s *stagetest.Server) {
		stage, database := s.Stage(), s.Settings["postgres.url"]
		s.Play("A", 90, 5)
		s.Stop()
		line := backendtest.NewProxy(t, database, nil)
		line.Cut()
		for url, fix := range map[string]string{
			backendtest.NewDatabase(t): "set postgres.url to that one", "": "set postgres.url", line.URL.String(): "check that it runs",
		} {
			for _, s.Settings["stage"] = range []string{stage, "v2"} {
				s.Settings["postgres.url"] = url
				require.ErrorContains(t, s.TryStart(), fix, "at %s", s.Stage())
			}
		}
		s.Settings["postgres.url"] = database
		s.Flip(stage)
		s.Board().Ranks("1 A 90")
	})
}

func TestTwoContestsAreNeverMixedUp(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v3")
	s.Play("A", 90, 5)
	other := s.Deployment.Sibling().Server()
	require.ErrorContains(t, other.TryStart(), "another Ladder is using this database")
	s.Stop()

	other.Flip("v2")
	other.Play("B", 80, 5)
	other.Stop()
	other.Settings["stage"] = "v3"
	require.ErrorContains(t, other.TryStart(), "to merge them")

	// Redis still has the first contest's boards, at the same position of another log.
	other.Settings["postgres.url"] = backendtest.NewDatabase(t)
	other.Restart()
	other.Board().Ranks("1 B 80")
	other.Stop()
	s.Restart()
	s.Board().Ranks("1 A 90")
}
