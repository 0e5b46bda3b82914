package stages

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"ladder/backend"
	"ladder/backend/store/files"
	"ladder/backend/store/journal"
	"ladder/configs"
)

// Finding is the outcome of one check. A Warning is worth a look, but would not stop a start.
type Finding struct {
	Subject, Detail string
	Warning         bool
	Err             error
}

// HasData reports whether the configuration points at anything that Ladder has stored.
func HasData(config configs.Config) bool {
	state, err := ReadState(config.Data)
	return err != nil || state != State{} || files.Exists(config.Data) || config.Postgres.URL != ""
}

// AsLastRun fills in the stage that the data directory last ran, unless one was asked for: a directory
// moves to another stage only on request.
func AsLastRun(config configs.Config) configs.Config {
	if state, _ := ReadState(config.Data); !config.StageGiven && plans[state.Stage] != nil {
		config.Stage = state.Stage
	}
	return config
}

// checker looks at what a start would depend on.
type checker struct {
	config  configs.Config
	plan    plan
	state   State
	running bool // a server holds the data directory
	report  func(Finding)
}

// Check looks at everything that a start with this configuration depends on, and changes none of it.
func Check(ctx context.Context, config configs.Config, report func(Finding)) {
	c := &checker{config: config, plan: plans[config.Stage](), running: InUse(config.Data), report: report}
	report(Finding{Subject: "configuration", Detail: "stage " + config.Stage})
	if c.plan.log == nil {
		return
	}
	var err error
	if c.state, err = ReadState(config.Data); err != nil {
		report(Finding{Subject: "data", Err: err})
		return
	}
	detail, err := c.files(ctx)
	report(Finding{Subject: "data", Detail: detail, Err: err})
	if c.plan.has(backend.CanPush) {
		c.fileLimit()
		c.services(ctx)
	}
}

func (c *checker) files(ctx context.Context) (string, error) {
	dir := c.config.Data
	switch {
	case c.running:
		return "a running Ladder holds " + dir + ", and checked it when it started", nil
	case c.state.Database != "":
		return "the scores of " + dir + " are in PostgreSQL", c.state.expectDatabase(c.config)
	}
	if err := c.state.expectStage(ctx, c.config); err != nil {
		return "", err
	}
	var wal journal.Journal
	path := filepath.Join(dir, filesJournal)
	if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
		file, err := journal.Open(path)
		if err != nil {
			return "", err
		}
		defer file.Close()
		wal = file
	}
	log, err := files.Inspect(dir, wal)
	if err != nil {
		return "", err
	}
	heads, _ := log.Heads(ctx)
	if len(heads) == 0 && c.state.Stage != "" {
		return "", fmt.Errorf("the contest that %s has held is gone; restore the directory from a backup, or start afresh with a new --data directory", dir)
	} else if len(heads) == 0 {
		return "none yet in " + dir, nil
	}
	detail := fmt.Sprintf("%d scores in %s, none missing", heads[0].Scores, dir)
	if log.NeedsRepair() {
		detail += "; a damaged or deleted file will be restored from its backup at the next start"
	}
	return detail, nil
}
