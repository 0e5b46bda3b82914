package stages

import (
	"context"
	"time"

	"ladder/backend"
	"ladder/backend/audit"
	"ladder/backend/follower"
	"ladder/backend/lib/batch"
	"ladder/backend/ranking"
)

const (
	auditInterval = 5 * time.Minute
	// auditPatience allows for a game that nobody reads: a server looks at its ranks only every 3 s.
	auditPatience = follower.MaxLag + 4*time.Second
)

// auditor returns one that expects the boards that the stage keeps.
func (p *plan) auditor(log audit.Log, router follower.Router, regions ranking.Regions, clock backend.Clock) *audit.Auditor {
	return &audit.Auditor{
		Log: log, Router: router, Clock: clock, Layout: ranking.Layout{Periods: p.has(backend.CanKeepHistory), Regions: regions}, Patience: auditPatience,
	}
}

// backgroundAudit finds values in Redis that were edited, which the cursor cannot expose. It reads the
// database rather than the log, since such reads would make a journal flush early.
func backgroundAudit(_ context.Context, app *App) error {
	auditor := app.plan.auditor(app.db, app.router, app.regions(), app.Clock)
	rebuild := func(ctx context.Context, game *backend.Game) error {
		defer app.can.Followers.Wake(ctx, game.ID)
		return app.can.Followers.Clear(ctx, game)
	}
	app.background(func(ctx context.Context) error {
		return batch.Every(ctx, app.every(auditInterval), "audit the ranks", func(ctx context.Context) error {
			return auditor.Patrol(ctx, rebuild)
		})
	})
	return nil
}
