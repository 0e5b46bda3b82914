package platform_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"ladder/backend/auth"
	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

const apiKeys = "/api/admin/api-keys"

type namedKey struct{ id, credential string }

func makeKey(c *client, role auth.Role, games ...string) namedKey {
	made := c.Admin().Post(apiKeys, auth.Grant{Name: "Desk", Role: role, Games: games}).Is(http.StatusCreated)
	return namedKey{made.Text("id"), made.Text("key")}
}

func (k namedKey) revoke(c *client) *stagetest.Reply { return c.Admin().Delete(apiKeys + "/" + k.id) }

func (k namedKey) worksAt(c *client) bool {
	return c.As(k.credential).Get("/api/me").Status == http.StatusOK
}

// awaitRevokedInDatabase returns once a new instance would refuse the only key too.
func awaitRevokedInDatabase(t *testing.T, s *server) {
	database := databaseOf(t, s)
	backendtest.Until(t, "the database has the revocation", func() bool {
		return column(t, database, "SELECT revoked::text FROM api_keys")[0] == "true"
	})
}

func TestABadKeyIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	admin := stagetest.Start(t, "v2").Admin()
	for _, bad := range []struct{ body, code, field string }{
		{`{"role": "reader"}`, "required", "name"},
		{`{"name": "A\nB", "role": "reader"}`, "invalid_text", "name"},
		{`{"name": "Admin Token", "role": "reader"}`, "invalid_value", "name"},
		{`{"name": "A"}`, "required", "role"},
		{`{"name": "A", "role": "server_key"}`, "invalid_value", "role"},
		{`{"name": "A", "role": "reader", "games": []}`, "invalid_value", "games"},
		{`{"name": "A", "role": "reader", "games": ["Spring Quiz"]}`, "invalid_value", "games"},
		{`{"name": "A", "role": "admin", "games": ["quiz"]}`, "invalid_value", "games"},
		{`{"name": "A", "role": "reader", "game": "quiz"}`, "unknown_field", "game"},
	} {
		admin.Post(apiKeys, bad.body).Fails(400, bad.code).Has(`{"error": {"field": %q}}`, bad.field)
	}
	admin.Get(apiKeys).Has(`{"keys": []}`)
}

func TestKeysAndRevocationsOutlastEveryChangeOfStage(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	kept, last := makeKey(s.Client, auth.RoleScorekeeper, "quiz"), makeKey(s.Client, auth.RoleReader)
	var revoked []namedKey
	for _, stage := range []string{"v2", "v3", "v2", "v5"} {
		last.revoke(s.Client).OK()
		revoked = append(revoked, last)
		last = makeKey(s.Client, auth.RoleReader)
		s.Flip(stage)
		s.As(kept.credential).Get("/api/me").Has(`{"role": "scorekeeper", "name": "Desk", "games": ["quiz"], "permissions": ["read", "score"]}`)
		assert.True(t, last.worksAt(s.Client), stage)
		for _, key := range revoked {
			assert.False(t, key.worksAt(s.Client), stage)
		}
		listed := s.Admin().Get(apiKeys)
		assert.ElementsMatch(t, []string{kept.id, last.id}, listed.List("keys", "id"))
		assert.NotContains(t, string(listed.Body), "hash")
	}
}

func TestARefusedStartLeavesNoKeyInTheDatabase(t *testing.T) {
	t.Parallel()
	production, trial := stagetest.Start(t, "v5"), stagetest.Start(t, "v2")
	production.Play("Ann", 80, 30)
	trial.Play("Bob", 90, 30)
	key := makeKey(trial.Client, auth.RoleAdmin)
	trial.Stop()
	for _, name := range []string{"stage", "postgres.url", "redis.url"} {
		trial.Settings[name] = production.Settings[name]
	}
	assert.ErrorContains(t, trial.TryStart(), "each hold a quiz")
	assert.False(t, key.worksAt(production.Client))
}

