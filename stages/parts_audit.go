package stages

import (
	"context"
	"time"

	"ladder/backend"
	"ladder/backend/audit"
	"ladder/backend/lib/batch"
)

const (
	auditInterval = 5 * time.Minute
	// auditPatience allows for a game that nobody reads: a server looks at its ranks only every 3 s.
	auditPatience = backend.MaxLag + 4*time.Second
)

// auditor returns one that expects the boards that the stage keeps.
func (p *plan) auditor(log audit.Log, router backend.Router, regions backend.Regions, clock backend.Clock) *audit.Auditor {
	return &audit.Auditor{
		Log: log, Router: router, Clock: clock, Periods: p.has(backend.CanKeepHistory), Regions: regions, Patience: auditPatience,
	}
}

// backgroundAudit finds values in Redis that were edited, which the cursor cannot expose. It reads the
// database rather than the log, since such reads would make a journal flush early.
func backgroundAudit(_ context.Context, app *App) error {
	auditor := app.plan.auditor(app.db, app.scores.Router, app.regions(), app.Clock)
	rebuild := func(ctx context.Context, game *backend.Game) error {
		defer app.scores.Notice(ctx, game.ID, false)
		return app.scores.Clear(ctx, game)
	}
	app.background(func(ctx context.Context) error {
		return batch.Every(ctx, app.every(auditInterval), "audit the ranks", func(ctx context.Context) error {
			return auditor.Patrol(ctx, rebuild)
		})
	})
	return nil
}
