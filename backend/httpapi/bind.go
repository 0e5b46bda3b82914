package httpapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// bodyLimit is a size with the words for it.
type bodyLimit struct {
	bytes int64
	words string
}

var (
	smallBody = bodyLimit{64 << 10, "64 KiB"}
	batchBody = bodyLimit{1 << 20, "1 MiB"}
	sheetBody = bodyLimit{100_000_000, "100 MB"}
)

const (
	maxPageSize = 1000
	maxOffset   = 1<<31 - 1
)

func readBody(c echo.Context, limit bodyLimit) ([]byte, error) {
	request := c.Request()
	if request.ContentLength > limit.bytes {
		return nil, errBodyTooLarge.With(limit.words)
	}
	body, err := io.ReadAll(http.MaxBytesReader(c.Response().Writer, request.Body, limit.bytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, errBodyTooLarge.With(limit.words)
	} else if err != nil {
		return nil, errBodyCutOff
	}
	return body, nil
}

// bind reads a JSON object strictly: a misspelt field must not pass for an absent one.
func bind(c echo.Context, limit bodyLimit, target any) error {
	body, err := readBody(c, limit)
	if err != nil {
		return err
	}
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF")))
	if !utf8.Valid(body) {
		return errBadJSON.With("it is not UTF-8")
	}
	if !bytes.HasPrefix(body, []byte("{")) {
		return errBadJSON.With("it does not start with {")
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(target); err != nil {
		return explain(err)
	}
	if decoder.InputOffset() != int64(len(body)) {
		return errBadJSON.With("something follows the object")
	}
	return nil
}

func explain(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return backend.ErrBadValue.On(wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:], describe(wrong.Type))
	}
	if field, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return errUnknownField.On(strings.Trim(field, `"`))
	}
	return errBadJSON.With(err.Error())
}

func describe(t reflect.Type) backend.Text {
	switch t.Kind() {
	case reflect.String:
		return backend.Text{English: "a string", Chinese: "字符串"}
	case reflect.Bool:
		return backend.Text{English: "true or false", Chinese: " true 或 false"}
	case reflect.Slice:
		return backend.Text{English: "a list", Chinese: "数组"}
	case reflect.Struct:
		return backend.Text{English: "an object", Chinese: "对象"}
	case reflect.Float64:
		return backend.Text{English: "a number", Chinese: "数字"}
	default:
		return backend.Text{English: "a whole number", Chinese: "整数"}
	}
}

// verbatim is a JSON value's own text, or empty for null, so that no digit of a number is lost.
type verbatim string

func (v *verbatim) UnmarshalJSON(data []byte) error {
	if string(data) != "null" {
		*v = verbatim(data)
	}
	return nil
}

func pathParam(c echo.Context, name string) string {
	value, _ := url.PathUnescape(c.Param(name)) // the server has refused a path that does not unescape
	return value
}

// gameParam returns the game in the path. An id that no game can have is not worth a look-up.
func gameParam(c echo.Context) string {
	if id := c.Param("game"); ranking.IsGameID(id) {
		return id
	}
	return "-unknown game-"
}

// query reads a request's parameters, and keeps the first thing that was wrong with them.
type query struct {
	url.Values
	err error
}

func queryOf(c echo.Context) *query {
	values, err := url.ParseQuery(c.Request().URL.RawQuery)
	if err != nil {
		return &query{values, backend.ErrBadValue.On("query", backend.Text{English: "URL-encoded", Chinese: "经过 URL 编码的"})}
	}
	return &query{Values: values}
}

func (q *query) fail(problem *backend.Error) {
	if q.err == nil && problem != nil {
		q.err = problem
	}
}

func (q *query) number(name string, fallback, low, high int) int {
	if q.Get(name) == "" {
		return fallback
	}
	n, problem := ranking.ParseFixed(name, q.Get(name), 0, int64(low), int64(high))
	q.fail(problem)
	return int(n)
}

// flag takes a bare name for true, so that `?dry_run` never does the real thing.
func (q *query) flag(name string) bool {
	if q.Get(name) == "" {
		return q.Has(name)
	}
	on, err := strconv.ParseBool(q.Get(name))
	if err != nil {
		q.fail(backend.ErrNotOneOf.On(name, "[true false]", q.Get(name)))
	}
	return on
}

func (q *query) page() boards.Page {
	return boards.Page{Size: q.number("top", 50, 1, maxPageSize), Offset: q.number("offset", 0, 0, maxOffset)}
}

// board reads which one of a game's boards a request is about. A date alone is refused, as it would
// get the all-time board and not that day's.
func (q *query) board(c echo.Context) boards.View {
	view := q.view(c)
	if view.Date != "" && view.Dimension == "" {
		q.fail(errDateAlone.On("date"))
	}
	return view
}

// view is board for a request that may be about every dimension at once.
func (q *query) view(c echo.Context) boards.View {
	view := boards.View{GameID: gameParam(c), Dimension: calendar.Dimension(q.Get("dimension")), Date: q.Get("date")}
	if region := cmp.Or(pathParam(c, "region"), q.Get("region")); region != "" {
		view.Group = backend.Group{Kind: backend.Region, Name: region}
	}
	return view
}
