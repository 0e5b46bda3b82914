package stagetest

import (
	"net/http"

	"ladder/backend/auth"
)

// NewKey makes a named key, which is called after its role, for some games or else for all.
func (c *Client) NewKey(role auth.Role, games ...string) string {
	c.t.Helper()
	grant := auth.Grant{Name: "The " + string(role), Role: role, Games: games}
	return c.Admin().Post("/api/admin/api-keys", grant).Is(http.StatusCreated).Text("key")
}
