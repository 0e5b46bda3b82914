package httpapi

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"ladder/backend/auth"
	"ladder/backend/social"
)

func (a *api) friendRoutes() []Route {
	return []Route{
		route(auth.RolePlayer, http.MethodGet, "/api/users/:user/friends", a.friends),
		route(auth.RolePlayer, http.MethodPut, "/api/users/:user/friends/:friend", a.addFriend),
		route(auth.RolePlayer, http.MethodDelete, "/api/users/:user/friends/:friend", a.removeFriend),
		route(auth.RolePlayer, http.MethodGet, "/api/games/:game/leaderboard/friends", a.friendBoard).
			taking("user_id", "dimension", "date", "top", "offset"),
		admin(http.MethodGet, "/api/admin/friends/stats", a.friendStats),
	}
}

func (a *api) friends(c echo.Context) error {
	userID := pathParam(c, "user")
	if err := a.actFor(c, userID); err != nil {
		return err
	}
	friends, err := a.can.Friends.List(c.Request().Context(), userID)
	return answer[map[string]any](c)(map[string]any{"user_id": userID, "friends": friends, "total": len(friends), "limit": social.MaxFriends}, err)
}

func (a *api) addFriend(c echo.Context) error {
	userID := pathParam(c, "user")
	if err := a.actFor(c, userID); err != nil {
		return err
	}
	return answer[social.Friend](c)(a.can.Friends.Add(c.Request().Context(), userID, pathParam(c, "friend")))
}

func (a *api) removeFriend(c echo.Context) error {
	userID, friendID := pathParam(c, "user"), pathParam(c, "friend")
	if err := a.actFor(c, userID); err != nil {
		return err
	}
	removed, err := a.can.Friends.Remove(c.Request().Context(), userID, friendID)
	return answer[map[string]any](c)(map[string]any{"user_id": friendID, "removed": removed}, err)
}

func (a *api) friendBoard(c echo.Context) error {
	q := queryOf(c)
	view, userID, page := q.board(c), q.userID(c), q.page()
	if q.err != nil {
		return q.err
	}
	if err := a.actFor(c, userID); err != nil {
		return err
	}
	return answer[social.Table](c)(a.can.Friends.Board(c.Request().Context(), view, userID, page))
}

func (a *api) friendStats(c echo.Context) error {
	return reply(c, http.StatusOK, a.can.Friends.Stats())
}
