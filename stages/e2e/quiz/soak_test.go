//go:build soak

package quiz_test

import (
	"math/rand/v2"
	"testing"

	"ladder/stages/e2e/stagetest"
)

func TestSoakEveryViewAgreesWithAPlainModel(t *testing.T) {
	stagetest.EachServer(t, "v2", func(t *testing.T, s *stagetest.Server) {
		day := newContestDay(t, s, rand.Uint64())
		for range 5 {
			day.play(400)
			day.thawMany()
			day.reset()
		}
	})
}

func TestSoakFaultsUnderLoad(t *testing.T) {
	t.Log(stagetest.LoadHasKey)
	stagetest.EachStage(t, "v2", func(t *testing.T, stage string) { runFaults(t, stage, 10) })
}

func TestSoakFailoversUnderLoad(t *testing.T) {
	t.Log(stagetest.LoadHasKey)
	stagetest.EachStage(t, "v5", func(t *testing.T, stage string) { runFailovers(t, stage, 10) })
}
