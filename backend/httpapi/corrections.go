package httpapi

import (
	"math"
	"net/http"

	"github.com/labstack/echo/v4"

	"ladder/backend"
	"ladder/backend/intake"
	"ladder/backend/lookup"
	"ladder/backend/organiser"
	"ladder/backend/ranking"
)

func (a *api) correctionRoutes() []Route {
	return []Route{
		admin(http.MethodGet, "/api/admin/games/:game/scores", a.attempts).taking("user_id", "q", "limit"),
		admin(http.MethodPost, "/api/admin/games/:game/scores", a.enterScore),
		admin(http.MethodDelete, "/api/admin/scores/:id", a.setVoided(true)),
		admin(http.MethodPost, "/api/admin/scores/:id/restore", a.setVoided(false)),
		admin(http.MethodPut, "/api/admin/games/:game/players/:user", a.setHidden),
		admin(http.MethodGet, "/api/admin/games/:game/hidden", a.hidden),
		admin(http.MethodGet, "/api/admin/games/:game/changes", a.changes).taking("before", "limit"),
		admin(http.MethodGet, "/api/admin/games/:game/rounds", a.rounds),
	}
}

func (a *api) attempts(c echo.Context) error {
	q := queryOf(c)
	search, limit := organiser.AttemptSearch{UserID: q.Get("user_id"), Text: q.Get("q")}, 100
	if search.UserID != "" {
		limit = maxPageSize
	}
	if search.Limit = q.number("limit", limit, 1, maxPageSize); q.err != nil {
		return q.err
	}
	return list[ranking.Attempt](c, "scores")(a.can.Organiser.Attempts(c.Request().Context(), gameParam(c), search))
}

func (a *api) enterScore(c echo.Context) error {
	return a.submitOne(c, intake.Submission{GameID: gameParam(c), ByOrganiser: true, Wait: true})
}

func (a *api) setVoided(voided bool) echo.HandlerFunc {
	return func(c echo.Context) error {
		return answer[ranking.Attempt](c)(a.can.Organiser.SetVoided(c.Request().Context(), c.Param("id"), voided))
	}
}

func (a *api) setHidden(c echo.Context) error {
	var body struct {
		Hidden *bool `json:"hidden"`
	}
	if err := bind(c, smallBody, &body); err != nil {
		return err
	}
	if body.Hidden == nil {
		return backend.ErrRequired.On("hidden")
	}
	userID := pathParam(c, "user")
	err := a.can.Organiser.SetHidden(c.Request().Context(), gameParam(c), userID, *body.Hidden)
	return answer[map[string]any](c)(map[string]any{"user_id": userID, "hidden": *body.Hidden}, err)
}

func (a *api) hidden(c echo.Context) error {
	return list[backend.Person](c, "players")(a.can.Organiser.Hidden(c.Request().Context(), gameParam(c)))
}

func (a *api) changes(c echo.Context) error {
	q := queryOf(c)
	before, limit := q.number("before", 0, 0, math.MaxInt), q.number("limit", 100, 1, maxPageSize)
	if q.err != nil {
		return q.err
	}
	return list[organiser.Change](c, "changes")(a.can.Organiser.Changes(c.Request().Context(), gameParam(c), int64(before), limit))
}

func (a *api) rounds(c echo.Context) error {
	return list[lookup.Round](c, "rounds")(a.can.Organiser.Rounds(c.Request().Context(), gameParam(c)))
}
