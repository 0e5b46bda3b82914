package operator

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

// attendDemo runs the demo beside a real deployment's configuration, which it must leave alone.
func attendDemo(t *testing.T, stage string, look func(*stagetest.Client)) {
	d := stagetest.NewDeployment(t, stage, settings{"auth.admin_token": ""})
	demo := d.Begin("demo", "--listen", "127.0.0.1:0")
	demo.Await(`(its players are simulated)`)
	link := passes(t, d.Run("link", "--data", demo.Await(`ladder link --data "(.+)"\n`)))
	_, token, _ := strings.Cut(strings.TrimSpace(link), "#token=")
	c := stagetest.ClientOf(t, demo.Await(`(http://\S+)/internals\n`), token)
	require.DirExists(t, demo.Await(`Data +数据 +(\S+)\n`))
	c.Get("/api/capabilities").Has(`{"stage": %q}`, stage)

	assertMoves(t, c, "/api/leaderboard?top=1000")
	for _, name := range c.Get("/api/games").OK().List("games", "game_name") {
		assert.Contains(t, name, "simulated")
	}
	look(c)

	output := demo.Interrupt()
	assert.NotContains(t, passes(t, output)+output.Stderr, token)
	assertEmpty(t, demo.TempDir)
	assertEmpty(t, d.Dir())
	assert.NotContains(t, stored(t, d)["PostgreSQL"], "ladder_migrations")
}

func assertMoves(t *testing.T, c *stagetest.Client, board string) {
	t.Helper()
	entries := func() []string { return c.Get(board).OK().List("entries", "name", "score") }
	before := entries()
	backendtest.Until(t, board+" moves", func() bool { return !slices.Equal(before, entries()) })
	for _, entry := range entries() {
		assert.Contains(t, entry, "模拟 Sim")
	}
}

func TestTheDemoOfV2(t *testing.T) {
	t.Parallel()
	attendDemo(t, "v2", func(c *stagetest.Client) {
		assert.Contains(t, c.Admin().Get(quizAdmin+"/scores").OK().List("scores", "source"), "player")
	})
	refuses(t, stagetest.NewDeployment(t, "v2").Run("demo", "--data", t.TempDir()), "takes no --data")
}

func TestTheDemoOfV6(t *testing.T) {
	t.Parallel()
	attendDemo(t, "v6", func(c *stagetest.Client) {
		const arcade = "/api/games/arcade"
		assertMoves(t, c, arcade+"/leaderboard?dimension=daily")
		backendtest.Until(t, "there is a history", func() bool {
			return len(c.Get(arcade+"/leaderboard/history?dimension=daily").OK().List("periods", "period")) >= 20
		})

		visitor := c.As(c.Post("/api/users", object{"name": "Visitor"}).Is(201).Text("token"))
		visitor.Post(arcade+"/scores?wait=true", object{"score": 5000}).OK()
		backendtest.Until(t, "a friend is online", func() bool {
			return slices.Contains(visitor.Get(arcade+"/leaderboard/friends").OK().List("entries", "online"), "true")
		})

		cases := func(query string) []string {
			return c.Admin().Get("/api/admin/anticheat/suspicious"+query).OK().List("scores", "reason_code")
		}
		for _, reason := range []string{"instant_answers", "unusual_score", "too_frequent"} {
			backendtest.Until(t, "a cheat is caught for "+reason, func() bool {
				return slices.Contains(append(cases(""), cases("?status=rejected")...), reason)
			})
		}
		backendtest.Until(t, "one appeals", func() bool { return c.Admin().Get("/api/admin/anticheat/stats").OK().Text("appeals") != "0" })
	})
}
