package platform_test

import (
	"bytes"
	"fmt"
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

func (g game) importSheet(file any) *stagetest.Reply {
	return g.Admin().Post(g.adminPath("/import"), file).OK()
}

func (g game) export(format string) []byte {
	return g.Admin().Get(g.adminPath("/export?format=" + format)).OK().Body
}

func TestARepeatedImportChangesNothing(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		for _, scoreType := range []string{"cumulative", "latest", "highest"} {
			g := register(s.For(t), scoreType, object{"score_type": scoreType})
			const sheet = "user_id,score,time_spent\nann,5,1\nbob,3,1\nann,7,2\n"
			g.importSheet(sheet).Has(`{"imported": 3}`)
			g.importSheet(sheet).Has(`{"imported": 0, "duplicates": 3}`)
			g.importSheet("user_id,score,time_spent\nann,5,1\nann,7,2\nbob,3,1\n").Has(`{"imported": 0, "duplicates": 3}`)

			mistake := g.play("bob", 50).Text("id")
			g.play("bob", 4)
			var exports [][]byte
			for _, voided := range []bool{false, true} {
				g.SetVoided(mistake, voided)
				for _, format := range []string{"csv", "xlsx", "json"} {
					exports = append(exports, g.export(format))
				}
			}
			g.play("ann", 1)
			for _, file := range exports {
				g.importSheet(file).Has(`{"imported": 0}`)
			}
		}
		game{s.Client, "cumulative"}.read("").Ranks("1 ann 13", "2 bob 7")
	})
}

func TestRowsThatMayBeRepeats(t *testing.T) {
	const twoFives = "user_id,score,date\nann,5,2026-12-31\nann,5,2027-01-01\n"
	bothRowsCount := func(sheet string) func(*testing.T, game) {
		return func(_ *testing.T, g game) {
			g.register(cumulative).importSheet(twoFives)
			g.importSheet(sheet).Has(`{"imported": 2}`)
			g.read("").Ranks("1 ann 20", "2 bob 4")
		}
	}
	scenarios(t, map[string]func(*testing.T, game){
		"undated-are-pointed-out": func(_ *testing.T, g game) {
			g.register(cumulative).play("cy", 1)
			g.importSheet("user_id,score\nann,5\nbob,3\n").Has(`{"possible_repeats": 0}`)
			const grown, report = "user_id,score\nann,5\nbob,3\nann,5\ncy,1\n", `{"imported": 4, "possible_repeats": 2}`
			g.Admin().Post(g.adminPath("/import?dry_run"), grown).OK().Has(report)
			g.importSheet(grown).Has(report)
			g.importSheet(grown).Has(`{"imported": 0, "possible_repeats": 0}`)
		},
		"an-attempt-that-equals-a-total-counts": func(_ *testing.T, g game) {
			const sheet = "user_id,score,date\nann,5,2027-01-01\nann,5,2027-01-01\n"
			g.register(cumulative).importSheet(sheet)
			g.importSheet(sheet + "ann,10,2027-01-01\n").Has(`{"imported": 1, "duplicates": 2}`)
			g.read("").Ranks("1 ann 20")
		},
		"so-does-one-in-a-sheet-of-its-own":   bothRowsCount("user_id,score,date\nann,10,2027-01-01\nbob,4,2027-01-01\n"),
		"so-does-one-in-a-ranked-match-sheet": bothRowsCount("Rank,user_id,score,date\n1,ann,10,2027-01-01\n2,bob,4,2027-01-01\n"),
		"so-does-one-in-a-grown-sheet-headed-like-an-export": func(_ *testing.T, g game) {
			const sheet = "user_id,score,time_spent,submitted_at\nann,5,,2027-01-01\n"
			g.register(cumulative).importSheet(sheet)
			g.importSheet(sheet + "ann,5,,2027-01-01\nann,10,,2027-01-01\n").Has(`{"imported": 2, "duplicates": 1}`)
			g.read("").Ranks("1 ann 20")
		},
		"a-row-added-to-an-export-counts-alone": func(_ *testing.T, g game) {
			g.register(cumulative).importSheet(twoFives)
			edited := string(g.export("csv")) + ",ann,,,2,,2027-01-01\r\n"
			g.importSheet(edited).Has(`{"imported": 1, "duplicates": 1}`)
			g.importSheet(edited).Has(`{"imported": 0, "duplicates": 2}`)
			g.read("").Ranks("1 ann 12")
		},
		"an-export-without-its-ranks-adds-nothing": func(_ *testing.T, g game) {
			g.register(cumulative).importSheet(twoFives)
			firstColumn := regexp.MustCompile(`(?m)^[^,\n]*,`)
			g.importSheet(firstColumn.ReplaceAllString(string(g.export("csv")), "")).Has(`{"imported": 0, "duplicates": 1}`)
			g.read("").Ranks("1 ann 10")
		},
	})
}

