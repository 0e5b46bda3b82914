package httpapi

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"ladder/backend"
	"ladder/backend/ranking"
	"ladder/backend/screening"
)

func (a *api) screeningRoutes() []Route {
	return []Route{
		public(http.MethodPost, "/api/scores/:id/appeal", a.appeal),
		admin(http.MethodGet, "/api/admin/anticheat/stats", a.screeningStats).taking("game"),
		admin(http.MethodGet, "/api/admin/anticheat/suspicious", a.cases).taking("game", "status", "top", "offset"),
		admin(http.MethodGet, "/api/admin/anticheat/notices", a.notices).taking("after"),
		admin(http.MethodGet, "/api/admin/anticheat/scores/:id", a.oneCase),
		admin(http.MethodPut, "/api/admin/anticheat/scores/:id/verdict", a.rule),
		admin(http.MethodGet, "/api/admin/anticheat/set-aside", a.deadLetters),
		admin(http.MethodDelete, "/api/admin/anticheat/set-aside", a.clearDeadLetters),
	}
}

func (a *api) appeal(c echo.Context) error {
	var body struct {
		Message string `json:"message"`
	}
	if err := bind(c, smallBody, &body); err != nil {
		return err
	}
	if err := a.can.Review.Appeal(c.Request().Context(), c.Param("id"), body.Message, callerOf(c)); err != nil {
		return err
	}
	return a.receipt(c)
}

// gameFilter reads a parameter that narrows a request to one game.
func (q *query) gameFilter() string {
	gameID := q.Get("game")
	if gameID != "" && !ranking.IsGameID(gameID) {
		q.fail(backend.ErrUnknownGame)
	}
	return gameID
}

func (a *api) screeningStats(c echo.Context) error {
	q := queryOf(c)
	gameID := q.gameFilter()
	if q.err != nil {
		return q.err
	}
	return answer[screening.Stats](c)(a.can.Review.Stats(c.Request().Context(), gameID))
}

func (a *api) cases(c echo.Context) error {
	q := queryOf(c)
	gameID, page, statuses := q.gameFilter(), q.page(), screening.AwaitingReview
	if status := backend.Status(q.Get("status")); status == backend.Rejected || slices.Contains(statuses, status) {
		statuses = []backend.Status{status}
	} else if status != "" {
		q.fail(backend.ErrNotOneOf.On("status", "[suspicious appealed rejected]", status))
	}
	if q.err != nil {
		return q.err
	}
	cases, err := a.can.Review.Cases(c.Request().Context(), gameID, statuses, page)
	translateCases(c, cases.Scores)
	return answer[screening.Cases](c)(cases, err)
}

func (a *api) notices(c echo.Context) error {
	q := queryOf(c)
	if q.err != nil {
		return q.err
	}
	notices, err := a.can.Review.Notices(c.Request().Context(), q.Get("after"))
	translateCases(c, notices.Scores)
	return answer[screening.Notices](c)(notices, err)
}

func translateCases(c echo.Context, cases []screening.Case) {
	for i := range cases {
		cases[i].Translate(languageOf(c))
	}
}

func answerCase(c echo.Context) func(screening.Case, error) error {
	return func(found screening.Case, err error) error {
		found.Translate(languageOf(c))
		return answer[screening.Case](c)(found, err)
	}
}

func (a *api) oneCase(c echo.Context) error {
	return answerCase(c)(a.can.Review.Case(c.Request().Context(), c.Param("id")))
}

func (a *api) rule(c echo.Context) error {
	var body struct {
		Verdict string `json:"verdict"`
		Note    string `json:"note"`
	}
	if err := bind(c, smallBody, &body); err != nil {
		return err
	}
	if body.Verdict != "confirm" && body.Verdict != "reject" {
		return backend.ErrNotOneOf.On("verdict", "[confirm reject]", body.Verdict)
	}
	return answerCase(c)(a.can.Review.Rule(c.Request().Context(), c.Param("id"), body.Verdict == "confirm", body.Note))
}

func (a *api) deadLetters(c echo.Context) error {
	return list[screening.DeadLetter](c, "messages")(a.can.Review.DeadLetters(c.Request().Context()))
}

func (a *api) clearDeadLetters(c echo.Context) error {
	return list[screening.DeadLetter](c, "messages")(nil, a.can.Review.ClearDeadLetters(c.Request().Context()))
}
