package sheets

import "ladder/backend"

// field is what a column holds.
type field int

const (
	fieldName      field = iota
	fieldOtherName       // the second of two columns that are joined
	fieldUserID
	fieldDepartment
	fieldTeam
	fieldPart
	fieldScore
	fieldTimeSpent
	fieldSubmittedAt
	fieldStartedAt
	fieldLink // in a roster's download; recognised, but never imported
	fieldCount
)

// labels are the fields' names, and how exports head their columns.
var labels = [fieldCount]backend.Text{
	fieldName:        {English: "name", Chinese: "姓名"},
	fieldOtherName:   {English: "name"},
	fieldUserID:      {English: "user_id", Chinese: "用户ID"},
	fieldDepartment:  {English: "department", Chinese: "部门"},
	fieldTeam:        {English: "team", Chinese: "队伍"},
	fieldPart:        {English: "part", Chinese: "分项"},
	fieldScore:       {English: "score", Chinese: "分数"},
	fieldTimeSpent:   {English: "time_spent", Chinese: "用时（秒）"},
	fieldSubmittedAt: {English: "submitted_at", Chinese: "提交时间"},
	fieldStartedAt:   {English: "started_at"},
	fieldLink:        {English: "link", Chinese: "链接"},
}

func (f field) String() string { return labels[f].English }

// choice is the FIELD by which a caller chooses the field's column.
func (f field) choice() string {
	if f == fieldPart {
		return "part_name"
	}
	return f.String()
}

// words lists the headers that say one thing, from best to worst, without case, spaces or punctuation.
type words struct {
	sure, likely, possible map[string]bool
	endings                []string // of partial matches, such as 答题用时
	isQuizTopic            bool     // so a long question with one of the endings is not about the player
}

// The table of headers.
var (
	nameWords = &words{
		sure: wordSet("name names fullname playername participantname employeename studentname 姓名 名字 选手姓名 员工姓名"),
		likely: wordSet(`player participant contestant competitor employee student person nickname displayname
			选手 选手名称 玩家 参赛者 参赛人 参赛人员 参赛选手 员工 学生 昵称 名称`),
		possible: wordSet("players athlete runner rider driver swimmer name1 name2 姓名1 姓名2 运动员"),
		endings:  []string{"姓名", "fullname", "andlastname", "andsurname"},
	}
	givenNameWords  = &words{sure: wordSet("firstname firstnames givenname givennames forename 名"), likely: wordSet("first")}
	familyNameWords = &words{sure: wordSet("surname lastname familyname 姓 姓氏"), likely: wordSet("last")}
	accountWords    = &words{sure: wordSet("user username 用户 用户名")}

	userIDWords      = &words{sure: wordSet("userid uid playerid 用户id 玩家id 选手id 用户编号")}
	staffNumberWords = &words{sure: wordSet(`employeeid employeenumber employeeno staffid staffnumber staffno
		studentid studentnumber studentno 工号 工號 员工编号 员工号 员工工号 员工id 学号 學號`)}

	departmentWords = &words{
		sure: wordSet("department dept departmentname 部门 部門 部门名称 所在部门 所属部门"),
		likely: wordSet(`division group organisation organization school university class
			单位 所在单位 所属单位 科室 小组 组别 班级 学校 学院 院系`),
		endings:     []string{"部门"},
		isQuizTopic: true,
	}
	teamWords             = &words{sure: wordSet("team teamname clan 队伍 队名 队伍名称 团队 战队")}
	teamAsDepartmentWords = &words{sure: wordSet("team 团队 队伍")}

	partWords  = &words{sure: wordSet("part 分项")}
	dayWords   = &words{sure: wordSet("date 日期")}
	roundWords = &words{sure: wordSet("round level day 环节 轮次 关卡")}

	scoreWords = &words{
		sure: wordSet(`score scores points pts marks totalscore totalpoints finalscore
			分数 分數 得分 成绩 成績 总分 總分 积分 总成绩 总得分 最终得分 最终成绩`),
		likely:   wordSet("total result mark point bestscore highscore steps 分值 最高分 步数"),
		possible: wordSet("totalmarks coursetotal 总分数"),
		endings:  []string{"分数", "得分", "成绩", "积分", "score"},
	}
	timeSpentWords = &words{
		sure: wordSet(`timespent timetaken timeused totaltime duration elapsed elapsedtime timeelapsed
			用时 用時 耗时 耗時 时长 总用时 所用时间 花费时间 使用时间`),
		likely:   wordSet("time completiontime finishtime 时间 時間 答题时间 完成时间 罚时 秒数"),
		possible: wordSet("chiptime guntime nettime officialtime racetime besttime timetocomplete 持续时间"),
		endings:  []string{"用时", "耗时", "时长", "timetaken", "timespent"},
	}
	submittedWords = &words{
		sure: wordSet(`submittedat submittedon submitted submittime submissiontime submissiondate timestamp
			提交时间 提交時間 提交日期 交卷时间 提交答卷时间`),
		likely:   wordSet("date datetime createdat completedat finishedat 日期 日期时间 时间戳"),
		possible: wordSet("datesubmitted 时间戳记 時間戳記"),
	}
	startWords = &words{sure: wordSet("start starttime startdate started startedat startedon 开始时间 开始答题时间 开始于")}
	endWords   = &words{sure: wordSet(`end endtime enddate ended endedat finish finishtime finished completed completedon
		completiontime 结束时间 结束答题时间 完成时间 完成于`)}

	linkWords = &words{sure: wordSet("link 链接")}

	// ownWords are what may head a column that says who a row is about, or what it scored.
	ownWords = []*words{nameWords, givenNameWords, familyNameWords, accountWords, userIDWords, staffNumberWords,
		departmentWords, teamWords, scoreWords, timeSpentWords, submittedWords, partWords, linkWords}
)

// gradeWords are scores only with their maximum, as in Moodle's "Grade/10.00". Alone they may be a school year.
var gradeWords = wordSet("grade 评分")

// summaryLabels stand in place of a name in a row that sums up the others.
var summaryLabels = wordSet(`total totals subtotal grandtotal sum average averages avg mean median overallaverage
	groupaverage classaverage averagescore totalscore pointspossible
	合计 总计 小计 共计 汇总 总和 总分 平均 平均分 平均值 平均数 平均成绩 总平均 总平均分 总体平均 最高分 最低分 合計 總計`)

// unfinishedStates are Moodle's for an attempt that was not handed in.
var unfinishedStates = wordSet("inprogress neversubmitted overdue 进行中 从未提交")
