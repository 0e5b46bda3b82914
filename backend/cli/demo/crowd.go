// Package demo fills a stage with simulated players. They use the public API, as real ones would.
package demo

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/url"
	"sync"
	"time"

	"ladder/backend"
	"ladder/backend/cli/client"
	"ladder/backend/lib/batch"
)

const (
	quizPlayers = 150
	label       = "（模拟 simulated）"
)

// Crowd is the simulated players of one server.
type Crowd struct {
	admin       client.Client
	stage       client.Stage
	departments []string
	members     []member        // registered users, from v4
	greeted     map[string]bool // visitors who have been befriended
}

// Gather creates the games, their players, and some past scores.
func Gather(ctx context.Context, admin client.Client) (*Crowd, error) {
	stage, err := admin.Stage(ctx)
	if err != nil {
		return nil, err
	}
	c := &Crowd{admin: admin, stage: stage, greeted: map[string]bool{}}
	for _, step := range []struct {
		needs backend.Capability
		do    func(context.Context) error
	}{
		{backend.CanScore, c.setUpQuiz},
		{backend.CanKnowUsers, c.signUp},
		{backend.CanHostGames, c.setUpGames},
		{backend.CanBefriend, c.makeFriends},
	} {
		if stage.Can(step.needs) {
			if err := step.do(ctx); err != nil {
				return nil, err
			}
		}
	}
	return c, nil
}

// Hints says what there is to look at. Its links sign in with the token, unless that is empty.
func (c *Crowd) Hints(token string) []string {
	if !c.stage.Can(backend.CanScore) {
		return []string{"This is a demo: its players are simulated, and their scores stay in the browser. 演示模式：选手均为模拟，成绩保存在浏览器中。"}
	}
	link := c.admin.URL + "/internals"
	if token != "" {
		link += "#token=" + url.QueryEscape(token)
	}
	hints := []string{
		"This is a demo: its players are simulated, and its data goes when it stops. 演示模式：选手均为模拟，停止后数据即删除。",
		"They are set up with the admin token, and play without a key, like any visitor. 模拟选手由管理令牌创建，之后与普通访客一样提交。",
		"Under the hood 内部结构: " + link,
	}
	if c.stage.Can(backend.CanBefriend) {
		hints = append(hints, "Sign up in the arcade and submit a score: some simulated players will befriend you. 注册并提交一次成绩，模拟玩家会加你为好友。")
	}
	return hints
}

// Play keeps the boards moving until ctx ends.
func (c *Crowd) Play(ctx context.Context) {
	var activities sync.WaitGroup
	for _, activity := range []struct {
		needs backend.Capability
		pause time.Duration
		do    func(ctx context.Context, tick int) error
	}{
		{backend.CanScore, 800 * time.Millisecond, c.takeQuiz},
		{backend.CanHostGames, 400 * time.Millisecond, c.playGame},
		{backend.CanBefriend, 3 * time.Second, c.socialise},
		{backend.CanScreen, 30 * time.Second, c.tryEachTrick},
	} {
		if !c.stage.Can(activity.needs) {
			continue
		}
		activities.Go(func() {
			for tick := 0; ctx.Err() == nil; tick++ {
				// The teacher may have closed the quiz or stopped Redis, and the crowd carries on regardless.
				if err := activity.do(ctx, tick); err != nil {
					slog.Debug("a simulated player was refused", "error", err)
				}
				batch.Sleep(ctx, activity.pause)
			}
		})
	}
	activities.Wait()
}

func nameOf(player int) string { return fmt.Sprintf("模拟 Sim %03d", player+1) }

// form returns how well a player does this time, from 0 to 1: their own level, give or take.
// The spread is even, as a bell curve's tail would get honest players held for review.
func form(player int) float64 {
	level := 0.35 + 0.45*float64(player*37%100)/100
	return level + 0.3*(rand.Float64()-0.5)
}

func (c *Crowd) setUpQuiz(ctx context.Context) error {
	var quiz struct{ Departments []string }
	if err := c.admin.Call(ctx, http.MethodPatch, "/api/admin/leaderboards/quiz", client.Object{"game_name": "知识竞赛 Quiz" + label}, &quiz); err != nil {
		return err
	}
	c.departments = quiz.Departments
	var earlier []client.Object
	for player := quizPlayers - 15; player < quizPlayers; player++ {
		earlier = append(earlier, c.quizScore(player))
	}
	return c.admin.Call(ctx, http.MethodPost, "/api/admin/games/quiz/import", earlier, nil)
}

func (c *Crowd) quizScore(player int) client.Object {
	return client.Object{
		"name": nameOf(player), "department": c.departments[player%len(c.departments)],
		"score": int(100 * form(player)), "time_spent": 60 + rand.IntN(240),
	}
}

func (c *Crowd) takeQuiz(ctx context.Context, tick int) error {
	return c.admin.As("").Call(ctx, http.MethodPost, "/api/scores", c.quizScore(tick%quizPlayers), nil)
}
