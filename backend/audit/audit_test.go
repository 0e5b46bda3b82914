package audit_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"ladder/backend"
	"ladder/backend/audit"
	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

// editing starts each script that edits Redis. Its functions keep the noted sizes right, so that only
// the audit can tell.
const editing = `
	local quiz, race = 'leaderboard:quiz:', 'leaderboard:race:p1:'
	local function note(prefix, key, command)
		redis.call('HSET', prefix .. 'sizes', prefix .. key, redis.call(command, prefix .. key))
	end
	local function best(prefix, board)
		local row = redis.call('ZREVRANGE', prefix .. board, 0, 0, 'WITHSCORES')
		return row[1], row[2], string.sub(row[1], 19)
	end
	local function drop(prefix, board)
		redis.call('ZPOPMIN', prefix .. board)
		note(prefix, board, 'ZCARD')
	end
	local function add(prefix, board, member, score)
		redis.call('ZADD', prefix .. board, score, member)
		note(prefix, board, 'ZCARD')
	end
	local function raise(prefix, board) redis.call('ZINCRBY', prefix .. board, 1, (best(prefix, board))) end
	local function rewrite(prefix, old, new)
		redis.call('SET', prefix .. 'cursor', (string.gsub(redis.call('GET', prefix .. 'cursor'), old, new)))
	end
`

func TestAnEditToAnyKindOfBoardIsFound(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6")
	registerRace(s.Client)
	for i := range 12 {
		moveTo(s.Client, runner(i), "beijing")
		run(s.Client, runner(i), 10*i)
	}
	s.Play("Ann", 90, 30)
	s.Play("Bob", 80, 30)
	s.Post("/api/scores", stagetest.Score("Cy", stagetest.Market, 70, 30)).OK()
	auditor, client := auditorOf(t, s), backendtest.DialRedis(t, s.Redis)
	backendtest.Until(t, "the race has been placed, and its ranks have that record too", func() bool {
		head, err := auditor.Log.Head(t.Context(), "race")
		require.NoError(t, err)
		_, err = auditor.Compare(t.Context(), "race")
		return err == nil && len(head.Game.Shards) > 0
	})
	s.Stop()
	const copyAll = `for _, key in ipairs(redis.call('KEYS', '*')) do redis.call('COPY', key, key, 'DB', 1, 'REPLACE') end `

	for _, test := range []struct{ game, edit, want string }{
		{"quiz", `raise(quiz, 'global:alltime')`, "global:alltime, or is there with another score"},
		{"race", `raise(race, 'global:daily:2027-01-15')`, "global:daily:2027-01-15"},
		{"race", `drop(race, 'global:weekly:2027-W02')`, "missing from the board global:weekly:2027-W02"},
		{"race", `drop(race, 'global:monthly:2027-01')`, "missing from the board global:monthly:2027-01"},
		{"race", `drop(race, 'region:beijing:alltime')`, "missing from the board region:beijing:alltime"},
		{"race", `add(race, 'region:shanghai:daily:2027-01-15', best(race, 'global:alltime'))`, "does not belong on the board region:shanghai"},
		{"quiz", `drop(quiz, 'dept:技术部:alltime')`, "missing from the board dept:技术部:alltime"},
		{"quiz", `add(quiz, 'dept:市场部:alltime', best(quiz, 'global:alltime'))`, "does not belong on the board dept:市场部"},
		{"quiz", `local _, _, id = best(quiz, 'groups:department:alltime') -- whose count of 2 is followed by a sum of 170
			redis.call('HSET', quiz .. 'tallies', id, (string.gsub(redis.call('HGET', quiz .. 'tallies', id), '\4(%z\212\2)', '\6%1', 1)))`, "count, sum or place of the department"},
		{"quiz", `rewrite(quiz, '"low":240', '"low":241')`, "the count or sum of all players"},
		{"quiz", `drop(quiz, 'groups:department:alltime')`, "a department is missing"},
		{"quiz", `local _, score, id = best(quiz, 'global:alltime')
			add(quiz, 'global:alltime', string.rep('0', 18) .. id, score)`, "is there twice"},
		{"quiz", `local _, _, id = best(quiz, 'global:alltime')
			redis.call('HSET', quiz .. 'players', id, (string.gsub(redis.call('HGET', quiz .. 'players', id), '\6Ann', '\6Zoe')))`, "the name"},
		{"quiz", `local _, _, id = best(quiz, 'global:alltime')
			redis.call('HSET', quiz .. 'players', 'stranger', redis.call('HGET', quiz .. 'players', id))
			note(quiz, 'players', 'HLEN')`, `"stranger" is in the ranks, but has no score in the log`},
		{"race", `local _, _, id = best(race, 'global:alltime')
			redis.call('HDEL', race .. 'players', id)
			note(race, 'players', 'HLEN')`, "is in the log, but not in the ranks"},
		{"quiz", `rewrite(quiz, '"frozen_at":0', '"frozen_at":2')`, "another freeze"},
		{"quiz", `rewrite(quiz, '"record_at":1', '"record_at":2')`, "a record that is not in this log"},
	} {
		players, err := auditor.Compare(t.Context(), test.game)
		require.NoError(t, err)
		require.Equal(t, map[string]int{"quiz": 3, "race": 12}[test.game], players)

		require.NoError(t, client.Eval(t.Context(), copyAll+editing+test.edit+" return 1", nil).Err())
		_, err = auditor.Compare(t.Context(), test.game)
		assert.ErrorIs(t, err, backend.ErrWrongRanks, test.edit)
		assert.ErrorContains(t, err, test.want)
		require.NoError(t, client.FlushDB(t.Context()).Err())
		require.NoError(t, client.Do(t.Context(), "SWAPDB", 0, 1).Err())
	}
}

