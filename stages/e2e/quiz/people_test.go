package quiz_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/stages/e2e/stagetest"
)

// desk is the organiser's side of a quiz.
type desk struct {
	*stagetest.Server
	t *testing.T
}

// scenes plays each scene on a server of its own, with the files of v2 and the databases of v5. Each is checked
// again after a restart.
func scenes(t *testing.T, all map[string]func(desk)) {
	t.Parallel()
	for name, scene := range all {
		for _, stage := range []string{"v2", "v5"} {
			t.Run(name+" at "+stage, func(t *testing.T) {
				t.Parallel()
				d := desk{stagetest.Start(t, stage), t}
				d.Configure(`{"departments": ["Sales", "Legal"], "timing": "none"}`)
				scene(d)
				before := everything(d.Client)
				d.Restart()
				require.Equal(t, before, everything(d.Client))
			})
		}
	}
}

func (d desk) types(name, department string, score any) *stagetest.Reply {
	return d.Post("/api/scores", stagetest.Object{"name": name, "department": department, "score": score})
}

func (d desk) enter(score stagetest.Object) *stagetest.Reply {
	return d.Admin().Post(quizAdmin+"/scores", score)
}

func (d desk) edit(userID, edit string) *stagetest.Reply {
	return d.Admin().Put(quizAdmin+"/players/"+url.PathEscape(userID), edit)
}

func (d desk) undo(change *stagetest.Reply) *stagetest.Reply {
	return d.Admin().Post(quizAdmin+"/changes/"+change.Text("change")+"/undo", nil)
}

func (d desk) renameDepartment(from, to string) *stagetest.Reply {
	return d.Admin().Put(quizAdmin+"/groups/department/"+url.PathEscape(from), stagetest.Object{"name": to})
}

// setRoster returns a client for each person's link.
func (d desk) setRoster(lines ...string) (people []*stagetest.Client) {
	for _, link := range d.Admin().Put(quizAdmin+"/roster", []byte(strings.Join(lines, "\n"))).OK().List("people", "link") {
		people = append(people, d.withLink(link))
	}
	return people
}

func (d desk) withLink(link string) *stagetest.Client {
	_, token, _ := strings.Cut(link, "#invitation=")
	return d.As(token)
}

// shows checks the board, whose rows are written "NAME DEPARTMENT SCORE".
func (d desk) shows(rows ...string) {
	d.t.Helper()
	require.Equal(d.t, rows, d.Board().OK().List("entries", "name", "department", "score"))
}

func TestOnePersonIsOnePlayer(t *testing.T) {
	scenes(t, map[string]func(desk){
		"namesakes": namesakesStayApart, "no department": aMissingDepartmentMatchesAny, "late ids": lateIDsFindThoseWhoHavePlayed,
		"rename": aRenamedPlayerKeepsTheirID, "department": aRenamedDepartmentKeepsItsPlayers, "merge": mergedPlayersAreOne,
		"lasting merge": aMergeOutlastsRetriesRostersAndRounds, "correction": aCorrectionKeepsItsPlace, "rude name": aRudeNameStaysOff, "links": aLinkCanBeReplaced,
	})
}

func namesakesStayApart(d desk) {
	links := d.setRoster("user_id,name,department", "E1,Wei,Sales", "E2,Wei,Sales", "E3,Lan,Legal")
	links[0].Post("/api/scores", `{"score": 70}`).OK().Has(`{"user_id": "E1"}`)
	links[1].Post("/api/scores", `{"score": 80}`).OK().Has(`{"user_id": "E2"}`)
	d.types("Lan", "Legal", 10).OK().Has(`{"user_id": "E3"}`)
	d.types("wei", "Sales", 99).Fails(409, "ambiguous_player").Has(`{"error": {"field": "user_id"}}`)
	d.Me("Wei", "Sales").Fails(409, "ambiguous_player")
	d.Post("/api/scores", `{"user_id": "E3", "name": "Wei", "department": "Sales", "score": 99}`).Fails(400, "invalid_value")
	d.Post("/api/scores", `{"user_id": "E1", "name": "Wei", "department": "Sales", "score": 75}`).OK()
	d.Import([]byte("user_id,name,score\nE8,Mo,2\nE9,Mo,1\n")).OK()
	d.Import([]byte("name,score\nMo,3\n")).Fails(400, "invalid_rows").Has(`{"error": {"rows": [{"code": "ambiguous_player"}]}}`)
	d.shows("Wei Sales 80", "Wei Sales 75", "Lan Legal 10", "Mo - 2", "Mo - 1")
	assert.Equal(d.t, []string{"E1 true", "E2 true"}, d.Admin().Get(quizAdmin+"/players?q=wei").OK().List("players", "user_id", "namesake"))
}

