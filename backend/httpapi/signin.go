package httpapi

import (
	"cmp"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"ladder/backend/limits"
	"ladder/backend/signin"
)

// These two are pages that a browser goes to, and not part of the API: they take no credential, answer with
// redirects and HTML, and must put up with whatever parameters a provider adds.
const (
	signInPath   = "/auth/sign-in"
	callbackPath = "/auth/callback"
)

// No cookie is a credential, so no request of the API depends on one. static/lib/staff.js knows the last two.
const (
	// ticketCookie, with an attempt's state after it, holds that attempt. Each tab thus has its own.
	ticketCookie = "ladder_sign_in_"
	// arrivalCookie, with the state after it, shows the page that the token in its address is from this browser's own
	// sign-in. Otherwise a link could sign its reader in as whoever had sent it.
	arrivalCookie = "ladder_arrival_"
	// signedOutCookie is set by the page, so that the provider does not sign the next person in as the last.
	signedOutCookie = "ladder_signed_out"

	maxTickets     = 5
	arrivalSeconds = 120
)

// providerCallBytes is roughly what a connection to the provider takes.
const providerCallBytes = 32 << 10

func (a *api) mountSignIn(e *echo.Echo) {
	e.GET(signInPath, a.signInStep(a.beginSignIn))
	e.GET(callbackPath, a.signInStep(a.finishSignIn))
}

// signInStep adapts a handler that returns where the browser goes next. With an error, that is the page to go back to.
func (a *api) signInStep(step func(echo.Context) (string, error)) echo.HandlerFunc {
	sparingly := rate.Sometimes{First: 20, Interval: time.Second} // or strangers could fill the log
	return func(c echo.Context) error {
		c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
		c.Response().Header().Set(echo.HeaderReferrerPolicy, "no-referrer")
		if a.services.SignIn == nil {
			return showSignInFailure(c, signin.ErrOff, "/")
		}
		next, err := a.stepWithinLimits(c, step)
		if signin.IsUnproven(err) {
			a.failures.noteInvalid(c)
		}
		if err != nil {
			sparingly.Do(func() { slog.Warn("a sign-in failed", "error", err) })
			return showSignInFailure(c, err, next)
		}
		return c.Redirect(http.StatusSeeOther, next)
	}
}

// stepWithinLimits counts a step as a write from its address. Each may call the provider and wait for it, so a flood
// would otherwise be passed on to the provider, and pile up here while that is slow.
func (a *api) stepWithinLimits(c echo.Context, step func(echo.Context) (string, error)) (string, error) {
	if a.services.Limits == nil {
		return step(c)
	}
	address := limits.AddressOf(c.RealIP())
	if _, err := a.services.Limits.Admit(address, ""); err != nil {
		return "/", err
	}
	release, err := a.services.Limits.Hold(limits.PartyOf(address, ""), providerCallBytes)
	if err != nil {
		return "/", err
	}
	defer release()
	return step(c)
}

func (a *api) beginSignIn(c echo.Context) (string, error) {
	returnTo := cmp.Or(c.QueryParam("return_to"), "/")
	if !signin.IsLocalPath(returnTo) {
		return "/", signin.ErrForeignReturn
	}
	origin := a.originOf(c)
	// The ticket must be set for the host that the provider sends the browser back to. A proxy may hide that the
	// browser is there already, so it is moved only once.
	if origin != requestOrigin(c) && !c.QueryParams().Has("moved") {
		return origin + signInLink(returnTo) + "&moved", nil
	}
	_, err := c.Cookie(signedOutCookie)
	hasSignedOut := err == nil
	start, err := a.services.SignIn.Begin(c.Request().Context(), signin.Request{
		Callback: origin + callbackPath, ReturnTo: returnTo, AskAgain: hasSignedOut,
	})
	if err != nil {
		return returnTo, err
	}
	a.dropOldTickets(c)
	a.setTicket(c, ticketCookie+start.State, start.Ticket, int(signin.AttemptLifetime.Seconds()))
	return start.URL, nil
}

func (a *api) finishSignIn(c echo.Context) (string, error) {
	state := c.QueryParam("state")
	ticket, err := c.Cookie(ticketCookie + state)
	if err != nil {
		return "/", signin.ErrUnknownAttempt
	}
	a.setTicket(c, ticket.Name, "", -1)
	attempt, err := a.services.SignIn.Resume(ticket.Value, state)
	if err != nil {
		return "/", err
	}
	signedIn, err := a.services.SignIn.Finish(c.Request().Context(), attempt, c.QueryParams())
	if err != nil {
		return attempt.ReturnTo, err
	}
	c.SetCookie(&http.Cookie{
		Name: arrivalCookie + state, Value: "1", Path: "/", MaxAge: arrivalSeconds,
		Secure: a.isSecure(c), SameSite: http.SameSiteLaxMode,
	})
	return a.arrivalLink(attempt, signedIn), nil
}

// arrivalLink has the token in its fragment, which no server or proxy sees. It gives the lifetime in seconds, since
// the device's clock may be wrong.
func (a *api) arrivalLink(attempt signin.Attempt, signedIn signin.SignedIn) string {
	page, ownFragment, _ := strings.Cut(attempt.ReturnTo, "#")
	lifetime := signedIn.Token.ExpiresAt.Sub(a.options.Clock())
	details := url.Values{
		"state": {attempt.State}, "hash": {ownFragment}, "expires_in": {strconv.Itoa(int(lifetime.Seconds()))},
		"user_id": {signedIn.Person.UserID}, "name": {signedIn.Person.Name}, "department": {signedIn.Person.Department},
		"role": {string(signedIn.Person.Role)},
	}
	return page + "#staff=" + signedIn.Token.Token + "&" + details.Encode()
}

func signInLink(returnTo string) string {
	return signInPath + "?return_to=" + url.QueryEscape(returnTo)
}

// originOf returns where people sign in. A forged Host gains nothing, as a provider answers only to registered URLs.
func (a *api) originOf(c echo.Context) string { return cmp.Or(a.options.PublicURL, requestOrigin(c)) }

func requestOrigin(c echo.Context) string {
	if c.Scheme() == "https" {
		return "https://" + c.Request().Host
	}
	return "http://" + c.Request().Host
}

func (a *api) isSecure(c echo.Context) bool { return strings.HasPrefix(a.originOf(c), "https://") }

// setTicket deletes the cookie if seconds is negative. It is Lax, because the browser comes back from another site.
func (a *api) setTicket(c echo.Context, name, ticket string, seconds int) {
	c.SetCookie(&http.Cookie{
		Name: name, Value: ticket, Path: "/auth/", MaxAge: seconds,
		HttpOnly: true, Secure: a.isSecure(c), SameSite: http.SameSiteLaxMode,
	})
}

// dropOldTickets makes room for one more, or abandoned attempts would add up to a header that a proxy refuses.
// Browsers list the oldest cookie first.
func (a *api) dropOldTickets(c echo.Context) {
	tickets := slices.DeleteFunc(c.Cookies(), func(cookie *http.Cookie) bool { return !strings.HasPrefix(cookie.Name, ticketCookie) })
	for _, old := range tickets[:max(0, len(tickets)+1-maxTickets)] {
		a.setTicket(c, old.Name, "", -1)
	}
}
