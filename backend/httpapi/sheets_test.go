package httpapi_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/store/files"
	"ladder/stages/e2e/stagetest"
)

func TestAnImportCountsEachRowOnce(t *testing.T) {
	stagetest.EachServer(t, "v2", func(t *testing.T, s *server) {
		const sheet = "姓名,部门,分数,用时\nm,Legal,90,0:30\nz,LEGAL,90,30\na," + tech + ",90,30\nuntimed,,90,\nm,legal,20,5\nm,legal,20,5\n"
		const report = `{"imported": 6, "duplicates": 0, "players": 4, "new_departments": ["Legal"],
			"preview": [{"line": 2, "name": "m", "score": 90, "time_spent": 30}, {"department": "Legal"}, {}, {}, {}, {"line": 7}]}`
		for _, query := range []string{"?dry_run=true", "?dry_run"} {
			s.Admin().Post(quizAdmin+"/import"+query, sheet).OK().Has(report)
		}
		s.Board().Ranks()
		s.Post("/api/scores", stagetest.Score("A", "Legal", 1, 5)).Fails(400, "unknown_department")

		s.Import(sheet).OK().Has(report)
		board := s.Board().Ranks("1 m 90", "2 z 90", "3 a 90", "4 untimed 90")
		assert.Equal(t, "- -", board.List("entries", "department", "time_spent")[3])
		s.Post("/api/scores", stagetest.Score("A", "legal", 1, 5)).OK()
		s.Restart()
		s.Import(sheet).OK().Has(`{"imported": 0, "duplicates": 6, "new_departments": []}`)
		s.Import(sheet + "late,Legal,5,5\n").OK().Has(`{"imported": 1, "duplicates": 6}`)
		s.Admin().Post(quizAdmin+"/reset", nil).OK()
		s.Import(sheet).OK().Has(`{"imported": 6, "duplicates": 0}`)
	})
}

func TestImports(t *testing.T) {
	scenarios(t, map[string]func(*testing.T, *stagetest.Client){
		"one bad row stops them all": func(t *testing.T, c *stagetest.Client) {
			reply := c.Import("name,department,score,time_spent\nfine,Stores,50,5\n\nhigh,,101,5\n,,50,5\nslow,,50,soon\nnone,,,5\n")
			assert.Equal(t, []string{"4 score", "5 name", "6 time_spent", "7 score"}, reply.Fails(400, "invalid_rows").List("error.rows", "line", "field"))
			c.Import("").Is(400)
			c.Import("name,department\nA,Stores\n").Is(400)
			c.Board().Ranks()
			assert.NotContains(t, c.Get("/api/games").String(), "Stores")
		},
		"a file that is wrong throughout gets a bounded reply": func(t *testing.T, c *stagetest.Client) {
			reply := c.Import("name,score\n"+strings.Repeat("A,500\n", 1001)).Fails(400, "invalid_rows")
			assert.Len(t, reply.List("error.rows"), 1000)
			assert.Contains(t, reply.Text("error.message"), "1001")
		},
		"dated rows rank by their dates, in the game's zone": func(_ *testing.T, c *stagetest.Client) {
			c.Play("now", 50, 5)
			c.Import("name,score,time_spent,submitted_at\nlater,50,5,2027-01-14 09:00\nsooner,50,5,2027-01-14T00:59:59Z\n").OK()
			c.Board().Has(`{"entries": [{"name": "sooner"}, {"name": "later", "submitted_at": "2027-01-14T01:00:00Z"}, {"name": "now"}]}`)
		},
	})
}

func TestEachExportImportsAgainToTheSameTable(t *testing.T) {
	stagetest.EachServer(t, "v2", func(t *testing.T, s *server) {
		admin := s.Admin()
		for _, name := range []string{"=1+1", "<img src=x onerror=alert(1)>", `'Zoë, "Z"`, "007", "-5", "合计", "李娜"} {
			s.Play(name, 90, 30.125)
		}
		s.Clock.Advance(1001 * time.Millisecond)
		s.Import("name,score\nuntimed,0\n").OK()
		s.SetVoided(s.Play("李娜", 100, 5).Text("id"), true)
		s.SetHidden(s.Play("rude", 99, 5).Text("user_id"), true)
		want := string(s.Board().OK().Body)

		csv := string(admin.Get(quizAdmin + "/export?format=csv").OK().Body)
		assert.True(t, strings.HasPrefix(csv, "\uFEFF"), "Excel needs the byte-order mark")
		assert.Contains(t, csv, ",'=1+1,")
		assert.NotContains(t, csv, "rude")
		s.Import(admin.Get(quizAdmin + "/export?format=json").OK().Body).OK().Has(`{"imported": 0, "duplicates": 10}`)
		s.Import(csv).OK().Has(`{"imported": 0, "duplicates": 8}`)
		s.Import(admin.Get(quizAdmin + "/export?format=xlsx").OK().Body).OK().Has(`{"imported": 0, "duplicates": 8}`)
		assert.JSONEq(t, want, string(s.Board().Body), "in the same round")

		for _, format := range []string{"csv", "xlsx", "json"} {
			for _, language := range []string{"en", "zh"} {
				file := admin.With("Accept-Language", language).Get(quizAdmin + "/export?round=1&format=" + format).OK().Body
				round := admin.Post(quizAdmin+"/reset", nil).OK().Text("round")
				s.Clock.Advance(time.Minute)
				s.Import(file).OK()
				assert.JSONEq(t, strings.Replace(want, `"round":1`, `"round":`+round, 1), string(s.Board().Body), "%s in %s", format, language)
			}
		}
		admin.Get(quizAdmin + "/hidden").Has(`{"players": [{"name": "rude"}]}`)
	})
}

