package released_test

import (
	"testing"
	"time"

	"ladder/stages/e2e/stagetest"
)

func TestAReleasedAccountGetsAWayBackIn(t *testing.T) {
	t.Parallel()
	recorded := fixture("v4").recording(t)
	server := fixture("v4").deploy(t, "v4").Server()
	server.Clock.Set(recorded.At)
	server.Restart()

	player := server.As(recorded.Credentials["signed up"])
	own := "/api/users/" + player.Get("/api/me").OK().Text("user_id")
	code := player.Post(own+"/recovery-code", `{"keep_existing": true, "request_id": "phone"}`).OK().Text("recovery_code")
	player.Post(own+"/recovery-code", `{"keep_existing": true, "request_id": "laptop"}`).Fails(409, "has_recovery_code")

	server.Clock.Advance(40 * 24 * time.Hour)
	player.Get(own).Fails(401, "token_expired")
	back := server.Post("/api/recover", stagetest.Object{"recovery_code": code}).OK()
	server.As(back.Text("token")).Get(own).Has(`{"name": "注册玩家"}`)
}
