package platform_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/backend/ranking"
	"ladder/stages/e2e/stagetest"
)

const quizLimits = stagetest.QuizAdmin + "/limits"

// onePerAddress lets an address make 8 writes and bring 2 players or accounts at once.
var onePerAddress = settings{"limits.people_per_address": "1"}

func enter(c *client, name string, more ...object) *stagetest.Reply {
	return c.Post("/api/scores", merged(stagetest.Score(name, stagetest.Tech, 50, 30), merged(more...)))
}

func makeAccount(c *client) *stagetest.Reply { return c.Post("/api/users", object{"name": "N"}) }

// useUpWrites sends requests that store nothing, and returns how many were let in.
func useUpWrites(c *client) (writes int) {
	for c.Post("/api/scores", "{}").Status != http.StatusTooManyRequests {
		writes++
	}
	return writes
}

// stallBody announces the largest body and never sends it. It returns the server's first status line.
func stallBody(t *testing.T, s *server, address string) string {
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", addressOf(s.Client))
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	fmt.Fprintf(conn, "POST /api/scores HTTP/1.1\r\nHost: a\r\nX-Forwarded-For: %s\r\nExpect: 100-continue\r\nContent-Length: 65536\r\n\r\n", address)
	status, err := bufio.NewReader(conn).ReadString('\n')
	require.NoError(t, err)
	return status
}

// bulkyMetadata is nearly as much as a score may carry.
var bulkyMetadata = object{"metadata": object{"text": strings.Repeat("x", ranking.MaxMetadata-20)}}

func TestAnAddressThatWritesTooFastWaitsAndHoldsNobodyElseUp(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2", onePerAddress, stagetest.BehindProxy)
	link := s.Admin().Put(stagetest.QuizAdmin+"/roster", "name\nMei\n").OK().Text("people.0.link")
	flooder := s.Forwarding("2001:db8::1")
	require.Equal(t, 8, useUpWrites(flooder))
	refusal := enter(flooder, "A").Fails(429, "rate_limited")
	assert.Equal(t, "60", refusal.Header.Get("Retry-After"))
	assert.Contains(t, refusal.Text("error.wording.en"), "try again in 60 s")
	assert.Contains(t, refusal.Text("error.wording.zh"), "60 秒")
	enter(s.Forwarding("2001:db8::2"), "A").Fails(429, "rate_limited")
	enter(s.Forwarding("192.0.2.9, 2001:db8::1"), "A").Fails(429, "rate_limited")
	enter(flooder.As("inv_madeup"), "A").Fails(429, "rate_limited")

	assert.Contains(t, stallBody(t, s, "2001:db8::1"), "429", "the body is not asked for")

	enter(s.Forwarding("2001:db8:0:1::1"), "B").OK()
	enter(flooder.As(s.NewKey("scorekeeper")), "C").OK()
	enter(flooder.As(strings.TrimPrefix(link, s.URL()+"/#invitation=")), "").OK()
	flooder.Board().Ranks("1 B 50", "2 C 50", "3 Mei 50")
	s.Admin().Get(quizLimits).Has(`{"round_players": {"used": 1, "limit": 100000}, "round_bytes": {"limit": 250000000},
		"refused": {"count": 6, "code": "rate_limited"}}`)

	s.Clock.Advance(time.Minute)
	enter(flooder, "A", object{"metadata": object{"text": strings.Repeat("x", 1000)}}).OK()
	assert.Equal(t, "374", enter(flooder, "A").Is(429).Header.Get("Retry-After"), "long text costs more")
	s.Clock.Advance(10 * time.Minute)
	assert.Nil(t, s.Admin().Get(quizLimits).OK().Value("refused"))
}

func TestAForwardedAddressIsBelievedOnlyFromAConfiguredProxy(t *testing.T) {
	t.Parallel()
	for _, proxies := range []string{"", "10.0.0.0/8,::1"} {
		s := stagetest.Start(t, "v2", onePerAddress, settings{"trusted_proxies": proxies})
		useUpWrites(s.Client)
		enter(s.Forwarding("192.0.2.1").With("X-Real-IP", "192.0.2.1"), "A").Fails(429, "rate_limited")
	}
}

