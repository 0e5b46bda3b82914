package stages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"ladder/backend"
	"ladder/backend/store/files"
	"ladder/backend/store/journal"
	"ladder/backend/store/local"
	"ladder/backend/store/postgres"
	"ladder/configs"
)

// The quiz's log moves between the files of v2 and PostgreSQL. The data directory's state says which
// holds the truth, and changes last, so a move that was interrupted is simply made again.

// moveChunk is how many records go into one transaction.
const moveChunk = 20_000

// expectDatabase refuses to start an empty private PostgreSQL for a directory whose scores are in another.
func (s State) expectDatabase(config configs.Config) error {
	if s.Database != "" && !s.Private && config.Postgres.URL == "" {
		return fmt.Errorf("the scores of %s are in a PostgreSQL server; set postgres.url to it, as before", config.Data)
	}
	return nil
}

// expectStage refuses to fall back on v2, which uses no database, if there is one that Ladder has used and
// the directory does not say at which stage. v2 would show an empty quiz, or the files of an earlier one.
func (s State) expectStage(ctx context.Context, config configs.Config) error {
	if config.StageGiven || s.Stage != "" {
		return nil
	}
	var database postgres.Description
	if config.Postgres.URL != "" {
		database, _ = postgres.DescribeAt(ctx, config.Postgres.URL) // v2 does not need it to answer
	}
	if database.ID == "" && !local.HasPostgres(config.Data) {
		return nil
	}
	return fmt.Errorf("no stage was given and %s has none on record, but Ladder has used its database before; "+
		"start with --stage %s, or with --stage v2 to leave the database aside", config.Data, cmp.Or(database.Stage, "STAGE"))
}

// matchDatabase refuses a database other than the one that holds the directory's scores, or an older copy of it.
func (s State) matchDatabase(database postgres.Description, dir string) error {
	if s.Database == database.ID && s.Generation > database.Generation {
		return fmt.Errorf("the database is older than when %s last used it, so it may lack scores; point postgres.url at the current one "+
			"or, if it was restored or has failed over, accept it with `ladder restore`", dir)
	}
	return s.matchIdentity(database, dir)
}

func (s State) matchIdentity(database postgres.Description, dir string) error {
	if s.Database == "" || s.Database == database.ID {
		return nil
	}
	fix := "set postgres.url to that one"
	if s.Private {
		fix = "leave postgres.url unset to use the private one (restoring its postgres directory if that was removed)"
	}
	return fmt.Errorf("the scores of %s are in another PostgreSQL database than this one; %s, "+
		"or load a dump of it with `ladder restore DUMP`, or start afresh with a new --data directory", dir, fix)
}

func (app *App) recoverJournal(ctx context.Context) error {
	path := app.dir.file(postgresJournal)
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	wal, err := journal.Open(path)
	if err != nil {
		return err
	}
	if err := errors.Join(app.db.Recover(ctx, wal), wal.Close()); err != nil {
		return err
	}
	return os.Remove(path) // it is empty, but as large as its longest backlog was
}

// moveToDatabase takes in the files of v2, if they hold the truth.
func (app *App) moveToDatabase(ctx context.Context) error {
	if app.dir.state.Database == "" {
		if err := app.takeInFiles(ctx); err != nil {
			return err
		}
	}
	if err := app.db.NoteStage(ctx, app.config.Stage); err != nil {
		return err
	}
	app.onClose(func() error {
		_ = app.noteDatabase(context.Background()) // a database that is down is noted at the next start
		return nil
	})
	return app.noteDatabase(ctx)
}

// mayBeEmpty refuses to take a directory for a new one if it has run before.
func (d *dataDir) mayBeEmpty() error {
	if d.state.Stage == "" {
		return nil
	}
	return fmt.Errorf("%s has held a contest, but its files are gone; restore them from a backup, "+
		"or start afresh with a new --data directory", d.path)
}

func hasFiles(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, filesJournal))
	return err == nil || files.Exists(dir)
}

