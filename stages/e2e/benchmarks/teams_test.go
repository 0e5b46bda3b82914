package benchmarks

import (
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"ladder/backend/cli/client"
)

var teamPlayers = flag.Int("team-players", 1_000_000, "players in BenchmarkTeams")

const teamSize = 20

// submissions returns how many scores a second a game takes on 64 connections, each waiting for its rank.
func (r rig) submissions(gameID string, score func() client.Object) float64 {
	rate, _ := load(lasting(r.B, 2*time.Second), r.B, 64, math.Inf(1), func() error {
		return r.admin().Call(r.Context(), http.MethodPost, "/api/games/"+gameID+"/scores?wait=true", score(), nil)
	})
	return rate
}

// costRatio takes turns between two loads, so that both meet the same machine. It returns the median of how
// much more a submission costs in the first, and the second's median rate.
func costRatio(costly, plain func() float64) (ratio, rate float64) {
	var ratios, rates []float64
	for range 5 {
		rates = append(rates, plain())
		ratios = append(ratios, rates[len(rates)-1]/costly())
	}
	slices.Sort(ratios)
	slices.Sort(rates)
	return ratios[2], rates[2]
}

// BenchmarkTeams compares a game whose players are all in teams with one that has none. Every score improves
// its player's entries in three periods, and so moves their team in three tables.
func BenchmarkTeams(b *testing.B) {
	r, players := launch(b, "v5"), *teamPlayers
	fillTeams := func(gameID string, players int) {
		r.register(gameID, client.Object{})
		r.fill(gameID, "user_id,department,team,score", players, func(w io.Writer, player int) {
			fmt.Fprintf(w, "p%d,,t%d,%d\n", player, player/teamSize, rand.IntN(1e9))
		})
	}
	r.register("alone", client.Object{})
	r.fillGame("alone", players)
	fillTeams("clans", players)
	fillTeams("few", players/100)

	var best atomic.Int64
	submitTo := func(gameID string) func() float64 {
		return func() float64 {
			return r.submissions(gameID, func() client.Object {
				return client.Object{"user_id": fmt.Sprint("p", rand.IntN(players)), "score": 1e9 + best.Add(1)}
			})
		}
	}
	ratio, rate := costRatio(submitTo("clans"), submitTo("alone"))
	b.ReportMetric(ratio, "cost-with-team/without")
	b.ReportMetric(rate, "without-submissions/s")

	for gameID, teams := range map[string]int{"clans": players / teamSize, "few": players / teamSize / 100} {
		table := "/api/games/" + gameID + "/groups/team"
		page := r.sample(1000, func() string { return fmt.Sprint(table, "?offset=", rand.IntN(max(1, teams-50))) })
		rank := r.sample(1000, func() string { return fmt.Sprint(table, "/t", rand.IntN(teams), "?") })
		b.ReportMetric(page.percentile(50), fmt.Sprintf("page-of-%d-ms", teams))
		b.ReportMetric(rank.percentile(50), fmt.Sprintf("rank-of-%d-ms", teams))
	}
}

// BenchmarkBestFew compares teams that are scored by their best five with teams that are scored by all.
func BenchmarkBestFew(b *testing.B) {
	const players = 100_000
	r := launch(b, "v5")
	var best atomic.Int64
	submitTo := func(gameID string, count int) func() float64 {
		r.register(gameID, client.Object{"group_score": client.Object{"by": "sum", "count": count}})
		r.fill(gameID, "user_id,department,team,score", players, func(w io.Writer, player int) {
			fmt.Fprintf(w, "p%d,,t%d,%d\n", player, player/teamSize, rand.IntN(1e9))
		})
		return func() float64 {
			return r.submissions(gameID, func() client.Object {
				return client.Object{"user_id": fmt.Sprint("p", rand.IntN(players)), "score": 1e9 + best.Add(1)}
			})
		}
	}
	ratio, _ := costRatio(submitTo("best", 5), submitTo("all", 0))
	b.ReportMetric(ratio, "cost-of-best-five/all")
}

// BenchmarkParts compares players who have a thousand parts with players who have none yet, in one game, and
// with those of a game whose scores name no part.
func BenchmarkParts(b *testing.B) {
	const players, parts = 200, 1000
	r := launch(b, "v5")
	for _, gameID := range []string{"levels", "plain"} {
		r.register(gameID, client.Object{"score_type": "cumulative"})
	}
	score := func(userID string, part int) client.Object {
		return client.Object{"user_id": userID, "score": rand.IntN(1000), "part": fmt.Sprint("level ", part)}
	}
	for player := range players {
		scores := make([]client.Object, parts)
		for part := range scores {
			scores[part] = score(fmt.Sprint("p", player), part)
		}
		r.call(http.MethodPost, "/api/games/levels/scores/batch?wait=true", client.Object{"scores": scores}, nil)
	}
	var newcomers atomic.Int64
	veterans := func() float64 {
		return r.submissions("levels", func() client.Object { return score(fmt.Sprint("p", rand.IntN(players)), rand.IntN(parts)) })
	}
	ratio, _ := costRatio(veterans, func() float64 {
		return r.submissions("levels", func() client.Object { return score(fmt.Sprint("new", newcomers.Add(1)), 0) })
	})
	b.ReportMetric(ratio, "cost-with-1000-parts/none")
	ratio, _ = costRatio(veterans, func() float64 {
		return r.submissions("plain", func() client.Object {
			return client.Object{"user_id": fmt.Sprint("p", rand.IntN(players)), "score": rand.IntN(1000)}
		})
	})
	b.ReportMetric(ratio, "cost-with-1000-parts/no-part-named")
}