func TestNginxTellsAddressesApartAndPassesOnNoForgedOne(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2", onePerAddress, stagetest.BehindProxy)
	front := stagetest.StartNginx(t, s.Client, s.Client)
	for _, c := range []*client{front, front.From("127.0.0.2")} {
		require.Equal(t, 8, useUpWrites(c))
		assert.Equal(t, "60", enter(c.Forwarding("192.0.2.1"), "A").Fails(429, "rate_limited").Header.Get("Retry-After"))
	}
	enter(front.From("127.0.0.3"), "A").OK()
}

func TestAnAddressBringsOnlySoManyNewPlayersToEachRound(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2", onePerAddress)
	enter(s.Client, "A").OK()
	enter(s.Client, "B").OK()
	assert.Equal(t, "3600", enter(s.Client, "C").Fails(429, "rate_limited").Header.Get("Retry-After"))
	enter(s.Client, "A").OK()
	s.Admin().Post(stagetest.QuizAdmin+"/reset", nil).OK()
	enter(s.Client, "C").OK()
}

func TestARoundsCeilingsHoldAcrossAddressesRestartsAndStages(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2", settings{"limits.round_players": "2", "limits.round_mb": "1"}, stagetest.BehindProxy)
	link := s.Admin().Put(stagetest.QuizAdmin+"/roster", "name\nMei\n").OK().Text("people.0.link")
	mei := s.As(strings.TrimPrefix(link, s.URL()+"/#invitation="))
	s.Import("name,score\nImported,1\n").OK()
	once := object{"submission_id": "once"}
	receipt := enter(s.Client, "A", once).OK().Text("id")
	enter(s.Client, "B").OK()
	assert.Contains(t, enter(s.Forwarding("192.0.2.1"), "C").Fails(429, "round_full").Text("error.wording.en"), "players")

	taken := 0
	for enter(s.Forwarding(fmt.Sprint("192.0.2.", taken%200)), "B", bulkyMetadata).Status == http.StatusOK {
		taken++
	}
	assert.InDelta(t, 1_000_000/2270, taken, 5)
	for _, stage := range []string{"v2", "v4", "v4", "v5", "v2"} {
		used := s.Admin().Get(quizLimits).Text("round_bytes.used")
		s.Flip(stage)
		s.Admin().Get(quizLimits).Has(`{"round_players": {"used": 2}, "round_bytes": {"used": %s}}`, used)
		assert.Equal(t, "600", enter(s.Client, "A").Fails(429, "round_full").Header.Get("Retry-After"))
		enter(s.Client, "A", once).OK().Has(`{"id": %q}`, receipt)
		enter(mei, "").OK()
		enter(s.Admin(), "By the organiser").OK()
	}
	s.Admin().Post(stagetest.QuizAdmin+"/reset", nil).OK()
	enter(s.Client, "C").OK()

	s.Settings["limits.enabled"] = "false"
	s.Restart()
	enter(s.Client, "D").OK()
	enter(s.Client, "E").OK()
	s.Admin().Get(quizLimits).Has(`{"enabled": false}`)
	assert.Contains(t, strings.Join(s.App.Notes, "\n"), "limits.enabled is false")
}

func TestInstancesShareTheCeilingOnPlayersAndKnowWhoHasPlayed(t *testing.T) {
	t.Parallel()
	a := stagetest.Start(t, "v6", settings{"limits.round_players": "4"}, stagetest.Screened)
	b := a.Sibling()
	g := register(a.Client, "race", object{"submit": "open"})
	g.send("p1", 1).OK()
	g.send("p2", 1).OK()
	g.via(b.Client).send("p1", 2).OK()
	g.via(b.Client).send("p3", 1).OK()
	g.send("p3", 2).OK()
	g.send("p4", 1).OK()
	for _, c := range []*client{a.Client, b.Client} {
		g.via(c).send("p5", 1).Fails(429, "round_full")
		account := makeAccount(c).Is(201)
		g.via(c.As(account.Text("token"))).send("", 1).Fails(429, "round_full")
	}
	g.via(b.Client).send("p4", 2).OK()
	g.via(enrol(a.Client, "of-the-server", "S")).send("", 1).OK()
	a.Admin().Get(g.adminPath("/limits")).Has(`{"round_players": {"used": 4}, "refused": {"count": 2, "code": "round_full"}}`)
	assert.Equal(t, 2.0, a.Metric("ladder_requests_limited_total"))
}

