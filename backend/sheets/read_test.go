package sheets

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"ladder/backend"
)

func TestOneSheetSavedInManyWays(t *testing.T) {
	for name, file := range map[string]string{
		"plain":             "name,department,score,time_spent\n陈晨,财务部,88,95\nZoë,Legal,0,7\n",
		"CRLF and BOM":      "\uFEFF姓名,部门,分数,用时\r\n陈晨,财务部,88,95\r\nZoë,Legal,0,7",
		"CR":                "name,dept,points,duration\r陈晨,财务部,88,95\rZoë,Legal,0,7\r",
		"tabs":              "Name\tNote\tDepartment\tScore\tTime Taken\n陈晨\t\t财务部\t88\t95\nZoë\ta, b\tLegal\t0\t7\n",
		"semicolons":        "sep=;\nNAME;DEPARTMENT;SCORE;TIME\n陈晨;财务部;88,0;95\nZoë;Legal;0;7\n",
		"full-width commas": "姓名，部门，得分，耗时\n陈晨，财务部，88，95\nZoë，Legal，0，7\n",
		"padded and quoted": "name, department, score, timeSpent\n陈晨, \"财务部\", 88, 95,\n\"Zoë\", Legal, 0, 7\n",
		"title and gaps":    "[2026] Quiz,,,,\n日期：,2026,,,\n\nNo.,姓名 Name,部门,成绩(满分100),答题用时\n1,陈晨,财务部,88,95\n,,,,\n2,Zoë,Legal,0,7\n3,,,,\n",
		"typed":             "用时,分数,所在部门,选手\n1分35秒,８８分,财务部,陈晨\n0:00:07,0.0,Legal,Zoë\n",
		"repeated header":   "name,department,score,time\n陈晨,财务部,88,95\n\uFEFFname,department,score,time\nZoë,Legal,0,7\n",
		"note of two lines": "name,department,score,time,note\n陈晨,财务部,88,95,\"late,\nbut, well, done, at, last\"\nZoë,Legal,0,7,5\" tall\n",
		"JSON":              `[{"name":"陈晨","department":"财务部","score":88,"time_spent":95,"rank":{}},{"name":"Zoë","department":"Legal","score":"0","time_spent":7.0,"user_id":null}]`,
		"XLSX": string(workbookOf(t, []any{"Quiz"}, nil, []any{nil, "姓名", "部门", "分数", "用时\n（秒）"},
			[]any{1, "陈晨", "财务部", "88分", formatted{95.0 / 86400, 45}, "a note"}, nil, []any{2, "Zoë", "Legal", 0, 7})),
	} {
		t.Run(name, func(t *testing.T) { wantScores(t, file, "陈晨/财务部/88/95", "Zoë/Legal/0/7") })
	}
}

func TestHeaders(t *testing.T) {
	for file, want := range map[string]string{
		"user_id,score\n007,1":                        "#007//1",
		"工号,姓名,分数\n7,Ann,1":                           "Ann#7//1",
		"工号,分数\n7,1":                                  "#7//1",
		"Team,University,Score\nOwls,MIT,1":           "Owls/MIT/1",
		"Player,Team,Points\nAnn,Owls,1":              "Ann/Owls/1",
		"name,第一轮得分,总分\nAnn,1,3":                      "Ann//3",
		"name,score,times\nAnn,1,3":                   "Ann//1",
		"name,score,time,time_spent\nAnn,1,9:30,4":    "Ann//1/4",
		"name,score,time\nAnn,1,2026-03-14 09:30":     "Ann//1//2026-03-14T01:30:00Z",
		"name,score,date (UTC+1)\nAnn,1,2026-03-14":   "Ann//1//2026-03-13T23:00:00Z",
		"name,score,Time (minutes)\nAnn,1,1.5":        "Ann//1/90",
		"name,score,Time (minutes)\nAnn,1,20s":        "Ann//1/20",
		"name,score,time in minutes\nAnn,1,1:15":      "Ann//1/75",
		"name,score,time_spent_ms\nAnn,1,1500":        "Ann//1/1.5",
		"name,score,用时（单位：分钟）\nAnn,1,2":               "Ann//1/120",
		"name,score,用时/分\nAnn,1,2":                    "Ann//1/120",
		"name,score,用时(以分钟计)\nAnn,1,2":                "Ann//1/120",
		"name,score,Time hh:mm\nAnn,1,1:15":           "Ann//1/4500",
		"name,score,Time (mm:ss)\nAnn,1,1.15":         "2: cell_not_duration",
		"name,score,department\nAnn,1":                "Ann//1",
		"name,score\n't Hooft,1":                      "'t Hooft//1",
		"name,score\nAnn\u3000,":                      "Ann\u3000",
		"user_id,score\n1.10105E+17,1":                "2: cell_shortened",
		"name,score,time\nAl \"Ace\" Li,1,1'15\"\r\n": "Al \"Ace\" Li//1/75",
	} {
		t.Run(file, func(t *testing.T) { wantScores(t, file, want) })
	}
}

