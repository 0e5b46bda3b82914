package platform_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

var awkwardIDs = []string{"mei@example.com", "steam/76561", "100%", "a%2Fb", "玩家 一", "a+b?c#d", "a:b"}

func TestUsers(t *testing.T) {
	scenarios(t, map[string]func(*testing.T, game){
		"policies": func(t *testing.T, g game) {
			ann, key := g.register().via(enrol(g.client, "ann", "Ann")), g.via(g.As(serverKey(g.client)))
			// A stranger as a guest and as Ann, Ann as herself and as a guest, and the server key.
			for policy, want := range map[string][]int{
				"server": {401, 401, 403, 403, 200}, "player": {401, 401, 200, 403, 200}, "open": {200, 401, 200, 403, 200},
			} {
				g.edit(object{"submit": policy}).OK()
				assert.Equal(t, want, []int{
					g.send("guest", 1).Status, g.send("ann", 1).Status, ann.send("ann", 1).Status, ann.send("guest", 1).Status, key.send("ann", 1).Status,
				}, policy)
			}
			ann.Post(g.path("/scores/batch"), object{}).Fails(403, "forbidden")
			key.Get(registry).Fails(403, "forbidden")
			enrol(g.client, "other", "Other")
			ann.Put(userPath("other"), object{"name": "Mine"}).Fails(403, "forbidden")
			ann.Post(userPath("other")+"/token", nil).Fails(403, "forbidden")
		},
		"sign-up": func(_ *testing.T, g game) {
			g.Post("/api/users", object{}).Fails(400, "required")
			g.Post("/api/users", object{"name": "Mei", "region_id": "atlantis"}).Fails(400, "invalid_value")
			account := g.Post("/api/users", object{"name": " Mei ", "region_id": "tibet"}).Is(http.StatusCreated)
			mei := g.register(object{"submit": "player"}).via(g.As(account.Text("token")))
			mei.send("", 5).OK()
			mei.read("/me").Has(`{"user_id": %q, "dimensions": {"alltime": {"name": "Mei", "region": "tibet"}}}`, account.Text("user_id"))
		},
		"awkward-ids": func(_ *testing.T, g game) {
			g.register(object{"submit": "player"})
			for _, id := range awkwardIDs {
				own := g.via(enrol(g.client, id, "N"))
				own.Get(userPath(id)).Has(`{"user_id": %q}`, id)
				own.send(id, 1).OK()
				g.read("/around?user_id="+url.QueryEscape(id)).Has(`{"entries": [{"user_id": %q}]}`, id)
				g.hide(id, true)
				g.read("").Ranks()
				g.Admin().Delete(userPath(id)).OK()
			}
			for _, id := range []string{"", "a\x00", "a\nb", strings.Repeat("长", 129)} {
				g.via(g.Admin()).send(id, 1).Is(400).Has(`{"error": {"field": "user_id"}}`)
			}
		},
		"search": func(t *testing.T, g game) {
			g.register()
			enrol(g.client, "found", "Mei")
			g.play("found", 1)
			g.play("guest", 2, object{"name": "Bo"})
			g.Admin().Put(userPath("found"), object{"name": "Nova"}).OK()
			g.play("guest", 3, object{"name": "Casanova"})
			g.play("other", 4, object{"name": "Other"})
			search := func(path string) *stagetest.Reply { return g.Admin().Get(g.adminPath(path)).OK() }
			assert.Equal(t, []string{"found Nova", "guest Casanova"}, search("/players?q=nova").List("players", "user_id", "name"))
			assert.Equal(t, []string{"found Nova"}, search("/players?q=mei").List("players", "user_id", "name"))
			assert.Equal(t, []string{"3 Casanova -", "2 Bo Casanova", "1 Mei Nova"},
				search("/scores?q=nova").List("scores", "score", "name", "current_name"))
		},
		"strangers-rename-nobody": func(_ *testing.T, g game) {
			g.register(object{"submit": "open"})
			g.send("guest", 3, object{"name": "Guest"}).OK()
			g.play("named", 2, object{"name": "Named"})
			g.play("nameless", 1)
			for _, id := range []string{"guest", "named", "nameless"} {
				g.send(id, 0, object{"name": "Mud"}).OK()
			}
			g.read("").Ranks("1 Guest 3", "2 Named 2", "3 nameless 1")
		},
	})
}

func TestANewNameShowsOnEveryBoard(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		ann := enrol(s.Client, "ann", "Ann")
		games := []game{register(s.Client, "race"), register(s.Client, "golf")}
		for _, g := range games {
			g.play("ann", 5)
		}
		s.Clock.Advance(3 * day)
		games[1].freeze(true)
		ann.Put(userPath("ann"), object{"name": "安"}).OK()
		ann.Put(userPath("ann"), object{"region_id": "hainan"}).Has(`{"name": "安"}`)
		for range 2 {
			for _, g := range games {
				g.read("").Ranks("1 安 5").Has(`{"entries": [{"region": "hainan"}]}`)
				g.read("?dimension=daily&date=2027-01-15").Ranks("1 安 5")
			}
			rebuild(t, s)
		}
	})
}

