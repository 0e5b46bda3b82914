package backend

import (
	"errors"
	"fmt"
	"strings"
)

// Kind is the class of an Error. The HTTP layer maps each to one status.
type Kind int

// The kinds of error.
const (
	Invalid Kind = iota
	Unauthorized
	Forbidden
	NotFound
	Conflict
	TooLarge
	Unavailable
)

// Text is a message in both of the languages that the pages speak.
type Text struct{ English, Chinese string }

// In returns the message for a language tag or an Accept-Language header.
func (t Text) In(language string) string {
	if strings.HasPrefix(language, "zh") {
		return t.Chinese
	}
	return t.English
}

// Error is a failure that may be shown to the caller. Errors with one code match under errors.Is.
type Error struct {
	Kind  Kind
	Code  string
	Text  Text
	Field string
	Line  int      // of a sheet; 0 elsewhere
	Rows  []*Error // the bad rows of a sheet
	cause error
}

// Define adds an error to a catalogue. Its messages may hold fmt verbs, which With fills in.
func Define(kind Kind, code, english, chinese string) *Error {
	return &Error{Kind: kind, Code: code, Text: Text{english, chinese}}
}

// With fills in the messages. An argument that is a Text goes in in the matching language.
func (e *Error) With(args ...any) *Error {
	english, chinese := make([]any, len(args)), make([]any, len(args))
	for i, arg := range args {
		english[i], chinese[i] = arg, arg
		if text, ok := arg.(Text); ok {
			english[i], chinese[i] = text.English, text.Chinese
		}
	}
	filled := *e
	filled.Text = Text{fmt.Sprintf(e.Text.English, english...), fmt.Sprintf(e.Text.Chinese, chinese...)}
	return &filled
}

// On blames a field. The field's label is the messages' first argument.
func (e *Error) On(field string, args ...any) *Error {
	label := Text{field, field}
	if chinese, ok := chineseLabels[field]; ok {
		label.Chinese = chinese
	}
	blamed := e.With(append([]any{label}, args...)...)
	blamed.Field = field
	return blamed
}

// At places the error on a line of a sheet.
func (e *Error) At(line int) *Error {
	placed := *e
	placed.Line = line
	return &placed
}

// In places the error on one item of a list in a request.
func (e *Error) In(list string, index int) *Error {
	placed, item := *e, fmt.Sprintf("%s[%d]", list, index)
	placed.Text = Text{item + ": " + e.Text.English, item + "：" + e.Text.Chinese}
	placed.Field = strings.TrimSuffix(item+"."+e.Field, ".")
	return &placed
}

// Because attaches a cause, which reaches the log but never the caller.
func (e *Error) Because(cause error) *Error {
	if same, ok := errors.AsType[*Error](cause); ok && same.Text == e.Text {
		cause = same.cause // or the log would say it twice
	}
	caused := *e
	caused.cause = cause
	return &caused
}

func (e *Error) Error() string {
	if e.cause != nil {
		return e.Text.English + ": " + e.cause.Error()
	}
	return e.Text.English
}

func (e *Error) Unwrap() error { return e.cause }

// Is reports whether target has the same code.
func (e *Error) Is(target error) bool {
	other, ok := target.(*Error)
	return ok && other.Code == e.Code
}

var chineseLabels = map[string]string{
	"name":         "姓名",
	"department":   "部门",
	"departments":  "部门",
	"score":        "分数",
	"time_spent":   "用时",
	"submitted_at": "提交时间",
	"game_name":    "标题",
	"description":  "说明",
	"max_attempts": "次数上限",
	"opens_at":     "开始时间",
	"closes_at":    "截止时间",
	"prizes":       "获奖名额",
	"score_type":   "计分方式",
	"order":        "排序方式",
	"decimals":     "小数位数",
	"timing":       "是否填写用时",
	"timezone":     "时区",
	"min_score":    "最低分",
	"max_score":    "最高分",
}
