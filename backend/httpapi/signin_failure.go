package httpapi

import (
	"bytes"
	_ "embed" // for the page
	"html/template"
	"net/http"

	"github.com/labstack/echo/v4"

	"ladder/backend"
)

//go:embed signin_failure.html
var signInFailureSource string

var signInFailurePage = template.Must(template.New("").Parse(signInFailureSource))

// showSignInFailure tells a person why they are not signed in. The page needs no script, and has both languages.
func showSignInFailure(c echo.Context, err error, returnTo string) error {
	known, status := classify(err)
	if status == http.StatusServiceUnavailable {
		status = http.StatusFailedDependency // a proxy might replace a 5xx with its own page, or count this instance as down
	}
	if status == http.StatusTooManyRequests {
		setRetryAfter(c, known)
	}
	view := struct {
		Reason      backend.Text
		Retry, Back string
	}{Reason: known.Wording(), Back: returnTo}
	if status != http.StatusNotFound {
		view.Retry = signInLink(returnTo)
	}
	var page bytes.Buffer
	if err := signInFailurePage.Execute(&page, view); err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentSecurityPolicy, policyFor(page.Bytes()))
	return c.HTMLBlob(status, page.Bytes())
}
