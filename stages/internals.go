package stages

import (
	"context"
	"os"
	"time"

	"ladder/backend"
	"ladder/backend/store/files"
)

// sampleKeys is how many of Redis's keys the "under the hood" page lists.
const sampleKeys = 60

// Internals implements backend.Inspector, from whichever stores the stage has.
func (app *App) Internals(ctx context.Context) backend.Internals {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second) // a store that hangs shows as down
	defer cancel()
	internals := backend.Internals{Files: []backend.FileInfo{}, Submissions: app.meters.Submissions.Load(), Appends: app.meters.Appends.Calls.Load()}
	if heads, err := app.log.Heads(ctx); err == nil {
		internals.Log = &backend.LogInfo{Games: len(heads)}
		for _, head := range heads {
			internals.Log.Records, internals.Log.Scores = internals.Log.Records+head.Seq, internals.Log.Scores+head.Scores
		}
	}
	names := []string{postgresJournal}
	if app.db == nil {
		names = append([]string{filesJournal}, files.Names...)
	}
	for _, name := range names {
		if info, err := os.Stat(app.dir.file(name)); err == nil {
			internals.Files = append(internals.Files, backend.FileInfo{Name: name, Bytes: info.Size(), ModifiedAt: backend.MillisOf(info.ModTime()).Time()})
		}
	}
	if app.db != nil {
		internals.Postgres = app.db.Inspect(ctx)
		internals.Postgres.Backlog = app.meters.Backlog.Load()
		internals.Redis = app.redis.Inspect(context.WithoutCancel(ctx), sampleKeys)
	}
	return internals
}
