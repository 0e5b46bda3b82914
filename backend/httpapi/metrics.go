package httpapi

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

func (a *api) metricsRoutes() []Route {
	return []Route{
		admin(http.MethodGet, "/api/admin/performance", a.performance),
		admin(http.MethodGet, "/metrics", a.prometheus),
	}
}

func (a *api) performance(c echo.Context) error {
	return reply(c, http.StatusOK, a.can.Metrics.Performance())
}

func (a *api) prometheus(c echo.Context) error {
	a.can.Metrics.ServeHTTP(c.Response(), c.Request())
	return nil
}
