package datadir

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"ladder/backend"
	"ladder/backend/lib/disk"
	"ladder/backend/store/files"
	"ladder/backend/store/local"
	"ladder/backend/store/postgres"
	"ladder/configs"
	"ladder/stages/lifecycle"
)

// RestoreOptions say what to restore, and where.
type RestoreOptions struct {
	Config   configs.Config
	HasPeers bool // as in Options
	// Dump, if set, names a file to load into the database first.
	Dump string
	// ChooseStage is given the stage that the database last ran at, and returns the one for the directory.
	ChooseStage func(last string) string
	// SetAside is told the new path of each thing that is replaced, and kept.
	SetAside func(path string)
}

// Restored tells what a restore has left in place.
type Restored struct {
	Stage  string // that the directory will run
	Games  int
	Scores int64
}

// Restore makes the database as it now is the current one, for a data directory and for every other
// directory that has used it.
func Restore(ctx context.Context, r RestoreOptions) (_ Restored, err error) {
	life := lifecycle.New(1)
	defer func() { err = errors.Join(err, life.Close()) }()
	dir, err := Open(life, Options{Config: r.Config, HasPeers: r.HasPeers})
	if err != nil {
		return Restored{}, err
	}
	db, err := r.database(ctx, life, dir)
	if err != nil {
		return Restored{}, err
	}
	if err := db.shareKeys(ctx, life); err != nil {
		return Restored{}, err
	}
	restored := Restored{Stage: r.ChooseStage(db.Info.Stage)}
	if err := dir.update(func(state *State) { state.Stage = restored.Stage }); err != nil {
		return Restored{}, err
	}
	if err := db.Accept(ctx); err != nil {
		return Restored{}, err
	}
	heads, err := db.Store.Heads(ctx)
	for _, head := range heads {
		restored.Games++
		restored.Scores += head.Scores
	}
	return restored, err
}

// database loads the dump and claims the database. Only a dump may bring another contest to the directory.
func (r RestoreOptions) database(ctx context.Context, life *lifecycle.Group, dir *Dir) (*Database, error) {
	if err := dir.state.CheckPostgresURL(dir.config); err != nil {
		return nil, err
	}
	if err := dir.checkNoScoresInFiles(ctx); err != nil {
		return nil, err
	}
	suffix := time.Now().UTC().Format(".before-restore-20060102T150405.000Z")
	if r.Dump != "" {
		if err := r.load(ctx, dir, suffix); err != nil {
			return nil, err
		}
	}
	db, err := dir.connect(ctx, life)
	if err != nil {
		return nil, err
	}
	if db.Info.ID == "" {
		return nil, errors.New("the database is empty, so there is nothing to accept; name a dump to load into it")
	}
	if err := dir.state.checkIdentity(db.Info, dir.config.Data); err != nil {
		if r.Dump == "" {
			return nil, err
		}
		for _, name := range []string{postgres.JournalFile, files.TrailName} {
			if err := r.setFileAside(dir.File(name), suffix); err != nil {
				return nil, err
			}
		}
	}
	return db, db.claim(ctx, life)
}

func (r RestoreOptions) load(ctx context.Context, dir *Dir, suffix string) error {
	pgRestore, err := local.FindPgRestore()
	if err != nil {
		return err
	}
	dump, err := postgres.OpenDump(ctx, pgRestore, r.Dump)
	if err != nil {
		return err
	}
	if url := dir.config.Postgres.URL; url != "" {
		return dump.Load(ctx, url)
	}
	old, err := local.ReplacePostgres(ctx, dir.config.Data, suffix, func(url string) error {
		if err := dump.Load(ctx, url); err != nil {
			return err
		}
		db, err := postgres.Open(ctx, url) // which refuses the schema of a later Ladder
		if err != nil {
			return err
		}
		return db.Close()
	})
	if old != "" {
		r.SetAside(old)
	}
	return err
}

// setFileAside keeps what the directory's earlier contest had yet to store out of another one's database.
func (r RestoreOptions) setFileAside(path, suffix string) error {
	err := disk.Rename(path, path+suffix)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("set %s aside: %w", path, err)
	}
	r.SetAside(path + suffix)
	return nil
}

// checkNoScoresInFiles refuses to let a database take the place of a contest that only the files have.
func (d *Dir) checkNoScoresInFiles(ctx context.Context) error {
	if d.state.Database != "" {
		return nil
	}
	log, err := InspectFiles(d.config.Data)
	if err != nil {
		return err
	}
	quiz, err := log.Head(ctx, backend.QuizID)
	if err == nil && quiz.HasScores() {
		return fmt.Errorf("%s holds a v2 contest, which a restore would replace; restore into a new --data directory", d.config.Data)
	}
	return nil
}