func TestNothingThatAServerDoesRaisesAnAlarm(t *testing.T) {
	t.Parallel()
	for _, stage := range []string{"v4", "v6"} {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			s := stagetest.Start(t, stage)
			if stage == "v6" {
				s.Admin().Post("/api/admin/shards", object{"url": backendtest.NewRedis(t).URL()}).Has(`{"shard_id": "s2"}`)
			}
			registerRace(s.Client)
			auditor := auditorOf(t, s)
			auditor.Patience = backendtest.Patience

			var done atomic.Bool
			var audits errgroup.Group
			defer func() {
				done.Store(true)
				assert.NoError(t, audits.Wait())
			}()
			for _, game := range []string{"quiz", "race"} {
				audits.Go(func() error {
					for !done.Load() {
						if _, err := auditor.Compare(t.Context(), game); err != nil && !errors.Is(err, audit.ErrChanged) {
							return fmt.Errorf("%s: %w", game, err)
						}
					}
					return nil
				})
			}
			for round := range 6 {
				playARound(s, round)
				backendtest.Until(t, "the database has caught up", func() bool {
					_, err := auditor.Compare(t.Context(), "race")
					require.True(t, err == nil || errors.Is(err, audit.ErrChanged), err)
					return err == nil
				})
			}
		})
	}
}

