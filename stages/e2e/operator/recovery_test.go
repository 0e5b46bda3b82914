package operator

import (
	"net/http"
	"testing"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

func TestARecoveryCodeIsInTheDump(t *testing.T) {
	t.Parallel()
	lost := stagetest.Start(t, "v4")
	account := lost.Post("/api/users", `{"name": "Mei"}`).Is(http.StatusCreated)
	shelf := dump(t, lost.Client, lost.Settings["postgres.url"])
	lost.Stop()

	restored := stagetest.NewDeployment(t, "v4", settings{"postgres.url": backendtest.NewDatabase(t)}).Server()
	restore(t, shelf, restored.Deployment)
	restored.Restart()
	back := restored.Post("/api/recover", stagetest.Object{"recovery_code": account.Text("recovery_code")}).OK()
	restored.As(back.Text("token")).Get("/api/users/" + account.Text("user_id")).Has(`{"name": "Mei"}`)
}
