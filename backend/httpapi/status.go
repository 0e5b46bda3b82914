package httpapi

import (
	"slices"
	"time"

	"ladder/backend"
)

// now is the server's time as replies give it, so that a page need not trust its device's clock.
func (a *api) now() time.Time { return backend.MillisOf(a.options.Clock()).Time() }

func (a *api) health(*request) (any, error) {
	return map[string]string{"status": "ok"}, nil
}

func (a *api) readiness(r *request) (any, error) {
	if a.services.Followers != nil {
		if err := a.services.Followers.Ready(r.ctx); err != nil {
			return nil, err
		}
	}
	return a.health(r)
}

func (a *api) capabilities(*request) (any, error) {
	return map[string]any{
		"stage":           a.options.Stage,
		"capabilities":    a.services.Names,
		"signup":          a.options.SignUp && slices.Contains(a.services.Names, backend.CanKnowUsers),
		"company_sign_in": a.has(backend.CanSignIn),
		"now":             a.now(),
	}, nil
}

func (a *api) internals(r *request) (any, error) {
	return a.services.Internals(r.ctx), nil
}

func (a *api) performance(*request) (any, error) {
	return a.services.Metrics.Performance(), nil
}

func (a *api) prometheus(r *request) (any, error) {
	a.services.Metrics.ServeHTTP(r.echo.Response(), r.echo.Request())
	return nil, nil
}
