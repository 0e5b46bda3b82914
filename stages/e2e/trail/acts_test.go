package trail_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/auth"
	"ladder/backend/backendtest"
	"ladder/backend/store/files"
	"ladder/stages/e2e/stagetest"
)

func TestTheTrailSaysWhoVoidedWhat(t *testing.T) {
	atStages(t, []string{"v2", "v3", "v5"}, func(t *testing.T, s *stagetest.Server) {
		desk, deskID := newKey(s.Client, "Desk", "scorekeeper")
		namesake, namesakeID := newKey(s.Client, "Desk", "scorekeeper")
		played := s.Play("Mei", 88, 30)
		score := "/api/admin/scores/" + played.Text("id")
		namesake.Patch(score, object{"score": 90}).OK()
		desk.Delete(score).OK()

		read(s.Client, "?limit=1").Has(`{"entries": [{
			"at": "2027-01-15T04:00:00Z", "actor": "Desk", "role": "scorekeeper", "key_id": %q, "action": "score.void", "outcome": "done",
			"game_id": "quiz", "user_id": %q, "user_name": "Mei", "details": {"score_id": %q, "score": 90, "time_spent": 30}
		}]}`, deskID, played.Text("user_id"), played.Text("id"))
		for query, want := range map[string][]string{
			"?actor=Desk":                        {"score.void", "score.amend"},
			"?key_id=" + namesakeID:              {"score.amend"},
			"?game=quiz&action=score.void":       {"score.void"},
			"?user_id=" + played.Text("user_id"): {"score.void", "score.amend"},
			"?actor=admin+token":                 {"key.create", "key.create"},
			"?game=other":                        {},
			"?actor=%00%ff":                      {},
		} {
			assert.Equal(t, want, read(s.Client, query).List("entries", "action"), query)
		}

		first := read(s.Client, "?limit=3")
		s.Admin().Delete("/api/admin/api-keys/" + deskID).OK() // a new entry moves no page
		last := read(s.Client, "?limit=1&cursor="+first.Text("next"))
		last.Has(`{"entries": [{"action": "key.create", "details": {"key_id": %q, "name": "Desk", "role": "scorekeeper"}}]}`, deskID)
		assert.Nil(t, last.Value("next"))
		read(s.Client, "?limit=1").Has(`{"entries": [{"action": "key.revoke", "details": {"key_id": %q, "name": "Desk"}}]}`, deskID)
		s.Admin().Get(audit+"?cursor=7").Fails(400, "invalid_value").Has(`{"error": {"field": "cursor"}}`)

		s.Admin().Post(quiz+"/scores", object{"user_id": played.Text("user_id"), "score": 70, "time_spent": 30}).OK()
		read(s.Client, "?limit=1").Has(`{"entries": [{"action": "score.enter", "user_name": "Mei"}]}`)
	})
}

