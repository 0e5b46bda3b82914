package stages_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/backend/backendtest/stagetest"
	"ladder/backend/live/livetest"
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
				assert.Contains(t, p.Output().Stderr, rollbackLine)
				assert.Contains(t, metricsOf(p.Client), "ladder_log_rollbacks_total 1\n")
			}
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
	dropLastScore(t, s)
	earn(s.Client, "p3", 3).OK().Has(`{"rank": 1, "total": 2}`)
	s.Get(coinsBoard).Ranks(ladderOf([]int{1, 3})...)
}

func TestAScoreThatIsLostWhileItWaitsForItsRankIsNotAcknowledged(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v5")
	registerCoins(s.Client)
	earn(s.Client, "p1", 1).OK()
	tell(t, s, fullRedis.begin...)
	replies := make(chan *stagetest.Reply, 1)
	go func() {
		reply, _ := s.Admin().Try(http.MethodPost, coinsScore+"?wait=true", `{"user_id": "p2", "score": 2}`)
		replies <- reply
	}()
	awaitStatus(t, s.Client, coinsBoard, http.StatusServiceUnavailable)
	dropLastScore(t, s)
	reply := <-replies
	require.NotNil(t, reply)
	reply.Fails(http.StatusServiceUnavailable, "unavailable")
}

// dropLastScore takes the log back within its epoch, as resuming the server from a snapshot would.
func dropLastScore(t *testing.T, s *stagetest.Server) {
	backendtest.Exec(t, s.Settings["postgres.url"], `
		WITH back AS (UPDATE leaderboard_registry SET head = head - 1, scores = scores - 1 WHERE game_id = 'coins' RETURNING id, head)
		DELETE FROM records USING back WHERE game = back.id AND seq > back.head`)
}
