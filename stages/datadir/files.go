package datadir

import (
	"context"
	"path/filepath"

	"ladder/backend/store/files"
	"ladder/backend/store/journal"
	"ladder/stages/lifecycle"
)

// OpenFiles makes the files of v2 the home of the directory's scores, and brings the quiz back from
// PostgreSQL if that was.
func (d *Dir) OpenFiles(ctx context.Context, life *lifecycle.Group) (*files.Log, error) {
	if err := d.state.CheckDefaultStage(ctx, d.config); err != nil {
		return nil, err
	}
	wal, err := journal.Open(d.File(FilesJournal))
	if err != nil {
		return nil, err
	}
	life.OnClose(wal.Close)
	if d.state.Database != "" {
		if err := d.moveToFiles(ctx, life, wal); err != nil {
			return nil, err
		}
	}
	log, err := files.Open(d.config.Data, wal)
	if err != nil {
		return nil, err
	}
	if heads, _ := log.Heads(ctx); len(heads) == 0 {
		if err := d.state.checkUnused(d.config.Data); err != nil {
			return nil, err
		}
	}
	life.OnClose(log.Close)
	return log, nil
}

// InspectFiles reads the contest of v2 into memory, and changes nothing. If there is none, the log is empty.
func InspectFiles(dir string) (*files.Log, error) {
	path := filepath.Join(dir, FilesJournal)
	if !exists(path) {
		return files.Inspect(dir, nil)
	}
	wal, err := journal.Open(path)
	if err != nil {
		return nil, err
	}
	defer wal.Close()
	return files.Inspect(dir, wal)
}