func TestEveryBadRowIsListedWithItsLine(t *testing.T) {
	wantScores(t, strings.Join([]string{
		"Early,HR,5,5,",
		"name,department,score,time,note",
		"",
		"Ann,HR,1,1,\"two\nlines\"",
		"Li, Bo,HR,2,2,x",
		"Cy,3,3",
		"Di,HR,many,4,",
		"Ed,HR,5,5,\"",
		"Flo,HR,6,6,\"",
		"合 计：,,17,,",
		"score,name,,,",
		"Gus,HR,7,7,",
	}, "\n"),
		"1: row_above_header", "Ann/HR/1/1", "5: row_cell_count", "6: row_cell_count", "7: cell_not_number",
		"8: row_swallowed", "10: row_second_header", "Gus/HR/7/7")
}

func TestProblemNamesTheFieldAndValue(t *testing.T) {
	row := must(readAll([]byte("name,score,time\nAnn,1,soon\n"), quizIn(shanghai)))[0]
	if row.Line != 2 || row.Problem.Field != "time_spent" {
		t.Errorf("line %d, field %q", row.Line, row.Problem.Field)
	}
	checkMessage(t, row.Problem, `"soon"`, "1:15")
}

func TestRefusedFiles(t *testing.T) {
	for name, test := range map[string]struct {
		file     string
		want     *backend.Error
		mentions []string
	}{
		"empty":             {"", errNoRows, nil},
		"blank":             {"\uFEFF \r\n", errNoRows, nil},
		"header only":       {"name,score\n,\n", errNoRows, nil},
		"no header":         {"Ann,1\nBo,2\n", errNoHeader, nil},
		"no score":          {"Quiz\nname;grade\nAnn;1\n", errMissingColumn, []string{"2", `"grade"`}},
		"no name":           {"who,score\nAnn,1\n", errMissingColumn, []string{`"who"`}},
		"two scores":        {"name,Score,Points\nAnn,1,2\n", errTwoColumns, []string{`"Score"`, `"Points"`}},
		"date and time":     {"name,score,Date,Time\nAnn,1,2026-03-14,9:30\n", errTimeOfDay, []string{`"Time"`}},
		"unclosed quote":    {"name,score\nAnn,1\n\"Bo,2\nCy,3\n", errQuote, []string{"3"}},
		"bare and unclosed": {"name,score,note\nA\"n,1,\"x\nBo,2,\n", errQuote, []string{"2"}},
		"quote in header":   {"\"name,score\nAnn,1\n", errQuote, []string{"1"}},
		"Latin-1":           {"name,score\nRen\xE9,1\n", errEncoding, nil},
		"cut character":     {"姓名,分数\n" + strings.Repeat("陈晨,1\n", 20) + "\xE9\x99,1\n", errEncoding, nil},
		"old workbook":      {"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", errOldWorkbook, nil},
		"empty JSON":        {"[]", errNoRows, nil},
		"JSON object":       {`{"name":"Ann"}`, errJSON, nil},
		"cut JSON":          {"[\n{\"name\":\"Ann\"},\n{\"na", errJSON, []string{"3"}},
		"unclosed JSON":     {"[\n{\"name\":\"Ann\"}", errJSON, nil},
		"two JSON arrays":   {`[{"name":"Ann"}][{"name":"Bo"}]`, errJSON, nil},
	} {
		t.Run(name, func(t *testing.T) { wantRefusal(t, test.file, test.want, test.mentions...) })
	}
}

func TestJSONRows(t *testing.T) {
	file := `[
		{"name": "'=é", "score": 9007199254740993, "time_spent": 1e-3, "submitted_at": 1773451800123},
		{"name": ["Ann"], "score": 1},
		{
			"name": "Bo", "score": true
		},
		{"name": "Cy", "score": 1, "status": "cheated"},
		{"name": "Di", "score": 1, "hidden": "yes"},
		{"name": "Ed", "score": 1, "all_time_only": 1}
	]`
	want := []string{"'=é//9007199254740993/0.001/2026-03-14T01:30:00.123Z",
		"3: cell_not_text", "4: cell_not_number", "7: cell_not_choice", "8: cell_not_choice", "9: cell_not_choice"}
	wantScores(t, file, want...)
	wantScores(t, "\uFEFF"+file, want...)
	wantScores(t, must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)), want...)
}

func TestReadRoster(t *testing.T) {
	for file, want := range map[string][]string{
		"Staff list\n姓名\n陈晨\n\n007\n":                   {"陈晨", "007"},
		"name;department;score;points\nLi, Bo;HR;x;y\n": {"Li, Bo/HR"},
		"name\nLi, Bo\n": {"2: row_cell_count"},
		"name,department\nAnn,HR\ndepartment,name\nIT,Bo": {"Ann/HR", "3: row_second_header", "IT/Bo"},
		`[{"name":"Ann","department":"HR","score":"x"}]`:  {"Ann/HR"},
	} {
		rows, err := readRoster([]byte(file), quizIn(shanghai))
		wantRows(t, rows.Rows, err, want...)
	}
	if _, err := readRoster([]byte("user_id,department\n7,HR\n"), quizIn(shanghai)); !errMissingColumn.Is(err) {
		t.Errorf("a roster without names gave %v", err)
	}
}
