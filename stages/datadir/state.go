package datadir

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"ladder/backend/lib/disk"
	"ladder/backend/store/files"
	"ladder/backend/store/local"
	"ladder/backend/store/postgres"
	"ladder/configs"
)

// State is what a data directory remembers of its last start.
type State struct {
	Stage string `json:"stage"`
	// Database identifies the PostgreSQL database that holds the scores. It is empty while the files do.
	Database string `json:"database,omitempty"`
	Private  bool   `json:"private,omitempty"` // that database is in this directory
	// Generation is the database's count of starts, stops and spells of writing, as last seen.
	Generation int64 `json:"generation,omitempty"`
	// URL is where that server listened, for the commands that talk to it.
	URL string `json:"url,omitempty"`
	// Where its private servers listened, for `ladder check`. Only their owner can open these sockets.
	PrivatePostgres string `json:"private_postgres,omitempty"`
	PrivateRedis    string `json:"private_redis,omitempty"`
}

// ReadState returns the zero State for a directory that was never used.
func ReadState(dir string) (State, error) {
	var state State
	err := disk.LoadJSON(filepath.Join(dir, stateFile), &state)
	return state, err
}

// HasData reports whether the configuration points at anything that Ladder has stored.
func HasData(config configs.Config) bool {
	if config.Postgres.URL != "" || files.Exists(config.Data) {
		return true
	}
	state, err := ReadState(config.Data)
	return err != nil || state != State{}
}

// AsLastRun fills in the stage that the data directory last ran, unless one was asked for: a directory
// moves to another stage only on request.
func AsLastRun(config configs.Config) configs.Config {
	state, _ := ReadState(config.Data) // a command that needs the state reports the error
	if !config.StageGiven && slices.Contains(configs.Stages, state.Stage) {
		config.Stage = state.Stage
	}
	return config
}

// CheckPostgresURL refuses to start an empty private PostgreSQL for a directory whose scores are in another.
func (s State) CheckPostgresURL(config configs.Config) error {
	if s.Database != "" && !s.Private && config.Postgres.URL == "" {
		return fmt.Errorf("the scores of %s are in a PostgreSQL server; set postgres.url to it, as before", config.Data)
	}
	return nil
}

// CheckDefaultStage refuses to fall back on v2, which uses no database, if there is one that Ladder has used
// and the directory does not say at which stage. v2 would show an empty quiz, or the files of an earlier one.
func (s State) CheckDefaultStage(ctx context.Context, config configs.Config) error {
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

// CheckDatabase refuses a database other than the one that holds the directory's scores, or an older copy of it.
func (s State) CheckDatabase(database postgres.Description, dir string) error {
	if s.Database == database.ID && s.Generation > database.Generation {
		return fmt.Errorf("the database is older than when %s last used it, so it may lack scores; point postgres.url at the current one "+
			"or, if it was restored or has failed over, accept it with `ladder restore`", dir)
	}
	return s.checkIdentity(database, dir)
}

func (s State) checkIdentity(database postgres.Description, dir string) error {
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

// checkUnused is for a directory in which no contest was found. It refuses one that has run before.
func (s State) checkUnused(dir string) error {
	if s.Stage == "" {
		return nil
	}
	return fmt.Errorf("%s has held a contest, but its files are gone; restore them from a backup, "+
		"or start afresh with a new --data directory", dir)
}
