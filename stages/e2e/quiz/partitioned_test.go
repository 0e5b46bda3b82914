package quiz_test

import (
	"testing"

	"ladder/stages/e2e/stagetest"
)

func TestAPartitionedQuizAgreesWithAPlainModel(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6")
	s.Configure(stagetest.Object{"partitions": 3, "anticheat": stagetest.Object{"enabled": false}})
	day := newContestDay(t, s, 7)
	day.play(80)
	day.thawMany()
}
