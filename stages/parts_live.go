package stages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"

	"ladder/backend"
	"ladder/backend/live"
	"ladder/backend/metrics"
	"ladder/backend/ranking"
)

// StreamsPerInstance is the default limit at the stages where more instances can take more watchers.
const StreamsPerInstance = 5000

// keysTopic announces a change to the keys. No game can have this id.
const keysTopic = "#keys"

// serverSentEvents pushes each change to those who watch, so that nobody polls.
func serverSentEvents(e *env, core core) *live.Hub {
	fansOut := e.has(backend.CanFanOut)
	capacity := live.Capacity()
	usual := capacity
	if fansOut {
		usual = min(capacity, StreamsPerInstance)
	}
	limit := cmp.Or(e.config.Live.MaxConnections, usual)
	if limit > capacity {
		e.life.Note(fmt.Sprintf(
			"live.max_connections is %d, but the limit on open files leaves room for about %d; raise it with ulimit -n", limit, capacity))
	}
	hub := live.New(live.Options{
		Games: core.followers, Boards: core.boards, Clock: e.clock, Meters: e.meters,
		Timing: live.Paced(e.life.Paced), MaxStreams: limit, Resumable: fansOut,
	})
	core.followers.OnChange(hub.Changed)
	e.dir.Keys.OnChange(hub.CredentialsChanged)
	e.life.OnClose(hub.Close)
	return hub
}

// measurements shows the meters to the organiser and to Prometheus.
func measurements(e *env, core core, hub *live.Hub) *metrics.Service {
	service := metrics.New(e.meters, hub)
	service.WatchHealth(core.followers)
	e.life.Go(service.Run)
	return service
}

// pubSubHints lets instances learn of each other's changes at once. Without it they still would, at
// their next survey.
func pubSubHints(ctx context.Context, e *env, ranks ranks, core core) {
	if err := ranks.redis.ProbeChannels(ctx); errors.Is(err, backend.ErrUnfitRedis) {
		slog.Warn("other instances' changes take up to half a second to show here", "error", err)
	}
	keys := e.dir.Keys
	hints := ranks.redis.NewHints()
	core.followers.OnApply(hints.Send)
	keys.OnPublish(func() { hints.Send(keysTopic) })
	heard := func(ctx context.Context, topic string) {
		if topic == keysTopic {
			_ = keys.Refresh(ctx) // it is also read at an interval
		} else if ranking.IsGameID(topic) {
			core.followers.Wake(ctx, topic)
		}
	}
	e.life.Go(hints.Publish)
	e.life.Go(func(ctx context.Context) error { return hints.Listen(ctx, heard) })
}
