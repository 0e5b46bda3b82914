package httpapi

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

func (a *api) statusRoutes() []Route {
	return []Route{
		public(http.MethodGet, "/healthz", a.health),
		public(http.MethodGet, "/readyz", a.readiness),
		public(http.MethodGet, "/api/capabilities", a.capabilities),
	}
}

func (a *api) health(c echo.Context) error {
	return reply(c, http.StatusOK, map[string]string{"status": "ok"})
}

func (a *api) readiness(c echo.Context) error {
	if a.can.Followers != nil {
		if err := a.can.Followers.Ready(c.Request().Context()); err != nil {
			return err
		}
	}
	return a.health(c)
}

func (a *api) capabilities(c echo.Context) error {
	return reply(c, http.StatusOK, map[string]any{"stage": a.Stage, "capabilities": a.can.Names})
}