func TestAJSONBackupKeepsEverythingOfAScoreButItsID(t *testing.T) {
	t.Parallel()
	withMetadata := func(name, metadata string) string {
		return fmt.Sprintf(`{"name": %q, "department": %q, "score": 90, "time_spent": 1.001, "metadata": %s}`, name, tech, metadata)
	}
	backup := func(s *server) string { return string(s.Admin().Get(quizAdmin + "/export?format=json").OK().Body) }
	ids := regexp.MustCompile(`"id":"\w+"`)

	s := stagetest.Start(t, "v2")
	s.Post("/api/scores", withMetadata("Mei", `{"z": 9007199254740993, "a": [1.10, null, "关卡"], "path": "C:\\u003c"}`)).OK()
	s.Post("/api/scores", withMetadata("At the limit", `{"a":"`+strings.Repeat("<&>\u2028", 340)+`"}`)).OK()
	s.Admin().Post(quizAdmin+"/scores", withMetadata("Omar", `{"level": 2}`)).OK()
	s.Import("name,score\nPia,5\n").OK()
	want := backup(s)
	require.Contains(t, want, `"source":"player","metadata":{"z":9007199254740993,"a":[1.10,null,"关卡"],`)
	s.Stop()
	stored, err := os.ReadFile(filepath.Join(s.Dir(), files.ScoresFile))
	require.NoError(t, err)

	for name, file := range map[string]string{"the export": want, "scores.json": string(stored)} {
		restored := stagetest.Start(t, "v2")
		restored.Import(file).OK().Has(`{"imported": 4}`)
		assert.Equal(t, ids.ReplaceAllString(want, ""), ids.ReplaceAllString(backup(restored), ""), name)
		restored.Import(file).OK().Has(`{"imported": 0}`)
	}

	s.Restart()
	s.Import(`[{"name": "A", "score": 1, "metadata": [1]}]`).Fails(400, "invalid_rows").Has(`{"error": {"rows": [{"field": "metadata"}]}}`)
	s.Import(`[{"name": "A", "score": 1, "metadata": null, "source": "web", "detail": 7}]`).OK()
	s.Admin().Get(quizAdmin + "/scores?limit=1").Has(`{"scores": [{"name": "A", "source": "import"}]}`)
}

func TestAFreezeHoldsBackTheDepartmentsOfAnImport(t *testing.T) {
	stagetest.EachServer(t, "v2", func(t *testing.T, s *server) {
		s.Configure(`{"departments": ["Sales"]}`)
		listed := func(c *stagetest.Client, want string) { c.Get("/api/games/quiz").OK().Has(`{"departments": %s}`, want) }
		s.SetState("frozen", true)
		before := string(s.Get("/api/games").OK().Body)
		s.Import("name,department,score\nA,Legal,1\n").OK()
		s.Import("name,department,score\nB,Stores,2\nC,legal,3\n").OK().Has(`{"new_departments": ["Stores"]}`)
		s.Restart()
		assert.JSONEq(t, before, string(s.Get("/api/games").Body))
		listed(s.Admin(), `["Sales", "Legal", "Stores"]`)
		s.Configure(`{"prizes": 2, "departments": ["Sales", "Legal", "Stores"]}`)
		listed(s.Client, `["Sales"]`)
		s.SetState("frozen", false)
		s.SetState("frozen", true)
		listed(s.Client, `["Sales", "Legal", "Stores"]`)

		s.Import("name,department,score\nD,Audit,4\n").OK()
		s.Configure(`{"departments": ["Audit"]}`)
		listed(s.Client, `["Audit"]`)
		s.Import("name,department,score\nE,Post,5\n").OK()
		s.Admin().Post(quizAdmin+"/reset", nil).OK()
		listed(s.Client, `["Audit", "Post"]`)
	})
}

