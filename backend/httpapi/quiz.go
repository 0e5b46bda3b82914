package httpapi

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"ladder/backend"
)

func (a *api) quizRoutes() []Route {
	return []Route{
		public(http.MethodPost, "/api/scores", a.submitToQuiz),
		public(http.MethodGet, "/api/scores/:id", a.receipt),
		public(http.MethodGet, "/api/leaderboard", a.quizTable).taking("department", "top", "offset"),
		public(http.MethodGet, "/api/leaderboard/me", a.quizStanding).taking("name", "department"),
		public(http.MethodGet, "/api/stats", a.stats),
		public(http.MethodGet, "/api/games", a.games),
		public(http.MethodGet, "/api/games/:game", a.game),
	}
}

func (a *api) submitToQuiz(c echo.Context) error {
	return a.submitOne(c, backend.Submission{GameID: backend.QuizID, Wait: true})
}

func (a *api) quizTable(c echo.Context) error {
	return a.shared(c, backend.QuizID, func(ctx context.Context) (any, error) {
		q := queryOf(c)
		page := q.page()
		if q.err != nil {
			return nil, q.err
		}
		return a.can.Quiz.QuizTable(ctx, q.Get("department"), page)
	})
}

func (a *api) quizStanding(c echo.Context) error {
	q := queryOf(c)
	person := q.quizPlayer()
	if q.err != nil {
		return q.err
	}
	standings, err := a.can.Quiz.QuizStandings(c.Request().Context(), []backend.Person{person})
	if err != nil {
		return err
	}
	if standings[0] == nil {
		return backend.ErrNotRanked
	}
	return reply(c, http.StatusOK, standings[0])
}

func (a *api) stats(c echo.Context) error {
	return a.shared(c, backend.QuizID, func(ctx context.Context) (any, error) { return a.can.Quiz.Stats(ctx) })
}

func (a *api) games(c echo.Context) error {
	now := a.Clock()
	var games []backend.GameInfo
	for _, game := range a.can.Games.AllGames(c.Request().Context()) {
		games = append(games, a.infoFor(c, game, now))
	}
	return reply(c, http.StatusOK, map[string]any{"games": games, "now": backend.MillisOf(now).Time()})
}

func (a *api) game(c echo.Context) error {
	return a.answerGame(c)(a.can.Games.Game(c.Request().Context(), gameParam(c)))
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
	if callerOf(c).Role != backend.RoleAdmin {
		return game.Info(now)
	}
	info := game.FullInfo(now)
	info.HasScores = new(a.can.Games.HasScores(c.Request().Context(), game.ID))
	return info
}