func TestATokenFromAServerCannotFillTheDiskEither(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v4", settings{"limits.round_mb": "1"})
	g := register(s.Client, "race", object{"submit": "player"})
	bulky := merged(bulkyMetadata, object{"score": 1})
	sendAll := func(c *client) *stagetest.Reply {
		for {
			if reply := c.Post(g.path("/scores"), bulky); reply.Status != http.StatusAccepted {
				return reply
			}
		}
	}
	ann, bo := enrol(s.Client, "ann", "Ann"), enrol(s.Client, "bo", "Bo")
	sendAll(ann).Fails(429, "rate_limited")

	before := s.Admin().Get(g.adminPath("/limits")).Text("round_bytes.used")
	s.Clock.Advance(time.Minute)
	ann.Put(userPath("ann"), object{"name": "Anne"}).OK()
	assert.NotEqual(t, before, s.Admin().Get(g.adminPath("/limits")).Text("round_bytes.used"), "a new name is a record too")

	sendAll(bo).Fails(429, "round_full")
	ann.Put(userPath("ann"), object{"name": "Annie"}).Fails(429, "round_full")
}

func TestSelfMadeAccountsAndTheirFriendshipsHaveCeilings(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6", onePerAddress, settings{"limits.accounts": "3"}, stagetest.BehindProxy)
	g := register(s.Client, "race")
	var scores []object
	for n := range 31 {
		scores = append(scores, object{"user_id": fmt.Sprint("p", n), "score": n})
	}
	g.batch(scores...).OK()
	ann := enrol(s.Client, "ann", "Ann")

	first := makeAccount(s.Client).Is(201)
	second := makeAccount(s.Client).Is(201)
	makeAccount(s.Client).Fails(429, "rate_limited")
	makeAccount(s.Forwarding("192.0.2.1")).Is(201)
	makeAccount(s.Forwarding("192.0.2.2")).Fails(429, "server_full")
	follow := func(n int) *stagetest.Reply {
		return s.Forwarding(fmt.Sprint("198.51.100.", n)).As(first.Text("token")).Put(fmt.Sprint(userPath(first.Text("user_id")), "/friends/p", n), nil)
	}
	for n := range 30 {
		follow(n).OK()
	}
	follow(30).Fails(429, "server_full")

	s.Restart()
	makeAccount(s.Client).Fails(429, "server_full")
	follow(30).Fails(429, "server_full")
	ann.Put(userPath("ann")+"/friends/p30", nil).OK()
	s.Admin().Get(quizLimits).Has(`{"accounts": {"used": 3, "limit": 3}, "refused_elsewhere": {"code": "server_full"}}`)

	s.Admin().Delete(userPath(second.Text("user_id"))).OK()
	s.Clock.Advance(10 * time.Second)
	makeAccount(s.Client).Is(201)
}

func TestRepliesThatNobodyReadsAreRefusedToThatAddressAlone(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v4", stagetest.BehindProxy)
	g := register(s.Client, "race")
	for first := 0; first < 1000; first += 250 {
		var scores []object
		for n := range 250 {
			scores = append(scores, object{"user_id": fmt.Sprint(first + n), "score": 1, "metadata": object{"text": strings.Repeat("<", 2000)}})
		}
		g.Admin().Post(g.path("/scores/batch?wait=true"), strings.ReplaceAll(mustJSON(t, object{"scores": scores}), `\u003c`, "<")).OK()
	}
	// Each reply has 11 MB once it is escaped, which is more than the system buffers. Three fill an address's share.
	path, slow := g.path("/leaderboard?top=900"), s.Forwarding("192.0.2.1")
	var unread []io.Closer
	for range 3 {
		response, err := slow.Open(http.MethodGet, path, nil) //nolint:bodyclose // below
		require.NoError(t, err)
		require.Equal(t, http.StatusOK, response.StatusCode)
		unread = append(unread, response.Body)
	}
	slow.Get(path).Fails(429, "rate_limited")
	slow.Get(g.path("/leaderboard?top=1")).OK()
	s.Get(path).OK()
	account := makeAccount(slow).Is(201)
	export := userPath(account.Text("user_id")) + "/export"
	slow.As(account.Text("token")).Get(export).Fails(429, "rate_limited")
	s.As(account.Text("token")).Get(export).OK()
	for _, body := range unread {
		body.Close()
	}
	backendtest.Until(t, "the room is back", func() bool { return slow.Status(http.MethodGet, path) == http.StatusOK })
}