func TestWhatIsNoAct(t *testing.T) {
	atStages(t, []string{"v4"}, func(t *testing.T, s *stagetest.Server) {
		register(s.Client, "run")
		server, _ := newKey(s.Client, "Game", "server")
		desk, _ := newKey(s.Client, "Desk", "scorekeeper")
		before := acts(s.Client)

		s.Play("Mei", 88, 30)
		account := s.Post("/api/users", object{"name": "Ann"}).Is(http.StatusCreated)
		user := "/api/users/" + account.Text("user_id")
		s.As(account.Text("token")).Put(user, object{"name": "Anne"}).OK()
		server.Post(user+"/token", nil).OK()
		serverKey := s.As(s.App.Secrets()[auth.ServerKey])
		serverKey.Put(user, object{"name": "Anna"}).OK()
		server.Post("/api/games/run/scores?wait=true", object{"user_id": "bo", "score": 5}).OK()
		desk.Post(quiz+"/reset", nil).Is(http.StatusForbidden)
		s.Admin().Patch(stagetest.QuizSettings, object{"order": "sideways"}).Is(http.StatusBadRequest)
		s.Admin().Delete("/api/users/%00%ff").Is(http.StatusBadRequest)
		s.Admin().Put(quiz+"/players/%00%ff", object{"hidden": true})
		s.Admin().Put(quiz+"/roster?dry_run", "name\nMei\n").OK()
		s.Admin().Get(quiz + "/standings").OK()
		assert.Equal(t, http.StatusOK, s.Admin().Status(http.MethodHead, quiz+"/export"))
		assert.Equal(t, before, acts(s.Client))

		desk.Post("/api/games/run/scores?wait=true", object{"user_id": "bo", "score": 6}).OK()
		serverKey.Put(user, object{"banned": true}).OK()
		s.Admin().Put("/api/admin/games/run/players/bo", `{"hidden": false, "HIDDEN": true}`).OK().Has(`{"hidden": true}`)
		s.Admin().Post(registry+"/batch", `{"games": [{"game_id": "a1", "game_name": "A"}, {"game_id": "b1", "game_name": "B"}]}`).Is(http.StatusCreated)
		read(s.Client, "?limit=4").Has(`{"entries": [
			{"action": "game.create_many", "details": {"games": ["a1", "b1"]}},
			{"action": "player.hide", "user_id": "bo"},
			{"action": "user.ban", "actor": "server key", "user_name": "Anna"},
			{"action": "score.enter", "actor": "Desk", "game_id": "run", "user_id": "bo", "details": {"score": 6}}
		]}`)
	})
}

func TestAShardIsRecordedWithoutItsURLAndADryRunIsNot(t *testing.T) {
	atStages(t, []string{"v6"}, func(t *testing.T, s *stagetest.Server) {
		url := backendtest.NewRedis(t).URL()
		s.Admin().Post("/api/admin/shards", object{"url": url, "dry_run": true}).OK()
		added := s.Admin().Post("/api/admin/shards", object{"url": url}).OK()
		s.Admin().Post("/api/admin/shards/moves", object{"operation": "rebalance"}).OK()
		assert.Equal(t, []string{"shard.move done map[operation:rebalance]", "shard.add done map[shard_id:" + added.Text("shard_id") + "]"},
			read(s.Client, "").List("entries", "action", "outcome", "details"))
	})
}

func TestReadsThatTakeDataOutAreActs(t *testing.T) {
	atStages(t, []string{"v2"}, func(t *testing.T, s *stagetest.Server) {
		organiser, _ := newKey(s.Client, "Olga", "organiser")
		for range 2 {
			organiser.Get(quiz + "/export?format=json").OK()
			organiser.Get(quiz + "/roster").OK()
		}
		s.Admin().Get(quiz + "/roster").OK()
		organiser.Get(quiz + "/roster?format=csv").OK()
		s.Clock.Advance(10 * time.Minute)
		organiser.Get(quiz + "/roster").OK()
		assert.Equal(t, []string{
			"Olga roster.read -", "Olga roster.read csv", "admin token roster.read -",
			"Olga game.export json", "Olga roster.read -", "Olga game.export json",
		}, read(s.Client, "?game=quiz").List("entries", "actor", "action", "details.format"))
	})
}

