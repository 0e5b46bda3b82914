package benchmarks

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"ladder/backend"
	"ladder/backend/cli/client"
)

// BenchmarkSearch times the organiser's searches for players and for attempts, by parts of Chinese and Latin names.
func BenchmarkSearch(b *testing.B) {
	for _, players := range sizes[1:] {
		for _, stage := range []string{"v2", "v5"} {
			b.Run(fmt.Sprintf("%s/names/%d", stage, players), func(b *testing.B) { search(launch(b, stage), backend.QuizID, players) })
		}
		b.Run(fmt.Sprintf("v5/ids/%d", players), func(b *testing.B) {
			r := launch(b, "v5")
			r.register("g", client.Object{"dimensions": []string{"alltime"}})
			search(r, "g", players)
		})
	}
}

// commonly returns a number below n, and the small ones far more often, as with surnames.
func commonly(n int) int { return rand.IntN(1 + rand.IntN(1+rand.IntN(n))) }

func character(number int) string { return string(rune('一' + 7*number)) }

func someName() string {
	if rand.IntN(4) > 0 {
		return character(commonly(300)) + character(commonly(2500)) + character(commonly(2500))
	}
	syllables := strings.Fields("an ma ri el son li ka to de ber na jo vi ch us ha mi ro ste win")
	word := func() string { return syllables[commonly(20)] + syllables[rand.IntN(20)] + syllables[rand.IntN(20)] }
	return word() + " " + word()
}

func search(r rig, gameID string, players int) {
	names, ids := make([]string, players), make([]string, players)
	header := "name,department,score"
	if gameID != backend.QuizID {
		header = "name,user_id,score"
	}
	r.fill(gameID, header, players, func(w io.Writer, player int) {
		names[player], ids[player] = someName(), fmt.Sprint("部", rand.IntN(departments))
		if gameID != backend.QuizID {
			ids[player] = fmt.Sprintf("%016x%016x", rand.Uint64(), rand.Uint64())
		}
		fmt.Fprintf(w, "%s,%s,%d\n", names[player], ids[player], rand.IntN(101))
	})
	texts := map[string]func() string{
		"name":    func() string { return names[rand.IntN(players)] },
		"end":     func() string { return string([]rune(names[rand.IntN(players)])[1:]) },
		"common":  func() string { return character(commonly(10)) },
		"rare":    func() string { return character(1500 + rand.IntN(1000)) },
		"letters": func() string { return []string{"a", "son", "n m", "winwin"}[rand.IntN(4)] },
		"nobody":  func() string { return fmt.Sprint("annika ", rand.IntN(100)) },
	}
	if gameID != backend.QuizID {
		texts["id"] = func() string { return ids[rand.IntN(players)][4:10] }
	}
	path := func(list string, text func() string) func() string {
		return func() string {
			return fmt.Sprintf("/api/admin/games/%s/%s?q=%s", gameID, list, url.QueryEscape(text()))
		}
	}

	r.once("first", func() { r.get(path("scores", texts["name"])()) })
	r.once("next-50", func() { r.sample(50, path("players", texts["nobody"])) }) // meanwhile the names are read
	for _, list := range []string{"players", "scores"} {
		for kind, text := range texts {
			r.ReportMetric(r.sample(30, path(list, text)).percentile(50), list+"-"+kind+"-ms")
		}
	}
}