func TestStalledBodiesFromAFewAddressesShutNobodyElseOut(t *testing.T) {
	t.Parallel()
	provider := backendtest.NewProvider(t, time.Now)
	s := stagetest.Start(t, "v4", stagetest.BehindProxy, settings{
		"auth.oidc.issuer": provider.URL, "auth.oidc.client_id": backendtest.ClientID, "auth.oidc.client_secret": backendtest.ClientSecret,
	})
	g := register(s.Client, "race")
	var scores []object
	for n := range 50 {
		scores = append(scores, merged(bulkyMetadata, object{"user_id": fmt.Sprint(n), "score": 1}))
	}
	g.batch(scores...).OK()
	board := g.path("/leaderboard?top=50")

	for n := range 4 {
		for status := ""; !strings.Contains(status, "429"); {
			status = stallBody(t, s, fmt.Sprint("192.0.2.", n))
		}
	}
	flooder, bystander := s.Forwarding("192.0.2.0"), s.Forwarding("198.51.100.1")
	flooder.Get(board).Fails(429, "rate_limited")
	assert.Equal(t, http.StatusOK, bystander.Status(http.MethodGet, board))
	assert.Equal(t, http.StatusOK, flooder.As(s.NewKey("reader", "race")).Status(http.MethodGet, board))
	assert.Equal(t, http.StatusOK, enrol(flooder, "ann", "Ann").Status(http.MethodGet, board))

	signIn, err := bystander.Open(http.MethodGet, "/auth/sign-in", nil)
	require.NoError(t, err)
	defer signIn.Body.Close()
	assert.Contains(t, signIn.Request.URL.String(), provider.URL, "the browser is sent on to the provider")
}

func TestARenameReachesEveryGameOrChangesNothing(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v4", settings{"limits.round_mb": "1"})
	open := object{"submit": "open"}
	roomy, full := register(s.Client, "g1", open), register(s.Client, "g2", open)
	account := s.Post("/api/users", object{"name": "Old"}).Is(201)
	player, profile := s.As(account.Text("token")), userPath(account.Text("user_id"))
	roomy.via(player).send("", 9).OK()
	full.via(player).send("", 9).OK()
	isNamedEverywhere := func(name string) {
		t.Helper()
		player.Get(profile).Has(`{"name": %q}`, name)
		roomy.read("?top=1").Has(`{"entries": [{"name": %q}]}`, name)
		full.read("?top=1").Has(`{"entries": [{"name": %q}]}`, name)
	}

	for full.send("filler", 1, bulkyMetadata).Status == http.StatusOK {
		continue
	}
	player.Put(profile, object{"name": "New"}).Fails(429, "round_full")
	isNamedEverywhere("Old")

	full.reset()
	full.via(player).send("", 9).OK()
	player.Put(profile, object{"name": "New"}).OK()
	isNamedEverywhere("New")
}

func TestAccountsThatAServerMakesAreNotSelfMade(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v4", settings{"limits.accounts": "1", "limits.round_players": "1"})
	g := register(s.Client, "race", object{"submit": "open"})
	g.send("stranger", 1).OK()
	for _, key := range []string{s.AdminToken(), serverKey(s.Client), s.NewKey("server", "race")} {
		account := makeAccount(s.As(key)).Is(201)
		assert.Equal(t, http.StatusOK, g.via(s.As(account.Text("token"))).send("", 1).Status, "the ceiling on players is for strangers")
	}
	s.Admin().Get(quizLimits).Has(`{"accounts": {"used": 0}}`)
	makeAccount(s.Client).Is(201)
}

func TestAKeyForKeepingScoresSignsUpAsAStrangerDoes(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v4", onePerAddress, settings{"limits.accounts": "3"}, stagetest.BehindProxy)
	scorekeeper, organiser := s.As(s.NewKey("scorekeeper", "quiz")), s.As(s.NewKey("organiser"))
	makeAccount(scorekeeper).Is(201)
	makeAccount(organiser).Is(201)
	makeAccount(scorekeeper).Fails(429, "rate_limited")
	makeAccount(organiser.Forwarding("192.0.2.1")).Is(201)
	makeAccount(organiser.Forwarding("192.0.2.2")).Fails(429, "server_full")

	enter(scorekeeper, "A").OK()
	s.Admin().Get(quizLimits).Has(`{"round_bytes": {"used": 0}}`)
}

func mustJSON(t *testing.T, value any) string {
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return string(encoded)
}
