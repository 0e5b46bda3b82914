package quiz_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/stages/e2e/stagetest"
)

const (
	quizTools   = stagetest.QuizAdmin
	threeRounds = `{"score_type": "cumulative", "parts": ["Music", "Film", "Sport"], "timing": "optional", "departments": []}`
)

func export(s *stagetest.Server, query string) string {
	return string(s.Admin().Get(quizTools + "/export?" + query).OK().Body)
}

var exportedDate = regexp.MustCompile(`\d{4}-\d\d-\d\d [^,\r]+`)

// linesOf returns the lines of a CSV export, without their dates.
func linesOf(csv string) []string {
	return strings.Split(exportedDate.ReplaceAllString(strings.Trim(csv, "\uFEFF\r\n"), "*"), "\r\n")
}

func idOf(s *stagetest.Server, name string) string {
	return s.Get("/api/leaderboard/player?name=" + name).OK().Text("user_id")
}

func enter(s *stagetest.Server, score string) *stagetest.Reply {
	s.Clock.Advance(time.Second)
	return s.Admin().Post(quizTools+"/scores", score).OK()
}

func TestStaffNumbersTellNamesakesApart(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	const before = "name,department,score\nKim,Legal,70\nKim,Stores,60\n"
	s.Import(before).OK()
	s.Import("staff id,name,department,score\nK1,Kim,Legal,70\nK2,Kim,Stores,60\n").OK().Has(`{"imported": 0}`)

	roster := "Employee number,Name,Department,Team,Email\nN1,Lee,Legal,Owls,a@example.com\nN2,Lee,Legal,,b@example.com\n"
	links := s.Admin().Put(quizTools+"/roster", roster).OK().List("people", "link")
	require.Len(t, links, 2)
	assert.NotEqual(t, links[0], links[1])
	download := string(s.Admin().Get(quizTools + "/roster?format=csv").OK().Body)
	assert.Equal(t, []string{
		"name,department,link,user_id,team,Email",
		"Lee,Legal," + links[0] + ",N1,Owls,a@example.com",
		"Lee,Legal," + links[1] + ",N2,,b@example.com",
	}, linesOf(download))
	s.Admin().Put(quizTools+"/roster", s.Admin().Get(quizTools+"/roster?format=xlsx").OK().Body).OK()
	s.Restart()
	again := string(s.Admin().Get(quizTools + "/roster?format=csv").OK().Body)
	host := regexp.MustCompile(`//[^/]+`)
	assert.Equal(t, host.ReplaceAllString(download, ""), host.ReplaceAllString(again, ""))

	s.Import("工号,姓名,分数\nN1,Lee,90\nN2,Lee,80\n").OK().Has(`{"players": 2}`)
	s.Board().Ranks("1 Lee 90", "2 Lee 80", "3 Kim 70", "4 Kim 60")
}

func TestStaffNumbersLeaveAGamesPlayersWhoTheyAre(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v4")
	admin := s.Admin()
	admin.Post("/api/admin/leaderboards", `{"game_id": "run", "game_name": "Run"}`).Is(201)
	const load = "/api/admin/games/run/import"
	admin.Post(load, "name,score\nAnn,5\n").OK()
	admin.Post(load, "employee id,name,score\nE1,Ann,5\nE2,Bo,4\n").OK().Has(`{"imported": 1, "preview": [{"user_id": "Ann"}, {"user_id": "E2"}]}`)
	admin.Post(load, "employee id,name,score\nE1,Ann,5\nE3,Ann,4\n").Fails(400, "invalid_rows").Has(`{"error": {"rows": [{"code": "row_name_is_id"}, {}]}}`)
	admin.Post(load, "user_id,name,score\nAnn,Ann,5\nE3,Ann,4\n").OK().Has(`{"imported": 1}`)
}