func TestTokensExpireRenewAndRotate(t *testing.T) {
	eachStage(t, func(t *testing.T, stage string) {
		s := stagetest.Start(t, stage, settings{"auth.token_lifetime": "1h", "auth.signup": "false"})
		s.Post("/api/users", object{"name": "Mei"}).Fails(403, "signup_closed")
		s.Get("/api/capabilities").Has(`{"signup": false}`)
		oldKey := s.As(serverKey(s.Client))
		account := oldKey.Post("/api/users", object{"name": "Mei"}).Is(http.StatusCreated).Has(`{"expires_at": "2027-01-15T05:00:00Z"}`)
		first, own := s.As(account.Text("token")), userPath(account.Text("user_id"))
		s.Clock.Advance(59 * time.Minute)
		renewed := s.As(first.Post(own+"/token", nil).OK().Text("token"))
		s.Clock.Advance(2 * time.Minute)
		first.Post(own+"/token", nil).Fails(401, "token_expired")

		newKey := s.As(s.Admin().Post("/api/admin/keys/server_key/rotate", nil).OK().Text("value"))
		for range 2 {
			oldKey.Get(own).Fails(401, "unauthorized")
			newKey.Get(own).OK()
			renewed.Get(own).OK()
			s.Restart()
		}
		assert.Nil(t, s.Admin().Post("/api/admin/keys/player_tokens/rotate", nil).OK().Value("value"))
		renewed.Get(own).Fails(401, "unauthorized")
		s.Admin().Post("/api/admin/keys/admin_token/rotate", nil).Fails(409, "key_configured")
	})
}

func TestOnlyListedOriginsMayReadReplies(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		const site, allowed = "https://game.example", "Access-Control-Allow-Origin"
		g, browser := register(s.Client, "race"), s.With("Origin", site)
		assert.Empty(t, g.via(browser).read("").Header.Get(allowed))
		s.Settings["cors.origins"] = site
		s.Restart()

		preflight := browser.With("Access-Control-Request-Method", "POST").With("Access-Control-Request-Headers", "authorization,content-type").
			Do(http.MethodOptions, g.path("/scores"), nil).Is(http.StatusNoContent).Header
		assert.Equal(t, site, preflight.Get(allowed))
		assert.Contains(t, preflight.Get("Access-Control-Allow-Methods"), "POST")
		assert.Contains(t, preflight.Get("Access-Control-Allow-Headers"), "authorization")
		refusal := g.via(browser).send("A", 1).Is(401).Header
		assert.Equal(t, site, refusal.Get(allowed))
		assert.Contains(t, refusal.Get("Access-Control-Expose-Headers"), "Retry-After")
		assert.Equal(t, site, watch(t, g.via(browser)).header.Get(allowed))
		assert.Empty(t, g.via(s.With("Origin", site+".org")).read("").Header.Get(allowed))
	})
}

// tracesOf lists the tables and the Redis keys that hold some text.
func tracesOf(t *testing.T, s *server, text string) (places []string) {
	ctx, database, redis := t.Context(), databaseOf(t, s), backendtest.DialRedis(t, s.Redis)
	defer database.Close(ctx)
	for _, table := range column(t, database, "SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'") {
		places = append(places, column(t, database, fmt.Sprintf("SELECT DISTINCT '%s' FROM %[1]s t WHERE t::text ILIKE $1", table), "%"+text+"%")...)
	}
	for _, key := range redis.Keys(ctx, "*").Val() {
		// Reading a key as a type that it is not gives nothing.
		content := fmt.Sprint(key, redis.Get(ctx, key).Val(), redis.HGetAll(ctx, key).Val(), redis.ZRange(ctx, key, 0, -1).Val())
		if strings.Contains(strings.ToLower(content), text) {
			places = append(places, key)
		}
	}
	return places
}

func TestErasureLeavesNoTrace(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		const mark, id, name = "zeph-", "zeph-id", "Zeph-Name" // with a sign that no random id has after so many letters
		token := enrol(s.Client, id, name)
		race, frozen, listed := register(s.Client, "race", object{"submit": "player"}), register(s.Client, "frozen"), register(s.Client, "listed")
		race.play(id, 1)
		race.Admin().Post(race.adminPath("/reset"), nil).OK()
		first := object{"submission_id": "once", "metadata": object{"by": name}}
		race.via(token).send("", 90, first).OK()
		s.SetVoided(race.Admin().Post(race.adminPath("/scores"), object{"user_id": id, "score": 95}).OK().Text("id"), true)
		race.play("other", 50)
		frozen.play(id, 1)
		frozen.hide(id, true)
		frozen.freeze(true)
		frozen.play(id, 2)
		invitee := invite(listed, id, name)
		s.Clock.Advance(day)
		race.play(id, 91)
		race.read("/history").Has(`{"periods": [{"total": 2}]}`)
		require.Subset(t, tracesOf(t, s, mark), []string{"users", "records", "period_standings", "leaderboard_snapshots", "leaderboard:race:global:alltime"})
		require.NoError(t, backendtest.DialRedis(t, s.Redis).Save(t.Context()).Err())

		s.As(serverKey(s.Client)).Delete(userPath(id)).OK()
		assert.Empty(t, tracesOf(t, s, mark))
		race.read("/history").Has(`{"periods": [{"total": 1, "entries": [{"rank": 1, "name": "other"}]}]}`)
		race.play("other", 0)
		race.via(s.Admin()).send(id, 90, first).Has(`{"status": "voided"}`)
		listed.via(invitee).Get(listed.path("/invitation")).Is(401)
		s.Admin().Delete(userPath(id)).Fails(404, "unknown_user")

		require.NoError(t, s.Redis.Kill())
		require.NoError(t, s.Redis.Restart(t.Context()))
		race.awaitRanks(t, "", "1 other 50")
		backendtest.Until(t, "the older dump is cleaned", func() bool { return len(tracesOf(t, s, mark)) == 0 })

		for range 2 {
			token.Get(userPath(id)).Fails(401, "unauthorized")
			race.via(token).send("", 1).Fails(401, "unauthorized")
			race.via(enrol(s.Client, id, "Heir")).send("", 1).OK()
		}
		race.read("").Ranks("1 other 50", "2 Heir 1")
	})
}
