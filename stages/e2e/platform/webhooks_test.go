package platform_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

const webhooks = "/api/admin/webhooks"

// addWebhook returns the new webhook's path and its secret.
func addWebhook(c *client, url string) (path, secret string) {
	created := c.Admin().Post(webhooks, object{"url": url}).Is(http.StatusCreated)
	return webhooks + "/" + created.Text("id"), created.Text("secret")
}

// awaitDelivery waits for a delivery that is described as "GAME STATUS FAILURE".
func awaitDelivery(t *testing.T, c *client, hook, description string) {
	t.Helper()
	backendtest.Until(t, "there is a delivery "+description, func() bool {
		return slices.Contains(c.Admin().Get(hook+"/deliveries").OK().List("deliveries", "game_id", "status", "failure"), description)
	})
}

func TestWebhooksAndWhatTheyAreOwedFollowTheStage(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	receiver := backendtest.NewReceiver(t, 500)
	hook, secret := addWebhook(s.Client, receiver.URL)
	unwanted, _ := addWebhook(s.Client, backendtest.NewReceiver(t, 200).URL)
	file, err := os.Stat(filepath.Join(s.Dir(), "webhooks.json"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), file.Mode())
	s.Play("Ann", 90, 10)
	s.SetState("closed", true)
	awaitDelivery(t, s.Client, hook, "quiz pending bad_status")

	s.Flip("v4")
	assert.NoFileExists(t, filepath.Join(s.Dir(), "webhooks.json"))
	run := register(s.Client, "run")
	s.Admin().Post(run.path("/scores?wait=true"), object{"user_id": "bo", "score": 5}).OK()
	s.Admin().Post("/api/admin/games/run/reset", nil).OK()
	awaitDelivery(t, s.Client, hook, "run pending bad_status")
	assert.Contains(t, payloads(receiver.Posts()), `"bo"`)
	s.Admin().Delete("/api/users/bo").OK()

	s.Flip("v2")
	s.Admin().Delete(unwanted).OK()
	receiver.Answer(200)
	s.Admin().Post(hook+"/retry", nil).Is(http.StatusAccepted)
	awaitDelivery(t, s.Client, hook, "quiz delivered -")
	awaitDelivery(t, s.Client, hook, "run pending bad_status")

	beforeV5 := len(receiver.Posts())
	s.Flip("v5")
	assert.Len(t, s.Admin().Get(webhooks).OK().List("webhooks"), 1, "the deleted one has not come back")
	awaitDelivery(t, s.Sibling().Client, hook, "run delivered -")
	assert.NotContains(t, payloads(receiver.Posts()[beforeV5:]), `"bo"`, "an erased player is not sent on a retry")
	for _, id := range s.Admin().Get("/api/admin/events").OK().List("events", "id") {
		backendtest.Until(t, "each event of the feed has arrived", func() bool { return slices.Contains(receiver.Taken(), id) })
	}
	receiver.Verify(secret)
}

func payloads(posts []backendtest.Post) string {
	var all []byte
	for _, post := range posts {
		all = append(all, post.Payload...)
	}
	return string(all)
}
