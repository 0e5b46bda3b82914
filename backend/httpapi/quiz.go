package httpapi

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/intake"
	"ladder/backend/live"
	"ladder/backend/ranking"
)

// The quiz's routes adapt the calls that serve every game: they fix the game, find a player by name and
// department, and add the departments to what is shown.

func (a *api) quizRoutes() []Route {
	return []Route{
		public(http.MethodPost, "/api/scores", a.submitToQuiz),
		public(http.MethodGet, "/api/leaderboard", a.quizTable).taking("department", "top", "offset"),
		public(http.MethodGet, "/api/leaderboard/me", a.quizStanding).taking("name", "department"),
		public(http.MethodGet, "/api/stats", a.quizStats),
	}
}

func (a *api) quizStreamRoutes() []Route {
	return []Route{
		stream("/api/leaderboard/live", a.quizStream).taking("name", "department"),
		stream("/api/leaderboard/live/me", a.quizStandingStream).taking("name", "department"),
	}
}

var quizView = boards.View{GameID: backend.QuizID, Compare: backend.Department}

// quizStreamTop is the length of the table that the quiz's stream calls top20.
const quizStreamTop = 20

var quizFormat = &live.Format{
	Type: "update", Rows: "top20", Compare: quizView.Compare,
	Fields:   func(table boards.Table) []live.Field { return []live.Field{live.NewField("departments", table.Groups)} },
	Standing: withDepartmentRank,
}

func withDepartmentRank(standing *boards.Standing) any {
	return struct {
		*boards.Standing
		DepartmentRank  int `json:"department_rank"`
		DepartmentTotal int `json:"department_total"`
	}{standing, standing.GroupRank, standing.GroupTotal}
}

// quizPlayer reads name and department.
func (q *query) quizPlayer() backend.Person {
	rules := backend.Rules{IdentifyBy: backend.ByName, GroupKinds: []backend.GroupKind{backend.Department}}
	draft := ranking.Draft{Name: q.Get("name"), Groups: backend.Groups{Department: q.Get("department")}}
	person, problem := ranking.Identify(&backend.Game{Rules: rules}, &draft)
	q.fail(problem)
	return person
}

func (a *api) submitToQuiz(c echo.Context) error {
	return a.submitOne(c, intake.Submission{GameID: backend.QuizID, Wait: true})
}

func (a *api) quizTable(c echo.Context) error {
	return a.shared(c, backend.QuizID, func(ctx context.Context) (any, error) {
		q, view := queryOf(c), quizView
		page := q.page()
		department, problem := ranking.CleanText("department", q.Get("department"), ranking.MaxGroupName)
		q.fail(problem)
		if q.err != nil {
			return nil, q.err
		}
		if department != "" {
			view.Group = backend.Group{Kind: backend.Department, Name: department}
		}
		table, err := a.can.Boards.Table(ctx, view, page)
		return struct {
			boards.Table
			Departments []boards.GroupRow `json:"departments"`
		}{table, table.Groups}, err
	})
}

func (a *api) quizStanding(c echo.Context) error {
	q := queryOf(c)
	person := q.quizPlayer()
	if q.err != nil {
		return q.err
	}
	standings, err := a.can.Boards.Standings(c.Request().Context(), quizView, []backend.Person{person})
	if err != nil {
		return err
	}
	if standings[0] == nil {
		return backend.ErrNotRanked
	}
	return reply(c, http.StatusOK, withDepartmentRank(standings[0]))
}

func (a *api) quizStats(c echo.Context) error {
	return a.shared(c, backend.QuizID, func(ctx context.Context) (any, error) {
		stats, err := a.can.Boards.Stats(ctx, quizView)
		return struct {
			boards.Stats
			Departments []boards.GroupRow `json:"departments"`
		}{stats, stats.Groups}, err
	})
}

func (a *api) quizStream(c echo.Context) error {
	q := queryOf(c)
	watch := live.Watch{GameID: backend.QuizID, Format: quizFormat, Top: quizStreamTop}
	// The department is the player's. By itself it would seem to choose that department's board.
	if q.Get("name") != "" || q.Get("department") != "" {
		watch.Player = q.quizPlayer()
	}
	return serveStream(c, q, watch, a.can.Live.ServeEvents)
}

func (a *api) quizStandingStream(c echo.Context) error {
	q := queryOf(c)
	watch := live.Watch{GameID: backend.QuizID, Format: quizFormat, Player: q.quizPlayer()}
	return serveStream(c, q, watch, a.can.Live.ServeEvents)
}
