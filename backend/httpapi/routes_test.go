package httpapi_test

import (
	"bytes"
	"image/png"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/httpapi"
	"ladder/stages/e2e/stagetest"
)

// rules says who may call each route. It is kept apart from the routes' own permissions, so that
// a route cannot be added or opened without a decision here. The rules are in access_test.go.
var rules = map[string]rule{
	"GET /healthz":          anyone,
	"GET /readyz":           anyone,
	"GET /api/capabilities": anyone,
	"GET /api/openapi.json": anyone,
	"GET /api/me":           anyone,

	"POST /api/scores":                submitters,
	"GET /api/scores/:id":             readers,
	"GET /api/leaderboard":            readers,
	"GET /api/leaderboard/me":         readers,
	"GET /api/leaderboard/player":     readers,
	"GET /api/stats":                  readers,
	"GET /api/games":                  anyone,
	"GET /api/games/:game":            readers,
	"GET /api/games/:game/podium":     readers,
	"GET /api/join":                   readers,
	"GET /api/join/qr.png":            readers,
	"GET /api/games/:game/invitation": inviteeOnly,

	"GET /api/games/:game/groups":              readers,
	"GET /api/games/:game/groups/:kind":        readers,
	"GET /api/games/:game/groups/:kind/:group": readers,
	"GET /api/games/:game/parts":               readers,

	"GET /api/admin/games/:game/groups/:kind":        scorekeepers,
	"PUT /api/admin/games/:game/groups/:kind/:group": organisers,
	"PATCH /api/admin/scores/:id":                    scorekeepers,
	"GET /api/admin/games/:game/players/:user":       scorekeepers,
	"POST /api/admin/games/:game/players/:user/link": organisers,
	"POST /api/admin/games/:game/changes/:id/undo":   organisers,

	"GET /api/games/:game/logo":          readers,
	"PUT /api/admin/games/:game/logo":    organisers,
	"DELETE /api/admin/games/:game/logo": organisers,

	"GET /api/admin/addresses":                 anyConsole,
	"GET /api/admin/events":                    adminOnly,
	"GET /api/admin/internals":                 adminOnly,
	"GET /api/admin/pprof/:profile":            adminOnly,
	"PATCH /api/admin/leaderboards/:game":      organisers,
	"PUT /api/admin/games/:game/state":         organisers,
	"PUT /api/admin/games/:game/podium":        organisers,
	"POST /api/admin/games/:game/reset":        organisers,
	"GET /api/admin/games/:game/standings":     scorekeepers,
	"GET /api/admin/games/:game/scores":        scorekeepers,
	"POST /api/admin/games/:game/scores":       scorekeepers,
	"DELETE /api/admin/scores/:id":             scorekeepers,
	"POST /api/admin/scores/:id/restore":       scorekeepers,
	"PUT /api/admin/games/:game/players/:user": organisers,
	"GET /api/admin/games/:game/hidden":        scorekeepers,
	"GET /api/admin/games/:game/players":       scorekeepers,
	"GET /api/admin/games/:game/changes":       scorekeepers,
	"GET /api/admin/games/:game/rounds":        scorekeepers,
	"GET /api/admin/games/:game/limits":        scorekeepers,
	"DELETE /api/admin/imports/:id":            organisers,
	"POST /api/admin/games/:game/import":       organisers,
	"GET /api/admin/games/:game/export":        organisers,
	"PUT /api/admin/games/:game/roster":        organisers,
	"PATCH /api/admin/games/:game/roster":      organisers,
	"GET /api/admin/games/:game/roster":        organisers,

	"POST /api/admin/api-keys":       adminOnly,
	"GET /api/admin/audit":           adminOnly,
	"GET /api/admin/api-keys":        adminOnly,
	"DELETE /api/admin/api-keys/:id": adminOnly,

	"POST /api/admin/webhooks":                              adminOnly,
	"GET /api/admin/webhooks":                               adminOnly,
	"DELETE /api/admin/webhooks/:id":                        adminOnly,
	"POST /api/admin/webhooks/:id/test":                     adminOnly,
	"POST /api/admin/webhooks/:id/retry":                    adminOnly,
	"GET /api/admin/webhooks/:id/deliveries":                adminOnly,
	"POST /api/admin/webhooks/:id/deliveries/:event/resend": adminOnly,

	"GET /api/admin/performance":   monitors,
	"GET /metrics":                 monitors,
	"GET /api/leaderboard/live":    readers,
	"GET /api/leaderboard/live/me": readers,

	"POST /api/admin/leaderboards":             adminOnly,
	"POST /api/admin/leaderboards/batch":       adminOnly,
	"GET /api/admin/leaderboards":              anyConsole,
	"DELETE /api/admin/leaderboards/:game":     adminOnly,
	"GET /api/admin/dashboard":                 anyConsole,
	"GET /api/admin/keys":                      adminOnly,
	"POST /api/admin/keys/:name/rotate":        adminOnly,
	"POST /api/games/:game/scores":             submitters,
	"POST /api/games/:game/scores/batch":       servers,
	"GET /api/games/:game/leaderboard":         readers,
	"GET /api/games/:game/leaderboard/me":      readers,
	"GET /api/games/:game/leaderboard/around":  readers,
	"GET /api/games/:game/leaderboard/players": readers,
	"GET /api/games/:game/leaderboard/history": readers,
	"GET /api/games/:game/leaderboard/live":    readers,
	"GET /api/users/:user/standings":           anyone,
	"POST /api/users":                          writers,
	"GET /api/users/:user":                     thatPlayer,
	"PUT /api/users/:user":                     thatPlayer,
	"POST /api/users/:user/recovery-code":      ownAccount,
	"POST /api/recover":                        writers,
	"POST /api/users/:user/token":              thatPlayer,
	"GET /api/users/:user/export":              ownAccount,
	"DELETE /api/users/:user":                  erasers,

	"GET /api/leaderboard/snapshot/:game/:dimension": readers,
	"GET /ws/leaderboard/:game":                      readers,

	"GET /api/users/:user/friends":             thatPlayer,
	"PUT /api/users/:user/friends/:friend":     thatPlayer,
	"DELETE /api/users/:user/friends/:friend":  thatPlayer,
	"GET /api/games/:game/leaderboard/friends": playersOfGame, // their own, as no user_id is given
	"GET /api/admin/friends/stats":             adminOnly,

	"GET /api/regions":                                anyone,
	"GET /api/regions/map":                            anyone,
	"GET /api/games/:game/leaderboard/region/:region": readers,
	"GET /api/games/:game/leaderboard/composite":      readers,
	"GET /api/games/:game/leaderboard/regions":        readers,
	"GET /api/games/:game/leaderboard/tiers":          readers,
	"GET /api/games/:game/leaderboard/tier/:tier":     readers,
	"POST /api/scores/:id/appeal":                     submitters,
	"GET /api/admin/anticheat/stats":                  organisers,
	"GET /api/admin/anticheat/suspicious":             organisers,
	"GET /api/admin/anticheat/notices":                anyOrganiser,
	"GET /api/admin/anticheat/scores/:id":             organisers,
	"PUT /api/admin/anticheat/scores/:id/verdict":     organisers,
	"GET /api/admin/anticheat/set-aside":              adminOnly,
	"DELETE /api/admin/anticheat/set-aside":           adminOnly,
	"GET /api/admin/regions/use":                      adminOnly,
	"GET /api/admin/shards":                           adminOnly,
	"POST /api/admin/shards":                          adminOnly,
	"POST /api/admin/shards/moves":                    adminOnly,
}

