package stages

import (
	"context"
	"os"
	"time"

	"ladder/backend"
	"ladder/backend/store/postgres"
	"ladder/backend/store/redis"
)

// sampleKeys is how many of Redis's keys the "under the hood" page lists.
const sampleKeys = 60

// internals is what that page shows of one instance's stores. One that the stage does not have is nil.
type internals struct {
	// Submissions and Appends count from this instance's start.
	Submissions int64          `json:"submissions"`
	Appends     int64          `json:"appends"`
	Log         *logInfo       `json:"log"` // nil while it cannot be read
	Files       []fileInfo     `json:"files"`
	Postgres    *postgres.Info `json:"postgres"`
	Redis       *redis.Info    `json:"redis"`
}

// logInfo sums up all games' logs.
type logInfo struct {
	Games   int   `json:"games"`
	Records int64 `json:"records"`
	Scores  int64 `json:"scores"`
}

// fileInfo describes a file in the data directory.
type fileInfo struct {
	Name       string    `json:"name"`
	Bytes      int64     `json:"bytes"`
	ModifiedAt time.Time `json:"modified_at"`
}

func describeStores(ctx context.Context, e *env, stores stores, ranks ranks) internals {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second) // a store that hangs shows as down
	defer cancel()
	found := internals{Files: []fileInfo{}, Submissions: e.meters.Submissions.Load(), Appends: e.meters.Appends.Calls.Load()}
	if heads, err := stores.log.Heads(ctx); err == nil {
		found.Log = &logInfo{Games: len(heads)}
		for _, head := range heads {
			found.Log.Records += head.Seq
			found.Log.Scores += head.Scores
		}
	}
	for _, name := range stores.files {
		if info, err := os.Stat(e.dir.File(name)); err == nil {
			found.Files = append(found.Files, fileInfo{Name: name, Bytes: info.Size(), ModifiedAt: backend.MillisOf(info.ModTime()).Time()})
		}
	}
	if stores.db != nil {
		found.Postgres = stores.db.Inspect(ctx)
		found.Postgres.Backlog = e.meters.Backlog.Load()
	}
	if ranks.redis != nil {
		found.Redis = ranks.redis.Inspect(context.WithoutCancel(ctx), sampleKeys)
	}
	return found
}
