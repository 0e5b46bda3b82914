package stages

import (
	"cmp"
	"context"
	"fmt"

	"ladder/backend"
	"ladder/backend/live"
)

// streamsPerInstance is the default cap where more watchers can be met with more instances.
const streamsPerInstance = 5000

// serverSentEvents pushes each change to those who watch, so that nobody polls.
func serverSentEvents(_ context.Context, app *App) error {
	fansOut, capacity := app.plan.has(backend.CanFanOut), live.Capacity()
	usual := capacity
	if fansOut {
		usual = min(capacity, streamsPerInstance)
	}
	limit := cmp.Or(app.config.Live.MaxConnections, usual)
	if limit > capacity {
		app.Notes = append(app.Notes, fmt.Sprintf(
			"live.max_connections is %d, but the limit on open files leaves room for about %d; raise it with ulimit -n", limit, capacity))
	}
	hub := live.New(live.Options{
		Games: app.can.Followers, Boards: app.can.Boards, Clock: app.Clock, Meters: &app.meters,
		Timing: live.Paced(app.every), MaxStreams: limit, Resumable: fansOut,
	})
	app.can.Followers.OnChange(hub.Changed)
	app.onClose(hub.Close)
	app.can.Live = hub
	return nil
}
