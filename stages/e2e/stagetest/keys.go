package stagetest

import (
	"net/http"
	"path/filepath"
	"time"

	"github.com/stretchr/testify/require"

	"ladder/backend/auth"
)

// NewKey makes a named key, which is called after its role, for some games or else for all.
func (c *Client) NewKey(role auth.Role, games ...string) string {
	c.t.Helper()
	grant := auth.Grant{Name: "The " + string(role), Role: role, Games: games}
	return c.Admin().Post("/api/admin/api-keys", grant).Is(http.StatusCreated).Text("key")
}

// SignIn returns a client with the token that company sign-in would give someone. It needs no provider, since
// it signs with the server's own key.
func (s *Server) SignIn(userID, name string, role auth.Role) *Client {
	t := s.Client.t
	t.Helper()
	dir := t.TempDir()
	keys, err := auth.Open(auth.Options{
		SecretsPath: filepath.Join(dir, "secrets"), KeysPath: filepath.Join(dir, "keys"),
		Configured: s.App.Secrets(), Clock: s.Clock.Now, HasUsers: true,
	})
	require.NoError(t, err)
	person := auth.Caller{Role: role, UserID: userID, Name: name}
	if s.Stage() >= "v4" {
		user := "/api/users/" + userID
		s.Admin().Put(user, Object{"name": name}).OK()
		player, err := keys.Identify(t.Context(), s.Admin().Post(user+"/token", nil).OK().Text("token"))
		require.NoError(t, err)
		person.Incarnation = player.Incarnation
	}
	token, err := keys.MintStaff(person, time.Hour)
	require.NoError(t, err)
	return s.As(token.Token)
}
