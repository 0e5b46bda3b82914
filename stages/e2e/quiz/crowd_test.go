package quiz_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

// workload is a game for a crowd to play. Its fold must differ for each number of attempts, so that a
// table tells how many of a player's it has counted, and must never tie two players.
type workload struct {
	from               string // the first stage that has the game
	game               string
	register           string // the body that registers it, if it is not built in
	submitTo, readFrom string
	attempt            func(player, number int) result
	fold               func(player, attempts int) result
}

type result struct {
	Score   int `json:"score"`
	Seconds int `json:"time_spent"`
}

func (r result) beats(other result) bool {
	return r.Score > other.Score || r.Score == other.Score && r.Seconds < other.Seconds
}

const crowdSize = 8

func everBetter(player, number int) result {
	return result{min(number+player%3, 100), 100_000_000 - number*crowdSize - player}
}

var workloads = []workload{
	{from: "v2", game: "quiz", submitTo: "/api/scores", readFrom: "/api/leaderboard", attempt: everBetter, fold: everBetter},
	{
		from: "v4", game: "coins", register: `{"game_id": "coins", "game_name": "Coins", "score_type": "cumulative"}`,
		submitTo: "/api/games/coins/scores?wait=true", readFrom: "/api/games/coins/leaderboard",
		attempt: func(player, _ int) result { return result{10, 1 + player} },
		fold:    func(player, attempts int) result { return result{10 * attempts, (1 + player) * attempts} },
	},
}

// crowd plays one workload on every instance at once. Each player sends one attempt at a time until it
// is acknowledged, and a watcher of each instance checks every table that it serves.
type crowd struct {
	workload
	t         *testing.T
	instances []*stagetest.Client

	stopping atomic.Bool
	group    sync.WaitGroup
	// Counts, for a test to wait on.
	acknowledged, confirmed, refused, tables, outages atomic.Int64

	mu    sync.Mutex
	sent  [crowdSize]int
	shown [][crowdSize]int // by instance: the attempts that it has confirmed or shown
	ids   []string         // of every receipt
}

func startCrowd(t *testing.T, w workload, instances []*stagetest.Client) *crowd {
	c := &crowd{workload: w, t: t, instances: instances, shown: make([][crowdSize]int, len(instances))}
	if w.register != "" {
		instances[0].Admin().Post("/api/admin/leaderboards", w.register).Is(http.StatusCreated)
	}
	for player := range crowdSize {
		c.group.Go(func() {
			for number := 1; !c.stopping.Load(); number++ {
				c.report(c.submit(player, number))
			}
		})
	}
	for instance := range instances {
		c.group.Go(func() {
			for ticks := time.Tick(retryInterval); !c.stopping.Load(); <-ticks {
				c.report(c.watch(instance))
			}
		})
	}
	t.Cleanup(c.stop)
	return c
}

const retryInterval = 5 * time.Millisecond

func (c *crowd) report(err error) {
	if err != nil && c.t.Context().Err() == nil {
		c.t.Errorf("%s: %v", c.game, err)
		c.stopping.Store(true)
	}
}

func (c *crowd) stop() {
	c.stopping.Store(true)
	c.group.Wait()
}

// await returns once a count has grown by so much.
func (c *crowd) await(what string, count *atomic.Int64, more int64) {
	c.t.Helper()
	goal := count.Load() + more
	backendtest.Until(c.t, what, func() bool {
		require.False(c.t, c.stopping.Load(), "the crowd has given up")
		return count.Load() >= goal
	})
}

// passing reports whether a request met an outage, as opposed to getting an answer.
func passing(reply *stagetest.Reply, err error) bool {
	return err != nil || reply.Status == http.StatusServiceUnavailable && reply.Header.Get("Retry-After") != ""
}