func TestLifetimeScoresStayOffTodaysBoard(t *testing.T) {
	eachServer(t, func(_ *testing.T, s *server) {
		g := register(s.Client, "old", everyDimension)
		g.play("new", 5)
		g.Admin().Post(g.adminPath("/import?all_time"), "user_id,score,date\nold,900,\ndated,7,2027-01-15\n").OK().Has(`{"undated": 1}`)
		restored := register(s.Client, "restored", everyDimension)
		restored.importSheet(g.export("json"))
		s.Clock.Advance(10 * day) // so that the day is read from its stored table
		for _, g := range []game{g, restored} {
			g.read("").Ranks("1 old 900", "2 dated 7", "3 new 5")
			g.read("?dimension=daily&date=2027-01-15").Ranks("1 dated 7", "2 new 5")
		}
	})
}

// TestALargeImportShowsAllAtOnce reads a live board and a past day's, on every instance, while scores arrive.
func TestALargeImportShowsAllAtOnce(t *testing.T) {
	const rows, past = 5001, "?top=1&dimension=daily&date=2027-01-02"
	sheet := bytes.NewBufferString("user_id,team,score,date\n")
	for row := range rows {
		fmt.Fprintf(sheet, "p%d,t%d,%d,2027-01-02\n", row, row%10, row)
	}
	eachServer(t, func(t *testing.T, s *server) {
		g := register(s.Client, "large", everyDimension, cumulative)
		reader := g
		if s.Stage() == "v5" {
			reader.client = s.Sibling().Client
		}
		g.importSheet("user_id,score,date\nann,1,2027-01-02\n")
		plays := 1
		meanwhile := func(change func()) {
			done := make(chan struct{})
			go func() {
				defer close(done)
				change()
			}()
			for running := true; running; {
				select {
				case <-done:
					running = false
				default:
					plays++
					reader.play("ann", 1)
					for _, query := range []string{"?top=1", past} {
						if reply := reader.read(query); reply.Status != http.StatusServiceUnavailable {
							assert.Contains(t, []string{"1", fmt.Sprint(rows + 1)}, reply.OK().Text("total"), query)
						}
					}
				}
			}
		}
		var id string
		meanwhile(func() { id = g.importSheet(sheet.Bytes()).Text("id") })
		g.read(past).Has(`{"total": %d}`, rows+1)
		g.read("?top=1&team=t0").Has(`{"total": 501}`)

		meanwhile(func() { g.Admin().Delete("/api/admin/imports/" + id).OK() })
		g.read("").Ranks(fmt.Sprint("1 ann ", plays))
		g.read(past).Ranks("1 ann 1")
		g.Admin().Get(g.adminPath("/changes")).OK().Has(`{"changes": [{"undoes": %q}, {"id": %q, "count": %d}, {}, {"kind": "create"}]}`, id, id, rows)

		g.Admin().Delete(registry + "/large").OK()
		assert.Empty(t, backendtest.DialRedis(t, s.Redis).Keys(t.Context(), "leaderboard:large:*").Val())
	})
}

func TestReplacing(t *testing.T) {
	replace := func(g game, query, sheet string) *stagetest.Reply {
		return g.Admin().Post(g.adminPath("/import?mode=replace"+query), sheet).OK()
	}
	const history, past = "user_id,score,date\na,10,2027-01-02\na,29,2027-01-03\na,30,2027-01-04\nb,5,2027-01-02\n", "?dimension=daily&date=2027-01-02"
	scenarios(t, map[string]func(*testing.T, game){
		"keeps-the-attempts-that-do-not-beat-the-row": func(_ *testing.T, g game) {
			g.register().importSheet(history)
			replace(g, "", "user_id,score\na,20\nb,5\n")
			g.read("").Ranks("1 a 20", "2 b 5")
			g.read(past).Ranks("1 a 10", "2 b 5")
		},
		"shows-nothing-under-a-freeze": func(_ *testing.T, g game) {
			g.register().importSheet(history)
			g.Admin().Put(g.adminPath("/state"), object{"frozen": true}).OK()
			replace(g, "", "user_id,name,score\na,Al,99\nc,,7\n")
			g.read("").Ranks("1 a 30", "2 b 5")
			g.read(past).Ranks("1 a 10", "2 b 5")
			g.Admin().Get(g.adminPath("/standings")).Ranks("1 Al 99", "2 c 7")
			g.Admin().Put(g.adminPath("/state"), object{"frozen": false}).OK()
			g.read("").Ranks("1 Al 99", "2 c 7")
			g.read(past).Ranks("1 Al 10")
		},
		"is-undone-before-what-it-replaced": func(_ *testing.T, g game) {
			g.register().play("a", 10)
			undo := func(imported *stagetest.Reply) *stagetest.Reply {
				return g.Admin().Delete("/api/admin/imports/" + imported.Text("id"))
			}
			first, second := replace(g, "", "user_id,score\na,20\n"), replace(g, "", "user_id,score\na,30\n")
			undo(first).Fails(409, "cannot_undo")
			undo(second).OK()
			undo(first).OK()
			g.read("").Ranks("1 a 10")
		},
		"takes-lifetime-scores-off-today": func(_ *testing.T, g game) {
			const sheet = "user_id,score\na,3000\n"
			g.register(cumulative, object{"parts": "days"}).importSheet(sheet)
			replace(g, "&all_time", sheet)
			g.play("a", 5)
			g.read("").Ranks("1 a 3005")
			g.read("?dimension=daily").Ranks("1 a 5")
		},
	})
}