// inspectFiles reads the contest of v2 into memory.
func (d *dataDir) inspectFiles() (*files.Log, error) {
	wal, err := journal.Open(d.file(filesJournal))
	if err != nil {
		return nil, err
	}
	defer wal.Close()
	return files.Inspect(d.path, wal)
}

func (app *App) takeInFiles(ctx context.Context) error {
	if !hasFiles(app.dir.path) {
		return app.dir.mayBeEmpty()
	}
	files, err := app.dir.inspectFiles()
	if err != nil {
		return err
	}
	ours, err := files.Head(ctx, backend.QuizID)
	if errors.Is(err, backend.ErrUnknownGame) {
		return app.dir.mayBeEmpty()
	}
	conflict := fmt.Errorf("%s and the database each hold a quiz with scores that the other lacks; to merge them, run "+
		"`ladder export --stage v2 quiz.json`, start on a new --data directory, and `ladder import quiz.json`", app.dir.path)
	switch theirs, err := app.db.Head(ctx, backend.QuizID); {
	case errors.Is(err, backend.ErrUnknownGame):
	case err != nil:
		return err
	case theirs.Game.Key == ours.Game.Key:
	case !ours.HasScores() && theirs.Seq > 1:
		return nil
	case theirs.HasScores():
		return conflict
	default:
		if err := app.db.Delete(ctx, theirs.Game.Key); err != nil {
			return err
		}
	}

	slog.Info("taking the quiz from the files into PostgreSQL", "scores", ours.Scores)
	for after := int64(0); after < ours.Seq; after += moveChunk {
		records, err := files.Read(ctx, backend.Selection{Game: ours.Game.Key, After: after, Limit: moveChunk})
		if err == nil && after == 0 {
			if err = app.db.Create(ctx, records[0]); errors.Is(err, backend.ErrGameExists) {
				err = nil
			}
		}
		if err == nil {
			err = app.db.Extend(ctx, records)
		}
		if errors.Is(err, postgres.ErrDiverged) {
			return conflict
		} else if err != nil {
			return err
		}
	}
	return nil
}

// moveToFiles brings the quiz back from PostgreSQL, if that holds the truth. Other games stay there.
func (app *App) moveToFiles(ctx context.Context, wal journal.Journal) (err error) {
	if app.dir.state.Database == "" {
		return nil
	}
	visit := &App{config: app.config, Options: app.Options, dir: app.dir, keys: app.keys}
	defer func() { err = errors.Join(err, visit.Close()) }()
	if _, err := visit.database(ctx, false); err != nil {
		return fmt.Errorf("going back to v2 needs the quiz from PostgreSQL: %w", err)
	}
	var records []*backend.Record
	switch head, err := visit.db.Head(ctx, backend.QuizID); {
	case err == nil:
		slog.Info("bringing the quiz back from PostgreSQL", "scores", head.Scores)
		for record, err := range backend.Scan(ctx, visit.db, backend.Selection{Game: head.Game.Key}) {
			if err != nil {
				return err
			}
			records = append(records, record)
		}
	case !errors.Is(err, backend.ErrUnknownGame):
		return err
	}
	if err := app.warnOfOtherGames(ctx, visit.db); err != nil {
		return err
	}
	if err := files.Replace(app.dir.path, wal, records); err != nil {
		return err
	}
	return app.dir.update(func(state *State) { state.Database, state.Private, state.Generation = "", false, 0 })
}

// warnOfOtherGames explains why the games that v2 cannot host are about to answer 404.
func (app *App) warnOfOtherGames(ctx context.Context, db *postgres.Store) error {
	heads, err := db.Heads(ctx)
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(heads, func(head backend.Head) bool { return head.Game.ID == backend.QuizID })
	if len(others) == 0 {
		return nil
	}
	note := fmt.Sprintf("v2 serves only the quiz. Other games (%d) stay in PostgreSQL, and are served again at v4 or later.", len(others))
	slog.Warn(note)
	app.Notes = append(app.Notes, note)
	return nil
}
