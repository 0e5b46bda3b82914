package platform_test

import (
	"encoding/hex"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/backendtest"
	"ladder/backend/store/postgres"
	"ladder/stages/e2e/stagetest"
)

func exchange(c *client, code string) *stagetest.Reply {
	return c.Post("/api/recover", object{"recovery_code": code})
}

// comeBack returns a client that holds the token which a code gives.
func comeBack(c *client, code string) *client { return c.As(exchange(c, code).OK().Text("token")) }

func newCode(c *client, userID string, options any) *stagetest.Reply {
	return c.Post(userPath(userID)+"/recovery-code", options)
}

func TestARecoveryCodeOutlastsTokensAndKeys(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v4", settings{"auth.token_lifetime": "1h", "public_url": "https://scores.example"})
	race := register(s.Client, "race", object{"submit": "player"})
	account := s.Post("/api/users", object{"name": "Mei"}).Is(http.StatusCreated)
	code, own := account.Text("recovery_code"), userPath(account.Text("user_id"))
	account.Has(`{"sign_in_link": "https://scores.example/#recovery=%s"}`, code)
	race.via(s.As(account.Text("token"))).send("", 1).OK()
	for _, form := range []string{code, strings.ReplaceAll(code, "-", ""), hex.EncodeToString([]byte(code))} {
		assert.Empty(t, tracesOf(t, s, strings.ToLower(form)))
	}

	s.Clock.Advance(2 * time.Hour)
	s.As(account.Text("token")).Get(own).Fails(401, "token_expired")
	second := comeBack(s.Client, code)
	race.via(second).send("", 2).OK()

	s.Admin().Post("/api/admin/keys/player_tokens/rotate", nil).OK()
	second.Get(own).Fails(401, "unauthorized")
	s.Settings["auth.signup"] = "false"
	s.Restart()
	typed := strings.ToLower(strings.ReplaceAll(code, "-", "　"))
	exchange(s.Client, typed).Has(`{"recovery_code": %q}`, code)
	race.via(comeBack(s.Client, typed)).send("", 3).OK()
	race.read("").Ranks("1 Mei 3")

	exchange(s.Client, code[1:]).Fails(400, "invalid_value").Has(`{"error": {"field": "recovery_code"}}`)
	s.As(code).Get(own).Fails(401, "unauthorized")
}

