package datadir

import (
	"context"
	"errors"
	"os"
	"time"

	"ladder/backend/store/journal"
	"ladder/backend/store/local"
	"ladder/backend/store/postgres"
	"ladder/stages/lifecycle"
)

// Database is the PostgreSQL database of a data directory.
type Database struct {
	Store *postgres.Store
	Claim *postgres.Claim
	Info  postgres.Description

	dir        *Dir
	privateURL string // empty unless it runs in the directory
}

// OpenDatabase makes PostgreSQL the home of the directory's scores, and takes in the files of v2 if they
// were. It starts a private server if none is configured.
func (d *Dir) OpenDatabase(ctx context.Context, life *lifecycle.Group) (*Database, error) {
	db, err := d.claimOwnDatabase(ctx, life)
	if err != nil {
		return nil, err
	}
	d.privatePostgres = db.privateURL
	if d.state.Database == "" {
		if err := d.moveToDatabase(ctx, db.Store); err != nil {
			return nil, err
		}
		if err := d.moveWebhooksToDatabase(ctx, db.Store); err != nil {
			return nil, err
		}
	}
	if err := db.shareKeys(ctx, life); err != nil {
		return nil, err
	}
	if err := db.Store.NoteStage(ctx, d.config.Stage); err != nil {
		return nil, err
	}
	life.OnClose(func() error {
		_ = db.NoteProgress(context.Background()) // a database that is down is noted at the next start
		return nil
	})
	if err := db.NoteProgress(ctx); err != nil {
		return nil, err
	}
	if err := d.moveTrailToDatabase(ctx, db.Store); err != nil {
		return nil, err
	}
	return db, d.removeWebhookFile()
}

// claimOwnDatabase claims the database, unless the directory's scores are known to be in another.
func (d *Dir) claimOwnDatabase(ctx context.Context, life *lifecycle.Group) (*Database, error) {
	if err := d.state.CheckPostgresURL(d.config); err != nil {
		return nil, err
	}
	db, err := d.connect(ctx, life)
	if err != nil {
		return nil, err
	}
	if err := d.state.CheckDatabase(db.Info, d.config.Data); err != nil {
		return nil, err
	}
	return db, db.claim(ctx, life)
}

// connect changes nothing in the database, which may turn out to be the wrong one.
func (d *Dir) connect(ctx context.Context, life *lifecycle.Group) (db *Database, err error) {
	db = &Database{dir: d}
	url := d.config.Postgres.URL
	if url == "" {
		url, err = d.startPrivate(ctx, life, "PostgreSQL", local.StartPostgres)
		if err != nil {
			return nil, err
		}
		db.privateURL = url
	}
	db.Store, err = postgres.Connect(ctx, url)
	if err != nil {
		return nil, err
	}
	life.OnClose(db.Store.Close)
	db.Info, err = db.Store.Describe(ctx)
	return db, err
}

// claim brings the schema up to date, and holds the database until life is closed. It then gives the
// database any records that still wait in the journal.
func (db *Database) claim(ctx context.Context, life *lifecycle.Group) (err error) {
	db.Info, err = db.Store.Prepare(ctx)
	if err != nil {
		return err
	}
	db.Claim, err = db.Store.Claim(ctx, db.dir.hasPeers)
	if err != nil {
		return err
	}
	life.OnClose(db.Claim.Close)
	life.Every(time.Second, "hold the database", db.Claim.Renew)
	return db.recoverJournal(ctx)
}

// shareKeys joins the directory's credentials with the database's. It must wait until the database is accepted,
// or a start that is refused would leave its keys working on another deployment.
func (db *Database) shareKeys(ctx context.Context, life *lifecycle.Group) error {
	life.OnClose(db.dir.Keys.Unshare)
	if err := db.dir.Keys.Share(ctx, db.Store); err != nil {
		return err
	}
	life.Every(db.dir.keysInterval(), "read the keys", db.dir.Keys.Refresh)
	return nil
}

// keysInterval lets a revoked key end on every instance within a second, even if Redis does not pass the news
// on. A lone instance has only to deliver what it revoked during an outage.
func (d *Dir) keysInterval() time.Duration {
	if d.hasPeers {
		return 500 * time.Millisecond
	}
	return 30 * time.Second
}

func (db *Database) recoverJournal(ctx context.Context) error {
	path := db.dir.File(postgres.JournalFile)
	if !exists(path) {
		return nil
	}
	wal, err := journal.Open(path)
	if err != nil {
		return err
	}
	if err := errors.Join(db.Store.Recover(ctx, wal), wal.Close()); err != nil {
		return err
	}
	return os.Remove(path) // it is empty, but as large as its longest backlog was
}
