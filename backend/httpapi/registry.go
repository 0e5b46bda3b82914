package httpapi

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

func (a *api) registryRoutes() []Route {
	return []Route{
		admin(http.MethodPost, "/api/admin/leaderboards", a.register),
		admin(http.MethodGet, "/api/admin/leaderboards", a.registered),
		admin(http.MethodDelete, "/api/admin/leaderboards/:game", a.unregister),
		admin(http.MethodGet, "/api/admin/dashboard", a.dashboard),
	}
}

func (a *api) register(c echo.Context) error {
	var body struct {
		ID string `json:"game_id"`
		ranking.Edit
	}
	if err := bind(c, smallBody, &body); err != nil {
		return err
	}
	game, err := a.can.Registry.Register(c.Request().Context(), body.ID, body.Edit)
	if err != nil {
		return err
	}
	return reply(c, http.StatusCreated, a.infoFor(c, game, a.Clock()))
}

func (a *api) registered(c echo.Context) error {
	type listing struct {
		backend.GameInfo
		Participants *int `json:"participants"` // nil while the game's boards cannot be read
	}
	var listings []listing
	for _, overview := range a.can.Registry.Dashboard(c.Request().Context()) {
		item := listing{GameInfo: a.infoFor(c, overview.Game, a.Clock())}
		if participants, ok := overview.Participants[calendar.AllTime]; ok {
			item.Participants = &participants
		}
		listings = append(listings, item)
	}
	return list[listing](c, "games")(listings, nil)
}

func (a *api) unregister(c echo.Context) error {
	if gameParam(c) == backend.QuizID { // its routes and the front page must always have a game
		return backend.ErrBuiltIn
	}
	err := a.can.Registry.Unregister(c.Request().Context(), gameParam(c))
	return answer[map[string]any](c)(map[string]any{"game_id": gameParam(c), "deleted": true}, err)
}

func (a *api) dashboard(c echo.Context) error {
	return list[boards.Overview](c, "games")(a.can.Registry.Dashboard(c.Request().Context()), nil)
}
