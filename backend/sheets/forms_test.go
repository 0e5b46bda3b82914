package sheets

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/simplifiedchinese"

	"ladder/backend"
)

func TestFormToolsLayouts(t *testing.T) {
	for name, test := range map[string]struct{ file, want string }{
		"Google Forms": {lines(
			`"Timestamp","Username","Total score","Full name","Full name [Score]","Full name [Feedback]","Which team won?","Which team won? [Score]"`,
			`"2026/05/20 9:15:02 AM GMT+1","mk@mail.example","4.50 / 6","Mara Kemp","-- / 0","","Reds","1.00 / 1"`,
		), "Mara Kemp//4.5//2026-05-20T08:15:02Z"},
		"Google Forms, through Sheets": {lines(
			"Timestamp,Score,What is your name?,Which department are you in?,Who is the head of department?",
			"5/20/2026 9:15:02,5 / 6,Mara Kemp,Legal,Odo",
		), "Mara Kemp/Legal/5//2026-05-20T01:15:02Z"},
		"Microsoft Forms with nobody signed in": {lines(
			"ID,Start time,Completion time,Email,Name,Total points,Quiz feedback,Enter your name,Points - Enter your name,Feedback - Enter your name",
			"1,5/20/26 9:00:10,5/20/26 9:02:00,anonymous,,4,,Mara Kemp,,",
		), "Mara Kemp//4/110/2026-05-20T01:02:00Z"},
		"Microsoft Forms with a question called Name": {lines(
			"Id,Start time,Completion time,Email,Name,Total points,Name1",
			"1,20/05/2026 23:59:00,21/05/2026 00:01:00,anonymous,,4,Mara Kemp",
		), "Mara Kemp//4/120/2026-05-20T16:01:00Z"},
		"Microsoft Forms as a workbook": {string(workbookOf(t,
			[]any{"ID", "Start time", "Completion time", "Email", "Name", "Total points", "Your name"},
			[]any{1, formatted{46162.5, 22}, formatted{46162.5 + 45.0/86400, 22}, "mk@mail.example", "Mara Kemp", 4, "mk"},
		)), "Mara Kemp//4/45/2026-05-20T04:00:45Z"},
		"Moodle": {lines(
			"Surname,First name,Username,Email address,State,Started on,Completed,Time taken,Grade/20.00,Q. 1 /5.00",
			"Kemp,Mara,mk,mk@mail.example,Finished,20 May 2026  9:00 AM,20 May 2026  9:04 AM,4 mins 7 secs,17.50,5.00",
			"杜,若,dr,dr@mail.example,Finished,20 May 2026  9:00 AM,20 May 2026  10:02 AM,1 hour 2 mins,12.00,0.00",
			"Voss,Odo,ov,ov@mail.example,In progress,20 May 2026  9:00 AM,-,-,-,-",
			"Voss,Odo,ov,ov@mail.example,Finished,20 May 2026  9:00 AM,20 May 2026  9:01 AM,1 min,Not yet graded,-",
			"Overall average,,,,,,,,14.75,2.50",
		), "Mara Kemp//17.5/247/2026-05-20T01:04:00Z; 杜若//12/3720/2026-05-20T02:02:00Z; 5: cell_not_number"},
		"Canvas": {lines(
			"Student,ID,Section,Safety (81),Current Score,Final Score",
			"    Points Possible,,,10.00,(read only),(read only)",
			`"Kemp, Mara",17,A,8.00,80.00,80.00`,
		), "Kemp, Mara//80"},
		"问卷星": {must(simplifiedchinese.GBK.NewEncoder().String(lines(
			"序号,提交答卷时间,所用时间,来源,总分,1、请输入您的姓名：,2、您属于哪个部门？,3、火警应先通知哪个部门？",
			"1,2026/5/20 9:15:02,71秒,微信,60,杜若,法务部,C.安保部",
		))), "杜若/法务部/60/71/2026-05-20T01:15:02Z"},
		"问卷星 with no department": {lines(
			"序号,总分,1.姓名,2、火警应先通知哪个部门？,3、负责访客登记的部门是（）,4、负责采购办公用品的部门,5、您认为最忙的部门",
			"1,60,杜若,安保部,前台,行政部,财务部",
		), "杜若//60"},
		"a long question about the name": {"1.参赛人员的完整姓名,本次竞赛得分,Class score\n杜若,60,1", "杜若//60"},
		"Google Forms without its names": {"Total score,Your name [Score]\n4 / 6,-- / 0", "sheet_missing_column column"},
		"a question with no number":      {"姓名,总分,火警应先通知哪个部门\n杜若,60,安保部", "杜若//60"},
		"a maximum is no score":          {"Name,Correct,Max score\nMara,3,10", "sheet_missing_column column"},
		"a partial header":               {"Name,Quiz score,Overall Time Taken\nMara,3,0:01:05", "Mara//3/65"},
		"exact before partial":           {"姓名,推荐人姓名,初赛得分,Total,上级部门,单位\n杜若,苏叶,1,3,总部,法务部", "杜若/法务部/3"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, test.want, readAs(t, test.file, quizIn(shanghai), Choices{})) })
	}
}

