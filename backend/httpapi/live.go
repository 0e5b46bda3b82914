package httpapi

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/live"
	"ladder/backend/ranking"
)

var errNotWebSocket = backend.Define(backend.Invalid, "not_websocket",
	"this endpoint takes only WebSocket connections; a proxy must pass the Upgrade header on",
	"该接口只接受 WebSocket 连接；代理必须转发 Upgrade 请求头")

func (a *api) gameStreamRoutes() []Route {
	return []Route{stream("/api/games/:game/leaderboard/live", a.gameStream).taking(watchParameters...)}
}

func (a *api) fanOutRoutes() []Route {
	return []Route{
		public(http.MethodGet, "/api/leaderboard/snapshot/:game/:dimension", a.liveSnapshot).taking("top"),
		stream("/ws/leaderboard/:game", a.gameSocket).taking(watchParameters...),
	}
}

func (a *api) gameStream(c echo.Context) error {
	q := queryOf(c)
	return serveStream(c, q, watchOf(c, q), a.can.Live.ServeEvents)
}

func (a *api) gameSocket(c echo.Context) error {
	if !strings.EqualFold(c.Request().Header.Get(echo.HeaderUpgrade), "websocket") {
		return errNotWebSocket
	}
	q := queryOf(c)
	return serveStream(c, q, watchOf(c, q), a.can.Live.ServeSocket)
}

func (a *api) liveSnapshot(c echo.Context) error {
	q := queryOf(c)
	watch := live.Watch{GameID: gameParam(c), Dimension: calendar.Dimension(pathParam(c, "dimension")), Top: q.page().Size}
	if q.err != nil {
		return q.err
	}
	return a.shared(c, watch.GameID, func(ctx context.Context) (any, error) { return a.can.Live.Snapshot(ctx, watch) })
}

// watchParameters are those that watchOf reads.
var watchParameters = []string{"dimension", "top", "user_id", "deltas", "last_event_id"}

// watchOf reads what a stream of any game is to carry.
func watchOf(c echo.Context, q *query) live.Watch {
	header, parameter := c.Request().Header.Get("Last-Event-ID"), q.Get("last_event_id")
	resumes := parameter != "" || header != "" && !strings.HasPrefix(header, live.WholeTables)
	watch := live.Watch{
		GameID: gameParam(c), Dimension: calendar.Dimension(q.Get("dimension")), Top: q.page().Size,
		Deltas: q.flag("deltas") || resumes && !q.Has("deltas"),
		// A browser that reconnects repeats the URL, so the header is the newer of the two.
		LastEventID: strings.TrimPrefix(cmp.Or(header, parameter), live.WholeTables),
	}
	if userID := q.Get("user_id"); userID != "" {
		q.fail(ranking.CheckUserID(userID))
		watch.Player.UserID = userID
	}
	return watch
}

func serveStream(c echo.Context, q *query, watch live.Watch, serve func(http.ResponseWriter, *http.Request, live.Watch) error) error {
	if q.err != nil {
		return q.err
	}
	return serve(c.Response(), c.Request(), watch)
}
