package httpapi

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"ladder/backend"
)

// mismatch defines an error that only a program can make. A page that meets one is older or newer than the server.
func mismatch(kind backend.Kind, code, english, chinese string) *backend.Error {
	return backend.Define(kind, code, english, chinese).
		Plainly("this page and the server do not match; reload the page", "页面与服务器不匹配，请刷新页面")
}

var (
	errNoRoute = mismatch(backend.NotFound, "not_found",
		"there is no such endpoint", "没有这个接口")
	errWrongMethod = mismatch(backend.NotFound, "method_not_allowed",
		"this endpoint does not take that method", "该接口不支持此请求方法")
	errLaterStage = backend.Define(backend.NotFound, "later_stage",
		"this arrives with stage %s; the server is running stage %s", "该功能从 %s 阶段开始提供，当前运行的是 %s").
		Plainly("this server does not offer that", "此服务器不提供该功能")
	errBadJSON = mismatch(backend.Invalid, "invalid_json",
		"the body must be one JSON object in UTF-8: %s", "请求体必须是一个 UTF-8 编码的 JSON 对象：%s")
	errUnknownField = mismatch(backend.Invalid, "unknown_field",
		"%s is not a field of this request", "此请求没有 %s 字段")
	errBodyTooLarge = backend.Define(backend.TooLarge, "too_large",
		"the body must be at most %s", "内容不能超过 %s").
		Plainly("that is too much to send; the limit is %[1]s", "内容过大，不能超过 %[1]s")
	errBodyCutOff = backend.Define(backend.Invalid, "incomplete_body",
		"the body did not arrive whole", "内容没有完整送达").
		Plainly("the connection broke while sending; try again", "发送时连接中断，请重试")
	errPrivateGame = backend.Define(backend.Unauthorized, "private_game",
		"this game is private; it needs a credential for it in the Authorization header", "该游戏不公开，需要它的凭证").
		Plainly("this leaderboard is private; sign in, or open the link that you were given", "该排行榜不公开；请登录，或打开发给你的链接")
	errNotAMember = backend.Define(backend.Forbidden, "private_game",
		"this game is private, and this credential is not for it", "该游戏不公开，此凭证不适用于它").
		Plainly("this leaderboard is private, and you have not been let in", "该排行榜不公开，你没有查看权限")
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
	backend.Limited:      http.StatusTooManyRequests,
}

type errorBody struct {
	Code     string      `json:"code"`
	Message  string      `json:"message"`
	Field    string      `json:"field,omitempty"`
	Line     int         `json:"line,omitempty"`
	Wording  phrase      `json:"wording"`
	Labelled phrase      `json:"labelled,omitzero"`
	Rows     []errorBody `json:"rows,omitempty"`
	Reading  any         `json:"reading,omitempty"`
}

// phrase has both languages, so that a page can switch between them without asking again.
type phrase struct {
	English string `json:"en"`
	Chinese string `json:"zh"`
}

func bodyOf(err *backend.Error, language string) errorBody {
	body := errorBody{
		Code: err.Code, Message: err.Text.In(language), Field: err.Field, Line: err.Line, Reading: err.Reading,
		Wording: phrase(err.Wording()), Labelled: phrase(err.Labelled()),
	}
	for _, row := range err.Rows {
		body.Rows = append(body.Rows, bodyOf(row, language))
	}
	return body
}

// outageLog keeps an outage from writing a line for every request.
var outageLog = rate.Sometimes{Interval: time.Second}

func (a *api) replyWithError(err error, c echo.Context) {
	known, status := classify(err)
	a.failures.note(c, known)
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
	case http.StatusTooManyRequests:
		setRetryAfter(c, known)
	case http.StatusUnauthorized:
		header.Set(echo.HeaderWWWAuthenticate, "Bearer")
	}
	_ = reply(c, status, map[string]errorBody{"error": bodyOf(known, languageOf(c))})
}

func setRetryAfter(c echo.Context, refusal *backend.Error) {
	c.Response().Header().Set(echo.HeaderRetryAfter, strconv.Itoa(max(1, int(refusal.RetryAfter.Seconds()))))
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
