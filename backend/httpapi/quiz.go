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
	player := []string{"name", "department", "user_id"}
	routes := slices.Concat(
		needing(backend.CanScore,
			public("POST /api/scores", a.submitToQuiz),
			cached("GET /api/leaderboard", a.quizTable).ofAnyPeriod().taking("department", "team", "top", "offset"),
			public("GET /api/leaderboard/me", a.quizStanding).taking(player...).taking("round"),
			public("GET /api/leaderboard/player", a.quizPlayerID).taking("name", "department"),
			cached("GET /api/stats", a.quizStats),
		),
		needing(backend.CanPush,
			stream("GET /api/leaderboard/live", a.quizStream).taking(player...),
			stream("GET /api/leaderboard/live/me", a.quizStandingStream).taking(player...),
		),
	)
	for i := range routes {
		routes[i].findGame = theQuiz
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
	Fields: func(table boards.Table) []live.Field {
		return []live.Field{live.NewField("departments", departmentRows(table.Groups))}
	},
	Standing: withDepartmentRank,
}

func withDepartmentRank(standing *boards.Standing) any {
	return struct {
		*boards.Standing
		DepartmentRank  int `json:"department_rank"`
		DepartmentTotal int `json:"department_total"`
	}{standing, standing.GroupRank, standing.GroupTotal}
}

// departmentRow is a row of the table of departments, with the two names that these routes have always had.
type departmentRow struct {
	ranking.GroupRow
	Participants int64               `json:"participants"`
	Average      backend.LongDecimal `json:"average"`
}

func departmentRows(groups []ranking.GroupRow) []departmentRow {
	rows := make([]departmentRow, len(groups))
	for i, group := range groups {
		rows[i] = departmentRow{group, group.Members, group.Average}
	}
	return rows
}

// quizPlayer returns the id of the player in the query, who is given by id, or by name and department.
func (a *api) quizPlayer(r *request) (string, error) {
	draft := ranking.Draft{UserID: r.query.Get("user_id"), Name: r.query.Get("name"), Groups: backend.Groups{Department: r.query.group.Name}}
	person, problem := ranking.Identify(&backend.Game{Rules: backend.Rules{IdentifyBy: backend.ByName}}, &draft)
	if problem != nil {
		return "", problem
	}
	return a.services.Followers.FindPlayer(r.ctx, r.gameID, person)
}

func (a *api) submitToQuiz(r *request) (any, error) {
	return a.submitOne(r, intake.Submission{Wait: true})
}

func (a *api) quizTable(r *request) (any, error) {
	view := r.view()
	view.Compare = quizView.Compare
	table, err := a.services.Boards.Table(r.ctx, view, r.query.page)
	return struct {
		boards.Table
		Departments []departmentRow `json:"departments"`
	}{table, departmentRows(table.Groups)}, err
}

func (a *api) quizStanding(r *request) (any, error) {
	userID, err := a.quizPlayer(r)
	if err != nil {
		return nil, err
	}
	view := quizView
	view.Round = r.query.round
	standings, err := a.services.Boards.Standings(r.ctx, view, []string{userID})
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
	userID, err := a.quizPlayer(r)
	return map[string]string{"user_id": userID}, err
}

func (a *api) quizStats(r *request) (any, error) {
	stats, err := a.services.Boards.Stats(r.ctx, quizView)
	return struct {
		boards.Stats
		Departments []departmentRow `json:"departments"`
	}{stats, departmentRows(stats.Groups)}, err
}

func (a *api) quizStream(r *request) (_ any, err error) {
	subscription := live.Subscription{GameID: r.gameID, Format: quizFormat, Top: quizStreamTop, Permit: a.streamPermit(r)}
	// The department is the player's. Alone it is refused, as it would seem to choose that department's board.
	if r.query.Get("name") != "" || r.query.Get("department") != "" || r.query.Get("user_id") != "" {
		if subscription.UserID, err = a.quizPlayer(r); err != nil {
			return nil, err
		}
	}
	return nil, a.services.Live.ServeEvents(r.echo.Response(), r.echo.Request(), subscription)
}

func (a *api) quizStandingStream(r *request) (any, error) {
	userID, err := a.quizPlayer(r)
	if err != nil {
		return nil, err
	}
	subscription := live.Subscription{GameID: r.gameID, Format: quizFormat, UserID: userID, Permit: a.streamPermit(r)}
	return nil, a.services.Live.ServeEvents(r.echo.Response(), r.echo.Request(), subscription)
}
