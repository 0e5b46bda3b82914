package httpapi

import (
	"cmp"
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/boards"
	"ladder/backend/calendar"
	"ladder/backend/intake"
	"ladder/backend/ranking"
)

const maxBatch = 1000

func (a *api) gameRoutes() []Route {
	return []Route{
		public(http.MethodPost, "/api/games/:game/scores", a.submitToGame).taking("wait"),
		route(auth.RoleServer, http.MethodPost, "/api/games/:game/scores/batch", a.submitBatch).taking("wait"),
		public(http.MethodGet, "/api/games/:game/leaderboard", a.table).taking("dimension", "date", "region", "top", "offset"),
		public(http.MethodGet, "/api/games/:game/leaderboard/me", a.profile).taking("user_id", "dimension", "date", "region"),
		public(http.MethodGet, "/api/games/:game/leaderboard/around", a.around).taking("user_id", "size", "dimension", "date", "region"),
		public(http.MethodGet, "/api/games/:game/leaderboard/players", a.players).taking("dimension", "date", "region").takingList("user_id"),
	}
}

func (a *api) historyRoutes() []Route {
	return []Route{
		public(http.MethodGet, "/api/games/:game/leaderboard/history", a.history).taking("dimension", "from", "to", "user_id"),
	}
}

func (a *api) submitToGame(c echo.Context) error {
	q := queryOf(c)
	wait := q.flag("wait")
	if q.err != nil {
		return q.err
	}
	return a.submitOne(c, intake.Submission{GameID: gameParam(c), Wait: wait})
}

func (a *api) submitBatch(c echo.Context) error {
	q := queryOf(c)
	submission := intake.Submission{GameID: gameParam(c), Caller: callerOf(c), Wait: q.flag("wait")}
	var body struct {
		Scores []scoreBody `json:"scores"`
	}
	if err := cmp.Or(q.err, bind(c, batchBody, &body)); err != nil {
		return err
	}
	if len(body.Scores) == 0 {
		return backend.ErrRequired.On("scores")
	} else if len(body.Scores) > maxBatch {
		return backend.ErrTooMany.On("scores", maxBatch)
	}
	for i := range body.Scores {
		draft, problem := body.Scores[i].draft()
		if problem != nil {
			return problem.In("scores", i)
		}
		submission.Drafts = append(submission.Drafts, draft)
	}
	receipts, err := a.submit(c, submission)
	if err != nil {
		return err
	}
	return reply(c, statusOf(submission, receipts), map[string][]intake.Receipt{"receipts": receipts})
}

// sharedView is shared for a read of one of a game's boards.
func (a *api) sharedView(c echo.Context, read func(context.Context, boards.View, *query) (any, error)) error {
	return a.shared(c, gameParam(c), func(ctx context.Context) (any, error) {
		q := queryOf(c)
		view := q.board(c)
		if q.err != nil {
			return nil, q.err
		}
		return read(ctx, view, q)
	})
}

func (a *api) table(c echo.Context) error {
	return a.sharedView(c, func(ctx context.Context, view boards.View, q *query) (any, error) {
		page := q.page()
		if q.err != nil {
			return nil, q.err
		}
		return a.can.Boards.Table(ctx, view, page)
	})
}

// userID reads the player that a request is about, who is by default the holder of its token.
func (q *query) userID(c echo.Context) string {
	userID := cmp.Or(q.Get("user_id"), callerOf(c).UserID)
	q.fail(ranking.CheckUserID(userID))
	return userID
}

func (a *api) profile(c echo.Context) error {
	q := queryOf(c)
	userID := q.userID(c)
	if q.err != nil {
		return q.err
	}
	dimensions, err := a.can.Boards.Profile(c.Request().Context(), q.view(c), userID)
	if err != nil {
		return err
	}
	return reply(c, http.StatusOK, struct {
		UserID     string                                  `json:"user_id"`
		Dimensions map[calendar.Dimension]*boards.Standing `json:"dimensions"`
	}{userID, dimensions})
}

func (a *api) around(c echo.Context) error {
	q := queryOf(c)
	view, userID, size := q.board(c), q.userID(c), q.number("size", 11, 1, maxPageSize)
	if q.err != nil {
		return q.err
	}
	return answer[boards.Table](c)(a.can.Boards.Around(c.Request().Context(), view, userID, size))
}

func (a *api) players(c echo.Context) error {
	q := queryOf(c)
	view, userIDs := q.board(c), q.Values["user_id"]
	if len(userIDs) == 0 {
		q.fail(backend.ErrRequired.On("user_id"))
	} else if len(userIDs) > maxPageSize {
		q.fail(backend.ErrTooMany.On("user_id", maxPageSize))
	}
	for _, userID := range userIDs {
		q.fail(ranking.CheckUserID(userID))
	}
	if q.err != nil {
		return q.err
	}
	return answer[boards.Table](c)(a.can.Boards.Players(c.Request().Context(), view, userIDs))
}

func (a *api) history(c echo.Context) error {
	return a.sharedView(c, func(ctx context.Context, view boards.View, q *query) (any, error) {
		userID := q.Get("user_id")
		if q.fail(ranking.CheckText("user_id", userID, ranking.MaxUserID)); q.err != nil {
			return nil, q.err
		}
		periods, err := a.can.Boards.History(ctx, view, q.Get("from"), q.Get("to"), userID)
		return map[string][]boards.PastPeriod{"periods": periods}, err
	})
}
