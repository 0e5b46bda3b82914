package httpapi

import (
	"cmp"
	"strings"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/live"
	"ladder/backend/ranking"
)

var errNotWebSocket = mismatch(backend.Invalid, "not_websocket",
	"this endpoint takes only WebSocket connections; a proxy must pass the Upgrade header on",
	"该接口只接受 WebSocket 连接；代理必须转发 Upgrade 请求头")

func (a *api) eventStream(r *request) (any, error) {
	subscription, err := a.subscription(r)
	if err != nil {
		return nil, err
	}
	return nil, a.services.Live.ServeEvents(r.echo.Response(), r.echo.Request(), subscription)
}

func (a *api) webSocket(r *request) (any, error) {
	if !strings.EqualFold(r.header("Upgrade"), "websocket") {
		return nil, errNotWebSocket
	}
	subscription, err := a.subscription(r)
	if err != nil {
		return nil, err
	}
	return nil, a.services.Live.ServeSocket(r.echo.Response(), r.echo.Request(), subscription)
}

func (a *api) snapshot(r *request) (any, error) {
	subscription := live.Subscription{GameID: r.gameID, Dimension: calendar.Dimension(r.param("dimension")), Group: r.query.group, Top: r.query.page.Size}
	return a.services.Live.Snapshot(r.ctx, subscription)
}

// subscription reads what a stream of any game is to carry.
func (a *api) subscription(r *request) (live.Subscription, error) {
	userID := r.query.Get("user_id")
	if problem := ranking.CheckUserID(userID); problem != nil && userID != "" {
		return live.Subscription{}, problem
	}
	// A browser that reconnects repeats the URL, so the header is the newer of the two.
	lastEventID := cmp.Or(r.header("Last-Event-ID"), r.query.Get("last_event_id"))
	return live.Subscription{
		GameID: r.gameID, Dimension: r.view().Dimension, Top: r.query.page.Size, Group: r.query.group, UserID: userID,
		Permit: a.streamPermit(r),
		Deltas: r.wantsDeltas(), Changes: r.query.changes, LastEventID: strings.TrimPrefix(lastEventID, live.WholeTables),
	}, nil
}

// wantsDeltas takes resuming for a wish for deltas, unless the request says otherwise.
func (r *request) wantsDeltas() bool {
	if r.query.Has("deltas") {
		return r.query.deltas
	}
	header := r.header("Last-Event-ID")
	resumesDeltas := header != "" && !strings.HasPrefix(header, live.WholeTables)
	return resumesDeltas || r.query.Get("last_event_id") != ""
}
