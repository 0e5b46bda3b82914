package stages

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"ladder/backend"
	"ladder/backend/lib/disk"
	"ladder/backend/store/local"
	"ladder/backend/store/postgres"
	"ladder/configs"
)

// Restored tells what a restore has left in place.
type Restored struct {
	Stage    string // that the directory will run
	Games    int
	Scores   int64
	SetAside []string // the paths of what was replaced, and kept
}

// Restore makes the database as it now is the truth of a data directory, and of every other directory that
// has used it. If a dump is named, it loads that into the database first.
func Restore(ctx context.Context, config configs.Config, dump string) (Restored, error) {
	undecided := !stageHas(config.Stage, backend.CanPush)
	if undecided {
		if config.StageGiven {
			return Restored{}, fmt.Errorf("%s has no database to restore; name a later stage with --stage", config.Stage)
		}
		config.Stage = firstStageWith(backend.CanHostGames) // which shows every game that a dump may hold
	}
	r := &restore{
		app:       &App{config: config, plan: plans[config.Stage](), broken: make(chan struct{})},
		suffix:    time.Now().UTC().Format(".before-restore-20060102T150405.000Z"),
		undecided: undecided,
		result:    Restored{Stage: config.Stage},
	}
	err := r.run(ctx, dump)
	return r.result, errors.Join(err, r.app.Close())
}

type restore struct {
	app    *App
	suffix string // for the names of what is set aside
	// undecided is set if neither the operator nor the directory has named a stage with a database.
	undecided bool
	result    Restored
}

func (r *restore) run(ctx context.Context, dump string) error {
	app := r.app
	if err := dataDirectory(ctx, app); err != nil {
		return err
	}
	if err := app.dir.state.expectDatabase(app.config); err != nil {
		return err
	}
	if err := app.dir.expectNoScoresInFiles(ctx); err != nil {
		return err
	}
	if dump != "" {
		if err := r.load(ctx, dump); err != nil {
			return err
		}
	}
	url, err := app.serviceURL(ctx, "PostgreSQL", app.config.Postgres.URL, local.StartPostgres)
	if err != nil {
		return err
	}
	found, err := postgres.DescribeAt(ctx, url)
	if err != nil {
		return err
	}
	if found.ID == "" {
		return errors.New("the database is empty, so there is nothing to accept; name a dump to load into it")
	}
	if r.undecided && stageHas(found.Stage, backend.CanHostGames) {
		r.result.Stage = found.Stage
	}
	if err := app.dir.state.matchIdentity(found, app.dir.path); err != nil {
		if dump == "" {
			return err
		}
		if err := r.setJournalAside(); err != nil {
			return err
		}
	}
	return r.accept(ctx, url)
}

func (r *restore) load(ctx context.Context, path string) error {
	pgRestore, err := local.FindPgRestore()
	if err != nil {
		return err
	}
	dump, err := postgres.OpenDump(ctx, pgRestore, path)
	if err != nil {
		return err
	}
	if url := r.app.config.Postgres.URL; url != "" {
		return dump.Load(ctx, url)
	}
	old, err := local.ReplacePostgres(ctx, r.app.dir.path, r.suffix, func(url string) error {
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
		r.result.SetAside = append(r.result.SetAside, old)
	}
	return err
}

// setJournalAside keeps the records of the directory's earlier contest out of another one's database.
func (r *restore) setJournalAside() error {
	path := r.app.dir.file(postgresJournal)
	err := disk.Rename(path, path+r.suffix)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("set the journal aside: %w", err)
	}
	r.result.SetAside = append(r.result.SetAside, path+r.suffix)
	return nil
}

func (r *restore) accept(ctx context.Context, url string) error {
	app := r.app
	if _, err := app.claimDatabase(ctx, url, app.plan.has(backend.CanFanOut)); err != nil {
		return err
	}
	if err := app.dir.update(func(state *State) { state.Stage = r.result.Stage }); err != nil {
		return err
	}
	if err := app.acceptDatabase(ctx); err != nil {
		return err
	}
	heads, err := app.db.Heads(ctx)
	for _, head := range heads {
		r.result.Games++
		r.result.Scores += head.Scores
	}
	return err
}

// expectNoScoresInFiles refuses to let a database take the place of a contest that only the files have.
func (d *dataDir) expectNoScoresInFiles(ctx context.Context) error {
	if d.state.Database != "" || !hasFiles(d.path) {
		return nil
	}
	files, err := d.inspectFiles()
	if err != nil {
		return err
	}
	if quiz, err := files.Head(ctx, backend.QuizID); err == nil && quiz.HasScores() {
		return fmt.Errorf("%s holds a v2 contest, which a restore would replace; restore into a new --data directory", d.path)
	}
	return nil
}