func aMissingDepartmentMatchesAny(d desk) {
	d.types("Dan", "Legal", 50).OK()
	d.enter(stagetest.Object{"name": "Dan", "score": 60}).OK()
	d.Import([]byte("name,score\nEve,30\n")).OK()
	d.types("Eve", "Sales", 20).OK()
	d.types("Eve", "Legal", 10).OK()
	d.enter(stagetest.Object{"name": "Eve", "score": 99}).Fails(409, "ambiguous_player").Has(`{"error": {"field": "department"}}`)
	d.Import([]byte("name,department,score\nFay,,2\nFay,Sales,1\n")).OK()
	d.shows("Dan Legal 60", "Eve Sales 30", "Eve Legal 10", "Fay - 2", "Fay Sales 1")
}

func lateIDsFindThoseWhoHavePlayed(d desk) {
	early := d.setRoster("name,department", "Ann,Sales")[0]
	early.Post("/api/scores", `{"score": 50}`).OK()
	d.setRoster("user_id,name,department", "E1,Ann,Sales")
	d.setRoster("user_id,name,department", "E1,Anne,Legal", "E2,Ann,Sales")
	early.Post("/api/scores", `{"score": 60}`).OK()
	d.enter(stagetest.Object{"user_id": "E1", "score": 70}).OK()
	d.enter(stagetest.Object{"user_id": "E2", "score": 10}).OK()
	d.shows("Anne Legal 70", "Ann Sales 10")
	assert.Regexp(d.t, `Anne,Legal,\S+,E1\r`, string(d.Admin().Get(quizAdmin+"/roster?format=csv").OK().Body))
}

func aRenamedPlayerKeepsTheirID(d desk) {
	typo := stagetest.Object{"name": "Dna", "department": "Sales", "score": 50, "submission_id": "first"}
	first := d.Post("/api/scores", typo).OK()
	dan := first.Text("user_id")
	renamed := d.edit(dan, `{"name": "Dan", "department": "legal", "team": "Red"}`).OK().Has(`{"name": "Dan", "department": "Legal"}`)
	d.Post("/api/scores", typo).OK().Has(`{"id": %q}`, first.Text("id"))
	d.Post("/api/scores", stagetest.Object{"user_id": dan, "name": "Dna", "department": "Sales", "score": 1}).OK().Has(`{"user_id": %q}`, dan)
	d.Post("/api/scores", stagetest.Object{"user_id": dan, "name": "Other", "department": "Sales", "score": 99}).Fails(400, "invalid_value")
	d.types("dan", "Legal", 60).OK().Has(`{"user_id": %q}`, dan)
	d.Me("Dan", "Legal").OK().Has(`{"team": "Red", "department_rank": 1}`)
	assert.NotEqual(d.t, dan, d.types("Dna", "Sales", 10).OK().Text("user_id"), "whoever has the old name now is someone else")
	d.shows("Dan Legal 60", "Dna Sales 10")

	d.Admin().Post(quizAdmin+"/reset", nil).OK()
	d.Restart()
	d.types("DAN", "Legal", 5).OK().Has(`{"user_id": %q}`, dan)
	d.Get("/api/leaderboard?team=red").Ranks("1 Dan 5")
	d.undo(renamed).OK()
	d.undo(renamed).Fails(409, "cannot_undo")
	d.shows("Dna Sales 5")
}

