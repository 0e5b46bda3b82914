// Package trail_test tests the audit trail, and the count of failed credentials, through the HTTP API.
package trail_test

import (
	"net/http"
	"testing"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

func TestMain(m *testing.M) { backendtest.Main(m) }

type (
	client = stagetest.Client
	object = stagetest.Object
)

const (
	audit    = "/api/admin/audit"
	registry = "/api/admin/leaderboards"
	quiz     = stagetest.QuizAdmin
)

// newKey returns a client that holds a new named key, and the key's id.
func newKey(c *client, name, role string) (*client, string) {
	made := c.Admin().Post("/api/admin/api-keys", object{"name": name, "role": role}).Is(http.StatusCreated)
	return c.As(made.Text("key")), made.Text("id")
}

// read returns a page of the trail.
func read(c *client, query string) *stagetest.Reply { return c.Admin().Get(audit + query).OK() }

// acts returns a line for each entry of the trail: "ACTION OUTCOME".
func acts(c *client) []string { return read(c, "").List("entries", "action", "outcome") }

func register(c *client, gameID string) {
	c.Admin().Post(registry, object{"game_id": gameID, "game_name": gameID}).Is(http.StatusCreated)
}

// atStages runs a test against a new server of each of some stages, in parallel.
func atStages(t *testing.T, stages []string, test func(t *testing.T, s *stagetest.Server)) {
	t.Parallel()
	for _, stage := range stages {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			test(t, stagetest.Start(t, stage))
		})
	}
}
