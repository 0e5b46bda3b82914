package stages

import (
	"context"
	"os"
	"time"

	"ladder/backend"
	"ladder/backend/store/files"
	"ladder/backend/store/postgres"
	"ladder/backend/store/redis"
)

// sampleKeys is how many of Redis's keys the "under the hood" page lists.
const sampleKeys = 60

// Internals implements backend.Inspector, from whichever stores the stage has.
func (app *App) Internals(ctx context.Context) Internals {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second) // a store that hangs shows as down
	defer cancel()
	internals := Internals{Files: []FileInfo{}, Submissions: app.meters.Submissions.Load(), Appends: app.meters.Appends.Calls.Load()}
	if heads, err := app.log.Heads(ctx); err == nil {
		internals.Log = &LogInfo{Games: len(heads)}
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
			internals.Files = append(internals.Files, FileInfo{Name: name, Bytes: info.Size(), ModifiedAt: backend.MillisOf(info.ModTime()).Time()})
		}
	}
	if app.db != nil {
		internals.Postgres = app.db.Inspect(ctx)
		internals.Postgres.Backlog = app.meters.Backlog.Load()
		internals.Redis = app.redis.Inspect(context.WithoutCancel(ctx), sampleKeys)
	}
	return internals
}

// Internals describes one instance's stores. One that the stage does not have is nil.
type Internals struct {
	// Submissions and Appends count from this instance's start.
	Submissions int64          `json:"submissions"`
	Appends     int64          `json:"appends"`
	Log         *LogInfo       `json:"log"` // nil while it cannot be read
	Files       []FileInfo     `json:"files"`
	Postgres    *postgres.Info `json:"postgres"`
	Redis       *redis.Info    `json:"redis"`
}

// LogInfo sums up all games' logs.
type LogInfo struct {
	Games   int   `json:"games"`
	Records int64 `json:"records"`
	Scores  int64 `json:"scores"`
}

// FileInfo describes a file in the data directory.
type FileInfo struct {
	Name       string    `json:"name"`
	Bytes      int64     `json:"bytes"`
	ModifiedAt time.Time `json:"modified_at"`
}
