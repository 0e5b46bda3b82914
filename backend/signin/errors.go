package signin

import (
	"errors"

	"ladder/backend"
)

// The ways in which a sign-in fails. People read them on a page, and the log has each one's cause.
var (
	ErrOff = backend.Define(backend.NotFound, "sign_in_failed",
		"This server is not set up for work accounts.", "此服务器未启用工作账号登录。")
	ErrForeignReturn = backend.Define(backend.Invalid, "sign_in_failed",
		"The link that you followed does not lead back to a page of this site.", "你打开的链接并不返回本站的页面。")
	ErrUnknownAttempt = backend.Define(backend.Invalid, "sign_in_failed",
		"This sign-in took too long, is already over, or was begun in another browser. Signing in needs cookies.",
		"本次登录已超时、已结束，或是在其他浏览器中发起的。登录需要启用 Cookie。")
	ErrDenied = backend.Define(backend.Forbidden, "sign_in_failed",
		"The sign-in was cancelled, or your company's sign-in service refused it.", "登录已取消，或被公司的登录服务拒绝。")
	ErrBadAnswer = backend.Define(backend.Forbidden, "sign_in_failed",
		"The answer from your company's sign-in service could not be verified. If this happens again, tell your administrator.",
		"无法验证公司登录服务的答复。如再次出现，请联系管理员。")
	ErrNoID = backend.Define(backend.Forbidden, "sign_in_failed",
		"Your work account has no usable “%s”, by which this site tells people apart. Tell your administrator.",
		"你的工作账号没有可用的“%s”，而本站靠它来区分用户。请联系管理员。")
	ErrProviderDown = backend.Define(backend.Unavailable, "sign_in_failed",
		"Your company's sign-in service cannot be reached. Try again in a moment.", "暂时无法连接公司的登录服务，请稍后重试。")
	ErrNotSaved = backend.Define(backend.Unavailable, "sign_in_failed",
		"This server cannot sign you in just now. Try again in a moment.", "服务器暂时无法完成登录，请稍后重试。")
)

// IsUnproven reports whether a sign-in failed because what the browser brought did not hold up, as opposed to an
// outage or a change of mind. It goes by the text, since all of these errors have one code.
func IsUnproven(err error) bool {
	known, ok := errors.AsType[*backend.Error](err)
	return ok && (known.Text == ErrUnknownAttempt.Text || known.Text == ErrBadAnswer.Text)
}
