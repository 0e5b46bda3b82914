package httpapi

import (
	"slices"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/intake"
	"ladder/backend/live"
	"ladder/backend/ranking"
)

// The quiz's routes adapt the calls that serve every game: they fix the game, find a player by name and
// department, and add the departments to what is shown.

func (a *api) quizRoutes() []Route {
	routes := slices.Concat(
		needing(backend.CanScore,
			public("POST /api/scores", a.submitToQuiz),
			cached("GET /api/leaderboard", a.quizTable).taking("department", "top", "offset"),
			public("GET /api/leaderboard/me", a.quizStanding).taking("name", "department"),
			public("GET /api/leaderboard/player", a.quizPlayerID).taking("name", "department"),
			cached("GET /api/stats", a.quizStats),
		),
		needing(backend.CanPush,
			stream("GET /api/leaderboard/live", a.quizStream).taking("name", "department"),
			stream("GET /api/leaderboard/live/me", a.quizStandingStream).taking("name", "department"),
		),
	)
	for i := range routes {
		routes[i].gameID = backend.QuizID
	}
	return routes
}

// isFrontPageGame reports whether a game is the one that "/" and the routes above serve. So its address
// needs no ?game=, and it cannot be deleted.
func isFrontPageGame(gameID string) bool { return gameID == backend.QuizID }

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

// quizPlayer returns the player who has the name and department in the query.
func (r *request) quizPlayer() (backend.Person, *backend.Error) {
	rules := backend.Rules{IdentifyBy: backend.ByName, GroupKinds: []backend.GroupKind{backend.Department}}
	draft := ranking.Draft{Name: r.query.Get("name"), Groups: backend.Groups{Department: r.query.Get("department")}}
	return ranking.Identify(&backend.Game{Rules: rules}, &draft)
}

func (a *api) submitToQuiz(r *request) (any, error) {
	return a.submitOne(r, intake.Submission{Wait: true})
}

func (a *api) quizTable(r *request) (any, error) {
	department, problem := ranking.CleanText("department", r.query.Get("department"), ranking.MaxGroupName)
	if problem != nil {
		return nil, problem
	}
	view := quizView
	if department != "" {
		view.Group = backend.Group{Kind: backend.Department, Name: department}
	}
	table, err := a.services.Boards.Table(r.ctx, view, r.query.page)
	return struct {
		boards.Table
		Departments []boards.GroupRow `json:"departments"`
	}{table, table.Groups}, err
}

func (a *api) quizStanding(r *request) (any, error) {
	person, problem := r.quizPlayer()
	if problem != nil {
		return nil, problem
	}
	standings, err := a.services.Boards.Standings(r.ctx, quizView, []backend.Person{person})
	if err != nil {
		return nil, err
	}
	if standings[0] == nil {
		return nil, backend.ErrNotRanked
	}
	return withDepartmentRank(standings[0]), nil
}

// quizPlayerID answers for an unranked player too, whose standing cannot tell their id.
func (a *api) quizPlayerID(r *request) (any, error) {
	person, problem := r.quizPlayer()
	if problem != nil {
		return nil, problem
	}
	return map[string]string{"user_id": person.UserID}, nil
}

func (a *api) quizStats(r *request) (any, error) {
	stats, err := a.services.Boards.Stats(r.ctx, quizView)
	return struct {
		boards.Stats
		Departments []boards.GroupRow `json:"departments"`
	}{stats, stats.Groups}, err
}

func (a *api) quizStream(r *request) (any, error) {
	// The department is the player's. Alone it is refused, as it would seem to choose that department's board.
	namesPlayer := r.query.Get("name") != "" || r.query.Get("department") != ""
	person, problem := r.quizPlayer()
	if namesPlayer && problem != nil {
		return nil, problem
	}
	subscription := live.Subscription{GameID: r.gameID, Format: quizFormat, Top: quizStreamTop, Player: person}
	return nil, a.services.Live.ServeEvents(r.echo.Response(), r.echo.Request(), subscription)
}

func (a *api) quizStandingStream(r *request) (any, error) {
	person, problem := r.quizPlayer()
	if problem != nil {
		return nil, problem
	}
	subscription := live.Subscription{GameID: r.gameID, Format: quizFormat, Player: person}
	return nil, a.services.Live.ServeEvents(r.echo.Response(), r.echo.Request(), subscription)
}
