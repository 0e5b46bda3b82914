package quiz_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

func TestBoardsEqualTheLogThroughFailoversAndARedisThatRefuses(t *testing.T) {
	t.Parallel()
	runFailovers(t, "v5", 1)
}

func runFailovers(t *testing.T, stage string, passes int) {
	primary := backendtest.NewPrimary(t)
	line := backendtest.NewProxy(t, primary.URL(), nil)
	first := stagetest.Launch(t, stage, settings{"postgres.url": line.URL.String()})
	registerCoins(first.Client)
	load := startLoad(t, first.Client, first.Sibling().Launch().Client)
	redis := backendtest.DialRedis(t, first.Redis)

	var logs [][]loggedScore // every version that there has been
	failOver := func(meanwhile func()) {
		older := primary.Copy()
		load.awaitHealth()
		meanwhile()
		line.Cut()
		logs = append(logs, finalLog(t, primary.URL()))
		primary.FailOverTo(older)
		line.Mend()
	}
	refuse := func(r refusal) {
		require.NoError(t, redis.Do(t.Context(), r.begin...).Err())
		for _, c := range load.instances {
			awaitStatus(t, c, coinsBoard, http.StatusServiceUnavailable)
		}
	}
	load.awaitHealth()
	for range passes {
		failOver(func() {})
		load.awaitHealth()
		for _, r := range []refusal{fullRedis, readOnlyRedis(t)} {
			failOver(func() { refuse(r) }) // so that scores of the lost log are still waiting to be ranked
			require.NoError(t, redis.Do(t.Context(), r.end...).Err())
			load.awaitHealth()
		}
	}
	load.stop()
	logs = append(logs, finalLog(t, primary.URL()))

	history := newLogHistory(logs)
	for _, seen := range load.sightings {
		require.True(t, history.explains(seen), "after confirming %s, an instance served %s", seen.confirmed, seen.table)
	}
	for _, c := range load.instances {
		backendtest.Until(t, "the board is the whole log", func() bool { return tableIn(c.Get(coinsBoard)) == history.final })
	}
}

// load has players earn coins on every instance, and notes each table that is served. Unlike a crowd it
// expects scores to be lost, so its tables are checked afterwards, against the logs.
type load struct {
	t         *testing.T
	instances []*stagetest.Client
	stopping  atomic.Bool
	group     sync.WaitGroup

	mu        sync.Mutex
	confirmed []string // by instance: the id of the last score that it confirmed
	served    []int    // by instance: how many tables followed a new confirmation
	sightings []sighting
}

// sighting is a table, and a score that its instance had confirmed before it was asked for.
type sighting struct{ table, confirmed string }

func startLoad(t *testing.T, instances ...*stagetest.Client) *load {
	l := &load{t: t, instances: instances, confirmed: make([]string, len(instances)), served: make([]int, len(instances))}
	var coins atomic.Int64
	repeat := func(do func()) {
		l.group.Go(func() {
			for ticks := time.Tick(retryInterval); !l.stopping.Load(); <-ticks {
				do()
			}
		})
	}
	for player := range crowdSize {
		repeat(func() { l.submit(player%len(instances), fmt.Sprint("p", player), coins.Add(1)) })
	}
	for instance := range instances {
		repeat(func() { l.watch(instance) })
	}
	t.Cleanup(l.stop)
	return l
}

func (l *load) stop() {
	l.stopping.Store(true)
	l.group.Wait()
}

func (l *load) submit(instance int, userID string, coins int64) {
	reply, err := l.instances[instance].Admin().Try(http.MethodPost, coinsScore+"?wait=true", stagetest.Object{"user_id": userID, "score": coins})
	var receipt struct{ ID, Status string }
	if passing(reply, err) || !assert.NoError(l.t, json.Unmarshal(reply.Body, &receipt)) {
		return
	}
	assert.NotEmpty(l.t, receipt.ID, reply)
	l.mu.Lock()
	defer l.mu.Unlock()
	if receipt.Status == "confirmed" {
		l.confirmed[instance] = receipt.ID
	}
}

func (l *load) watch(instance int) {
	l.mu.Lock()
	confirmed := l.confirmed[instance]
	l.confirmed[instance] = ""
	l.mu.Unlock()
	reply, err := l.instances[instance].Try(http.MethodGet, coinsBoard, nil)
	if passing(reply, err) {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sightings = append(l.sightings, sighting{tableIn(reply), confirmed})
	if confirmed != "" {
		l.served[instance]++
	}
}

// awaitHealth returns once every instance has confirmed more scores, and shown them.
func (l *load) awaitHealth() {
	l.mu.Lock()
	clear(l.served)
	l.mu.Unlock()
	backendtest.Until(l.t, "scores are confirmed and shown", func() bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		return slices.Min(l.served) >= 2*crowdSize
	})
}

type loggedScore struct {
	ID     string `json:"-"`
	UserID string `json:"user_id"`
	Score  int64  `json:"score"`
}

// tableIn spells out a board in the order in which it was served. Any other reply matches no fold.
func tableIn(reply *stagetest.Reply) string {
	var table struct{ Entries []loggedScore }
	if reply.Status != http.StatusOK || json.Unmarshal(reply.Body, &table) != nil {
		return reply.String()
	}
	return fmt.Sprint(table.Entries)
}

// finalLog reads the scores of a database that nobody can reach any more, once its last commit has ended.
func finalLog(t *testing.T, url string) []loggedScore {
	conn := backendtest.Connect(t, url)
	_, err := conn.Exec(t.Context(), "SELECT FROM leaderboard_registry FOR SHARE")
	require.NoError(t, err)
	rows, _ := conn.Query(t.Context(), "SELECT id, user_id, score::bigint FROM scores WHERE game_id = 'coins' ORDER BY seq")
	log, err := pgx.CollectRows(rows, pgx.RowToStructByPos[loggedScore])
	require.NoError(t, err)
	return log
}

// logHistory knows where each table and each score occurs in the versions of a log.
type logHistory struct {
	tables []map[string]int // by version: the length of the prefix that folds to a table
	scores []map[string]int // by version: the length of the prefix that ends with a score
	final  string
}

func newLogHistory(logs [][]loggedScore) (h logHistory) {
	for _, log := range logs {
		tables, scores := map[string]int{"[]": 0}, map[string]int{}
		totals, reached := map[string]loggedScore{}, map[string]int{}
		for i, score := range log {
			totals[score.UserID] = loggedScore{UserID: score.UserID, Score: totals[score.UserID].Score + score.Score}
			reached[score.UserID] = i
			h.final = fmt.Sprint(slices.SortedFunc(maps.Values(totals), func(a, b loggedScore) int {
				return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(reached[a.UserID], reached[b.UserID]))
			}))
			tables[h.final], scores[score.ID] = i+1, i+1
		}
		h.tables, h.scores = append(h.tables, tables), append(h.scores, scores)
	}
	return h
}

// explains reports whether a table is the fold of a prefix of the log that its confirmed score was written
// to, or of a later version. It must hold that score unless a failover has taken it.
func (h logHistory) explains(seen sighting) bool {
	written := max(0, slices.IndexFunc(h.scores, func(scores map[string]int) bool { return scores[seen.confirmed] > 0 }))
	for version := written; version < len(h.tables); version++ {
		if length, found := h.tables[version][seen.table]; found && length >= h.scores[version][seen.confirmed] {
			return true
		}
	}
	return false
}
