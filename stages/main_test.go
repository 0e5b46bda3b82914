package stages_test

import (
	"testing"

	"ladder/backend/backendtest"
	"ladder/backend/backendtest/stagetest"
)

func TestMain(m *testing.M) { backendtest.Main(m) }

func TestEveryStageStartsAndStops(t *testing.T) {
	stagetest.EachStage(t, "v1", func(t *testing.T, stage string) {
		s := stagetest.Start(t, stage)
		s.Get("/api/capabilities").OK().Has(`{"stage": %q}`, stage)
		p := stagetest.Launch(t, stage)
		p.Get("/healthz").OK()
		p.Get("/").OK()
		p.Stop()
	})
}