func TestAnEditedExportReplacesTheTableAndIsUndone(t *testing.T) {
	stagetest.EachServer(t, "v2", func(t *testing.T, s *server) {
		admin := s.Admin()
		for i, name := range []string{"Ann", "Ann", "Jon", "Cy", "Di", "Ed"} {
			s.Play(name, 90-10*i, 5)
			s.Clock.Advance(time.Second)
		}
		before, exported := string(s.Board().Body), string(admin.Get(quizAdmin+"/export").Body)
		edited := strings.NewReplacer(",90,", ",45,", "Jon", "John", "Cy,"+tech, "Cy,Legal").Replace(exported)
		edited = regexp.MustCompile(`(?m)^.*,Di,.*\n`).ReplaceAllString(edited, "")

		admin.Post(quizAdmin+"/import?mode=swap", edited).Fails(400, "invalid_value")
		const report = `{"imported": 1, "corrected": 1, "duplicates": 2, "new_departments": ["Legal"], "changes": [
			{"kind": "changed", "lines": [2], "name": "Ann", "score": 45, "was": {"score": 90}}, {"kind": "new", "name": "John"},
			{"kind": "changed", "name": "Cy", "department": "Legal"},
			{"kind": "removed", "name": "Jon"}, {"kind": "removed", "name": "Di", "was": {"score": 50}}]}`
		id := admin.Post(quizAdmin+"/import?mode=replace&dry_run", edited).OK().Has(report).Text("id")
		admin.Post(quizAdmin+"/import?mode=replace", edited).OK().Has(report).Has(`{"id": %q}`, id)
		admin.Post(quizAdmin+"/import?mode=replace", edited).OK().Has(`{"id": %q, "already_imported": true, "has_changes": false}`, id)
		s.Restart()
		s.Board().Ranks("1 John 70", "2 Cy 60", "3 Ann 45", "4 Ed 40")
		s.Me("Cy", "Legal").OK()

		admin.Delete("/api/admin/imports/" + id).OK()
		admin.Post(quizAdmin+"/changes/"+id+"/undo", nil).OK()
		s.Restart()
		assert.JSONEq(t, before, string(s.Board().Body))
		assert.NotContains(t, s.Get("/api/games/quiz").String(), "Legal")
		admin.Get(quizAdmin + "/players?q=John").Has(`{"players": []}`)
		admin.Post(quizAdmin+"/reset", nil).OK()
		admin.Delete("/api/admin/imports/"+id).Fails(409, "past_round")
	})
}

func TestAPreviewSaysWhatWillNotChange(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	admin := s.Admin()
	const sheet = "name,score\nAnn,5\nBo,4\n"
	s.Import(sheet).OK()
	s.SetVoided(admin.Get(quizAdmin+"/scores?q=Bo").List("scores", "id")[0], true)
	s.Import(sheet).OK().Has(`{"imported": 0, "changes": [{"kind": "voided", "lines": [3], "name": "Bo"}]}`)

	backup := strings.Replace(string(admin.Get(quizAdmin+"/export?format=json").Body), `"score":5`, `"score":3`, 1)
	s.Import(backup).OK().Has(`{"has_changes": false, "changes": [{"kind": "edited", "name": "Ann"}]}`)
	admin.Post(quizAdmin+"/import?mode=replace", backup).OK().Has(`{"corrected": 1}`)
	s.Board().Ranks("1 Ann 3")
}

func TestAnImportNamesThoseWhoAreNotOnTheRoster(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	s.Admin().Put(quizAdmin+"/roster", "name\nAnn\nJohn\n").OK()
	const sheet = "name,score\nAnn,5\nJhon,4\nZed,3\n"
	s.Admin().Post(quizAdmin+"/import?dry_run", sheet).OK().Has(`{"counts": {"new": 3, "not_on_roster": 2}}`)
	s.Configure(`{"submit": "roster"}`)
	refusal := s.Import(sheet).Fails(400, "invalid_rows").Has(`{"error": {"reading": {"headers": ["name", "score"]}}}`)
	assert.Equal(t, []string{"3 row_not_on_roster", "4 row_not_on_roster"}, refusal.List("error.rows", "line", "code"))
	s.Board().Ranks()
}

func TestAnEditedTotalIsNeverAddedUnasked(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	s.Configure(`{"score_type": "cumulative"}`)
	s.Play("Ann", 30, 5)
	s.Clock.Advance(time.Second)
	s.Play("Ann", 40, 5)
	edited := strings.Replace(string(s.Admin().Get(quizAdmin+"/export").Body), ",70,", ",65,", 1)
	s.Import(edited).Fails(400, "import_mode").Has(`{"error": {"field": "mode", "line": 2}}`)
	s.Admin().Post(quizAdmin+"/import?mode=add&dry_run", edited).OK().Has(`{"changes": [{"score": 135}]}`)
	s.Admin().Post(quizAdmin+"/import?mode=replace", edited).OK()
	s.Admin().Get(quizAdmin + "/scores").Has(`{"scores": [{"score": 35, "corrected": true}, {"score": 30}]}`)
}
