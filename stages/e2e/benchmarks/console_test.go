package benchmarks

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"testing"

	"ladder/backend/cli/client"
)

// BenchmarkConsole times what an open console reads again at every change, in a quiz with a long past: a roster, a
// round for every 100 players, and a large import that was undone. The last figure is under a freeze.
func BenchmarkConsole(b *testing.B) {
	for _, stage := range []string{"v2", "v5"} {
		for _, players := range []int{2_000, 20_000} {
			b.Run(fmt.Sprint(stage, "/", players), func(b *testing.B) {
				r := launch(b, stage)
				r.givePast(players)
				for _, read := range []string{"rounds", "changes", "hidden", "players"} {
					r.ReportMetric(r.sample(20, func() string { return quizTools + "/" + read + "?" }).percentile(50), read+"-ms")
				}
				round := 0
				firstReads := r.sample(9, func() string {
					round++
					return fmt.Sprint("/api/leaderboard?round=", round)
				})
				r.ReportMetric(firstReads.percentile(50), "past-round-ms")
				r.timeTrueStandings(players)
			})
		}
	}
}

const quizTools = "/api/admin/games/quiz"

func (r rig) playQuiz(players int) {
	r.fill("quiz", "user_id,score", players, func(w io.Writer, player int) { fmt.Fprintf(w, "p%d,%d\n", player, rand.IntN(101)) })
}

func (r rig) givePast(players int) {
	roster := bytes.NewBufferString("user_id,name\n")
	for player := range players {
		fmt.Fprintf(roster, "p%d,选手 %d\n", player, player)
	}
	r.call(http.MethodPut, quizTools+"/roster", roster.Bytes(), nil)
	for range players / 100 {
		r.playQuiz(100)
		r.call(http.MethodPost, quizTools+"/reset", nil, nil)
	}
	r.playQuiz(players)
	var latest struct{ Changes []struct{ ID string } }
	r.call(http.MethodGet, quizTools+"/changes?limit=1", nil, &latest)
	r.call(http.MethodDelete, "/api/admin/imports/"+latest.Changes[0].ID, nil, nil)
	for player := range 100 {
		r.call(http.MethodPut, fmt.Sprint(quizTools, "/players/p", player), client.Object{"name": fmt.Sprint("Player ", player)}, nil)
	}
}

// timeTrueStandings reads them after each score, while a freeze holds back one of every player's.
func (r rig) timeTrueStandings(players int) {
	r.call(http.MethodPut, quizTools+"/state", client.Object{"frozen": true}, nil)
	r.playQuiz(players)
	var reads timings
	for range 9 {
		r.call(http.MethodPost, quizTools+"/scores", client.Object{"user_id": "p1", "score": 50, "time_spent": 30}, nil)
		reads.time(func() { r.get(quizTools + "/standings") })
	}
	r.ReportMetric(reads.percentile(50), "true-standings-ms")
}
