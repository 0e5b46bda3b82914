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
	lastResort   map[string]bool // when nothing else says who a row is about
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
		label:      backend.Text{English: "user_id", Chinese: "用户ID"},
		sure:       wordSet("userid uid playerid 用户id 玩家id 选手id 用户编号"),
		lastResort: wordSet("employeeid staffid studentid 工号 员工编号 学号"),
	},
	fieldDepartment: {
		label: backend.Text{English: "department", Chinese: "部门"},
		sure:  wordSet("department dept departmentname 部门 部門 部门名称 所在部门 所属部门"),
		likely: wordSet(`team division group organisation organization school university class
			单位 所在单位 所属单位 科室 团队 队伍 小组 组别 班级 学校 学院 院系`),
		endings: []string{"部门"},
	},
	fieldScore: {
		label: backend.Text{English: "score", Chinese: "分数"},
		sure: wordSet(`score scores points pts marks totalscore totalpoints finalscore
			分数 分數 得分 成绩 成績 总分 總分 积分 总成绩 总得分 最终得分 最终成绩`),
		likely:  wordSet("total result mark point bestscore highscore 分值 最高分"),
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

var fieldsFor = map[purpose][]field{
	scores: {fieldName, fieldUserID, fieldDepartment, fieldScore, fieldTimeSpent, fieldSubmittedAt},
	roster: {fieldName, fieldUserID, fieldDepartment, fieldLink},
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

const absent = -1

// header says where each field is in a table's rows.
type header struct {
	line     int
	width    int
	headings []heading
	column   [fieldCount]int // or absent
	known    int             // how many fields have a column
	clash    *backend.Error  // set when it is not clear which column holds a field
}

func parseHeader(row record, want purpose) *header {
	parsed := &header{line: row.line, width: len(row.cells), headings: make([]heading, len(row.cells))}
	for i, cell := range row.cells {
		if cell != "" && len(cell) <= maxHeadingBytes {
			parsed.headings[i] = parseHeading(cell)
		}
	}
	for f := range parsed.column {
		parsed.column[f] = absent
	}
	for _, f := range fieldsFor[want] {
		parsed.assign(f, heading.surely)
	}
	parsed.assign(fieldName, heading.probably)
	for _, f := range []field{fieldName, fieldUserID} {
		if !parsed.has(fieldName) && !parsed.has(fieldUserID) {
			parsed.assign(f, heading.possibly)
		}
	}
	for _, f := range fieldsFor[want] {
		parsed.assign(f, heading.probably)
	}
	date, clock := parsed.heading(fieldSubmittedAt), parsed.heading(fieldTimeSpent)
	if date.is("date", "日期") && clock.is("time", "时间") {
		parsed.clash = errTimeOfDay.With(quoted(date.text), quoted(clock.text)).At(row.line)
	}
	return parsed
}

const maxHeadingBytes = 200

// assign gives a field that has no column yet the free one that matches.
func (h *header) assign(f field, matches func(heading, field) bool) {
	if h.has(f) {
		return
	}
	for i, candidate := range h.headings {
		if slices.Contains(h.column[:], i) || !matches(candidate, f) {
			continue
		}
		if h.has(f) {
			h.clash = errTwoColumns.On(f.String(), quoted(h.heading(f).text), quoted(candidate.text)).At(h.line)
			return
		}
		h.column[f] = i
		h.known++
	}
}

func (h *header) has(f field) bool { return h.column[f] != absent }

func (h *header) heading(f field) heading {
	if !h.has(f) {
		return heading{}
	}
	return h.headings[h.column[f]]
}

// hasWho reports whether some column says who a row is about. A roster needs names.
func (h *header) hasWho(want purpose) bool {
	return h.has(fieldName) || want == scores && h.has(fieldUserID)
}

// pick takes the cells of the known columns from a row.
func (h *header) pick(cells []string) (picked [fieldCount]string) {
	for f, column := range h.column {
		if column != absent && column < len(cells) {
			picked[f] = cells[column]
		}
	}
	return picked
}

// maxTitleRows is how many rows that are not blank may come before the header.
const maxTitleRows = 50

// findHeader returns the first complete header among a sheet's top rows, or else the closest thing to
// one, which is nil if no cell names a known column.
func findHeader(top []record, want purpose) *header {
	var closest *header
	for _, row := range top {
		candidate := parseHeader(row, want)
		if candidate.complete(want) {
			return candidate
		}
		if candidate.beats(closest, want) {
			closest = candidate
		}
	}
	return closest
}

// beats ranks attempts at a header: a complete one first, then the one with the most known columns.
func (h *header) beats(other *header, want purpose) bool {
	if h == nil || other == nil {
		return h != nil && h.known > 0
	}
	if h.complete(want) != other.complete(want) {
		return h.complete(want)
	}
	return h.known > other.known
}

func (h *header) complete(want purpose) bool {
	return h != nil && h.hasWho(want) && (want == roster || h.has(fieldScore))
}

var exampleHeaders = map[purpose]backend.Text{
	scores: {English: "Name, Department, Score, Time spent", Chinese: "姓名、部门、分数、用时"},
	roster: {English: "name, department", Chinese: "姓名、部门"},
}

// check says why the result of findHeader cannot be used.
func (h *header) check(want purpose) error {
	if h == nil {
		return errNoHeader.With(exampleHeaders[want])
	}
	if !h.complete(want) {
		missing := fieldName
		if h.hasWho(want) {
			missing = fieldScore
		}
		var found []string
		for _, heading := range h.headings {
			if !isBlank(heading.text) && len(found) < 20 {
				found = append(found, quoted(heading.text))
			}
		}
		return errMissingColumn.On(missing.String(), h.line, strings.Join(found, ", ")).At(h.line)
	}
	if h.clash != nil {
		return h.clash
	}
	return nil
}