func aRenamedDepartmentKeepsItsPlayers(d desk) {
	d.Configure(`{"max_attempts": 2}`)
	d.types("Ann", "Sales", 50).OK()
	d.types("Bob", "Legal", 10).OK()
	renamed := d.renameDepartment("sales", "Growth").OK().Has(`{"members": 1}`)
	d.Get("/api/games/quiz").Has(`{"departments": ["Growth", "Legal"]}`)
	d.types("Ann", "Growth", 60).OK()
	d.types("Ann", "Growth", 70).Fails(409, "attempts_used")
	d.types("Cy", "Growth", 30).OK()
	d.undo(renamed).OK()
	d.shows("Ann Sales 60", "Cy Sales 30", "Bob Legal 10")

	joined := d.renameDepartment("Sales", "legal").OK()
	d.Get("/api/games/quiz/groups/department").Ranks("1 Legal 33.33")
	d.undo(joined).OK()
	d.Get("/api/games/quiz").Has(`{"departments": ["Legal", "Sales"]}`)
	d.Get("/api/games/quiz/groups/department").Ranks("1 Sales 45", "2 Legal 10")
	d.renameDepartment("Nowhere", "Legal").Fails(404, "unknown_group")

	d.Configure(`{"departments": []}`)
	first := d.renameDepartment("Legal", "Lore").OK()
	d.renameDepartment("Lore", "Law").OK()
	d.undo(first).Fails(409, "cannot_undo")
	d.types("Bob", "Legal", 20).OK() // from a page that has not heard
	d.shows("Ann Sales 60", "Cy Sales 30", "Bob Law 20")
	assert.Equal(d.t, []string{"people Lore Law", "people Legal Lore", "settings - -"},
		d.Admin().Get(quizAdmin+"/changes?limit=3").OK().List("changes", "kind", "group.from", "group.to"))
}

func mergedPlayersAreOne(d desk) {
	d.Configure(`{"max_attempts": 3}`)
	receipt := d.types("Ann Lee", "Sales", 90).OK()
	ann, anne := receipt.Text("user_id"), d.types("Anne Lee", "Legal", 40).OK().Text("user_id")
	d.edit(ann, `{"merge_into": "`+ann+`"}`).Fails(400, "invalid_value")
	d.edit(ann, `{"merge_into": "nobody"}`).Fails(404, "unknown_player")
	merged := d.edit(ann, `{"merge_into": "`+anne+`"}`).OK()
	d.edit(anne, `{"merge_into": "`+ann+`"}`).Fails(400, "invalid_value")
	d.edit(ann, `{"name": "Annie"}`).Fails(409, "merged")
	d.shows("Anne Lee Legal 90")
	d.Get("/api/scores/" + receipt.Text("id")).Has(`{"status": "confirmed", "rank": 1}`)
	d.edit(ann, `{"hidden": true}`).Fails(409, "merged")
	d.types("Ann Lee", "Sales", 95).OK().Has(`{"user_id": %q}`, anne)
	d.types("Anne Lee", "Legal", 99).Fails(409, "attempts_used")
	assert.Len(d.t, d.Admin().Get(quizAdmin+"/scores?user_id="+anne).OK().List("scores", "id"), 3)
	d.undo(merged).OK()
	d.shows("Ann Lee Sales 95", "Anne Lee Legal 40")
}

func aMergeOutlastsRetriesRostersAndRounds(d desk) {
	d.Configure(`{"score_type": "cumulative"}`)
	roster := []string{"user_id,name,department", "E1,Eve,Sales", "E2,Fay,Legal"}
	eve := d.setRoster(roster...)[0]
	const once = `{"score": 10, "submission_id": "once"}`
	eve.Post("/api/scores", once).OK()
	merged := d.edit("E1", `{"merge_into": "E2"}`).OK()
	eve.Post("/api/scores", once).OK()
	d.setRoster(roster...)
	d.shows("Fay Legal 10")

	d.Admin().Post(quizAdmin+"/reset", nil).OK()
	eve.Post("/api/scores", `{"score": 1}`).OK().Has(`{"user_id": "E2", "rank": 1}`)
	eve.Post("/api/scores", `{"score": 2}`).OK()
	d.enter(stagetest.Object{"user_id": "E2", "score": 4}).OK()
	d.shows("Fay Legal 7")
	d.undo(merged).OK()
	d.shows("Fay Legal 4", "Eve Sales 3")
}

