package trail_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"ladder/backend/auth"
	"ladder/stages/e2e/stagetest"
)

// enter has a client enter a score for a player, and returns the score's id.
func enter(c *client, gameID, userID, name string) string {
	return c.Post("/api/admin/games/"+gameID+"/scores", object{"user_id": userID, "name": name, "score": 7}).OK().Text("id")
}

func TestTheTrailOutlivesAGameAndForgetsAPlayer(t *testing.T) {
	atStages(t, []string{"v4", "v5"}, func(t *testing.T, s *stagetest.Server) {
		admin := s.Admin()
		register(admin, "gone")
		admin.Delete("/api/admin/scores/" + enter(admin, "gone", "zelda-1", "Zelda")).OK()
		enter(admin, "gone", "bo", "Bo")
		admin.Delete(registry + "/gone").OK()
		ofGone := func() []string {
			return read(admin, "?game=gone").List("entries", "action", "user_name", "user_erased")
		}
		assert.Equal(t, []string{"game.delete - -", "score.enter Bo -", "score.void Zelda -", "score.enter Zelda -", "game.create - -"}, ofGone())

		// Only the trail still knows her.
		admin.Get("/api/users/zelda-1/export").OK().Has(`{"games": []}`)
		admin.Delete("/api/users/zelda-1").OK()
		admin.Get("/api/users/zelda-1/export").Fails(404, "unknown_user")
		assert.Equal(t, []string{"game.delete - -", "score.enter Bo -", "score.void - true", "score.enter - true", "game.create - -"}, ofGone())
		admin.Delete("/api/users/zelda-1").Fails(404, "unknown_user")

		register(admin, "run")
		enter(admin, "run", "zelda-2", "Zelda")
		enter(admin, "run", "zelda-3", "Zelda again")
		admin.Put("/api/admin/games/run/players/zelda-3", object{"merge_into": "zelda-2"}).OK()
		read(admin, "?limit=1").Has(`{"entries": [{"user_id": "zelda-3", "merge_into": "zelda-2"}]}`)
		admin.Delete("/api/users/zelda-2").OK()
		assert.Equal(t, []string{"admin token done", "admin token done"}, read(admin, "?action=user.erase").List("entries", "actor", "outcome"))
		assert.NotRegexp(t, "(?i)zelda", string(read(admin, "").Body))

		s.Flip("v2")
		assert.Len(t, ofGone(), 5)
		assert.NotRegexp(t, "(?i)zelda", string(read(admin, "").Body))
	})
}

func TestAnErasedAdminIsForgottenAsAnActor(t *testing.T) {
	atStages(t, []string{"v4", "v5"}, func(t *testing.T, s *stagetest.Server) {
		zelda := s.SignIn("zelda-1", "Zelda", auth.RoleAdmin)
		zelda.Post(quiz+"/reset", nil).OK()
		read(s.Client, "?actor_id=zelda-1").Has(`{"entries": [{"actor": "Zelda", "actor_id": "zelda-1", "role": "admin"}]}`)

		s.Admin().Delete("/api/users/zelda-1").OK()
		trail := read(s.Client, "")
		assert.Equal(t, []string{"admin token user.erase done", "erased user game.reset done", "admin token user.edit done"}, trail.List("entries", "actor", "action", "outcome"))
		assert.NotRegexp(t, "(?i)zelda", string(trail.Body))
	})
}

func TestABanAndAnExportAreActsUntilTheyNameNobody(t *testing.T) {
	atStages(t, []string{"v4"}, func(t *testing.T, s *stagetest.Server) {
		account := s.Post("/api/users", object{"name": "Zelda"})
		userID := account.Text("user_id")
		user := "/api/users/" + userID
		s.Admin().Put(user, object{"banned": true}).OK()
		s.Admin().Put(user, object{"banned": false}).OK()
		s.Admin().Get(user + "/export").OK()
		own := s.As(account.Text("token")).Get(user + "/export").OK()
		assert.Equal(t, []string{"user.export -", "user.unban -", "user.ban -"}, own.List("audit_trail.done_to_them", "action", "actor"))

		s.Admin().Delete(user).OK()
		assert.Equal(t, []string{"user.erase done", "user.export done", "user.unban done", "user.ban done"}, acts(s.Client))
		assert.NotRegexp(t, "Zelda|"+userID, string(read(s.Client, "").Body))
	})
}
