package stages

import (
	"context"
	"time"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/events"
	"ladder/backend/games"
	"ladder/backend/lookup"
	"ladder/backend/people"
	"ladder/backend/results"
	"ladder/backend/store/files"
	"ladder/backend/store/journal"
	"ladder/backend/store/postgres"
	"ladder/backend/trail"
	"ladder/backend/users"
	"ladder/backend/webhooks"
	"ladder/stages/datadir"
)

// stores is what a log part makes. Those that the stage lacks are nil.
type stores struct {
	log    backend.Log
	sorter lookup.Sorter
	files  []string // that the log has in the data directory

	webhooks webhooks.Store

	db         *postgres.Store
	databaseID string
	platform   platformLog
	archive    archive
	events     events.Index
	trail      trail.Database // from auditTrail
	directory  backend.Directory
	bans       people.BanList
}

// platformLog is the log again, with what many games and users need of it.
type platformLog interface {
	games.Log
	users.Log
}

// archive keeps the periods that have ended.
type archive interface {
	boards.Archive
	results.Archive
	users.Archive
	Sweep(context.Context) error
}

// jsonFiles acknowledges from a journal, and writes scores.json behind it.
func jsonFiles(ctx context.Context, e *env) (stores, error) {
	log, err := e.dir.OpenFiles(ctx, e.life)
	if err != nil {
		return stores{}, err
	}
	e.life.Go(log.Run)
	hooks, err := files.OpenWebhooks(e.config.Data)
	if err != nil {
		return stores{}, err
	}
	return stores{log: log, sorter: log, webhooks: hooks, files: append([]string{datadir.FilesJournal}, files.Names...)}, nil
}

// writeBehindPostgres acknowledges from a journal, and copies it to PostgreSQL in batches.
func writeBehindPostgres(ctx context.Context, e *env) (stores, error) {
	db, err := e.dir.OpenDatabase(ctx, e.life)
	if err != nil {
		return stores{}, err
	}
	wal, err := journal.Open(e.dir.File(postgres.JournalFile))
	if err != nil {
		return stores{}, err
	}
	e.life.OnClose(wal.Close)
	log, err := postgres.NewWriteBehind(ctx, db.Store, db.Claim, wal, e.meters, e.config.Postgres.MaxBacklog)
	if err != nil {
		return stores{}, err
	}
	s := stores{
		log: log, sorter: db.Store, files: []string{postgres.JournalFile}, db: db.Store, databaseID: db.Info.ID, platform: log,
		archive: &postgres.Archive{Store: db.Store, Clock: e.clock, Flush: log.Flush},
		events:  &postgres.EventIndex{Store: db.Store, Flush: log.Flush},
	}
	s.webhooks = postgres.Webhooks{Store: db.Store}
	var directory *postgres.LocalDirectory
	if e.has(backend.CanKnowUsers) {
		directory, err = postgres.NewLocalDirectory(ctx, db.Store)
		if err != nil {
			return stores{}, err
		}
		s.directory, s.bans = directory, db.Store.KnownBanned
	}
	log.NoteProgress = db.NoteProgress
	log.Reload = func(ctx context.Context) error {
		if directory != nil {
			if err := directory.Reload(ctx); err != nil {
				return err
			}
		}
		if err := e.dir.Keys.Refresh(ctx); err != nil {
			return err
		}
		return db.Accept(ctx)
	}
	e.life.OnClose(log.Close)
	e.life.Go(func(ctx context.Context) error { return log.Run(ctx, e.life.Paced(time.Second)) })
	return s, nil
}

// sharedPostgres commits each batch to PostgreSQL before it is acknowledged.
func sharedPostgres(ctx context.Context, e *env) (stores, error) {
	db, err := e.dir.OpenDatabase(ctx, e.life)
	if err != nil {
		return stores{}, err
	}
	db.WatchWrites(e.life)
	store := db.Store
	return stores{
		log: store, sorter: store, db: store, databaseID: db.Info.ID, platform: store,
		archive: &postgres.Archive{Store: store, Clock: e.clock}, events: &postgres.EventIndex{Store: store},
		directory: store, bans: store.KnownBanned, webhooks: postgres.Webhooks{Store: store},
	}, nil
}
