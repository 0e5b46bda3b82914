package sheets

import (
	"regexp"
	"slices"
	"strings"

	"ladder/backend"
)

// field is what a column holds.
type field int

const (
	fieldName field = iota
	fieldUserID
	fieldDepartment
	fieldTeam
	fieldPart
	fieldScore
	fieldTimeSpent
	fieldSubmittedAt
	fieldLink // in a roster's export; recognised, but never imported
	fieldCount
)

func (f field) String() string { return vocabulary[f].label.English }

// vocabulary lists each field's headers, without case, spaces or punctuation. A likely header counts
// only when no column has a sure one.
var vocabulary = [fieldCount]struct {
	label        backend.Text // as exports head the column
	sure, likely map[string]bool
	endings      []string        // of further likely headers, such as 答题用时
	lastResort   map[string]bool // only in the cases that parseHeader gives
}{
	fieldName: {
		label: backend.Text{English: "name", Chinese: "姓名"},
		sure:  wordSet("name names fullname playername participantname employeename studentname 姓名 名字 选手姓名 员工姓名"),
		likely: wordSet(`player participant contestant competitor employee student person user username nickname
			displayname 选手 选手名称 玩家 参赛者 参赛人 参赛人员 参赛选手 员工 学生 昵称 用户 用户名 名称`),
		lastResort: wordSet("team teamname 队名 队伍 队伍名称 团队"),
		endings:    []string{"姓名"},
	},
	fieldUserID: {
		label: backend.Text{English: "user_id", Chinese: "用户ID"},
		sure:  wordSet("userid uid playerid 用户id 玩家id 选手id 用户编号"),
		lastResort: wordSet(`employeeid employeenumber employeeno staffid staffnumber staffno studentid studentnumber studentno
			工号 工號 员工编号 员工号 员工工号 员工id 学号 學號`),
	},
	fieldDepartment: {
		label: backend.Text{English: "department", Chinese: "部门"},
		sure:  wordSet("department dept departmentname 部门 部門 部门名称 所在部门 所属部门"),
		likely: wordSet(`team division group organisation organization school university class
			单位 所在单位 所属单位 科室 团队 队伍 小组 组别 班级 学校 学院 院系`),
		endings: []string{"部门"},
	},
	fieldTeam: {
		label: backend.Text{English: "team", Chinese: "队伍"},
		sure:  wordSet("team teamname clan 队伍 队名 队伍名称 团队 战队"),
	},
	fieldPart: {
		label:      backend.Text{English: "part", Chinese: "分项"},
		sure:       wordSet("part 分项"),
		likely:     wordSet("round level day 环节 轮次 关卡"),
		lastResort: wordSet("date 日期"),
	},
	fieldScore: {
		label: backend.Text{English: "score", Chinese: "分数"},
		sure: wordSet(`score scores points pts marks totalscore totalpoints finalscore
			分数 分數 得分 成绩 成績 总分 總分 积分 总成绩 总得分 最终得分 最终成绩`),
		likely:  wordSet("total result mark point bestscore highscore steps 分值 最高分 步数"),
		endings: []string{"分数", "得分", "成绩", "积分"},
	},
	fieldTimeSpent: {
		label: backend.Text{English: "time_spent", Chinese: "用时（秒）"},
		sure: wordSet(`timespent timetaken timeused totaltime duration elapsed elapsedtime timeelapsed
			用时 用時 耗时 耗時 时长 总用时 所用时间 花费时间 使用时间`),
		likely:  wordSet("time completiontime finishtime 时间 時間 答题时间 完成时间 罚时 秒数"),
		endings: []string{"用时", "耗时", "时长"},
	},
	fieldSubmittedAt: {
		label: backend.Text{English: "submitted_at", Chinese: "提交时间"},
		sure: wordSet(`submittedat submittedon submitted submittime submissiontime submissiondate timestamp
			提交时间 提交時間 提交日期 交卷时间 提交答卷时间`),
		likely: wordSet("date datetime createdat completedat finishedat 日期 日期时间 时间戳"),
	},
	fieldLink: {
		label: backend.Text{English: "link", Chinese: "链接"},
		sure:  wordSet("link 链接"),
	},
}

var (
	bracketed    = regexp.MustCompile(`[(\[【]([^)\]】]*)[)\]】]?`)
	clockPattern = regexp.MustCompile(`(?:h+:)?[hm]+:[ms]+$`)
	headingWord  = regexp.MustCompile(`\p{Han}+|[\p{Latin}\d]+`)
)

// heading is one cell of a header, split into what it names and its remark, such as a unit.
type heading struct {
	text string
	keys []string // the readings to look up
	note string
}

func parseHeading(cell string) heading {
	parsed := heading{text: cell}
	folded := fold(cell)
	if match := bracketed.FindStringSubmatch(folded); match != nil {
		parsed.note = strings.TrimSpace(match[1])
	}
	folded = bracketed.ReplaceAllString(folded, " ")
	if pattern := clockPattern.FindString(folded); pattern != "" {
		folded = strings.TrimSuffix(folded, pattern)
		parsed.note = pattern
	}
	words := headingWord.FindAllString(folded, -1)
	if len(words) == 0 {
		return parsed
	}
	key := strings.Join(words, "")
	parsed.keys = append(parsed.keys, key)
	if base, unit, ok := cutUnit(key, words[len(words)-1]); ok {
		parsed.keys = append(parsed.keys, base)
		parsed.note = unit
	}
	// A header in both languages, such as "姓名 Name", counts when its halves agree.
	first, rest := words[0], strings.Join(words[1:], "")
	head, last := strings.Join(words[:len(words)-1], ""), words[len(words)-1]
	for _, known := range vocabulary {
		if known.sure[first] && (known.sure[rest] || known.likely[rest]) {
			parsed.keys = append(parsed.keys, first)
		} else if known.sure[last] && (known.sure[head] || known.likely[head]) {
			parsed.keys = append(parsed.keys, last)
		}
	}
	return parsed
}

// cutUnit splits a header of the time spent that ends in its unit: time_spent_ms, "time in minutes",
// 用时/秒, or just "seconds".
func cutUnit(key, lastWord string) (base, unit string, ok bool) {
	known := vocabulary[fieldTimeSpent]
	for unit := range unitsOfTime {
		base, found := strings.CutSuffix(key, unit)
		base = strings.TrimSuffix(base, "in")
		standsApart := len(unit) > 1 || unit == lastWord // "times" is not time in seconds
		if found && standsApart && (known.sure[base] || known.likely[base]) {
			return base, unit, true
		}
	}
	if key == "seconds" || key == "minutes" || key == "秒" {
		return "time", key, true
	}
	return "", "", false
}

func (h heading) is(words ...string) bool { return slices.Contains(words, fold(h.text)) }

func (h heading) surely(f field) bool {
	return slices.ContainsFunc(h.keys, func(key string) bool { return vocabulary[f].sure[key] })
}

func (h heading) probably(f field) bool {
	return slices.ContainsFunc(h.keys, func(key string) bool {
		return vocabulary[f].likely[key] ||
			slices.ContainsFunc(vocabulary[f].endings, func(end string) bool { return strings.HasSuffix(key, end) })
	})
}

func (h heading) possibly(f field) bool {
	return slices.ContainsFunc(h.keys, func(key string) bool { return vocabulary[f].lastResort[key] })
}
