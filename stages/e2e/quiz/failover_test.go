package quiz_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/backend/live/livetest"
	"ladder/stages/e2e/stagetest"
)

const rollbackLine = `level=ERROR msg="the log has gone back`

// earnSurely repeats a score until it is confirmed, as a client does while the database comes back.
func earnSurely(t *testing.T, c *stagetest.Client, userID string, coins int) (reply *stagetest.Reply) {
	body := stagetest.Object{"user_id": userID, "score": coins, "submission_id": "only"}
	backendtest.Until(t, "the score is confirmed", func() bool {
		reply = c.Admin().Post(coinsScore+"?wait=true", body)
		return reply.Status == http.StatusOK
	})
	return reply
}

// ladderOf lists the table of players who are named after their scores.
func ladderOf(scores []int) (entries []string) {
	for _, score := range slices.Backward(slices.Sorted(slices.Values(scores))) {
		entries = append(entries, fmt.Sprintf("%d p%d %[2]d", len(entries)+1, score))
	}
	return entries
}

func TestAFailoverToAnOlderCopyRebuildsFromTheLogAsItNowIs(t *testing.T) {
	t.Parallel()
	for _, count := range []int{1, 2} {
		t.Run(fmt.Sprint(count, " instances"), func(t *testing.T) {
			t.Parallel()
			primary := backendtest.NewPrimary(t)
			instances := []*stagetest.Process{stagetest.Launch(t, "v5", settings{"postgres.url": primary.URL()})}
			for range count - 1 {
				instances = append(instances, instances[0].Sibling().Launch())
			}
			first, last := instances[0], instances[count-1]
			registerCoins(first.Client)
			var scores []int
			play := func(from, to int) {
				for score := from; score < to; score++ {
					c := instances[score%count].Client
					scores = append(scores, score)
					earnSurely(t, c, fmt.Sprint("p", score), score).Has(`{"rank": 1, "total": %d}`, len(scores))
					c.Get(coinsBoard).Ranks(ladderOf(scores)...)
				}
			}
			play(0, 5)
			older := primary.Copy()
			first.Admin().Patch("/api/admin/leaderboards/coins", `{"game_name": "Lost"}`).OK()
			first.Admin().Post("/api/admin/leaderboards", `{"game_id": "lost", "game_name": "Lost"}`).Is(http.StatusCreated)
			first.Admin().Post("/api/games/lost/scores?wait=true", `{"user_id": "ann", "score": 1}`).OK()
			play(100, 110)
			stream := livetest.Open(t, http.DefaultClient, last.URL()+coinsBoard+"/live")

			primary.FailOverTo(older)
			scores = scores[:5]
			play(10, 25)
			stream.AwaitRanks(ladderOf(scores)...)
			for _, p := range instances {
				p.Get("/api/games/coins").OK().Has(`{"game_name": "Coins"}`)
				awaitStatus(t, p.Client, "/api/games/lost", http.StatusNotFound)
				assert.Regexp(t, rollbackLine+`.* game=coins`, p.Output().Stderr)
			}
			backendtest.Until(t, "both games are counted", func() bool { return strings.Contains(metricsOf(first.Client), "ladder_log_rollbacks_total 2\n") })
			redis := backendtest.DialRedis(t, first.Redis)
			backendtest.Until(t, "the lost game's keys are freed", func() bool { return len(redis.Keys(t.Context(), "leaderboard:lost:*").Val()) == 0 })
			last.Stop()
			last.Restart()
			last.Get(coinsBoard).Ranks(ladderOf(scores)...)
		})
	}
}

func TestARestartOfPostgresRebuildsNothingAndRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	postgres := backendtest.NewPostgres(t)
	p := stagetest.Launch(t, "v5", settings{"postgres.url": postgres.URL()})
	registerCoins(p.Client)
	earn(p.Client, "p1", 1).OK()
	redis := backendtest.DialRedis(t, p.Redis)
	const key = "leaderboard:coins:global:alltime"
	require.NoError(t, redis.Do(t.Context(), "EXPIRE", key, 1_000_000).Err()) // a mark that a rebuild would lose

	require.NoError(t, postgres.Kill())
	require.NoError(t, postgres.Restart(t.Context()))
	earnSurely(t, p.Client, "p2", 2).Has(`{"rank": 1, "total": 2}`)
	assert.Positive(t, redis.TTL(t.Context(), key).Val())
	assert.NotContains(t, p.Output().Stderr, "level=ERROR")
}

func TestALogThatGoesBackWithoutARestartIsNoticed(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v5")
	registerCoins(s.Client)
	earn(s.Client, "p1", 1).OK()
	earn(s.Client, "p2", 2).OK()
	dropLastRecord(t, s)
	earn(s.Client, "p3", 3).OK().Has(`{"rank": 1, "total": 2}`)
	s.Get(coinsBoard).Ranks(ladderOf([]int{1, 3})...)
}

