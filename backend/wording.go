package backend

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Plainly gives an error other words for people, where its message speaks of the API. They take the
// message's arguments by number, as in %[2]d, so that they can leave some out.
func (e *Error) Plainly(english, chinese string) *Error {
	reworded := *e
	reworded.plain = Text{english, chinese}
	return &reworded
}

// Wording returns the error as a sentence for people.
func (e *Error) Wording() Text {
	return e.plain.fill(e.args, fieldName.noun).sentence()
}

// Labelled is Wording with {label} where it names the field, for a form to put its own label in.
// It is empty if the sentence names no field.
func (e *Error) Labelled() Text {
	place := func(fieldName) Text { return Text{"“{label}”", "“{label}”"} }
	labelled := e.plain.fill(e.args, place).sentence()
	if labelled == e.Wording() {
		return Text{}
	}
	return labelled
}

// fill formats the arguments in each language. The caller chooses what a field is called.
func (t Text) fill(args []any, call func(fieldName) Text) Text {
	if !strings.Contains(t.English, "%") {
		return t
	}
	english, chinese := make([]any, len(args)), make([]any, len(args))
	for i, arg := range args {
		if field, ok := arg.(fieldName); ok {
			arg = call(field)
		}
		english[i], chinese[i] = arg, arg
		if text, ok := arg.(Text); ok {
			english[i], chinese[i] = text.English, text.Chinese
		}
	}
	return Text{fmt.Sprintf(t.English, english...), fmt.Sprintf(t.Chinese, chinese...)}
}

// sentence adds a capital and a full stop where they are missing.
func (t Text) sentence() Text {
	english := t.English
	if english != "" && 'a' <= english[0] && english[0] <= 'z' {
		english = strings.ToUpper(english[:1]) + english[1:]
	}
	return Text{strings.TrimSuffix(english, ".") + ".", strings.TrimSuffix(t.Chinese, "。") + "。"}
}

// List joins names for a message.
func List[T ~string](names ...T) Text {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	return Text{strings.Join(words, ", "), strings.Join(words, "、")}
}

// farLimit is where a limit stops being a rule that someone chose, and is only what can be stored.
const farLimit = 1e6

// OutOfRange refuses a number. Of a range with a far limit, people hear only of the end that they passed.
func OutOfRange(field string, low, high, given any) *Error {
	err := ErrOutOfRange.On(field, low, high, fmt.Sprint(given))
	switch {
	case math.Abs(roughly(low)) < farLimit && math.Abs(roughly(high)) < farLimit:
		return err
	case roughly(given) <= roughly(low):
		return err.Plainly("%[1]s must be at least "+withCommas(low), "%[1]s不能小于 "+withCommas(low))
	default:
		return err.Plainly("%[1]s must be at most "+withCommas(high), "%[1]s不能大于 "+withCommas(high))
	}
}

func roughly(number any) float64 {
	value, _ := strconv.ParseFloat(fmt.Sprint(number), 64) // infinite if it is too large
	return value
}

var lastThousand = regexp.MustCompile(`^(-?\d+)(\d{3})`)

func withCommas(number any) string {
	text := fmt.Sprint(number)
	for lastThousand.MatchString(text) {
		text = lastThousand.ReplaceAllString(text, "$1,$2")
	}
	return text
}

// fieldName is an argument that developers and people know by different names.
type fieldName string

func (f fieldName) inMessage() Text {
	if noun, ok := nouns[f]; ok {
		return Text{string(f), noun.Chinese}
	}
	return Text{string(f), string(f)}
}

func (f fieldName) noun() Text {
	if noun, ok := nouns[f]; ok {
		return noun
	}
	return Text{"the value", "所填内容"}
}

// nouns are what people call a field where no form gives it a label, as in a row of a sheet.
var nouns = map[fieldName]Text{
	"user_id":                 {"user ID", "用户ID"},
	"name":                    {"name", "姓名"},
	"department":              {"department", "部门"},
	"departments":             {"departments", "部门"},
	"role":                    {"role", "角色"},
	"visibility":              {"visibility", "可见范围"},
	"games":                   {"games", "游戏"},
	"prefix":                  {"the prefix", "前缀"},
	"team":                    {"team", "队伍"},
	"part":                    {"part", "分项"},
	"parts":                   {"parts", "分项"},
	"score_format":            {"the kind of score", "成绩格式"},
	"blocked_names":           {"blocked names", "禁用的名字"},
	"accent":                  {"the accent colour", "主题色"},
	"merge_into":              {"the player to merge into", "并入的选手"},
	"group_score.by":          {"the way groups are scored", "团体计分方式"},
	"group_score.count":       {"the number of members who count", "计分人数"},
	"group_score.min_members": {"the least number of members", "最少人数"},
	"region_id":               {"region", "地区"},
	"recovery_code":           {"the recovery code", "恢复码"},
	"score":                   {"score", "分数"},
	"time_spent":              {"time spent", "用时"},
	"submitted_at":            {"time of submission", "提交时间"},
	"status":                  {"status", "状态"},
	"hidden":                  {"hidden mark", "隐藏标记"},
	"banned":                  {"ban", "封禁"},
	"metadata":                {"metadata", "附加数据"},
	"mode":                    {"whether to add or to replace", "导入方式"},
	"roster":                  {"the roster", "名单"},
	"game_name":               {"title", "标题"},
	"description":             {"description", "说明"},
	"max_attempts":            {"the number of attempts", "次数上限"},
	"opens_at":                {"the opening time", "开始时间"},
	"closes_at":               {"the closing time", "截止时间"},
	"prizes":                  {"the number of prizes", "获奖名额"},
	"score_type":              {"the way of scoring", "计分方式"},
	"order":                   {"the order", "排序方式"},
	"decimals":                {"the number of decimal places", "小数位数"},
	"timing":                  {"the rule on times", "是否填写用时"},
	"timezone":                {"the time zone", "时区"},
	"day_starts_at":           {"the start of the day", "每日开始时刻"},
	"week_starts_on":          {"the first day of the week", "每周的第一天"},
	"season":                  {"the schedule of seasons", "赛季安排"},
	"season.starts_at":        {"the start of the first season", "第一个赛季的开始时间"},
	"season.every":            {"the length of a season", "赛季时长"},
	"tiers":                   {"tiers", "段位"},
	"min_score":               {"the lowest score", "最低分"},
	"max_score":               {"the highest score", "最高分"},
	"note":                    {"the note", "备注"},

	// A change of decimals can spoil these, on a form that does not show them.
	"anticheat.min_score": {"the lowest plausible score", "合理分数下限"},
	"anticheat.max_score": {"the highest plausible score", "合理分数上限"},
}
