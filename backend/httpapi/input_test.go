package httpapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"ladder/stages/e2e/stagetest"
)

// refusal is a request, "METHOD PATH", with its body and "STATUS CODE FIELD" of the reply.
type refusal struct{ request, body, want string }

func checkRefusals(t *testing.T, c *stagetest.Client, refusals []refusal) {
	t.Helper()
	for _, r := range refusals {
		method, path, _ := strings.Cut(r.request, " ")
		reply := c.Do(method, path, r.body)
		assert.Equal(t, r.want, fmt.Sprint(reply.Status, " ", reply.Text("error.code"), " ", reply.Text("error.field")), "%s, given %.200s", reply, r.body)
		assert.NotContains(t, reply.Text("error.message"), "%!", "a message with the wrong arguments")
		checkWording(t, reply)
	}
}

// checkWording demands what a page needs of a refusal: a sentence in each language, free of the API's
// names, with a place for the label of the field at fault.
func checkWording(t *testing.T, reply *stagetest.Reply) {
	t.Helper()
	for _, language := range []string{"en", "zh"} {
		wording := reply.Text("error.wording." + language)
		assert.Regexp(t, `.[.。]$`, wording, reply)
		assert.NotRegexp(t, `%!|[a-z]_[a-z]|\[\w+ \w+|\{label\}`, wording, reply)
		if reply.Text("error.field") != "-" && reply.Text("error.code") != "unknown_field" {
			assert.Contains(t, reply.Text("error.labelled."+language), "{label}", reply)
		}
	}
}

// badScore is a valid submission with one field replaced.
func badScore(field, want string) refusal {
	return refusal{"POST /api/scores", fmt.Sprintf(`{"name": "A", "department": %q, "score": 5, "time_spent": 5, %s}`, tech, field), want}
}

var badScores = []refusal{
	{"POST /api/scores", `{"name": "A", "department": "` + tech + `", "time_spent": 5}`, "400 required score"},
	{"POST /api/scores", `{"name": "A", "department": "` + tech + `", "score": null, "time_spent": 5}`, "400 required score"},
	{"POST /api/scores", `{"name": "A", "department": "` + tech + `", "score": 5}`, "400 required time_spent"},
	badScore(`"score": -1`, "400 out_of_range score"),
	badScore(`"score": 101`, "400 out_of_range score"),
	badScore(`"score": 9007199254740993`, "400 out_of_range score"),
	badScore(`"score": 99.5`, "400 not_whole score"),
	badScore(`"score": "50"`, "400 not_a_number score"),
	badScore(`"score": true`, "400 not_a_number score"),
	badScore(`"time_spent": 0`, "400 out_of_range time_spent"),
	badScore(`"time_spent": 1e300`, "400 out_of_range time_spent"),
	badScore(`"time_spent": 1.0005`, "400 too_precise time_spent"),
	badScore(`"name": " \u200b "`, "400 required name"),
	badScore(`"name": "\u3164\u2800 \ufe0f"`, "400 required name"),
	badScore(`"name": "a\u0000b"`, "400 invalid_text name"),
	badScore(`"name": 7`, "400 invalid_value name"),
	badScore(`"name": "`+strings.Repeat("名", 129)+`"`, "400 too_long name"),
	badScore(`"department": ""`, "400 required department"),
	badScore(`"department": "Legal"`, "400 unknown_department department"),
	badScore(`"department": "`+strings.Repeat("d", 65)+`"`, "400 too_long department"),
	badScore(`"submission_id": "`+strings.Repeat("s", 129)+`"`, "400 too_long submission_id"),
	badScore(`"metadata": [1]`, "400 invalid_value metadata"),
	badScore(`"submitted_at": "2020-01-01T00:00:00Z"`, "403 forbidden -"),
	badScore(`"scroe": 5`, "400 unknown_field scroe"),
	badScore(`"name": "`+"\xff"+`"`, "400 invalid_json -"),
	badScore(`"name": "`+strings.Repeat("n", 64<<10)+`"`, "413 too_large -"),
	{"POST /api/scores", ``, "400 invalid_json -"},
	{"POST /api/scores", `[]`, "400 invalid_json -"},
	{"POST /api/scores", `{"name": `, "400 invalid_json -"},
	{"POST /api/scores", `{} {}`, "400 invalid_json -"},
}