func TestAScorekeeperIsNotShownWhatTheChecksLookFor(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	s.Configure(object{"blocked_names": []string{"Ogre"}})
	s.As(s.NewKey(auth.RoleOrganiser)).Get("/api/games/quiz").Has(`{"blocked_names": ["Ogre"]}`)
	assert.NotContains(t, string(s.As(s.NewKey(auth.RoleScorekeeper)).Get("/api/games/quiz").OK().Body), "Ogre")
}

func TestAKeyStartsAndEndsOnEveryInstanceEvenWithoutRedis(t *testing.T) {
	t.Parallel()
	redis := backendtest.NewProxy(t, backendtest.NewRedis(t).URL(), nil)
	a := stagetest.Start(t, "v5", settings{"redis.url": redis.URL.String()})
	b := a.Sibling()
	redis.Cut()
	key := makeKey(a.Client, auth.RoleMetrics)
	b.As(key.credential).Get("/metrics").OK()
	key.revoke(a.Client).OK()
	assert.False(t, key.worksAt(a.Client))
	backendtest.Until(t, "the key has ended on the other instance", func() bool { return !key.worksAt(b.Client) })
	key.revoke(b.Client).OK()
}

func TestAKeyWorksAndCanBeEndedWhileTheDatabaseIsDown(t *testing.T) {
	t.Parallel()
	database := backendtest.NewProxy(t, backendtest.NewDatabase(t), nil)
	s := stagetest.Start(t, "v4", settings{"postgres.url": database.URL.String()})
	key := makeKey(s.Client, auth.RoleScorekeeper)
	database.Cut()
	assert.True(t, key.worksAt(s.Client))
	key.revoke(s.Client).Fails(503, "unavailable")
	assert.False(t, key.worksAt(s.Client))
	database.Mend()
	awaitRevokedInDatabase(t, s)
}

func TestAServersKeyReachesOnlyItsOwnGames(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v4")
	race, chess := register(s.Client, "race", object{"submit": "player"}), register(s.Client, "chess", object{"submit": "open"})
	key := makeKey(s.Client, auth.RoleServer, "race")
	server := s.As(key.credential)
	server.Put(userPath("ann"), object{"name": "Ann"}).OK()
	server.Post(userPath("ann")+"/token", object{"games": []string{"chess"}}).Fails(403, "forbidden")
	minted := s.As(server.Post(userPath("ann")+"/token", nil).OK().Text("token"))
	renewed := s.As(minted.Post(userPath("ann")+"/token", nil).OK().Text("token"))
	for _, c := range []*client{server, minted, renewed} {
		score := object{"user_id": "ann", "score": 1}
		c.Post(race.path("/scores?wait=true"), score).OK()
		c.Post(chess.path("/scores"), score).Fails(403, "forbidden")
		c.Delete(userPath("ann")).Fails(403, "forbidden")
	}
	key.revoke(s.Client).OK()
	renewed.Get("/api/me").Fails(401, "unauthorized")
	s.As(serverKey(s.Client)).Delete(userPath("ann")).OK()
}

func TestAnOrganiserIsShownOnlyTheirOwnGames(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6")
	register(s.Client, "race", object{"blocked_names": []string{"Rude"}})
	register(s.Client, "chess", object{"blocked_names": []string{"Rude"}})
	organiser := s.As(s.NewKey(auth.RoleOrganiser, "race"))
	for _, path := range []string{registry, "/api/admin/dashboard"} {
		assert.Equal(t, []string{"race"}, organiser.Get(path).OK().List("games", "game_id"))
	}
	assert.Contains(t, string(organiser.Get("/api/games/race").OK().Body), "Rude")
	assert.NotContains(t, string(organiser.Get("/api/games/chess").OK().Body), "Rude")
	organiser.Get("/api/admin/anticheat/suspicious").Fails(403, "forbidden")
}
