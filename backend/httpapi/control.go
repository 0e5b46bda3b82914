package httpapi

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"ladder/backend"
	"ladder/backend/organiser"
	"ladder/backend/ranking"
)

func (a *api) controlRoutes() []Route {
	return []Route{
		admin(http.MethodPatch, "/api/admin/leaderboards/:game", a.configure),
		admin(http.MethodPut, "/api/admin/games/:game/state", a.setState),
		admin(http.MethodPut, "/api/admin/games/:game/podium", a.setPodium),
		admin(http.MethodPost, "/api/admin/games/:game/reset", a.reset),
		admin(http.MethodGet, "/api/admin/games/:game/standings", a.trueStandings).taking("top", "offset"),
		admin(http.MethodGet, "/api/admin/internals", a.internals),
		public(http.MethodGet, "/api/games/:game/podium", a.podium),
	}
}

func (a *api) configure(c echo.Context) error {
	var edit ranking.Edit
	if err := bind(c, batchBody, &edit); err != nil { // an import may have added thousands of departments
		return err
	}
	return a.answerGame(c)(a.can.Organiser.Configure(c.Request().Context(), gameParam(c), edit))
}

func (a *api) setState(c echo.Context) error {
	var body struct {
		Frozen *bool `json:"frozen"`
		Closed *bool `json:"closed"`
	}
	if err := bind(c, smallBody, &body); err != nil {
		return err
	}
	return a.answerGame(c)(a.can.Organiser.SetState(c.Request().Context(), gameParam(c), body.Frozen, body.Closed))
}

func (a *api) setPodium(c echo.Context) error {
	var podium backend.Podium
	if err := bind(c, smallBody, &podium); err != nil {
		return err
	}
	return a.answerGame(c)(a.can.Organiser.SetPodium(c.Request().Context(), gameParam(c), podium))
}

func (a *api) reset(c echo.Context) error {
	return a.answerGame(c)(a.can.Organiser.Reset(c.Request().Context(), gameParam(c)))
}

func (a *api) trueStandings(c echo.Context) error {
	q := queryOf(c)
	page := q.page()
	if q.err != nil {
		return q.err
	}
	return answer[organiser.TrueStandings](c)(a.can.Organiser.Standings(c.Request().Context(), gameParam(c), page))
}

func (a *api) podium(c echo.Context) error {
	return a.shared(c, gameParam(c), func(ctx context.Context) (any, error) { return a.can.Organiser.Reveal(ctx, gameParam(c)) })
}

func (a *api) internals(c echo.Context) error {
	return reply(c, http.StatusOK, a.can.Internals(c.Request().Context()))
}