func TestEveryRouteHasARule(t *testing.T) {
	for _, route := range httpapi.Routes() {
		name := route.Method + " " + route.Path
		assert.Contains(t, rules, name, "add a rule for %s", name)
	}
}

func TestTheOfflineStageServesOnlyItsPage(t *testing.T) {
	s := stagetest.Start(t, "v1")
	s.Get("/api/capabilities").Has(`{"stage": "v1", "capabilities": ["offline"]}`)
	assert.NotContains(t, string(s.Get("/").OK().Body), `src="/`)
	for _, path := range []string{"/api/leaderboard", "/admin"} {
		assert.Contains(t, s.Get(path).Fails(404, "later_stage").Text("error.message"), "stage v2")
	}
}

func TestPagesAndTheAddressToJoin(t *testing.T) {
	stagetest.EachServer(t, "v2", func(t *testing.T, s *server) {
		for _, path := range []string{"/", "/projector", "/admin", "/admin/"} {
			page := s.Get(path).OK()
			assert.Contains(t, page.Header.Get("Content-Security-Policy"), "default-src 'self'")
			assert.NotContains(t, page.Header.Get("Content-Security-Policy"), "unsafe")
			assert.NotContains(t, string(page.Body), stagetest.AdminToken)
			s.With("If-None-Match", page.Header.Get("ETag")).Get(path).Is(304)
		}
		assert.Contains(t, s.Get("/static/lib/api.js").OK().Header.Get("Content-Type"), "text/javascript")
		s.Get("/static/package.json").Is(404)

		s.With("Host", "localhost:1").Get("/api/join").Has(`{"url": %q}`, s.URL())
		s.With("Host", "quiz.example:81").Get("/api/join").Has(`{"url": "http://quiz.example:81"}`)
		_, err := png.Decode(bytes.NewReader(s.Get("/api/join/qr.png").OK().Body))
		require.NoError(t, err)
		s.Settings["public_url"] = "https://scores.example"
		s.Restart()
		s.With("Host", "quiz.example:81").Get("/api/join").Has(`{"url": "https://scores.example"}`)
	})
}

func TestHeadAnswersAsGetDoes(t *testing.T) {
	stagetest.EachServer(t, "v1", func(t *testing.T, s *server) {
		for _, path := range []string{"/healthz", "/readyz", "/api/capabilities", "/api/leaderboard", "/api/admin/addresses"} {
			get, head := s.Get(path), s.Do(http.MethodHead, path, nil)
			assert.Equal(t, get.Status, head.Status, path)
			assert.Equal(t, get.Header.Get("Content-Length"), head.Header.Get("Content-Length"), path)
		}
		assert.Equal(t, http.StatusMethodNotAllowed, s.Status(http.MethodHead, "/api/leaderboard/live"), "a stream has no end")
	})
}