func TestRecoveryCodesOnTwoInstances(t *testing.T) {
	t.Parallel()
	first := stagetest.Start(t, "v5")
	second := first.Sibling()
	register(first.Client, "race")

	for name, test := range map[string]func(t *testing.T, one, other *client){
		"replacement": func(_ *testing.T, one, other *client) {
			ann := enrol(one, "ann", "Ann")
			code := newCode(ann, "ann", nil).OK().Text("recovery_code")
			for _, replacer := range []*client{comeBack(other, code), other.Admin(), other.As(serverKey(other))} {
				next := newCode(replacer, "ann", nil).OK().Text("recovery_code")
				exchange(one, code).Fails(401, "wrong_recovery_code")
				exchange(one, next).Has(`{"user_id": "ann"}`)
				code = next
			}
			ann.Get(userPath("ann") + "/export").Has(`{"recovery": {"has_code": true, "work_account": false}}`)
			newCode(one.Admin(), "nobody", nil).Fails(404, "unknown_user")
		},
		"erasure and reuse of the id": func(t *testing.T, one, other *client) {
			const id = "zeph/id"
			erased := enrol(one, id, "Erased")
			code := newCode(erased, id, nil).OK().Text("recovery_code")
			other.Admin().Delete(userPath(id)).OK()
			assert.Empty(t, tracesOf(t, first, id))
			exchange(one, code).Fails(401, "wrong_recovery_code")

			heir := enrol(other, id, "Heir")
			exchange(one, code).Fails(401, "wrong_recovery_code")
			newCode(erased, id, nil).Fails(401, "unauthorized")
			newCode(heir, id, object{"keep_existing": true}).OK()
		},
		"a lost reply": func(_ *testing.T, one, other *client) {
			bo := enrol(one, "bo", "Bo")
			phone := object{"keep_existing": true, "request_id": "phone"}
			lost := newCode(bo, "bo", phone).OK().Text("recovery_code")
			kept := newCode(bo, "bo", phone).OK().Text("recovery_code")
			newCode(bo, "bo", object{"keep_existing": true, "request_id": "laptop"}).Fails(409, "has_recovery_code")
			exchange(other, lost).Fails(401, "wrong_recovery_code")
			exchange(other, kept).OK()

			newCode(bo, "bo", nil).OK()
			newCode(bo, "bo", phone).Fails(409, "has_recovery_code")
			newCode(bo, "bo", object{"keep_existing": true}).Fails(409, "has_recovery_code")
			newCode(bo, "bo", object{"request_id": "a\x00"}).Fails(400, "invalid_text")
		},
		"devices that ask at once": func(t *testing.T, one, other *client) {
			enrol(one, "cy", "Cy")
			replies := make([]*stagetest.Reply, 8)
			var devices sync.WaitGroup
			for i := range replies {
				instance := []*client{one, other}[i%2].Admin()
				devices.Go(func() {
					replies[i], _ = instance.Try(http.MethodPost, userPath("cy")+"/recovery-code", object{"keep_existing": true})
				})
			}
			devices.Wait()
			var made []string
			for _, reply := range replies {
				require.NotNil(t, reply)
				if reply.Status == http.StatusOK {
					made = append(made, reply.Text("recovery_code"))
				}
			}
			require.Len(t, made, 1)
			exchange(one, made[0]).OK()
		},
		"nobody widens themselves": func(t *testing.T, one, _ *client) {
			enrol(one, "di", "Di")
			for _, games := range [][]string{nil, {"race"}} {
				key := one.As(one.NewKey(auth.RoleServer, games...))
				newCode(key, "di", nil).Fails(403, "forbidden")
				newCode(one.As(key.Post(userPath("di")+"/token", nil).OK().Text("token")), "di", nil).Fails(403, "forbidden")
				account := key.Post("/api/users", object{"name": "New"}).Is(http.StatusCreated)
				assert.NotContains(t, string(account.Body), "recovery")
			}
			limited := one.Admin().Post(userPath("di")+"/token", object{"games": []string{"race"}}).OK().Text("token")
			newCode(one.As(limited), "di", nil).Fails(403, "forbidden")

			code := newCode(one.As(one.NewKey(auth.RoleAdmin)), "di", nil).OK().Text("recovery_code")
			club := register(one, "club", object{"visibility": "private"})
			backendtest.Until(t, "the game is known", func() bool { return club.via(one.Admin()).read("").Status == http.StatusOK })
			club.via(comeBack(one, code)).read("").Fails(403, "private_game")
		},
		"a work account": func(t *testing.T, one, other *client) {
			eve := enrol(one, "eve", "Eve")
			code := newCode(eve, "eve", nil).OK().Text("recovery_code")
			store, err := postgres.Connect(t.Context(), first.Settings["postgres.url"])
			require.NoError(t, err)
			defer store.Close()
			enrol(one, "fay", "Fay")
			for _, id := range []string{"eve", "eve", "fay"} {
				_, err := store.Save(t.Context(), id, "", backend.UserEdit{MakesWorkAccount: true})
				require.NoError(t, err)
				newCode(other.Admin(), id, nil).Fails(403, "work_account")
			}
			exchange(other, code).Fails(401, "wrong_recovery_code")
			newCode(eve, "eve", nil).Fails(403, "work_account")
			eve.Post(userPath("eve")+"/token", nil).Fails(403, "work_account")
			eve.Put(userPath("eve"), object{"name": "Champion"}).Fails(403, "work_account")
			eve.Get(userPath("eve") + "/export").Has(`{"recovery": {"has_code": false, "work_account": true}}`)
		},
	} {
		t.Run(name, func(t *testing.T) { test(t, first.For(t), second.For(t)) })
	}
}