func (c *crowd) submit(player, number int) error {
	attempt := c.attempt(player, number)
	body := stagetest.Object{"name": fmt.Sprint(player), "score": attempt.Score, "time_spent": attempt.Seconds, "submission_id": fmt.Sprint(number)}
	if c.game == "quiz" {
		body["department"] = stagetest.Tech
	} else {
		body["user_id"] = body["name"]
	}
	c.mu.Lock()
	c.sent[player] = number
	c.mu.Unlock()
	for try, ticks := player, time.Tick(retryInterval); c.t.Context().Err() == nil; try++ {
		instance := try % len(c.instances)
		reply, err := c.instances[instance].Admin().Try(http.MethodPost, c.submitTo, body)
		if !passing(reply, err) {
			return c.noteReceipt(reply, instance, player, number)
		}
		c.refused.Add(1)
		<-ticks
	}
	return c.t.Context().Err()
}

func (c *crowd) noteReceipt(reply *stagetest.Reply, instance, player, number int) error {
	var receipt struct{ ID, Status string }
	if json.Unmarshal(reply.Body, &receipt) != nil || receipt.ID == "" {
		return errors.New(reply.String())
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ids = append(c.ids, receipt.ID)
	c.acknowledged.Add(1)
	if receipt.Status == "confirmed" {
		c.shown[instance][player] = number
		c.confirmed.Add(1)
	}
	return nil
}

// watch reads one table. It must be the fold of no less than the instance has shown before, and of no
// more than has been sent.
func (c *crowd) watch(instance int) error {
	c.mu.Lock()
	least := c.shown[instance]
	c.mu.Unlock()
	reply, err := c.instances[instance].Try(http.MethodGet, c.readFrom, nil)
	if passing(reply, err) {
		c.outages.Add(1)
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	counts, err := c.countsIn(reply)
	for player, count := range counts {
		if err == nil && count < least[player] {
			err = fmt.Errorf("player %d is back from attempt %d to %d", player, least[player], count)
		}
		c.shown[instance][player] = max(c.shown[instance][player], count)
	}
	if c.tables.Add(1); err != nil {
		return fmt.Errorf("a wrong table: %w: %s", err, reply)
	}
	return nil
}

// countsIn tells how many of each player's attempts a table is the fold of.
func (c *crowd) countsIn(reply *stagetest.Reply) (counts [crowdSize]int, err error) {
	var table struct {
		Total   int
		Entries []struct {
			result
			Rank   int
			Player int `json:"name,string"`
		}
	}
	if err := json.Unmarshal(reply.Body, &table); err != nil || reply.Status != http.StatusOK || table.Total != len(table.Entries) {
		return counts, errors.New("it is not whole")
	}
	for i, entry := range table.Entries {
		if entry.Rank != i+1 || counts[entry.Player] != 0 || i > 0 && !table.Entries[i-1].beats(entry.result) {
			return counts, errors.New("it is out of order")
		}
		count := c.sent[entry.Player]
		for count > 0 && c.fold(entry.Player, count) != entry.result {
			count--
		}
		if counts[entry.Player] = count; count == 0 {
			return counts, fmt.Errorf("no attempts of player %d add up to %v", entry.Player, entry.result)
		}
	}
	return counts, nil
}

// finish lets each attempt under way be acknowledged, and checks that all of them count, once each.
func (c *crowd) finish() {
	c.stop()
	require.False(c.t, c.t.Failed())
	for _, instance := range c.instances {
		backendtest.Until(c.t, "the table is the fold of all that was sent", func() bool {
			counts, err := c.countsIn(instance.Get(c.readFrom))
			return err == nil && counts == c.sent
		})
	}
	var logged []struct{ ID string }
	c.instances[0].Admin().Get("/api/admin/games/" + c.game + "/export?format=json").OK().Into(&logged)
	ids := make([]string, len(logged))
	for i := range logged {
		ids[i] = logged[i].ID
	}
	slices.Sort(ids)
	slices.Sort(c.ids)
	require.Equal(c.t, c.ids, ids)
}