func TestAChangeThatIsLostWhileItWaitsForItsRankIsNotAcknowledged(t *testing.T) {
	t.Parallel()
	dropGame := func(t *testing.T, s *stagetest.Server) {
		backendtest.Exec(t, s.Settings["postgres.url"], `
			WITH lost AS (DELETE FROM leaderboard_registry WHERE game_id = 'coins' RETURNING id)
			DELETE FROM records USING lost WHERE game = lost.id`)
	}
	const score = `{"user_id": "p2", "score": 2}`
	for name, test := range map[string]struct {
		method, path, body string
		lose               func(*testing.T, *stagetest.Server)
		status             int
	}{
		"a score":              {http.MethodPost, coinsScore + "?wait=true", score, dropLastRecord, http.StatusServiceUnavailable},
		"a score and its game": {http.MethodPost, coinsScore + "?wait=true", score, dropGame, http.StatusNotFound},
		"a correction":         {http.MethodPut, coinsAdmin + "/players/p1", `{"hidden": true}`, dropLastRecord, http.StatusServiceUnavailable},
	} {
		t.Run(name, func(t *testing.T) {
			s := stagetest.Start(t, "v5")
			registerCoins(s.Client)
			earn(s.Client, "p1", 1).OK()
			tell(t, s, fullRedis.begin...)
			replies := make(chan *stagetest.Reply, 1)
			go func() {
				reply, _ := s.Admin().Try(test.method, test.path, test.body)
				replies <- reply
			}()
			awaitStatus(t, s.Client, coinsBoard, http.StatusServiceUnavailable)
			test.lose(t, s)
			reply := <-replies
			require.NotNil(t, reply)
			reply.Is(test.status)
		})
	}
}

// dropLastRecord takes the log back within its epoch, as resuming the server from a snapshot would.
func dropLastRecord(t *testing.T, s *stagetest.Server) {
	backendtest.Exec(t, s.Settings["postgres.url"], `
		WITH back AS (UPDATE leaderboard_registry SET head = head - 1, revision = 1 WHERE game_id = 'coins' RETURNING id, head)
		DELETE FROM records USING back WHERE game = back.id AND seq > back.head`)
}

func TestAFailoverKeepsARoundAndAFreezeThatItLost(t *testing.T) {
	t.Parallel()
	primary := backendtest.NewPrimary(t)
	first := stagetest.Launch(t, "v5", settings{"postgres.url": primary.URL()})
	second := first.Sibling().Launch()
	registerCoins(first.Client)
	earn(first.Client, "p1", 100).OK()
	older := primary.Copy()
	first.Admin().Post(coinsAdmin+"/reset", nil).OK()
	second.Admin().Put(coinsAdmin+"/state", `{"frozen": true}`).OK()
	backendtest.Until(t, "both know of the freeze", func() bool { return first.Get("/api/games/coins").Text("frozen") == "true" })

	primary.FailOverTo(older)
	earnSurely(t, first.Client, "p1", 1)
	earnSurely(t, second.Client, "p2", 2)
	second.Get(coinsBoard).Ranks().Has(`{"frozen": true}`)
	second.Admin().Put(coinsAdmin+"/state", `{"frozen": false}`).OK().Has(`{"round": 2}`)
	second.Get(coinsBoard).Ranks("1 p2 2", "2 p1 1")
}

func TestARoundThatIsMadeAgainIsAcknowledged(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v5")
	registerCoins(s.Client)
	earn(s.Client, "p1", 1).OK()
	tell(t, s, readOnlyRedis(t).begin...)
	replies := make(chan *stagetest.Reply, 1)
	go func() {
		reply, _ := s.Admin().Try(http.MethodPost, coinsAdmin+"/reset", nil)
		replies <- reply
	}()
	awaitStatus(t, s.Client, coinsBoard, http.StatusServiceUnavailable)
	dropLastRecord(t, s)
	reply := <-replies
	require.NotNil(t, reply)
	reply.OK().Has(`{"round": 2}`)
	s.Get("/api/games/coins").OK().Has(`{"round": 2}`)
}

func TestARoundThatIsMadeAgainKeepsItsClosingTime(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v5")
	deadline := s.Clock.Now().Add(time.Hour)
	s.Admin().Post("/api/admin/leaderboards", stagetest.Object{"game_id": "coins", "game_name": "Coins", "closes_at": deadline}).Is(http.StatusCreated)
	s.Admin().Post(coinsAdmin+"/reset", nil).OK()
	s.Clock.Set(deadline)
	dropLastRecord(t, s)
	earn(s.Client, "late", 1).Fails(http.StatusConflict, "closed")
	s.Get("/api/games/coins").OK().Has(`{"round": 2, "status": "closed"}`)
}