// playARound does each kind of thing that changes a board, with scores in between.
func playARound(s *stagetest.Server, round int) {
	random := rand.New(rand.NewPCG(1, uint64(round)))
	admin, someone := s.Admin(), runner(round)
	steps := []func(){
		func() { admin.Put(race+"/state", object{"frozen": round%2 == 0}).OK() },
		func() { s.SetVoided(run(s.Client, someone, 5), true) },
		func() { s.SetVoided(s.Play("Ann", 100, 30).Text("id"), true) },
		func() { admin.Put(race+"/players/"+runner(1), object{"hidden": round%2 == 0}).OK() },
		func() { moveTo(s.Client, runner(2), []string{"beijing", "shanghai"}[round%2]) },
		func() { admin.Delete("/api/users/" + someone).OK() },
		func() { admin.Post(race+"/import", []object{{"user_id": someone, "score": round}}).OK() },
		func() { s.Clock.Advance(25 * time.Hour) },
	}
	if s.Stage() == "v6" {
		move := object{"operation": "move", "game_id": "race", "partition": 0, "shard_id": fmt.Sprint("s", 1+round%2)}
		steps = append(steps, func() { admin.Post("/api/admin/shards/moves", move).OK() })
	}
	if round == 3 {
		steps = append(steps, func() { admin.Post(race+"/reset", nil).OK() })
	}
	run(s.Client, runner(1), 1)
	for _, step := range steps {
		step()
		run(s.Client, runner(random.IntN(8)), random.IntN(10))
		s.Play(fmt.Sprint("player ", random.IntN(8)), random.IntN(101), 30)
	}
}

// hookedLog acts in the middle of an audit, after players have been loaded and before their records are.
type hookedLog struct {
	audit.Log
	beforeHistories func()
}

func (l hookedLog) Read(ctx context.Context, selection backend.Selection) ([]backend.Record, error) {
	if len(selection.Users) > 0 {
		l.beforeHistories()
	}
	return l.Log.Read(ctx, selection)
}

func TestAnErasureInTheMiddleOfAStepIsNoDifference(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v5")
	registerRace(s.Client)
	run(s.Client, runner(1), 1)
	auditor := auditorOf(t, s)
	auditor.Log = hookedLog{auditor.Log, func() { s.Admin().Delete("/api/users/" + runner(1)) }}
	_, err := auditor.Compare(t.Context(), "race")
	assert.ErrorIs(t, err, audit.ErrChanged)
}

func TestLongHistoriesAndManyPlayersAreEachCountedOnce(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v5")
	sheet := make([]object, 11_000) // more than one step reads, and most of it is one hundred players'
	for i := range sheet {
		sheet[i] = stagetest.Score(fmt.Sprint("player ", i%100), stagetest.Tech, i%101, 1+i)
		if i >= 10_400 {
			sheet[i]["name"] = fmt.Sprint("latecomer ", i)
		}
	}
	s.Import(sheet).OK()
	auditor := auditorOf(t, s)
	auditor.Patience = backendtest.Patience
	players, err := auditor.Compare(t.Context(), "quiz")
	require.NoError(t, err)
	assert.Equal(t, 700, players)
}

func TestARunningServerMendsAnEditedValue(t *testing.T) {
	t.Parallel()
	for _, stage := range []string{"v3", "v6"} {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			s := stagetest.NewDeployment(t, stage).Server()
			s.Pace = 200
			s.Restart()
			s.Play("Ann", 90, 30)
			client := backendtest.DialRedis(t, s.Redis)
			require.NoError(t, client.HSet(t.Context(), "leaderboard:quiz:tallies", "ldepartment:"+stagetest.Tech, 7).Err())
			backendtest.Until(t, "the average is right again", func() bool {
				s.Clock.Advance(time.Second) // past the life of a shared reply
				return s.Get("/api/stats").Text("average") == "90"
			})
		})
	}
}

func TestARoundWithOtherRulesIsNoDifference(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6")
	registerRace(s.Client)
	for i := range 9 {
		run(s.Client, runner(i), i)
	}
	s.Admin().Post(race+"/reset", nil).OK()
	s.Admin().Patch("/api/admin/leaderboards/race", object{
		"score_type": "latest", "order": "asc", "decimals": 2, "dimensions": []string{"daily"}, "timezone": "America/New_York", "partitions": 3,
	}).OK()
	for i := range 10 {
		run(s.Client, runner(i%5), i)
	}
	auditor := auditorOf(t, s)
	backendtest.Until(t, "the audit finishes", func() bool {
		players, err := auditor.Compare(t.Context(), "race")
		require.NotErrorIs(t, err, backend.ErrWrongRanks)
		return err == nil && assert.Equal(t, 5, players)
	})
}
