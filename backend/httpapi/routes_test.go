package httpapi_test

import (
	"bytes"
	"image/png"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/auth"
	"ladder/backend/httpapi"
	"ladder/stages/e2e/stagetest"
)

// rules says who may call each route. It is kept apart from the routes' own roles, so that
// a route cannot be added or opened without a decision here. Callers are named in credentials.
var rules = map[string][]string{
	"GET /healthz":          anyone,
	"GET /readyz":           anyone,
	"GET /api/capabilities": anyone,
	"GET /api/openapi.json": anyone,

	"POST /api/scores":                anyone,
	"GET /api/scores/:id":             anyone,
	"GET /api/leaderboard":            anyone,
	"GET /api/leaderboard/me":         anyone,
	"GET /api/leaderboard/player":     anyone,
	"GET /api/stats":                  anyone,
	"GET /api/games":                  anyone,
	"GET /api/games/:game":            anyone,
	"GET /api/games/:game/podium":     anyone,
	"GET /api/join":                   anyone,
	"GET /api/join/qr.png":            anyone,
	"GET /api/games/:game/invitation": {"invitee"},

	"GET /api/games/:game/groups":              anyone,
	"GET /api/games/:game/groups/:kind":        anyone,
	"GET /api/games/:game/groups/:kind/:group": anyone,
	"GET /api/games/:game/parts":               anyone,

	"GET /api/admin/games/:game/groups/:kind":        adminOnly,
	"PUT /api/admin/games/:game/groups/:kind/:group": adminOnly,
	"PATCH /api/admin/scores/:id":                    adminOnly,
	"GET /api/admin/games/:game/players/:user":       adminOnly,
	"POST /api/admin/games/:game/players/:user/link": adminOnly,
	"POST /api/admin/games/:game/changes/:id/undo":   adminOnly,

	"GET /api/admin/addresses":                 adminOnly,
	"GET /api/admin/events":                    adminOnly,
	"GET /api/admin/internals":                 adminOnly,
	"PATCH /api/admin/leaderboards/:game":      adminOnly,
	"PUT /api/admin/games/:game/state":         adminOnly,
	"PUT /api/admin/games/:game/podium":        adminOnly,
	"POST /api/admin/games/:game/reset":        adminOnly,
	"GET /api/admin/games/:game/standings":     adminOnly,
	"GET /api/admin/games/:game/scores":        adminOnly,
	"POST /api/admin/games/:game/scores":       adminOnly,
	"DELETE /api/admin/scores/:id":             adminOnly,
	"POST /api/admin/scores/:id/restore":       adminOnly,
	"PUT /api/admin/games/:game/players/:user": adminOnly,
	"GET /api/admin/games/:game/hidden":        adminOnly,
	"GET /api/admin/games/:game/players":       adminOnly,
	"GET /api/admin/games/:game/changes":       adminOnly,
	"GET /api/admin/games/:game/rounds":        adminOnly,
	"DELETE /api/admin/imports/:id":            adminOnly,
	"POST /api/admin/games/:game/import":       adminOnly,
	"GET /api/admin/games/:game/export":        adminOnly,
	"PUT /api/admin/games/:game/roster":        adminOnly,
	"PATCH /api/admin/games/:game/roster":      adminOnly,
	"GET /api/admin/games/:game/roster":        adminOnly,

	"POST /api/admin/webhooks":                              adminOnly,
	"GET /api/admin/webhooks":                               adminOnly,
	"DELETE /api/admin/webhooks/:id":                        adminOnly,
	"POST /api/admin/webhooks/:id/test":                     adminOnly,
	"POST /api/admin/webhooks/:id/retry":                    adminOnly,
	"GET /api/admin/webhooks/:id/deliveries":                adminOnly,
	"POST /api/admin/webhooks/:id/deliveries/:event/resend": adminOnly,

	"GET /api/admin/performance":   adminOnly,
	"GET /metrics":                 adminOnly,
	"GET /api/leaderboard/live":    anyone,
	"GET /api/leaderboard/live/me": anyone,

	"POST /api/admin/leaderboards":             adminOnly,
	"POST /api/admin/leaderboards/batch":       adminOnly,
	"GET /api/admin/leaderboards":              adminOnly,
	"DELETE /api/admin/leaderboards/:game":     adminOnly,
	"GET /api/admin/dashboard":                 adminOnly,
	"GET /api/admin/keys":                      adminOnly,
	"POST /api/admin/keys/:name/rotate":        adminOnly,
	"POST /api/games/:game/scores":             anyone, // then the game's own policy
	"POST /api/games/:game/scores/batch":       serverOnly,
	"GET /api/games/:game/leaderboard":         anyone,
	"GET /api/games/:game/leaderboard/me":      anyone,
	"GET /api/games/:game/leaderboard/around":  anyone,
	"GET /api/games/:game/leaderboard/players": anyone,
	"GET /api/games/:game/leaderboard/history": anyone,
	"GET /api/games/:game/leaderboard/live":    anyone,
	"GET /api/users/:user/standings":           anyone,
	"POST /api/users":                          anyone,
	"GET /api/users/:user":                     thatPlayer,
	"PUT /api/users/:user":                     thatPlayer,
	"POST /api/users/:user/token":              thatPlayer,
	"DELETE /api/users/:user":                  serverOnly,

	"GET /api/leaderboard/snapshot/:game/:dimension": anyone,
	"GET /ws/leaderboard/:game":                      anyone,

	"GET /api/users/:user/friends":             thatPlayer,
	"PUT /api/users/:user/friends/:friend":     thatPlayer,
	"DELETE /api/users/:user/friends/:friend":  thatPlayer,
	"GET /api/games/:game/leaderboard/friends": anyPlayer, // their own, as no user_id is given
	"GET /api/admin/friends/stats":             adminOnly,

	"GET /api/regions":                                anyone,
	"GET /api/regions/map":                            anyone,
	"GET /api/games/:game/leaderboard/region/:region": anyone,
	"GET /api/games/:game/leaderboard/composite":      anyone,
	"GET /api/games/:game/leaderboard/regions":        anyone,
	"GET /api/games/:game/leaderboard/tiers":          anyone,
	"GET /api/games/:game/leaderboard/tier/:tier":     anyone,
	"POST /api/scores/:id/appeal":                     anyone, // then the game's own policy
	"GET /api/admin/anticheat/stats":                  adminOnly,
	"GET /api/admin/anticheat/suspicious":             adminOnly,
	"GET /api/admin/anticheat/notices":                adminOnly,
	"GET /api/admin/anticheat/scores/:id":             adminOnly,
	"PUT /api/admin/anticheat/scores/:id/verdict":     adminOnly,
	"GET /api/admin/anticheat/set-aside":              adminOnly,
	"DELETE /api/admin/anticheat/set-aside":           adminOnly,
	"GET /api/admin/regions/use":                      adminOnly,
	"GET /api/admin/shards":                           adminOnly,
	"POST /api/admin/shards":                          adminOnly,
	"POST /api/admin/shards/moves":                    adminOnly,
}