func TestAnOldExportAddsNothingAfterTheOrganisersChanges(t *testing.T) {
	for name, rules := range map[string]string{
		"best":   `{"timing": "optional", "departments": ["HR"]}`,
		"totals": `{"score_type": "cumulative", "timing": "optional", "departments": ["HR"]}`,
		"parts":  threeRounds,
		"days":   `{"score_type": "cumulative", "parts": "days", "timing": "optional"}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := stagetest.Start(t, "v2")
			admin := s.Admin()
			s.Configure(rules)
			parts := map[string][2]string{"parts": {"Music", "Film"}, "days": {"2027-01-14", "2027-01-15"}}[name]
			sheet := "name,department,score,part\nAnn,HR,5," + parts[0] + "\nAnnie,HR,5," + parts[1] + "\nBo,HR,4," + parts[0] + "\n"
			s.Import(sheet).OK().Has(`{"imported": 3}`)
			last := enter(s, `{"name": "Bo", "score": 9, "time_spent": 3, "part": "`+parts[1]+`"}`).Text("id")
			ann, annie, bo := idOf(s, "Ann"), idOf(s, "Annie"), idOf(s, "Bo")

			files := []string{sheet}
			for _, change := range []func() *stagetest.Reply{
				func() *stagetest.Reply { return admin.Patch("/api/admin/scores/"+last, `{"score": 8}`) },
				func() *stagetest.Reply { return admin.Put(quizTools+"/players/"+bo, `{"name": "Bob"}`) },
				func() *stagetest.Reply { return admin.Put(quizTools+"/players/"+annie, `{"merge_into": "`+ann+`"}`) },
				func() *stagetest.Reply { return admin.Put(quizTools+"/groups/department/HR", `{"name": "People"}`) },
				func() *stagetest.Reply {
					return admin.Put(quizTools+"/players/"+bo, `{"name": "Rob", "department": "IT"}`)
				},
				func() *stagetest.Reply {
					return admin.Put(quizTools+"/players/"+ann, `{"name": "Anne", "team": "Owls"}`)
				},
			} {
				files = append(files, export(s, "format=csv"), export(s, "format=json"))
				change().OK()
			}
			for _, file := range append(files, export(s, "format=xlsx")) {
				assert.Equal(t, "0", s.Import(file).OK().Text("imported"), file)
			}
		})
	}
}

func TestASheetOfPartsMayGrow(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	s.Configure(threeRounds)
	s.Import("Team,Music,Film\nOwls,5,\nFoxes,4,\n").OK().Has(`{"imported": 2, "preview": [{"part": "Music"}, {}]}`)
	s.Import("Team,Music,Film\nOwls,5,5\nFoxes,3,8\n").OK().Has(`{"imported": 3, "duplicates": 1, "possible_repeats": 0}`)
	s.Board().Ranks("1 Foxes 11", "2 Owls 10")
}

func TestExportsOfGroupsAndABackup(t *testing.T) {
	stagetest.EachServer(t, "v2", func(t *testing.T, s *stagetest.Server) {
		admin := s.Admin()
		s.Configure(threeRounds)
		s.Configure(`{"score_format": "time", "order": "asc", "max_score": 600, "group_score": {"by": "average", "min_members": 2}}`)
		s.Import("name,department,team,Music,Film\nAnn,HR,Owls,1:00.5,20\nAnnie,HR,,,0:10\nBo,IT,Owls,1:30,\nCy,HR,Foxes,2:00,\nRude,IT,Owls,1,\nRuder,IT,,,2\n").OK()
		admin.Put(quizTools+"/players/"+idOf(s, "Annie"), `{"merge_into": "`+idOf(s, "Ann")+`"}`).OK()
		admin.Put(quizTools+"/players/"+idOf(s, "Ruder"), `{"merge_into": "`+idOf(s, "Rude")+`"}`).OK()
		s.SetHidden(idOf(s, "Rude"), true)
		admin.Patch("/api/admin/scores/"+enter(s, `{"name": "Bo", "part": "Sport", "score": 7}`).Text("id"), `{"score": 1}`).OK()

		assert.Equal(t, []string{
			"rank,name,department,score,time_spent,submitted_at,team,Music,Film,Sport",
			"1,Ann,HR,1:10.500,,*,Owls,1:00.500,0:10.000,",
			"2,Bo,IT,1:31.000,,*,Owls,1:30.000,,0:01.000",
		}, linesOf(export(s, "team=owls")))
		assert.Equal(t, []string{"rank,team,score,members", "1,Owls,1:20.75000,2", ",Foxes,2:00.00000,1"}, linesOf(export(s, "groups=team")))
		assert.NotContains(t, export(s, "format=json&department=IT"), "Ann")
		admin.Get(quizTools+"/export?groups=clan").Fails(400, "invalid_value")
		if s.Stage() < "v4" {
			admin.Get(quizTools+"/export?dimension=daily").Fails(400, "invalid_value")
		}

		admin.Put(quizTools+"/players/"+idOf(s, "Cy"), `{"name": "Ann", "team": ""}`).OK()
		board, teams, standings := string(s.Board().Body), export(s, "groups=team&format=json"), export(s, "")
		for _, format := range []string{"json", "csv", "xlsx"} {
			round := admin.Post(quizTools+"/reset", nil).OK().Text("round")
			s.Import(export(s, "round=1&format="+format)).OK()
			assert.JSONEq(t, strings.Replace(board, `"round":1`, `"round":`+round, 1), string(s.Board().Body), format)
			assert.Equal(t, teams, export(s, "groups=team&format=json"), format)
			assert.Equal(t, standings, export(s, "round=1"))
		}
	})
}

func TestABackupOfDaysGivesTheSamePeriods(t *testing.T) {
	t.Parallel()
	const rules = `{"score_type": "cumulative", "parts": "days", "timing": "none", "departments": [], "dimensions": ["daily", "weekly"]}`
	s, restored := stagetest.Start(t, "v4"), stagetest.Start(t, "v4")
	s.Configure(rules)
	restored.Configure(rules)
	s.Import("工号,name,department,date,steps\nE1,Lee,HR,2027-01-14,10\nE2,Lee,HR,2027-01-14,20\nE1,Lee,HR,2027-01-15,30\nE1,Lee,HR,2027-01-04,1\n").OK()
	enter(s, `{"user_id": "E1", "part": "2027-01-14", "score": 15}`)
	restored.Clock.Advance(time.Minute)
	restored.Import(export(s, "format=json")).OK()

	const yesterday = "dimension=daily&date=2027-01-14"
	assert.Equal(t, []string{"rank,name,department,score,time_spent,submitted_at,user_id", "1,Lee,HR,20,,*,E2", "2,Lee,HR,15,,*,E1"}, linesOf(export(s, yesterday)))
	assert.Equal(t, 3, strings.Count(export(s, "format=json&"+yesterday), `"part":`))
	for _, query := range []string{"", yesterday, "dimension=weekly", "dimension=daily&groups=department"} {
		assert.Equal(t, export(s, query), export(restored, query), query)
	}
	s.Import(export(s, "dimension=weekly")).OK().Has(`{"imported": 0}`)
}