var badReads = []refusal{
	{"GET /api/leaderboard?top=0", "", "400 out_of_range top"},
	{"GET /api/leaderboard?top=-1", "", "400 out_of_range top"},
	{"GET /api/leaderboard?top=1001", "", "400 out_of_range top"},
	{"GET /api/leaderboard?top=ten", "", "400 not_a_number top"},
	{"GET /api/leaderboard?offset=-1", "", "400 out_of_range offset"},
	{"GET /api/leaderboard?offset=99999999999999999999", "", "400 out_of_range offset"},
	{"GET /api/leaderboard?top=%zz", "", "400 invalid_value query"},
	{"GET /api/leaderboard?department=%00", "", "400 invalid_text department"},
	{"GET /api/leaderboard/me", "", "400 required name"},
	{"GET /api/leaderboard/me?name=%ff", "", "400 invalid_text name"},
	{"GET /api/games/chess", "", "404 unknown_game -"},
	{"GET /api/games/%00/podium", "", "404 unknown_game -"},
	{"GET /api/scores/%00", "", "404 unknown_score -"},
	{"GET /api/nothing", "", "404 not_found -"},
	{"DELETE /api/leaderboard", "", "405 method_not_allowed -"},
}

const patchQuiz = "PATCH " + stagetest.QuizSettings

var badAdministration = []refusal{
	{patchQuiz, `{"game_name": " "}`, "400 required game_name"},
	{patchQuiz, `{"game_name": "Kept out", "prizes": -1}`, "400 out_of_range prizes"},
	{patchQuiz, `{"departments": "Sales"}`, "400 invalid_value departments"},
	{patchQuiz, `{"departments": ["a\nb"]}`, "400 invalid_text departments"},
	{patchQuiz, `{"description": "a\u0000b"}`, "400 invalid_text description"},
	{patchQuiz, `{"submit": "friends"}`, "400 invalid_value submit"},
	{patchQuiz, `{"max_attempts": -1}`, "400 out_of_range max_attempts"},
	{patchQuiz, `{"max_attempts": "two"}`, "400 invalid_value max_attempts"},
	{patchQuiz, `{"opens_at": "2027-01-15 18:00"}`, "400 invalid_value opens_at"},
	{patchQuiz, `{"opens_at": "2027-01-15T18:00:00Z", "closes_at": "2027-01-15T18:00:00+08:00"}`, "400 invalid_value closes_at"},
	{patchQuiz, `{"timezone": "Mars/Olympus"}`, "400 invalid_value timezone"},
	{patchQuiz, `{"order": "up"}`, "400 invalid_value order"},
	{patchQuiz, `{"max_score": -1}`, "400 invalid_value max_score"},
	{patchQuiz, `{"title": "x"}`, "400 unknown_field title"},
	{"PATCH /api/admin/leaderboards/chess", `{}`, "404 unknown_game -"},
	{"PUT " + quizAdmin + "/state", `{"frozen": "yes"}`, "400 invalid_value frozen"},
	{"PUT " + quizAdmin + "/podium", `{"shown": true, "revealed": 4}`, "400 out_of_range revealed"},
	{"PUT " + quizAdmin + "/players/nobody", `{"hidden": true}`, "404 unknown_player -"},
	{"PUT " + quizAdmin + "/players/nobody", `{}`, "400 required hidden"},
	{"PUT " + quizAdmin + "/players/a%00b", `{"hidden": true}`, "400 invalid_text user_id"},
	{"POST " + quizAdmin + "/scores", `{"name": "A", "score": 101, "time_spent": 5}`, "400 out_of_range score"},
	{"POST " + quizAdmin + "/scores", `{"name": "A", "score": 1, "time_spent": 5, "submitted_at": "2031-01-01T00:00:00Z"}`, "400 invalid_value submitted_at"},
	{"POST " + quizAdmin + "/import?dry_run=perhaps", "name,score\nA,1\n", "400 invalid_value dry_run"},
	{"DELETE /api/admin/scores/" + strings.Repeat("0", 32), "", "404 unknown_score -"},
	{"GET " + quizAdmin + "/scores?limit=0", "", "400 out_of_range limit"},
	{"GET " + quizAdmin + "/scores?q=%00", "", "400 invalid_text q"},
	{"GET " + quizAdmin + "/standings?top=0", "", "400 out_of_range top"},
	{"GET " + quizAdmin + "/export?format=pdf", "", "400 invalid_value format"},
	{"GET " + quizAdmin + "/export?round=2", "", "404 unknown_round -"},
}

func TestBadInputIsNamedAndChangesNothing(t *testing.T) {
	stagetest.EachServer(t, "v2", func(t *testing.T, s *server) {
		for _, c := range []*stagetest.Client{s.Client, s.With("Accept-Language", "zh-CN")} {
			checkRefusals(t, c, badScores)
			checkRefusals(t, c, badReads)
			checkRefusals(t, c.Admin(), badAdministration)
		}
		s.Board().Ranks()
		assert.Equal(t, []string{"create"}, s.Admin().Get(quizAdmin+"/changes").List("changes", "kind"))

		s.Get("/api/leaderboard/me").Has(`{"error": {"message": "name is required"}}`)
		s.With("Accept-Language", "zh-CN,en").Get("/api/leaderboard/me").Has(`{"error": {"message": "请填写姓名"}}`)
		longest := strings.Repeat("𠮷", 128)
		s.Play(longest, 100, 1e9)
		s.Board().Ranks("1 " + longest + " 100")
	})
}
