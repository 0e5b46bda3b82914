// Package platform_test tests the stages that host many games, and many instances, through their HTTP API.
package platform_test

import (
	"maps"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

func TestMain(m *testing.M) { backendtest.Main(m) }

type (
	server   = stagetest.Server
	client   = stagetest.Client
	object   = stagetest.Object
	settings = stagetest.Settings
)

const (
	registry = "/api/admin/leaderboards"
	day      = 24 * time.Hour
)

// eachStage runs a test at the stages that host games and do not screen their scores.
func eachStage(t *testing.T, test func(t *testing.T, stage string)) {
	t.Parallel()
	for _, stage := range []string{"v4", "v5"} {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			test(t, stage)
		})
	}
}

func eachServer(t *testing.T, test func(t *testing.T, s *server)) {
	eachStage(t, func(t *testing.T, stage string) { test(t, stagetest.Start(t, stage)) })
}

// scenarios runs each test on a game of its own, which the test registers. They share a server.
func scenarios(t *testing.T, all map[string]func(t *testing.T, g game)) {
	eachServer(t, func(t *testing.T, s *server) {
		for id, test := range all {
			t.Run(id, func(t *testing.T) { test(t, game{s.For(t), id}) })
		}
	})
}

// game is a client's view of one game.
type game struct {
	*client
	id string
}

func merged(objects ...object) object {
	all := object{}
	for _, fields := range objects {
		maps.Copy(all, fields)
	}
	return all
}

func register(c *client, id string, fields ...object) game { return game{c, id}.register(fields...) }

func (g game) register(fields ...object) game {
	g.Admin().Post(registry, merged(object{"game_id": g.id, "game_name": "The " + g.id}, merged(fields...))).Is(http.StatusCreated)
	return g
}

func (g game) via(c *client) game { return game{c, g.id} }

func (g game) path(rest string) string { return "/api/games/" + g.id + rest }

func (g game) adminPath(rest string) string { return "/api/admin/games/" + g.id + rest }

// send submits with the client's own credential, and waits for the rank.
func (g game) send(userID string, score any, more ...object) *stagetest.Reply {
	return g.Post(g.path("/scores?wait=true"), merged(object{"user_id": userID, "score": score}, merged(more...)))
}

// play submits with full authority, and checks that the score is confirmed.
func (g game) play(userID string, score any, more ...object) *stagetest.Reply {
	return g.via(g.Admin()).send(userID, score, more...).OK()
}

func (g game) batch(scores ...object) *stagetest.Reply {
	return g.Admin().Post(g.path("/scores/batch?wait=true"), object{"scores": scores})
}

// read gets the leaderboard, or what lies below it.
func (g game) read(rest string) *stagetest.Reply { return g.Get(g.path("/leaderboard" + rest)) }

func (g game) edit(fields object) *stagetest.Reply { return g.Admin().Patch(registry+"/"+g.id, fields) }

func (g game) unregister() { g.Admin().Delete(registry + "/" + g.id).OK() }

func (g game) freeze(on bool) { g.Admin().Put(g.adminPath("/state"), object{"frozen": on}).OK() }

func (g game) hide(userID string, hidden bool) {
	g.Admin().Put(g.adminPath("/players/"+url.PathEscape(userID)), object{"hidden": hidden}).OK()
}

// awaitRanks waits for a table that another instance, or a rebuild, has yet to bring about.
func (g game) awaitRanks(t *testing.T, rest string, want ...string) {
	t.Helper()
	backendtest.Until(t, "the table is right", func() bool {
		reply := g.read(rest)
		return reply.Status == http.StatusOK && assert.ObjectsAreEqual(append([]string{}, want...), reply.List("entries", "rank", "name", "score"))
	})
}

func userPath(userID string) string { return "/api/users/" + url.PathEscape(userID) }

// enrol registers a user under a chosen id, and returns a client that holds their token.
func enrol(c *client, userID, name string) *client {
	c.Admin().Put(userPath(userID), object{"name": name}).OK()
	return c.As(c.Admin().Post(userPath(userID)+"/token", nil).OK().Text("token"))
}

func serverKey(c *client) string { return c.Admin().Get("/api/admin/keys").OK().Text("server_key") }

func moment(t *testing.T, text string) time.Time {
	at, err := time.Parse(time.RFC3339, text)
	require.NoError(t, err)
	return at
}

func databaseOf(t *testing.T, s *server) *pgx.Conn {
	return backendtest.Connect(t, s.Settings["postgres.url"])
}

// column returns the one column of a query's rows.
func column(t *testing.T, database *pgx.Conn, query string, args ...any) []string {
	rows, _ := database.Query(t.Context(), query, args...)
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(t, err)
	return values
}

// rebuild empties Redis and starts the server again, so that all it then shows comes from the log.
func rebuild(t *testing.T, s *server) {
	s.Stop()
	require.NoError(t, backendtest.DialRedis(t, s.Redis).FlushAll(t.Context()).Err())
	s.Restart()
}
