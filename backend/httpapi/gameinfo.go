package httpapi

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"ladder/backend"
	"ladder/backend/auth"
)

// commonRoutes are for any game, at every stage that has a server side.
func (a *api) commonRoutes() []Route {
	return []Route{
		public(http.MethodGet, "/api/scores/:id", a.receipt),
		public(http.MethodGet, "/api/games", a.games),
		public(http.MethodGet, "/api/games/:game", a.game),
	}
}

func (a *api) games(c echo.Context) error {
	now := a.Clock()
	var games []backend.GameInfo
	for _, game := range a.can.Followers.AllGames() {
		games = append(games, a.infoFor(c, game, now))
	}
	return reply(c, http.StatusOK, map[string]any{"games": games, "now": backend.MillisOf(now).Time()})
}

func (a *api) game(c echo.Context) error {
	return a.answerGame(c)(a.can.Followers.Game(c.Request().Context(), gameParam(c)))
}

func (a *api) answerGame(c echo.Context) func(*backend.Game, error) error {
	return func(game *backend.Game, err error) error {
		if err != nil {
			return err
		}
		return reply(c, http.StatusOK, a.infoFor(c, game, a.Clock()))
	}
}

// infoFor shows a game's screening thresholds, and whether it has scores, to the admin alone.
func (a *api) infoFor(c echo.Context, game *backend.Game, now time.Time) backend.GameInfo {
	if callerOf(c).Role != auth.RoleAdmin {
		return game.Info(now)
	}
	info := game.FullInfo(now)
	head, _ := a.can.Followers.KnownHead(c.Request().Context(), game.ID) // a game that is gone has no scores
	info.HasScores, info.RulesLocked = new(head.HasScores()), new(head.RoundHasScores())
	return info
}
