package screening_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kmsg"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

const crowd = 100

// sums registers a game in which a score that counted twice would show.
func sums(c *client) game {
	return register(c, "sums", object{"score_type": "cumulative", "anticheat": object{"max_per_minute": 0}})
}

// requireOneOutcomeEach checks the log and the board, after some calls of sendCrowd.
func requireOneOutcomeEach(t *testing.T, d *stagetest.Deployment, g game, crowds int) {
	t.Helper()
	awaitIdle(t, g.client)
	honest := crowd * 9 / 10
	require.Zero(t, count(t, d, "SELECT count(*) FROM (SELECT FROM records WHERE class IN (1, 3) GROUP BY id HAVING count(*) <> 2) odd"))
	g.Admin().Get(review+"/stats?game="+g.id).Has(`{"passed": %d, "rejected": %d, "set_aside": 0}`, crowds*honest, crowds*(crowd-honest))
	backendtest.Until(t, "every honest player has each score once", func() bool {
		board := g.board()
		return board.Status == 200 && strings.Join(board.List("entries", "score"), "") == strings.Repeat(fmt.Sprint(crowds), honest)
	})
}

func TestTheBrokerIsKilledAndComesBackEmpty(t *testing.T) {
	b := newBroker(t).up()
	s := start(t, b.settings())
	g := sums(s.Client)
	g.sendCrowd()
	awaitIdle(t, s.Client)
	g.sendCrowd()
	b.Close()
	g.sendCrowd()
	assert.NotEqual(t, "-", stats(s.Client).Has(`{"consumer_lag": null}`).Text("queue_problem"))
	b.up()
	requireOneOutcomeEach(t, s.Deployment, g, 3)
}

func TestAConsumerIsKilledBetweenApplyingAndCommitting(t *testing.T) {
	t.Parallel()
	b := newBroker(t).up()
	var killed, committing atomic.Bool
	b.ControlKey(kmsg.OffsetCommit.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		b.KeepControl()
		committing.Store(true)
		return nil, nil, !killed.Load() // handled, with no reply, until then
	})
	p := stagetest.Launch(t, "v6", b.settings(), stagetest.Screened)
	g := sums(p.Client)
	g.sendCrowd()
	backendtest.Until(t, "the consumer commits", committing.Load)
	p.Kill()
	require.NotZero(t, count(t, p.Deployment, "SELECT count(*) FROM records WHERE kind IN ('score', 'verdict')"))
	killed.Store(true)
	p.Restart()
	requireOneOutcomeEach(t, p.Deployment, g, 1)
}

func TestACrashBetweenPostgresAndKafka(t *testing.T) {
	t.Parallel()
	b := newBroker(t)
	p := stagetest.Launch(t, "v6", b.settings(), stagetest.Screened)
	g := sums(p.Client)
	g.sendCrowd()
	stats(p.Client).Has(`{"pending": %d, "screened": 0}`, crowd)
	p.Admin().Get(review+"/suspicious?game="+g.id).Has(`{"total": 0, "pending": %d}`, crowd)
	p.Kill()
	b.up()
	p.Restart()
	requireOneOutcomeEach(t, p.Deployment, g, 1)
}

func TestInstancesJoinAndLeaveTheGroup(t *testing.T) {
	b := newBroker(t).up()
	s := start(t, b.settings())
	g := sums(s.Client)
	g.sendCrowd()
	other := s.Sibling()
	g.sendCrowd()
	b.awaitMembers(2)
	game{other.Client, g.id}.sendCrowd()
	awaitIdle(t, s.Client)
	assert.NotEqual(t, "0", stats(other.Client).Text("stages.0.checked"))
	for i := range 16 { // some of these are screened by the other instance
		s.Play(fmt.Sprint("player ", i), i, 30).Has(`{"rank": 1, "total": %d}`, i+1)
	}
	g.sendCrowd()
	other.Stop()
	g.sendCrowd()
	requireOneOutcomeEach(t, s.Deployment, g, 5)
}

func TestThePrivateBrokerSurvivesAKillAndDamage(t *testing.T) {
	t.Parallel()
	p := stagetest.Launch(t, "v6", stagetest.Screened)
	g := sums(p.Client)
	g.sendCrowd()
	p.Restart()
	p.Play("Mei", 80, 30) // which would time out if the group waited for its dead member
	g.sendCrowd()
	p.Kill()
	home := filepath.Join(p.Dir(), "kafka")
	require.NoError(t, os.WriteFile(filepath.Join(home, "data", "topics.json"), []byte("{"), 0o600))
	p.Restart()
	requireOneOutcomeEach(t, p.Deployment, g, 2)
	info, err := os.Stat(home)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o700), info.Mode().Perm())
}

func TestABadMessageIsSetAsideAndBlocksNothing(t *testing.T) {
	b := newBroker(t).up()
	s := start(t, b.settings(), settings{"kafka.partitions": "1"})
	s.Play("Mei", 80, 30)
	stray := fmt.Sprintf(`{"game":"%d","id":"%032d"}`, count(t, s.Deployment, "SELECT id FROM leaderboard_registry"), 7)
	b.inject("", "\x00\xff", "\x00\xff", strings.Repeat("x", 100_000), stray)
	s.Play("Lin", 70, 30)
	awaitIdle(t, s.Client)
	assert.Equal(t, []string{
		"1 the game has no score with that id", "1 it is not the ids of a game and a score",
		"2 it is not the ids of a game and a score", "1 it is not the ids of a game and a score",
	}, s.Admin().Get(review+"/set-aside").List("messages", "times", "problem"))
	stats(s.Client).Has(`{"set_aside": 4, "passed": 2}`)
	s.Admin().Delete(review + "/set-aside").OK()
	stats(s.Client).Has(`{"set_aside": 0}`)
}
