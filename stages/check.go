package stages

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"ladder/backend"
	"ladder/backend/filestore"
	"ladder/backend/journal"
	"ladder/configs"
)

// Finding is the outcome of one check.
type Finding struct {
	Subject, Detail string
	Err             error
}

// HasData reports whether the configuration points at anything that Ladder has stored.
func HasData(config configs.Config) bool {
	state, err := ReadState(config.Data)
	return err != nil || state != State{} || filestore.Exists(config.Data)
}

// Check looks at everything that a start with this configuration depends on, and changes none of it.
func Check(ctx context.Context, config configs.Config) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		if !yield(Finding{Subject: "configuration", Detail: "stage " + config.Stage}) || plans[config.Stage]().log == nil {
			return
		}
		detail, err := checkFiles(ctx, config)
		yield(Finding{"data", detail, err})
	}
}

func checkFiles(ctx context.Context, config configs.Config) (string, error) {
	if !HasData(config) {
		return "none yet in " + config.Data, nil
	}
	lock := flock.New(filepath.Join(config.Data, lockFile))
	defer lock.Close()
	if locked, err := lock.TryLock(); err != nil || !locked {
		return "a running Ladder holds " + config.Data + ", and checked it when it started", err
	}
	var wal backend.Journal
	path := filepath.Join(config.Data, filesJournal)
	if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
		file, err := journal.Open(path)
		if err != nil {
			return "", err
		}
		defer file.Close()
		wal = file
	}
	log, err := filestore.Inspect(config.Data, wal)
	if err != nil {
		return "", err
	}
	heads, _ := log.Heads(ctx)
	if len(heads) == 0 {
		return "none yet in " + config.Data, nil
	}
	detail := fmt.Sprintf("%d scores in %s, none missing", heads[0].Scores, config.Data)
	if log.NeedsRepair() {
		detail += "; a damaged or deleted file will be restored from its backup at the next start"
	}
	return detail, nil
}
