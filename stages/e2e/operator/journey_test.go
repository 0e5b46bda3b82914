package operator

import (
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/stages/e2e/stagetest"
)

// offlineExport is in the form that v1's page saves: every attempt, oldest first.
const offlineExport = `[
  {"name": "王芳", "score": 90, "time_spent": 40, "submitted_at": "2026-05-06T01:00:00.000Z"},
  {"name": "Omar", "score": 90, "time_spent": 35.5, "submitted_at": "2026-05-06T01:00:01.000Z"},
  {"name": "Zoë", "score": 90, "time_spent": 40, "submitted_at": "2026-05-06T01:00:02.000Z"},
  {"name": "=Pia", "score": 0, "time_spent": 9, "submitted_at": "2026-05-06T01:00:03.000Z"},
  {"name": "omar", "score": 70, "time_spent": 20, "submitted_at": "2026-05-06T01:00:04.000Z"}
]`

func TestOneContestGoesFromV1UpToV6AndBackToV2(t *testing.T) {
	t.Parallel()
	d := stagetest.NewDeployment(t, "v2", private)
	passes(t, d.Pipe(offlineExport, "import", "-"))
	p := d.Launch()
	p.Board().Ranks("1 Omar 90", "2 王芳 90", "3 Zoë 90", "4 =Pia 0")

	// Each stage corrects what an earlier one recorded.
	var typo, guest *stagetest.Reply
	for _, step := range []struct {
		stage   string
		correct func()
		top     string
	}{
		{"v2", func() { typo, guest = p.Play("Mei", 100, 30), p.Play("Guest", 95, 30) }, "Mei"},
		{"v3", func() { p.SetVoided(typo.Text("id"), true) }, "Guest"},
		{"v4", func() { p.SetHidden(guest.Text("user_id"), true) }, "Omar"},
		{"v5", func() { p.Admin().Post(quizAdmin+"/scores", stagetest.Score("Mei", stagetest.Tech, 10, 30)).OK() }, "Omar"},
		{"v6", func() { p.Play("Screened", 91, 30) }, "Screened"},
		{"v5", func() { p.SetHidden(guest.Text("user_id"), false) }, "Guest"},
		{"v4", func() { p.SetVoided(typo.Text("id"), false) }, "Mei"},
		{"v3", func() { p.SetVoided(guest.Text("id"), true) }, "Mei"},
		{"v2", func() { p.SetVoided(typo.Text("id"), true) }, "Screened"},
	} {
		if before := standings(p.Client); step.stage != p.Stage() {
			p.Kill()
			p.Settings["stage"] = step.stage
			p.Restart()
			require.Equal(t, before, standings(p.Client), "on coming to %s", step.stage)
		}
		step.correct()
		require.Equal(t, step.top, p.Board().Text("entries.0.name"), "at %s", step.stage)
		require.NotContains(t, passes(t, p.Run("check")), "warn  ranks")
	}
	p.Board().Ranks("1 Screened 91", "2 Omar 90", "3 王芳 90", "4 Zoë 90", "5 Mei 10", "6 =Pia 0")
}
