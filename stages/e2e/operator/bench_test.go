package operator

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

func smallBench(more ...string) []string {
	return append([]string{"bench", "--players", "200", "--connections", "2", "--watchers", "3", "--duration", "100ms"}, more...)
}

func assertMeasured(t *testing.T, report string, operations ...string) {
	t.Helper()
	for _, operation := range operations {
		assert.Regexp(t, `(?m)^`+operation+` +([1-9]\d*|-)( +\d+\.\d){4} +0$`, report)
	}
}

func TestBenchBeforeV4UsesAScratchInstance(t *testing.T) {
	t.Parallel()
	p := stagetest.Launch(t, "v2")
	p.Play("A", 90, 30)
	before := standings(p.Client)
	bench := p.Begin(smallBench()...)
	report := passes(t, bench.Wait())
	assert.Contains(t, report, "scratch instance of v2")
	assert.Contains(t, report, "limits on callers without a key do not apply")
	assertMeasured(t, report, "submit", "top 50", "own rank")
	assertEmpty(t, bench.TempDir)
	assert.Equal(t, before, standings(p.Client))

	refuses(t, p.Run("bench", "--stage", "v1"), "no server to measure")
	refuses(t, p.Run("bench", "--players", "0"), "must be above 0")
	p.Stop()
	refuses(t, p.Run("bench", "--url", p.URL()), "no Ladder answers at")
}

func TestBenchWorksInAGameOfItsOwnAndDeletesIt(t *testing.T) {
	t.Parallel()
	for _, stage := range []string{"v4", "v6"} {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			s := stagetest.Launch(t, stage)
			s.Play("A", 90, 30)
			before := standings(s.Client)
			games := func() []string { return s.Get("/api/games").OK().List("games", "game_id") }

			report := passes(t, s.Run(smallBench()...))
			assert.Contains(t, report, s.URL())
			assertMeasured(t, report, "submit", "top 50", "own rank", "around me", "push to 3")
			assert.Equal(t, []string{"quiz"}, games())

			bench := s.Begin(smallBench("--url", s.URL(), "--duration", "1h")...)
			backendtest.Until(t, "the game is there", func() bool { return len(games()) == 2 })
			refuses(t, bench.Interrupt(), "^([^\n]+\n){2}\nladder: the benchmark was interrupted\n$")
			assert.Equal(t, []string{"quiz"}, games())
			assert.Equal(t, before, standings(s.Client))
			redis := backendtest.DialRedis(t, s.Redis)
			backendtest.Until(t, "its keys are gone", func() bool { return len(redis.Keys(t.Context(), "*bench-*").Val()) == 0 })

			s.Settings["auth.admin_token"] = "not-the-token-0123456789"
			refuses(t, s.Run(smallBench()...), "LADDER_AUTH__ADMIN_TOKEN")
		})
	}
}
