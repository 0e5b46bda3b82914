package platform_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

var generatedKeys = settings{"auth.admin_token": ""}

func startPair(t *testing.T) (a, b *server) {
	a = stagetest.Start(t, "v5", generatedKeys)
	return a, a.Sibling()
}

// metric reads one of an instance's counters or gauges.
func metric(t *testing.T, s *server, name string) int {
	return int(s.For(t).Metric("ladder_" + name))
}

func numberAfter(t *testing.T, label, text string) int {
	match := regexp.MustCompile(label + `(\d+)`).FindStringSubmatch(text)
	require.NotNil(t, match, "no %s in %s", label, text)
	number, err := strconv.Atoi(match[1])
	require.NoError(t, err)
	return number
}

// rush sends submissions all at once, to each of the games in turn. Its result waits for the replies,
// and counts them by status and by id.
func rush(t *testing.T, count int, body func(i int) object, games ...game) func() (statuses map[int]int, ids map[string]int) {
	replies := make([]*stagetest.Reply, count)
	var group errgroup.Group
	for i := range count {
		g := games[i%len(games)]
		group.Go(func() (err error) {
			replies[i], err = g.Admin().Try(http.MethodPost, g.path("/scores?wait=true"), body(i))
			return err
		})
	}
	return func() (map[int]int, map[string]int) {
		require.NoError(t, group.Wait())
		statuses, ids := map[int]int{}, map[string]int{}
		for _, reply := range replies {
			statuses[reply.Status]++
			ids[reply.Text("id")]++
		}
		return statuses, ids
	}
}

func TestInstancesThatStartTogetherAgreeOnEverything(t *testing.T) {
	t.Parallel()
	deployment := stagetest.NewDeployment(t, "v5", generatedKeys)
	var instances []*server
	for range 3 {
		instances = append(instances, deployment.Sibling().Server())
	}
	var starts errgroup.Group
	for _, s := range instances {
		starts.Go(s.TryStart)
	}
	require.NoError(t, starts.Wait())
	ann := instances[0].Post("/api/users", object{"name": "Ann"}).Is(http.StatusCreated)
	for i, s := range instances {
		assert.Equal(t, instances[0].App.Secrets(), s.App.Secrets())
		s.As(ann.Text("token")).Get(userPath(ann.Text("user_id"))).OK()
		s.Play(fmt.Sprint("p", i), 50, 5).Has(`{"rank": %d}`, i+1)
	}
}

func TestWhatDependsOnOrderIsSettledOnceAcrossInstances(t *testing.T) {
	t.Parallel()
	a, b := startPair(t)
	g := register(a.Client, "coins", cumulative, object{"max_attempts": 3})
	both := []game{g, g.via(b.Client)}

	statuses, ids := rush(t, 20, func(int) object { return object{"user_id": "A", "score": 10, "submission_id": "once"} }, both...)()
	assert.Equal(t, map[int]int{200: 20}, statuses)
	assert.Len(t, ids, 1)
	statuses, _ = rush(t, 20, func(int) object { return object{"user_id": "B", "score": 1} }, both...)()
	assert.Equal(t, map[int]int{200: 3, 409: 17}, statuses)
	for _, g := range both {
		g.awaitRanks(t, "", "1 A 10", "2 B 3")
	}
}

func TestConcurrentSubmissionsShareOneCopyAndOneUpdateOfRedis(t *testing.T) {
	t.Parallel()
	const crowd, boards, expiring = 40, 3, 2
	s := stagetest.Start(t, "v5")
	g, database := register(s.Client, "race"), databaseOf(t, s)
	// While the game's row is locked, the first batch waits and everyone else gathers behind it.
	lock, err := database.Begin(t.Context())
	require.NoError(t, err)
	_, err = lock.Exec(t.Context(), "SELECT FROM leaderboard_registry FOR NO KEY UPDATE")
	require.NoError(t, err)
	replies := rush(t, crowd, func(i int) object { return object{"user_id": fmt.Sprint(i), "score": i} }, g)
	backendtest.Until(t, "all of them wait", func() bool { return metric(t, s, "intake_waiting") == crowd })
	require.NoError(t, lock.Rollback(t.Context()))
	statuses, _ := replies()
	require.Equal(t, map[int]int{200: crowd}, statuses)

	assert.Equal(t, crowd, metric(t, s, "log_appends_items_total"))
	assert.LessOrEqual(t, metric(t, s, "log_appends_total"), 2)
	statements := column(t, database, "SELECT DISTINCT concat(xmin, '/', cmin) FROM records WHERE kind = 'score'")
	assert.LessOrEqual(t, len(statements), 2)
	commands := backendtest.DialRedis(t, s.Redis).Info(t.Context(), "commandstats").Val()
	assert.LessOrEqual(t, numberAfter(t, "cmdstat_zadd:calls=", commands), 2*boards+expiring, "a new board that expires is also listed, once")
}

