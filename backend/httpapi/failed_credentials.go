package httpapi

import (
	"log/slog"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"ladder/backend"
	"ladder/backend/recovery"
)

// The log takes this many failed credentials at once, and then one in each interval.
const (
	failureBurst    = 20
	failureInterval = 5 * time.Second
)

// failedCredentials counts the requests that are refused for their credential, and logs some of them.
type failedCredentials struct {
	meters *backend.Meters
	// Each reason has its own allowance, so that a crowd with old tokens does not hide someone who is guessing.
	invalid, expired, forbidden *failureLog
}

type failureLog struct {
	reason   string
	lines    *rate.Limiter
	unlogged atomic.Int64 // since the last line
}

func newFailedCredentials(meters *backend.Meters) *failedCredentials {
	logOf := func(reason string) *failureLog {
		return &failureLog{reason: reason, lines: rate.NewLimiter(rate.Every(failureInterval), failureBurst)}
	}
	return &failedCredentials{meters: meters, invalid: logOf("invalid"), expired: logOf("expired"), forbidden: logOf("forbidden")}
}

// note is told of every refusal. One that had no credential is no failure of one.
func (f *failedCredentials) note(c echo.Context, refusal *backend.Error) {
	_, isInHeader := credentialOf(c.Request())
	isInBody := refusal.Code == recovery.ErrWrongCode.Code
	if !isInHeader && !isInBody {
		return
	}
	switch refusal.Code {
	case backend.ErrUnauthorized.Code, recovery.ErrWrongCode.Code:
		f.noteInvalid(c)
	case backend.ErrTokenExpired.Code:
		f.meters.ExpiredCredentials.Add(1)
		f.expired.write(c)
	case backend.ErrForbidden.Code:
		f.meters.ForbiddenCredentials.Add(1)
		f.forbidden.write(c)
	}
}

func (f *failedCredentials) noteInvalid(c echo.Context) {
	f.meters.InvalidCredentials.Add(1)
	f.invalid.write(c)
}

// write logs none of the caller's own text: the route is its pattern, and the address has been parsed.
func (l *failureLog) write(c echo.Context) {
	if !l.lines.Allow() {
		l.unlogged.Add(1)
		return
	}
	address, _ := netip.ParseAddr(c.RealIP())
	slog.Warn("refused a credential", "reason", l.reason, "method", c.Request().Method, "route", c.Path(),
		"address", address.WithZone("").String(), "unlogged", l.unlogged.Swap(0))
}
