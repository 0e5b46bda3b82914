package httpapi

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"ladder/backend"
)

var (
	errNoRoute = backend.Define(backend.NotFound, "not_found",
		"there is no such endpoint", "没有这个接口")
	errWrongMethod = backend.Define(backend.NotFound, "method_not_allowed",
		"this endpoint does not take that method", "该接口不支持此请求方法")
	errLaterStage = backend.Define(backend.NotFound, "later_stage",
		"this arrives with stage %s; the server is running stage %s", "该功能从 %s 阶段开始提供，当前运行的是 %s")
	errBadJSON = backend.Define(backend.Invalid, "invalid_json",
		"the body must be one JSON object in UTF-8: %s", "请求体必须是一个 UTF-8 编码的 JSON 对象：%s")
	errUnknownField = backend.Define(backend.Invalid, "unknown_field",
		"%s is not a field of this request", "此请求没有 %s 字段")
	errBodyTooLarge = backend.Define(backend.TooLarge, "too_large",
		"the body must be at most %s", "内容不能超过 %s")
	errBodyCutOff = backend.Define(backend.Invalid, "incomplete_body",
		"the body did not arrive whole", "内容没有完整送达")
	errInternal = backend.Define(backend.Unavailable, "internal",
		"something went wrong inside the server; its log has the cause", "服务器内部出错，原因见服务器日志")
)

var statuses = map[backend.Kind]int{
	backend.Invalid:      http.StatusBadRequest,
	backend.Unauthorized: http.StatusUnauthorized,
	backend.Forbidden:    http.StatusForbidden,
	backend.NotFound:     http.StatusNotFound,
	backend.Conflict:     http.StatusConflict,
	backend.TooLarge:     http.StatusRequestEntityTooLarge,
	backend.Unavailable:  http.StatusServiceUnavailable,
}

type errorBody struct {
	Code    string      `json:"code"`
	Message string      `json:"message"`
	Field   string      `json:"field,omitempty"`
	Line    int         `json:"line,omitempty"`
	Rows    []errorBody `json:"rows,omitempty"`
}

func bodyOf(err *backend.Error, language string) errorBody {
	body := errorBody{Code: err.Code, Message: err.Text.In(language), Field: err.Field, Line: err.Line}
	for _, row := range err.Rows {
		body.Rows = append(body.Rows, bodyOf(row, language))
	}
	return body
}

// outageLog keeps an outage from writing a line for every request.
var outageLog = rate.Sometimes{Interval: time.Second}

func (a *api) replyWithError(err error, c echo.Context) {
	known, status := classify(err)
	callerLeft := c.Request().Context().Err() != nil
	if status >= http.StatusInternalServerError && !callerLeft {
		a.options.Meters.Unavailable.Add(1)
		if status == http.StatusServiceUnavailable {
			outageLog.Do(func() { slog.Warn("answering 503", "route", c.Path(), "error", err) })
		} else {
			slog.Error("request failed", "route", c.Path(), "error", err)
		}
	}
	if c.Response().Committed {
		panic(http.ErrAbortHandler) // break the connection, so that half a download is not taken for all of it
	}
	header := c.Response().Header()
	header.Del(echo.HeaderContentDisposition)
	header.Del(echo.HeaderContentType)
	switch status {
	case http.StatusServiceUnavailable:
		header.Set(echo.HeaderRetryAfter, "2")
	case http.StatusUnauthorized:
		header.Set(echo.HeaderWWWAuthenticate, "Bearer")
	}
	_ = reply(c, status, map[string]errorBody{"error": bodyOf(known, languageOf(c))})
}

// classify returns what the caller may be told of an error, and its status.
func classify(err error) (*backend.Error, int) {
	if known, ok := errors.AsType[*backend.Error](err); ok {
		return known, statuses[known.Kind]
	}
	switch {
	case errors.Is(err, echo.ErrNotFound):
		return errNoRoute, http.StatusNotFound
	case errors.Is(err, echo.ErrMethodNotAllowed):
		return errWrongMethod, http.StatusMethodNotAllowed
	default:
		return errInternal, http.StatusInternalServerError
	}
}

// panicAsError puts the stack in the error, which replyWithError then logs.
func panicAsError(_ echo.Context, err error, stack []byte) error {
	return fmt.Errorf("panic: %w\n%s", err, stack)
}
