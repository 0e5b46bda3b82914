package quiz_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"ladder/stages/e2e/stagetest"
)

func TestPartsGroupsAndTimes(t *testing.T) {
	scenes(t, map[string]func(desk){
		"rounds": roundsAddUp, "days": daysReplaceThemselves, "freeze": aFreezeHidesTheGroupsToo, "times": timesAreScores,
	})
}

func (d desk) mark(name, part string, score int) *stagetest.Reply {
	return d.enter(stagetest.Object{"name": name, "part": part, "score": score})
}

func roundsAddUp(d desk) {
	d.Admin().Patch(stagetest.QuizSettings, `{"parts": ["Music"]}`).Fails(400, "invalid_value").Has(`{"error": {"field": "parts"}}`)
	d.Admin().Patch(stagetest.QuizSettings, `{"parts": "weeks"}`).Fails(400, "invalid_value").Has(`{"error": {"field": "parts"}}`)
	d.Configure(`{"score_type": "cumulative", "parts": ["Music", "Sport"]}`)
	d.mark("Owls", "music", 7).OK()
	d.mark("Owls", "Sport", 5).OK()
	d.mark("Foxes", "Sport", 9).OK()
	d.mark("Foxes", "", 1).Fails(400, "required")
	d.mark("Foxes", "Films", 1).Fails(400, "unknown_part")
	again := d.mark("Owls", "Music", 2).OK().Text("id")
	d.Board().Ranks("1 Foxes 9", "2 Owls 7").Has(`{"entries": [{"parts": {"Sport": 9}}, {"parts": {"Music": 2, "Sport": 5}}]}`)
	d.SetVoided(again, true)
	d.Board().Ranks("1 Owls 12", "2 Foxes 9").Has(`{"entries": [{"parts": {"Music": 7}}, {}]}`)

	for _, mark := range []int{1, 6, 1} {
		d.Import(fmt.Appendf(nil, "name,part,score\nBats,Music,%d\n", mark)).OK().Has(`{"imported": 1}`)
	}
	d.Import([]byte("name,part,score\nBats,Music,1\n")).OK().Has(`{"imported": 0}`)
	d.SetHidden(d.Me("Bats", "").OK().Has(`{"score": 1}`).Text("user_id"), true)

	d.Admin().Patch(stagetest.QuizSettings, `{"parts": ["Music"]}`).Fails(409, "rule_locked")
	d.Configure(`{"parts": ["Music", "Films", "Sport"]}`)
	d.SetState("frozen", true)
	d.mark("Foxes", "Films", 4).OK()
	d.Admin().Get(quizAdmin+"/standings").Ranks("1 Foxes 13", "2 Owls 12").Has(`{"entries": [{"parts": {"Films": 4}}, {"parts": {"Music": 7}}]}`)
	assert.Equal(d.t, []string{"Owls -", "Foxes -"}, d.Board().List("entries", "name", "parts.Films"))
}

func daysReplaceThemselves(d desk) {
	day := func(offset int) string { return d.Clock.Now().UTC().AddDate(0, 0, offset).Format(time.DateOnly) }
	d.Configure(stagetest.Object{"score_type": "cumulative", "parts": "days", "max_score": nil, "timezone": "UTC", "opens_at": day(-1) + "T00:00:00Z"})
	ann := d.setRoster("user_id,name", "E1,Ann")[0]
	walk := func(part string, steps int) *stagetest.Reply {
		return ann.Post("/api/scores", stagetest.Object{"part": part, "score": steps})
	}
	walk("", 1000).OK()
	walk(day(-1), 8000).OK()
	walk(day(1), 1).Fails(400, "invalid_value")
	walk(day(-2), 1).Fails(400, "invalid_value")
	walk("Monday", 1).Fails(400, "invalid_value")
	d.Clock.Advance(24 * time.Hour)
	walk(day(-1), 9000).OK()
	d.Board().Ranks("1 Ann 17000")

	d.SetState("frozen", true)
	walk("", 50).OK()
	ann.Get("/api/games/quiz/parts").OK().Has(`{"parts": {%q: {"score": 8000}, %q: {"score": 9000}, %q: {"score": 50}}}`, day(-2), day(-1), day(0))
	assert.Len(d.t, d.Get("/api/games/quiz/parts?user_id=E1").OK().Value("parts"), 2)
}

func aFreezeHidesTheGroupsToo(d desk) {
	const table = "/api/games/quiz/groups/department"
	d.Configure(`{"group_score": {"by": "sum", "count": 2, "min_members": 2}}`)
	for i, score := range []int{10, 20, 30} {
		d.types(fmt.Sprint("S", i), "Sales", score).OK()
	}
	d.types("L0", "Legal", 99).OK()
	d.Get(table).Ranks("1 Sales 50", "- Legal 99")

	d.SetState("frozen", true)
	d.enter(stagetest.Object{"name": "L1", "department": "Legal", "team": "Red", "score": 1}).OK()
	d.Get(table).Ranks("1 Sales 50", "- Legal 99").Has(`{"frozen": true}`)
	d.Get(table + "/legal").Has(`{"rank": null, "members": 1}`)
	d.Get("/api/games/quiz/groups").Has(`{"totals": {"department": 2, "team": 0}}`)
	d.Admin().Get(quizAdmin+"/groups/department").Ranks("1 Legal 100", "2 Sales 50")

	d.SetState("closed", true)
	d.Admin().Put(quizAdmin+"/podium", `{"shown": true, "revealed": 2, "groups": "department"}`).OK()
	d.Get("/api/games/quiz/podium").Has(`{"entries": [], "group_entries": [{"rank": 2, "name": "Sales"}]}`)
	d.SetState("frozen", false)
	d.Configure(`{"group_score": {"by": "average"}}`)
	d.Get(table).Ranks("1 Legal 50", "2 Sales 20")
}

func timesAreScores(d desk) {
	d.Configure(`{"score_format": "time", "order": "asc", "min_score": null, "max_score": 7200}`).Has(`{"decimals": 3, "min_score": 0}`)
	d.types("Ann", "Sales", "1:23.456").OK()
	d.types("Bob", "Sales", 83.4).OK()
	slow := d.types("Cy", "Sales", "1:05:00").OK().Text("id")
	for typed, code := range map[string]string{"1:60": "not_a_number", "1:2": "not_a_number", "1:23.4567": "too_precise", "2:00:01": "out_of_range"} {
		d.types("Dan", "Sales", typed).Fails(400, code)
	}
	d.Board().Ranks("1 Bob 83.4", "2 Ann 83.456", "3 Cy 3900")
	d.Admin().Patch("/api/admin/scores/"+slow, `{"score": "1:05"}`).OK().Has(`{"score": 65}`)
}