func aCorrectionKeepsItsPlace(d desk) {
	path := "/api/admin/scores/" + d.types("Ann", "Sales", 98).OK().Text("id")
	d.types("Bob", "Sales", 89).OK()
	d.SetState("frozen", true)
	d.Admin().Patch(path, `{"score": 101}`).Fails(400, "out_of_range")
	corrected := d.Admin().Patch(path, `{"score": 89}`).OK().Has(`{"score": 89, "corrected": true, "counts": true}`)
	d.shows("Ann Sales 89", "Bob Sales 89")
	d.undo(corrected).OK()
	d.shows("Ann Sales 98", "Bob Sales 89")
	d.types("Ann", "Sales", 95).OK()
	d.Admin().Patch(path, `{"score": 80}`).OK().Has(`{"counts": false}`)
}

func aRudeNameStaysOff(d desk) {
	d.SetHidden(d.types("Rude", "Sales", 99).OK().Text("user_id"), true)
	d.Configure(`{"blocked_names": ["Rude"]}`)
	d.types("ＲＵＤＥ", "Legal", 99).Fails(400, "blocked_name")
	d.Admin().Post(quizAdmin+"/reset", nil).OK()
	d.types("rude", "Sales", 99).Fails(400, "blocked_name")
	assert.NotContains(d.t, string(d.Get("/api/games").OK().Body), "Rude")
}

func aLinkCanBeReplaced(d desk) {
	d.types("Bob", "Sales", 1).OK()
	links := d.setRoster("user_id,name,department", "E1,Ann,Sales", "E2,Bob,Sales")
	links[0].Post("/api/scores", `{"score": 50}`).OK()
	d.Configure(`{"submit": "roster"}`)
	assert.Equal(d.t, []string{"Bob 1"}, d.Admin().Get(quizAdmin+"/scores?without_link=true").OK().List("scores", "name", "score"))

	replaced := d.Admin().Post(quizAdmin+"/players/E1/link", nil).OK()
	links[0].Post("/api/scores", `{"score": 99}`).Is(http.StatusUnauthorized)
	links[1].Post("/api/scores", `{"score": 2}`).OK()
	d.setRoster("user_id,name,department", "E1,Ann,Sales")
	d.withLink(replaced.Text("link")).Post("/api/scores", `{"score": 60}`).OK()
	d.shows("Ann Sales 60", "Bob Sales 2")
	d.undo(replaced).OK()
	d.withLink(replaced.Text("link")).Get("/api/games/quiz/invitation").Is(http.StatusUnauthorized)
	links[0].Get("/api/games/quiz/invitation").OK().Has(`{"user_id": "E1"}`)
}

func TestInstancesAgreeOnWhomANameStandsFor(t *testing.T) {
	t.Parallel()
	one := desk{stagetest.Start(t, "v5"), t}
	one.Configure(`{"departments": [], "timing": "none"}`)
	other := desk{one.Sibling(), t} // one that ran already would take a moment to learn of those settings
	ann := one.types("Ann", "", 1).OK().Text("user_id")
	other.types("Ann", "Sales", 2).OK().Has(`{"user_id": %q}`, ann)
	one.edit(ann, `{"name": "Anne"}`).OK()
	other.types("Anne", "Sales", 3).OK().Has(`{"user_id": %q}`, ann)

	one.setRoster("user_id,name,department", "E1,Anne,Sales")
	link := one.Admin().Post(quizAdmin+"/players/"+ann+"/link", nil).OK().Text("link")
	other.withLink(link).Post("/api/scores", `{"score": 3}`).OK()

	one.Admin().Delete("/api/users/E1").OK()
	assert.Empty(t, one.Admin().Get(quizAdmin+"/roster").OK().List("people", "name"))
	assert.NotEqual(t, ann, other.types("Anne", "Sales", 4).OK().Text("user_id"), "an erased player is forgotten everywhere")
	other.shows("Anne Sales 4")
}

func TestAPlayerWhoWasMovedOffTheListStillPlays(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	ann := s.Play("Ann", 50, 5).Text("user_id")
	s.Admin().Put(stagetest.QuizAdmin+"/players/"+ann, `{"department": "Guests"}`).OK()
	s.Post("/api/scores", `{"user_id": "`+ann+`", "name": "Ann", "score": 60, "time_spent": 5}`).OK()
	s.Board().Ranks("1 Ann 60").Has(`{"entries": [{"department": "Guests"}]}`)
	s.Post("/api/scores", `{"user_id": "`+ann+`", "name": "Bo", "score": 60, "time_spent": 5}`).Fails(400, "invalid_value")
}