func TestEveryChangeReachesTheOtherInstance(t *testing.T) {
	t.Parallel()
	for name, hinted := range map[string]bool{"by Pub/Sub": true, "when every message is lost": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := stagetest.Start(t, "v5", generatedKeys)
			if !hinted {
				require.NoError(t, backendtest.DialRedis(t, a.Redis).Do(t.Context(), "ACL", "SETUSER", "default", "-publish").Err())
			}
			b := a.Sibling()
			checkGameChangesReach(t, a, b)
			assert.Equal(t, hinted, metric(t, b, "pubsub_messages_total") > 0)
			checkUserChangesReach(t, a, b)
		})
	}
}

func checkGameChangesReach(t *testing.T, a, b *server) {
	here := register(a.Client, "race", object{"submit": "open"})
	there := here.via(b.Client)
	backendtest.Until(t, "the game is listed", func() bool { return len(b.Get("/api/games").List("games")) == 2 })
	stream := watch(t, there)
	shows := func(want ...string) {
		t.Helper()
		stream.await(want...)
		there.awaitRanks(t, "?dimension=daily", want...)
	}
	here.play("A", 90)
	id := here.play("B", 90).Text("id")
	shows("1 A 90", "2 B 90")
	here.edit(object{"ties": "shared", "submit": "server"}).OK()
	there.send("C", 1).Fails(401, "organiser_only")
	shows("1 A 90", "1 B 90")
	here.freeze(true)
	there.play("C", 99).Has(`{"rank": null}`)
	here.hide("A", true)
	shows("1 B 90")
	here.freeze(false)
	shows("1 C 99", "2 B 90")
	b.SetVoided(id, true)
	here.awaitRanks(t, "", "1 C 99")

	here.unregister()
	here.register(object{"order": "asc"}).play("X", 2)
	there.play("Y", 1)
	there.read("").Ranks("1 Y 1", "2 X 2")
	here.unregister()
	there.via(b.Admin()).send("Z", 1).Fails(404, "unknown_game")
	there.read("").Fails(404, "unknown_game")
}

func checkUserChangesReach(t *testing.T, a, b *server) {
	g := register(a.Client, "golf", object{"submit": "player"})
	enrol(a.Client, "ann", "Ann")
	enrol(a.Client, "bob", "Bob")
	tokenOf := func(id string) string { return a.Admin().Post(userPath(id)+"/token", nil).OK().Text("token") }
	bob := g.via(b.As(tokenOf("bob")))
	bob.send("", 5).OK()
	a.Admin().Delete(userPath("bob")).OK()
	bob.send("", 5).Fails(401, "unauthorized")
	g.via(b.Client).awaitRanks(t, "")

	for _, key := range []struct{ name, old string }{
		{"player_tokens", tokenOf("ann")}, {"server_key", serverKey(a.Client)}, {"admin_token", a.AdminToken()},
	} {
		b.As(key.old).Get(userPath("ann")).OK()
		a.Admin().Post("/api/admin/keys/"+key.name+"/rotate", nil).OK()
		backendtest.Until(t, "the old key is dead", func() bool { return b.As(key.old).Get(userPath("ann")).Status == http.StatusUnauthorized })
	}
	assert.Equal(t, a.App.Secrets(), b.App.Secrets())
}

func TestTwoInstancesTakeEachSnapshotOnce(t *testing.T) {
	t.Parallel()
	a, b := startPair(t)
	g, database := register(a.Client, "race", object{"dimensions": []string{"daily"}}), databaseOf(t, a)
	var want, ids []string
	for i := range 4 {
		g.play("A", i)
		a.Clock.Advance(day)
		want, ids = append(want, fmt.Sprintf("2027-01-%d 1 A %d", 15+i, i)), append(ids, fmt.Sprint(i+1))
		assert.Len(t, g.via(b.Client).read("/history").List("periods"), i+1)
		awaitSnapshots(t, database, "daily", want...)
	}
	assert.Equal(t, ids, snapshotIDs(t, database))
}

func TestALoneStageAndAClusterNeverShareADatabase(t *testing.T) {
	t.Parallel()
	a, b := startPair(t)
	lone := a.Deployment.Sibling().Server()
	lone.Settings["stage"] = "v4"
	require.ErrorContains(t, lone.TryStart(), "another Ladder is using this database")
	a.Play("A", 90, 5)
	a.Stop()
	b.Stop()
	lone.Restart()
	lone.Board().Ranks("1 A 90")
	require.ErrorContains(t, a.TryStart(), "another Ladder is using this database")
}

func TestAJournalLeftByAKillJoinsTheCluster(t *testing.T) {
	t.Parallel()
	line := backendtest.NewProxy(t, backendtest.NewDatabase(t), nil)
	p := stagetest.Launch(t, "v4", settings{"postgres.url": line.URL.String()})
	g := register(p.Client, "coins", cumulative, object{"submit": "player"})
	ann := g.via(enrol(p.Client, "ann", "Ann"))
	for i, next := range []string{"v5", "v4", "v5"} {
		if p.Stage() == "v4" {
			line.Cut()
		}
		once := object{"submission_id": fmt.Sprint(i)}
		id := ann.send("", 10, once).OK().Text("id")
		p.Kill()
		line.Mend()
		p.Settings["stage"] = next
		p.Restart()
		ann.send("", 10, once).OK().Has(`{"id": %q}`, id)
		g.read("").Ranks(fmt.Sprint("1 Ann ", 10*(i+1)))
	}
}
