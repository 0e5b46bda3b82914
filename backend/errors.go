package backend

import (
	"errors"
	"fmt"
	"strings"
	"time"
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
	Limited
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
// Its Text is for developers. What a page says instead comes from Wording and Labelled.
type Error struct {
	Kind  Kind
	Code  string
	Text  Text
	Field string
	Line  int      // of a sheet; 0 elsewhere
	Rows  []*Error // the bad rows of a sheet
	// Reading says how a sheet was read, so that the caller can see what to choose otherwise.
	Reading any
	// RetryAfter is how long the caller of a Limited request should wait.
	RetryAfter time.Duration
	cause      error

	plain Text  // the format of the wording for people
	args  []any // of that format
}

// Define adds an error to a catalogue. Its messages may hold fmt verbs, which With fills in.
// People read the same words, unless Plainly gives others.
func Define(kind Kind, code, english, chinese string) *Error {
	text := Text{english, chinese}
	return &Error{Kind: kind, Code: code, Text: text, plain: text}
}

// With fills in the messages. An argument that is a Text goes in in the matching language.
func (e *Error) With(args ...any) *Error {
	filled := *e
	filled.Text = e.Text.fill(args, fieldName.inMessage)
	filled.args = args
	return &filled
}

// On blames a field. The field is the messages' first argument.
func (e *Error) On(field string, args ...any) *Error {
	blamed := e.With(append([]any{fieldName(field)}, args...)...)
	blamed.Field = field
	return blamed
}

// At places the error on a line of a sheet.
func (e *Error) At(line int) *Error {
	placed := *e
	placed.Line = line
	return &placed
}

// After says how long to wait before the next try.
func (e *Error) After(wait time.Duration) *Error {
	timed := *e
	timed.RetryAfter = wait
	return &timed
}

// In places the error on one item of a list in a request.
func (e *Error) In(list string, index int) *Error {
	placed, item := *e, fmt.Sprintf("%s[%d]", list, index)
	placed.Text = Text{item + ": " + e.Text.English, item + "：" + e.Text.Chinese}
	placed.Field = strings.TrimSuffix(item+"."+e.Field, ".")
	placed.plain = Text{"%s, item %d: %s", "%s第 %d 项：%s"}
	placed.args = []any{fieldName(list), index + 1, e.plain.fill(e.args, fieldName.noun)}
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
