package httpapi_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"ladder/backend/auth"
	"ladder/backend/httpapi"
	"ladder/stages/e2e/stagetest"
)

// The games that a credential is for. Every request is about the quiz.
const (
	allGames    = "of all games"
	thisGame    = "of this game"
	anotherGame = "of another game"
)

// caller is a kind of credential. One with no role is nobody's, and is refused everywhere.
type caller struct {
	role, games string
	client      *stagetest.Client
}

func (c caller) is(roles ...string) bool { return slices.Contains(roles, c.role) }

// rule says whether a caller may use a route, while the quiz is private or public.
type rule func(c caller, isPrivate bool) bool

func only(roles ...string) rule {
	return func(c caller, _ bool) bool { return c.is(roles...) || c.is("admin") }
}

func inOwnGames(r rule) rule {
	return func(c caller, isPrivate bool) bool {
		return c.games != anotherGame && readers(c, isPrivate) && r(c, isPrivate)
	}
}

func anyone(caller, bool) bool { return true }

func readers(c caller, isPrivate bool) bool {
	switch {
	case !isPrivate:
		return true
	case c.is("that player", "another player"):
		return c.games == thisGame
	default:
		return c.games != anotherGame && !c.is("stranger", "metrics")
	}
}

func writers(c caller, _ bool) bool { return !c.is("reader", "metrics") }

// ownAccount leaves out the tokens that a game has minted for itself.
func ownAccount(c caller, isPrivate bool) bool {
	return erasers(c, isPrivate) || c.is("that player") && c.games == allGames
}

func inviteeOnly(c caller, _ bool) bool { return c.is("invitee") }

var (
	adminOnly     = only()
	monitors      = only("metrics")
	erasers       = only("server key")
	anyOrganiser  = only("organiser")
	anyConsole    = only("organiser", "scorekeeper")
	thatPlayer    = only("that player", "server", "server key")
	organisers    = inOwnGames(anyOrganiser)
	scorekeepers  = inOwnGames(anyConsole)
	servers       = inOwnGames(only("server", "server key"))
	playersOfGame = inOwnGames(only("that player", "another player", "staff", "server", "server key"))
	submitters    = inOwnGames(writers)
)

// everyParameter fills most parameters of a route's path: it is a game, and callersOf makes it a user.
const everyParameter = "quiz"

// callersOf returns each kind of caller that the stage has.
func callersOf(s *server) []caller {
	admin := s.Admin()
	_, invitation, _ := strings.Cut(admin.Put(quizAdmin+"/roster", "name\nMei\n").OK().Text("people.0.link"), "#invitation=")
	revoked := admin.Post("/api/admin/api-keys", `{"name": "Gone", "role": "admin"}`).Is(201)
	admin.Delete("/api/admin/api-keys/" + revoked.Text("id")).OK()
	callers := []caller{
		{"", "wrong token", s.As(strings.ToUpper(stagetest.AdminToken))},
		{"", "short token", s.As(stagetest.AdminToken[:10])},
		{"", "empty bearer", s.As("")},
		{"", "unknown key", s.As(auth.KeyPrefix + "UNKNOWN")},
		{"", "revoked key", s.As(revoked.Text("key"))},
		{"stranger", allGames, s.Client},
		{"invitee", thisGame, s.As(invitation)},
		{"admin", allGames, admin},
	}
	for _, role := range auth.KeyRoles {
		callers = append(callers, caller{string(role), allGames, s.As(s.NewKey(role))})
		if role != auth.RoleAdmin && role != auth.RoleMetrics {
			callers = append(callers,
				caller{string(role), thisGame, s.As(s.NewKey(role, "quiz"))},
				caller{string(role), anotherGame, s.As(s.NewKey(role, "elsewhere"))})
		}
	}
	serverKey := s.As(s.App.Secrets()[auth.ServerKey])
	if s.Stage() < "v4" {
		return append(callers, caller{"", "server key too early", serverKey})
	}
	return slices.Concat(callers, []caller{{"server key", allGames, serverKey}}, playersOf(s))
}

