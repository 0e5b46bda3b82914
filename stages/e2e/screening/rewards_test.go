package screening_test

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
)

const root = "../../.."

// rewardScript runs the guide's script in a directory, and returns where it listens.
func rewardScript(t *testing.T, dir, secret string) *url.URL {
	guide, err := os.ReadFile(root + "/docs/developers.md")
	require.NoError(t, err)
	script := regexp.MustCompile("(?s)```js rewards\n(.*?)```").FindSubmatch(guide)
	require.NotNil(t, script, "the guide has no reward script")
	require.NoError(t, os.WriteFile(filepath.Join(dir, "reward.mjs"), script[1], 0o600))
	packages, err := filepath.Abs(root + "/static/node_modules")
	require.NoError(t, err)
	require.NoError(t, os.Symlink(packages, filepath.Join(dir, "node_modules")))

	node := exec.CommandContext(t.Context(), "node", "reward.mjs")
	node.Dir, node.Env, node.Stderr = dir, append(os.Environ(), "WEBHOOK_SECRET="+secret, "PORT=0"), t.Output()
	output, err := node.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, node.Start())
	t.Cleanup(func() { _ = node.Wait() }) // it is killed as the test ends
	line, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	return &url.URL{Scheme: "http", Host: "127.0.0.1:" + regexp.MustCompile(`\d+`).FindString(line)}
}

// failingTwice passes deliveries on. It drops an event's first attempt, and loses the reply to its second.
type failingTwice struct {
	mu       sync.Mutex
	receiver http.Handler
	attempts map[string]int
}

func (f *failingTwice) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	id := r.Header.Get("webhook-id")
	f.attempts[id]++
	switch f.attempts[id] {
	case 1:
		w.WriteHeader(http.StatusBadGateway)
	case 2:
		f.receiver.ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(http.StatusGatewayTimeout)
	default:
		f.receiver.ServeHTTP(w, r)
	}
}

func TestTheGuidesScriptPaysEachWinnerExactlyOnce(t *testing.T) {
	s := start(t)
	g := register(s.Client, "arena", object{
		"timezone": "Europe/Berlin", "day_starts_at": "04:00", "week_starts_on": "monday", "dimensions": []string{"weekly"},
		"season": object{"starts_at": "2027-03-01T04:00:00+01:00", "every": "6w"}, "anticheat": object{"max_per_minute": 0},
	})
	dir, flaky := t.TempDir(), &failingTwice{attempts: map[string]int{}}
	front := httptest.NewServer(flaky)
	t.Cleanup(front.Close)
	hook := s.Admin().Post("/api/admin/webhooks", object{"url": front.URL}).Is(http.StatusCreated)
	flaky.mu.Lock()
	flaky.receiver = httputil.NewSingleHostReverseProxy(rewardScript(t, dir, hook.Text("secret")))
	flaky.mu.Unlock()
	awaitDelivered := func(count int) {
		backendtest.Until(t, "the events are delivered", func() bool {
			return len(s.Admin().Get("/api/admin/webhooks/"+hook.Text("id")+"/deliveries?status=delivered").List("deliveries")) == count
		})
	}
	payments := func() []string {
		ledger, err := os.ReadFile(filepath.Join(dir, "payments.txt"))
		require.NoError(t, err)
		return strings.Split(strings.TrimSpace(string(ledger)), "\n")
	}

	ends := time.Date(2027, time.April, 12, 2, 0, 0, 0, time.UTC) // 04:00 in Berlin, where the clocks have gone forward
	s.Clock.Set(ends.AddDate(0, 0, -8))
	for _, score := range []int{60, 61, 62, 60, 61} {
		g.play("ada", score).OK()
	}
	s.Clock.Set(ends.Add(-time.Minute))
	awaitDelivered(1)
	g.play("bo", 80).OK()
	g.play("cy", 70).OK()
	g.play("di", 10).OK()
	held := stopped(g.play("ada", 100, human), "suspicious", "unusual_score")

	s.Stop()
	s.Clock.Set(ends.Add(time.Hour))
	s.Restart()
	g.play("cy", 90).OK() // too late
	// Another game's event shows that Ladder has looked at what has ended.
	register(s.Client, "other").reset()
	awaitDelivered(2)
	g.Get(g.path("/leaderboard?dimension=season&period=1")).Ranks("1 bo 80", "2 cy 70", "3 ada 62", "4 di 10").Has(`{"final": false}`)
	assert.Equal(t, []string{`["arena",1,"weekly","2027-W13","ada"] 100`}, payments())

	rule(s.Client, held, "confirm").OK()
	awaitDelivered(4)
	paid := []string{
		`["arena",1,"weekly","2027-W13","ada"] 100`, `["arena",1,"weekly","2027-W14","ada"] 100`,
		`["arena",1,"season","1","ada"] 1000`, `["arena",1,"season","1","bo"] 500`, `["arena",1,"season","1","cy"] 250`,
	}
	assert.ElementsMatch(t, paid, payments())

	rule(s.Client, held, "reject").OK() // a late verdict, which the script leaves to a person
	awaitDelivered(6)
	assert.ElementsMatch(t, paid, payments())
	assert.Equal(t, []string{"results.revised 2 bo", "results.revised 2 bo"},
		s.Admin().Get("/api/admin/events").List("events", "type", "revision", "entries.0.user_id")[4:])
}

func TestAPeriodWaitsForAScoreThatHasNotBeenScreened(t *testing.T) {
	b := newBroker(t)
	s := start(t, b.settings())
	g := register(s.Client, "g", object{"dimensions": []string{"daily"}})
	g.send("ada", 7)
	s.Clock.Advance(24 * time.Hour)
	read := func(date string) *reply { // a cached reply never ages on the test's clock
		return g.Get(g.path(fmt.Sprint("/leaderboard?dimension=daily&date=", date, "&_=", time.Now().UnixNano())))
	}
	backendtest.Until(t, "Thursday is final", func() bool { return read("2027-01-14").Text("final") == "true" })
	read("2027-01-15").Ranks().Has(`{"final": false}`)

	b.up()
	backendtest.Until(t, "Friday is final", func() bool { return read("2027-01-15").Text("revision") == "1" })
	read("2027-01-15").Ranks("1 ada 7")
}