func TestSplitNames(t *testing.T) {
	for file, want := range map[string]string{
		"Name,Surname,Score\nMara,Kemp,1\nMara,Voss,2":            "Mara Kemp//1; Mara Voss//2",
		"Last name,First name,Score\n Kemp , Mara ,1\n,Cher,2":    "Mara Kemp//1; Cher//2",
		"Name,First name,Score\nKemp,Mara,1":                      "Mara Kemp//1",
		"First,Last,Score\nMara,Kemp,1":                           "Mara Kemp//1",
		"姓,名,分数\n欧阳,若,1":                                          "欧阳若//1",
		"名字,姓氏,分数\n若,杜,1":                                         "杜若//1",
		"Name,Surname,Score\nMara Kemp,Kemp,1":                    "Mara Kemp//1",
		"Name,First name,Last name,Score\nM. Kemp,Mara,Kemp,1":    "M. Kemp//1",
		"Nickname,First name,Last name,Score\nKempy,Mara,Kemp,1":  "Kempy//1",
		"Name,Last,Score\nMara,7,1":                               "Mara//1",
		"uid,First,Last,Score\n7,3,4,1":                           "#7//1",
		"Surname,Initial,Score\nKemp,M,1":                         "sheet_missing_column column",
		"First name,Score\nMara,1":                                "Mara//1",
		"First name,Last name,Score\nMara,Sum,1\nMean,Green,2":    "Mara Sum//1; Mean Green//2",
		"Team,First name,Last name,Score\nOwls,Mara,Kemp,1":       "Mara Kemp/Owls/1",
		"Name,Surname,Score\nAnn,Anning,1\nJo,Jo,2\nMara,Kemp,3 ": "Ann Anning//1; Jo Jo//2; Mara Kemp//3",
	} {
		assert.Equal(t, want, readAs(t, file, quizIn(shanghai), Choices{}), file)
	}
}

func TestAStartAndAnEnd(t *testing.T) {
	quiz, race := quizIn(newYork), quizIn(newYork)
	race.Format = backend.AsTime
	for _, test := range []struct {
		rules      backend.Rules
		file, want string
	}{
		{quiz, "name,score,Started,Finished\nAnn,1,2026-03-08 01:59,2026-03-08 03:01", "Ann//1/120/2026-03-08T07:01:00Z"},
		{quiz, "姓名,分数,开始时间,提交时间\nAnn,1,2026-01-05 09:00,2026-01-05 09:01\nBo,2,,2026-01-05 09:01", "Ann//1/60/2026-01-05T14:01:00Z; Bo//2//2026-01-05T14:01:00Z"},
		{quiz, "name,score,Date,Start time,End time\nAnn,1,2026-01-05,9:00,9:45\nBo,2,2026-01-05,9:00,8:00", "Ann//1/2700/2026-01-05T05:00:00Z; 3: row_ends_early"},
		{quiz, "name,score,Start time,Duration\nAnn,1,9:00:00,10:00:00", "Ann//1/36000"},
		{quiz, "name,score,Start time\nAnn,1,9:00", "Ann//1"},
		{quiz, "name,score,Completed\nAnn,1,yes", "Ann//1"},
		{race, "Runner,Start time,Finish time\nAnn,09:00:00,09:38:21.5\nBo,9:05:00 AM,1:05:00 PM", "Ann//2301.5; Bo//14400"},
		{race, "name,Start time,Finish time\nAnn,09:00:00,0:38:21", "Ann//2301"},
		{race, "name,Start time,Finish time\nAnn,9:00,19:30", "sheet_time_of_day column"},
		{race, "name,Start,End\nAnn,2026-01-05 09:00,2026-01-05 10:00", "Ann//3600//2026-01-05T15:00:00Z"},
		{race, "name,Result\nAnn,0:38:21", "Ann//2301"},
		{race, "name,Age grade score,Time\nAnn,61,0:38:21", "Ann//2301"},
		{race, "Driver,Time,Points\nAnn,1:31:44.7,25", "sheet_two_columns column"},
		{race, "name,Gun time,Chip time\nAnn,38:30,38:21", "sheet_two_columns column"},
	} {
		assert.Equal(t, test.want, readAs(t, test.file, test.rules, Choices{}), test.file)
	}
}