func playersOf(s *server) []caller {
	player := func(userID string, scope any) *stagetest.Client {
		s.Admin().Put("/api/users/"+userID, `{"name": "Mei"}`).OK()
		return s.As(s.Admin().Post("/api/users/"+userID+"/token", scope).OK().Text("token"))
	}
	expired := player(everyParameter, nil)
	s.Clock.Advance(400 * 24 * time.Hour)
	return []caller{
		{"", "expired token", expired},
		{"that player", allGames, player(everyParameter, nil)},
		{"that player", thisGame, player(everyParameter, `{"games": ["quiz"]}`)},
		{"that player", anotherGame, player(everyParameter, `{"games": ["elsewhere"]}`)},
		{"another player", allGames, player("other", nil)},
	}
}

func staffOf(s *server) []caller {
	return []caller{
		{"staff", allGames, s.SignIn("E1", "Ann", auth.RolePlayer)},
		{"admin", "of a work account", s.SignIn("E1", "Ann", auth.RoleAdmin)},
	}
}

var pathParameter = regexp.MustCompile(`:\w+`)

// pathsIn returns a function that fills in a route's path, so that it is about the quiz.
func pathsIn(s *server) func(httpapi.Route) string {
	importID := s.Admin().Post(quizAdmin+"/import", "name,score\nImported,50\n").OK().Text("id")
	scoreID := s.Admin().Post(quizAdmin+"/scores", `{"name": "Entered", "score": 60, "time_spent": 1}`).OK().Text("id")
	ids := strings.NewReplacer("scores/:id", "scores/"+scoreID, "imports/:id", "imports/"+importID)
	return func(route httpapi.Route) string {
		path := pathParameter.ReplaceAllString(ids.Replace(route.Path), everyParameter)
		if slices.Contains(route.Parameters, httpapi.Parameter{Name: "game"}) {
			path += "?game=quiz"
		}
		return path
	}
}

// erasesLast orders the routes, since the callers are of no use once their player is erased.
func erasesLast(routes []httpapi.Route) []httpapi.Route {
	i := slices.IndexFunc(routes, func(route httpapi.Route) bool { return route.Is("DELETE", "/api/users/:user") })
	erase := routes[i]
	return append(slices.Delete(routes, i, i+1), erase)
}

func TestEveryRouteKeepsItsRule(t *testing.T) {
	for _, stage := range []string{"v2", "v4", "v6"} {
		for _, visibility := range []string{"public", "private"} {
			t.Run(stage+"/"+visibility, func(t *testing.T) {
				t.Parallel()
				s := stagetest.Start(t, stage)
				s.Admin().Patch("/api/admin/leaderboards/quiz", fmt.Sprintf(`{"visibility": %q}`, visibility)).OK()
				checkRules(t, s, visibility == "private")
			})
		}
	}
}

func checkRules(t *testing.T, s *server, isPrivate bool) {
	pathOf, callers := pathsIn(s), append(callersOf(s), staffOf(s)...)
	capabilities := s.Get("/api/capabilities").Value("capabilities").([]any)
	for _, route := range erasesLast(httpapi.Routes()) {
		path, name := pathOf(route), route.Method+" "+route.Path
		if route.Capability != "" && !slices.Contains(capabilities, any(string(route.Capability))) {
			assert.Regexp(t, `stage v\d; `, s.Do(route.Method, path, nil).Fails(404, "later_stage").Text("error.message"))
			continue
		}
		withToken := strings.TrimSuffix(path, "?game=quiz") + "?token=" + stagetest.AdminToken
		assert.Contains(t, []int{400, 401}, s.Status(route.Method, withToken), "a token in the URL of %s", name)
		for _, c := range callers {
			status := c.client.Status(route.Method, path)
			isRefused := status == http.StatusUnauthorized || status == http.StatusForbidden
			isAllowed := c.role != "" && rules[name](c, isPrivate)
			assert.Equal(t, isAllowed, !isRefused, "%s answered %d to %s %s", name, status, c.role, c.games)
			assert.Less(t, status, http.StatusInternalServerError, name)
		}
	}
	assert.Equal(t, "Bearer", s.Get(quizAdmin+"/export").Fails(401, "unauthorized").Header.Get("WWW-Authenticate"))
}