var (
	anyone     = []string{"stranger", "invitee", "another player", "that player", "server", "admin"}
	anyPlayer  = []string{"another player", "that player", "server", "admin"}
	thatPlayer = []string{"that player", "server", "admin"}
	serverOnly = []string{"server", "admin"}
	adminOnly  = []string{"admin"}
)

// everyParameter fills each parameter of a route's path: it is a game, and credentials makes it a user.
const everyParameter = "quiz"

// credentials returns a client for each kind of caller. One that no rule names is refused everywhere.
func credentials(s *server) map[string]*stagetest.Client {
	admin := s.Admin()
	_, invitation, _ := strings.Cut(admin.Put(quizAdmin+"/roster", "name\nMei\n").OK().Text("people.0.link"), "#invitation=")
	callers := map[string]*stagetest.Client{
		"stranger":     s.Client,
		"invitee":      s.As(invitation),
		"admin":        admin,
		"wrong token":  s.As(strings.ToUpper(stagetest.AdminToken)),
		"short token":  s.As(stagetest.AdminToken[:10]),
		"empty bearer": s.As(""),
	}
	serverKey := s.As(s.App.Secrets()[auth.ServerKey])
	if s.Stage() < "v4" {
		callers["server too early"] = serverKey
		return callers
	}
	player := func(userID string) *stagetest.Client {
		admin.Put("/api/users/"+userID, `{"name": "Mei"}`).OK()
		return s.As(admin.Post("/api/users/"+userID+"/token", nil).OK().Text("token"))
	}
	callers["expired player"] = player(everyParameter)
	s.Clock.Advance(400 * 24 * time.Hour)
	callers["server"], callers["that player"], callers["another player"] = serverKey, player(everyParameter), player("other")
	return callers
}

func TestEveryRouteHasARule(t *testing.T) {
	for _, route := range httpapi.Routes() {
		name := route.Method + " " + route.Path
		assert.NotEmpty(t, rules[name], "add a rule for %s", name)
	}
}

var pathParameter = regexp.MustCompile(`:\w+`)

func TestEveryRouteKeepsItsRule(t *testing.T) {
	stagetest.EachServer(t, "v2", func(t *testing.T, s *server) {
		callers, capabilities := credentials(s), s.Get("/api/capabilities").Value("capabilities").([]any)
		for _, route := range httpapi.Routes() {
			path := pathParameter.ReplaceAllString(route.Path, everyParameter)
			if route.Capability != "" && !slices.Contains(capabilities, any(string(route.Capability))) {
				assert.Regexp(t, `stage v\d; `, s.Do(route.Method, path, nil).Fails(404, "later_stage").Text("error.message"))
				continue
			}
			assert.Contains(t, []int{400, 401}, s.Status(route.Method, path+"?token="+stagetest.AdminToken), "a token in the URL of %s", route.Path)
			for name, caller := range callers {
				status := caller.Status(route.Method, path)
				refused := status == http.StatusUnauthorized || status == http.StatusForbidden
				assert.Equal(t, slices.Contains(rules[route.Method+" "+route.Path], name), !refused, "%s %s answered %s %d", route.Method, route.Path, name, status)
				assert.Less(t, status, http.StatusInternalServerError, "%s %s", route.Method, route.Path)
			}
			if route.Method == http.MethodDelete { // it may have erased that player
				callers = credentials(s)
			}
		}
		assert.Equal(t, "Bearer", s.Get(quizAdmin+"/export").Fails(401, "unauthorized").Header.Get("WWW-Authenticate"))
	})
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