func TestSummaryRowsAreLeftOutAndListed(t *testing.T) {
	results := must(ReadScores([]byte(lines(
		"No.,Name,Department,Score", "1,Mara,Legal,4", ",Subtotal,Legal,4", "合 计：,,,4", ",Average (1 player),,4",
	)), quizIn(shanghai), Choices{}))
	require.Equal(t, 1, results.Len())
	assert.Equal(t, []LeftOut{{3, "Subtotal"}, {4, "合 计："}, {5, "Average (1 player)"}}, results.Reading.LeftOut)

	for _, file := range []string{
		"rank,name,department,score,time_spent,submitted_at\n1,Total,,4,,",
		"name,score,submitted_at\nTotal,4,2026-05-20",
		"user_id,name,score\nu1,Total,4",
	} {
		results := must(ReadScores([]byte(file), quizIn(shanghai), Choices{}))
		assert.Equal(t, "Total", results.Row(0).Name, file)
		assert.Empty(t, results.Reading.LeftOut)
	}
}

func TestAttemptsThatWereNotHandedInAreLeftOutAndListed(t *testing.T) {
	results := must(ReadScores([]byte(lines(
		"Surname,First name,State,Grade/5", "Kemp,Mara,Never submitted,-", "Voss,Odo,In progress,2", "Lee,Ann,Finished,-",
	)), quizIn(shanghai), Choices{}))
	assert.Equal(t, []LeftOut{{2, "Mara Kemp (Never submitted)"}}, results.Reading.LeftOut)
	assert.Equal(t, "Odo Voss//2; 4: cell_not_number", summaries(must(allRows(results, nil))))
	checkMessage(t, results.Row(1).Problem, `"-"`)
}

func TestWorksheetsThatAgreeNeedNoChoice(t *testing.T) {
	book := excelize.NewFile()
	fillWorksheet(t, book, "Ranking", []any{"Rank", "Player", "Total Score (points)"}, []any{1, "Mara", 2400}, []any{2, "Odo", 700})
	fillWorksheet(t, book, "Detail", []any{"Player", "Score", "Q1", "Time taken"}, []any{"Odo", 700, 0, 31}, []any{"Mara", 2400, 900, 28})
	results := must(ReadScores(saved(book), quizIn(shanghai), Choices{}))
	assert.Equal(t, "Detail", results.Reading.Sheet, "it has the times as well")
	assert.Equal(t, []string{"Sheet1", "Ranking", "Detail"}, results.Reading.Sheets)

	fillWorksheet(t, book, "Groups", []any{"Player", "Score", "Department"}, []any{"Odo", 700, "HR"}, []any{"Mara", 2400, "IT"})
	assert.Equal(t, "sheet_two_worksheets sheet", readAs(t, string(saved(book)), quizIn(shanghai), Choices{}), "either would lose a column")
	assert.Equal(t, "Odo/HR/700; Mara/IT/2400", readAs(t, string(saved(book)), quizIn(shanghai), Choices{Sheet: "groups"}))
}

func TestRostersAgreeOnlyIfTheirOtherColumnsDo(t *testing.T) {
	book := excelize.NewFile()
	fillWorksheet(t, book, "Names", []any{"Name"}, []any{"Mara"})
	fillWorksheet(t, book, "Old", []any{"Name", "Email"}, []any{"Mara", "mk@old.example"})
	assert.Equal(t, "Old", must(readRoster(saved(book), quizIn(shanghai))).Reading.Sheet)

	fillWorksheet(t, book, "New", []any{"Name", "Email"}, []any{"Mara", "mk@new.example"})
	_, err := readRoster(saved(book), quizIn(shanghai))
	assert.ErrorIs(t, err, errTwoWorksheets)
}

func TestKahootsReport(t *testing.T) {
	book := excelize.NewFile()
	fillWorksheet(t, book, "Final Scores", []any{"Rivers"}, []any{"Final Scores"},
		[]any{"Rank", "Player", "Total Score (points)", "Correct Answers"}, []any{1, "Mara", 1700, 2}, nil, []any{"See the other tabs"})
	fillWorksheet(t, book, "1 Quiz", []any{"Player", "Answer", "Score (points)"}, []any{"Mara", "Volga", 800})
	fillWorksheet(t, book, "RawReportData Data", []any{"Question", "Player", "Score (points)"}, []any{1, "Mara", 800}, []any{2, "Mara", 900})
	assert.Equal(t, "Mara//1700", readAs(t, string(saved(book)), quizIn(shanghai), Choices{}))
}

func TestFailedFormulasAreNotPlayers(t *testing.T) {
	file := rawWorkbook(t, headerXML+
		`<row><c t="e"><f>VLOOKUP(1,X,2)</f><v>#N/A</v></c><c><v>1</v></c></row>`+
		`<row><c t="str"><v>Ann</v></c><c><v>1</v></c><c t="e"><v>#REF!</v></c></row>`+
		`<row><c t="str"><v>#1 fan</v></c><c><v>1</v></c></row>`, "")
	wantScores(t, file, "2: cell_not_text", "3: cell_not_text", "#1 fan//1")
	wantScores(t, "工号,姓名,分数\n#N/A,Ann,1\n7,#NAME?,1", "2: cell_not_text", "3: cell_not_text")
}
