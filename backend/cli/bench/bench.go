// Package bench measures a deployment through its HTTP API, in a game of its own.
package bench

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"ladder/backend"
	"ladder/backend/cli/client"
)

// fillChunk is how many players one import brings.
const fillChunk = 50_000

var errInterrupted = errors.New("the benchmark was interrupted")

// Options say how hard and how long to measure.
type Options struct {
	Players, Connections, Watchers int
	// Duration is for each operation.
	Duration time.Duration
	// Progress is told how far the whole run has got, from 0 to 1.
	Progress func(fraction float64, doing string)
}

// Result is one operation's figures.
type Result struct {
	Operation string
	Count     int
	PerSecond float64 // 0 for the push lag, which has no rate
	Failed    int
	Failure   error // the first

	P50, P95, P99, Max time.Duration
}

// call is one request.
type call struct {
	method, path string
	body         any
}

type operation struct {
	name string
	next func() call
}

// target is the game that is measured: how to fill it, and what to ask of it.
type target struct {
	gameID     string
	header     string
	row        func(player int) string
	operations []operation
	stream     string
	// lead puts a player with a recognisable name at the top, each time further ahead.
	lead func(name string, round int) call
}

// Run measures the server, reporting each result as it comes. Before v4 the only game is the quiz, so
// the server must be one that was started for this.
func Run(ctx context.Context, c client.Client, options Options, report func(Result)) (err error) {
	stage, err := c.Stage(ctx)
	if err != nil {
		return err
	}
	t := quizTarget(options.Players)
	if stage.Can(backend.CanHostGames) {
		t = gameTarget(options.Players)
		game := client.Object{"game_id": t.gameID, "game_name": "Benchmark (temporary)", "anticheat": client.Object{"enabled": false}}
		// Neither call may be interrupted, or the game could be left behind.
		uninterrupted := context.WithoutCancel(ctx)
		if err := c.Call(uninterrupted, http.MethodPost, "/api/admin/leaderboards", game, nil); err != nil {
			return err
		}
		defer func() {
			if removal := c.Call(uninterrupted, http.MethodDelete, "/api/admin/leaderboards/"+t.gameID, nil, nil); removal != nil {
				err = errors.Join(err, fmt.Errorf("delete the game %s by hand: %w", t.gameID, removal))
			}
		}()
	}
	err = t.measure(ctx, c, options, stage.Can(backend.CanPush), report)
	if ctx.Err() != nil {
		return errInterrupted
	}
	return err
}

func (t target) measure(ctx context.Context, c client.Client, options Options, pushes bool, report func(Result)) error {
	phases := len(t.operations) + 2
	progress := func(phase int, doing string) func(float64) {
		return func(fraction float64) { options.Progress((float64(phase)+fraction)/float64(phases), doing) }
	}
	if err := t.fill(ctx, c, options.Players, progress(0, "filling the board")); err != nil {
		return err
	}
	for i, op := range t.operations {
		result := load(ctx, c, op, options, progress(i+1, op.name))
		if ctx.Err() != nil {
			return ctx.Err()
		}
		report(result)
	}
	if !pushes || options.Watchers == 0 {
		return nil
	}
	result, err := pushLag(ctx, c, t, options, progress(phases-1, "push lag"))
	if err != nil {
		return err
	}
	report(result)
	return nil
}

func (t target) fill(ctx context.Context, c client.Client, players int, progress func(float64)) error {
	for first := 0; first < players; first += fillChunk {
		progress(float64(first) / float64(players))
		sheet := bytes.NewBufferString(t.header)
		for player := first; player < min(first+fillChunk, players); player++ {
			sheet.WriteString("\n" + t.row(player))
		}
		if err := c.Call(ctx, http.MethodPost, "/api/admin/games/"+t.gameID+"/import", sheet.Bytes(), nil); err != nil {
			return err
		}
	}
	return nil
}

func get(format string, args ...any) call {
	return call{http.MethodGet, fmt.Sprintf(format, args...), nil}
}

func quizTarget(players int) target {
	const department = "技术部"
	score := func(name string, points int, seconds float64) call {
		return call{http.MethodPost, "/api/scores", client.Object{"name": name, "department": department, "score": points, "time_spent": seconds}}
	}
	return target{
		gameID: backend.QuizID, header: "name,department,score,time_spent", stream: "/api/leaderboard/live",
		row: func(player int) string {
			return fmt.Sprintf("p%d,%s,%d,%d", player, department, mathrand.IntN(50), 1+mathrand.IntN(3600))
		},
		operations: []operation{
			{"submit", func() call {
				return score(fmt.Sprint("p", mathrand.IntN(players)), mathrand.IntN(100), float64(1+mathrand.IntN(3600)))
			}},
			{"top 50", func() call { return get("/api/leaderboard?top=50") }},
			{"own rank", func() call {
				return get("/api/leaderboard/me?department=%s&name=p%d", url.QueryEscape(department), mathrand.IntN(players))
			}},
		},
		lead: func(name string, round int) call { return score(name, 100, float64(100_000-round)) },
	}
}

func gameTarget(players int) target {
	gameID := "bench-" + strings.ToLower(rand.Text()[:8])
	base := "/api/games/" + gameID
	score := func(userID string, points int64) call {
		return call{http.MethodPost, base + "/scores?wait=true", client.Object{"user_id": userID, "score": points}}
	}
	var floor atomic.Int64 // rises, so that most submissions change the board
	return target{
		gameID: gameID, header: "user_id,score", stream: base + "/leaderboard/live?top=20",
		row: func(player int) string { return fmt.Sprintf("p%d,%d", player, mathrand.IntN(players)) },
		operations: []operation{
			{"submit", func() call {
				return score(fmt.Sprint("p", mathrand.IntN(players)), floor.Add(1)+int64(mathrand.IntN(players)))
			}},
			{"top 50", func() call { return get("%s/leaderboard?top=50", base) }},
			{"own rank", func() call {
				return get("%s/leaderboard/me?dimension=alltime&user_id=p%d", base, mathrand.IntN(players))
			}},
			{"around me", func() call { return get("%s/leaderboard/around?user_id=p%d", base, mathrand.IntN(players)) }},
		},
		lead: func(name string, round int) call { return score(name, 1<<50+int64(round)) },
	}
}