func TestNoSecretOrSheetReachesTheTrail(t *testing.T) {
	atStages(t, []string{"v2"}, func(t *testing.T, s *stagetest.Server) {
		admin := s.Admin()
		key := admin.Post("/api/admin/api-keys", object{"name": "Wall", "role": "reader"}).Text("key")
		admin.Delete("/api/admin/api-keys/" + key).Is(http.StatusNotFound)
		receiver := backendtest.NewReceiver(t, http.StatusOK).URL
		hook := admin.Post("/api/admin/webhooks", object{"url": receiver + "?hush"}).Is(http.StatusCreated)
		admin.Post("/api/admin/webhooks/"+hook.Text("id")+"/test", nil).Is(http.StatusAccepted)
		imported := s.Import("name,department,score,time_spent\nSheetperson," + stagetest.Tech + ",5,9\n").OK()
		admin.Delete("/api/admin/imports/" + imported.Text("id")).OK()
		roster := admin.Put(quiz+"/roster", "user_id,name\ne1,Mei\ne2,Rosterperson\n").OK()
		admin.Post(quiz+"/players/"+roster.Text("people.0.user_id")+"/link", nil).OK()
		s.Configure(object{"blocked_names": []string{"Blockedperson"}})

		read(s.Client, "").Has(`{"entries": [
			{"action": "game.configure", "details": {"fields": ["blocked_names"]}},
			{"action": "player.replace_link", "user_name": "Mei"},
			{"action": "roster.replace"},
			{"action": "import.undo", "game_id": "quiz", "details": {"import_id": %[1]q}},
			{"action": "import.apply", "details": {"import_id": %[1]q, "imported": 1}},
			{"action": "webhook.test", "details": {"webhook_id": %[2]q}},
			{"action": "webhook.create", "details": {"webhook_id": %[2]q}},
			{"action": "key.create"}
		]}`, imported.Text("id"), hook.Text("id"))
		stored, err := os.ReadFile(filepath.Join(s.Dir(), files.TrailName))
		require.NoError(t, err)
		for _, secret := range []string{auth.KeyPrefix, "whsec_", "inv_", "http:", "hush", "person", stagetest.AdminToken} {
			assert.NotContains(t, string(stored), secret)
		}
	})
}

func TestFailedCredentialsAreCountedAndDoNotFloodTheLog(t *testing.T) {
	t.Parallel()
	p := stagetest.Launch(t, "v3")
	wall, _ := newKey(p.Client, "Wall", "reader")
	const guesses = 200
	began := time.Now()
	for range guesses {
		p.As("lk_a-wrong-guess").Get(quiz+"/players/someone").Fails(401, "unauthorized")
	}
	allowed := 21 + int(time.Since(began)/(5*time.Second))
	p.Get(audit).Fails(401, "unauthorized")
	wall.Get(audit).Fails(403, "forbidden")

	assert.EqualValues(t, guesses, p.Metric(`ladder_credentials_failed_total{reason="invalid"}`))
	assert.EqualValues(t, 1, p.Metric(`ladder_credentials_failed_total{reason="forbidden"}`))
	log := p.Stop().Stderr
	assert.Contains(t, log, "reason=invalid method=GET route=/api/admin/games/:game/players/:user address=127.0.0.1")
	assert.Contains(t, log, "reason=forbidden method=GET route=/api/admin/audit address=127.0.0.1")
	assert.LessOrEqual(t, strings.Count(log, "reason=invalid"), allowed)
	assert.NotContains(t, log, auth.KeyPrefix)
}

func TestAnExpiredTokenIsCountedApart(t *testing.T) {
	atStages(t, []string{"v4"}, func(t *testing.T, s *stagetest.Server) {
		token := s.Post("/api/users", object{"name": "Ann"}).Text("token")
		s.Clock.Advance(400 * 24 * time.Hour)
		s.As(token).Get("/api/games").Fails(401, "token_expired")
		assert.EqualValues(t, 1, s.Metric(`ladder_credentials_failed_total{reason="expired"}`))
		assert.Zero(t, s.Metric(`ladder_credentials_failed_total{reason="invalid"}`))
	})
}

func TestARecoveryCodeIsAnActOfAnAdminAndAWrongOneIsCounted(t *testing.T) {
	atStages(t, []string{"v4"}, func(t *testing.T, s *stagetest.Server) {
		account := s.Post("/api/users", object{"name": "Ann"})
		path := "/api/users/" + account.Text("user_id") + "/recovery-code"
		replaced := s.As(account.Text("token")).Post(path, nil).OK().Text("recovery_code")
		s.Admin().Post(path, nil).OK()
		assert.Equal(t, []string{"user.recovery_code " + account.Text("user_id") + " -"}, read(s.Client, "").List("entries", "action", "user_id", "details"))

		s.Post("/api/recover", object{"recovery_code": replaced}).Fails(401, "wrong_recovery_code")
		assert.EqualValues(t, 1, s.Metric(`ladder_credentials_failed_total{reason="invalid"}`))
	})
}
