package sheets

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/ranking"
)

func addingUp(parts backend.Parts) backend.Rules {
	rules := quizIn(shanghai)
	rules.ScoreType, rules.Parts = backend.Cumulative, parts
	return rules
}

func TestColumnsThatDependOnTheGame(t *testing.T) {
	quiz, game, race := quizIn(shanghai), gameIn(shanghai), quizIn(shanghai)
	race.Format = backend.AsTime
	rounds, days := addingUp(backend.Parts{Names: []string{"Music", "Film", "Sport"}}), addingUp(backend.Parts{Days: true})
	for _, test := range []struct {
		rules      backend.Rules
		file, want string
	}{
		{quiz, "Employee No.,Name,Score\n E7 ,Ann,1\nN/A,Bo,2", "Ann#E7//1; Bo//2"},
		{quiz, "学号,工号,姓名,分数\nS1,E1,Ann,1", "Ann#S1//1"},
		{quiz, "name,team,score\nAnn,Owls,1", "Ann/Owls/1"},
		{quiz, "name,team,dept,score\nAnn,Owls,HR,1", "Ann/HR/1 team=Owls"},
		{quiz, "name,team,school,score\nAnn,Owls,MIT,1", "Ann/MIT/1 team=Owls"},
		{quiz, "staff id,dept,team,score\nE7,HR,Owls,1", "#E7/HR/1 team=Owls"},
		{race, "name,division,time\nAnn,12/340,9\nBo,-,8\nCy,7,7", "Ann//9; Bo//8; Cy//7"},
		{race, "name,division,time\nAnn,1,9\nBo,F40-44,8", "Ann/1/9; Bo/F40-44/8"},
		{quiz, "name,division,class,score\nAnn,12,3,1", "Ann/3/1"},
		{quiz, "name,part,score\nAnn,Music,1", "Ann//1"},
		{game, "user_id,team,score\nann,Owls,1", "#ann//1 team=Owls"},
		{game, "team,staff id,score\nOwls,7,1", "Owls//1"},
		{addingUp(backend.Parts{}), "name,level,score\nAnn,3,1", "Ann//1"},
		{rounds, "name,Round,score\nAnn,Film,1", "Ann//1 part=Film"},
		{rounds, "name,MUSIC,film,time\nAnn,0,4,60\nBo,-,2,\nCy,,,", "Ann//0/60 part=Music; Ann//4 part=Film; Bo//2 part=Film"},
		{rounds, "name,Music,Flim,Sport,total\nAnn,1,2,3,6", "2: row_not_sum"},
		{rounds, "name,Music\nAnn,lots", "2: cell_not_number"},
		{rounds, `[{"name":"Ann","team":"Owls","part":"Film","score":1},{"name":"Bo","score":2,"detail":{"part":"Sport"}}]`, "Ann//1 team=Owls part=Film; Bo//2 part=Sport"},
		{days, "name,date,steps\nAnn,4/3/2026,1\nAnn,14/3/2026,2\nAnn,Monday,3", "Ann//1 part=2026-03-04; Ann//2 part=2026-03-14; 4: cell_not_date"},
		{days, "Timestamp,name,Day,Date,steps\n2026-03-15 08:00,Ann,Sat,2026-03-14,1", "Ann//1//2026-03-15T00:00:00Z part=2026-03-14"},
		{days, string(workbookOf(t, []any{"姓名", "日期", "步数"}, []any{"Ann", formatted{46095, 14}, 1})), "Ann//1 part=2026-03-14"},
		{race, "name,score\nAnn,1:23.456\nBo,83.5\nCy,2:05:00\nDi,DNF", "Ann//83.456; Bo//83.5; Cy//7500; 5: cell_not_duration"},
		{race, "name,Time (hh:mm)\nAnn,3:45", "Ann//13500"},
		{race, string(workbookOf(t, []any{"name", "time"}, []any{"Ann", formatted{83.456 / 86400, "mm:ss.000"}})), "Ann//83.456"},
	} {
		assert.Equal(t, test.want, readAs(t, test.file, test.rules, Choices{}))
	}
}

func TestPartsReadBackWhateverTheyAreCalled(t *testing.T) {
	names := []string{"Score", "Team", "name", "Total", "rank", "=1+1", "Part", "用时（秒）"}
	rules := addingUp(backend.Parts{Names: names})
	rules.Format = backend.AsTime
	row := formulaRow
	row.Parts = map[string]backend.Decimal{}
	for i, name := range names {
		row.Parts[name] = backend.Decimal{Units: int64(i)*60_000 - 1, Places: 3}
	}
	for _, f := range []Format{CSV, XLSX} {
		for _, language := range []string{"en", "zh"} {
			got := must(readAll(standings(t, f, Layout{Language: language, Rules: rules}, row), rules))
			require.Len(t, got, len(names))
			for i, name := range names {
				assert.Equal(t, []string{row.Name, name, row.Parts[name].String()}, []string{got[i].Name, got[i].Part, got[i].Score})
			}
		}
	}
}

func TestARosterKeepsItsOtherColumns(t *testing.T) {
	rules := quizIn(shanghai)
	sheet := must(readRoster(workbookOf(t,
		[]any{"No.", "工号", "name", "dept", "team", "=HYPERLINK()", "Phone", "Joined", "Starts", "Share", nil},
		[]any{1, "007", "Ann", "HR", "Owls", "two\r\nlines\u0085", "+86 10", formatted{46095, 14}, formatted{9.5 / 24, 20}, formatted{0.5, 9}, "no header"},
		[]any{2},
	), rules))
	require.Len(t, sheet.Rows, 1)
	ann := sheet.Rows[0]
	assert.Equal(t, []string{"No.", "=HYPERLINK()", "Phone", "Joined", "Starts", "Share"}, sheet.Columns)
	assert.Equal(t, []string{"1", "two\nlines", "+86 10", "2026-03-14", "9:30", "50%"}, ann.Cells)

	invited := Invitation{Person: backend.Person{UserID: ann.UserID, Name: ann.Name, Groups: ann.Groups}, Link: "http://quiz.example/#k", Cells: ann.Cells}
	for _, f := range []Format{CSV, XLSX} {
		var out bytes.Buffer
		check(t, WriteRoster(&out, f, Layout{Rules: rules}, true, sheet.Columns, []Invitation{invited}))
		again := must(readRoster(out.Bytes(), rules))
		assert.Equal(t, sheet.Columns, again.Columns)
		assert.Equal(t, ann.Cells, again.Rows[0].Cells)
		assert.Equal(t, ranking.Draft{UserID: "007", Name: "Ann", Groups: backend.Groups{Department: "HR", Team: "Owls"}}, again.Rows[0].Draft)
		if f == CSV {
			assert.Contains(t, out.String(), "name,department,link,user_id,team,No.,'=HYPERLINK(),")
		}
	}
}

func TestARostersOtherColumnsAreBounded(t *testing.T) {
	_, err := readRoster([]byte("name"+strings.Repeat(",x", maxOtherColumns+1)+"\nAnn\n"), quizIn(shanghai))
	require.ErrorContains(t, err, "at most 50 other columns")
	long := must(readRoster(fmt.Appendf(nil, "name,note\nAnn,%s\n", strings.Repeat("x", maxCellLength+1)), quizIn(shanghai)))
	assert.Equal(t, "2: roster_too_large", summary(long.Rows[0]))
}
