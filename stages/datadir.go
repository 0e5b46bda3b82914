package stages

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/lib/disk"
	"ladder/backend/store/postgres"
)

// The data directory's own files. The stores name theirs.
const (
	lockFile        = "ladder.lock"
	startLockFile   = "starting.lock"
	secretsFile     = "secrets.json"
	stateFile       = "store.json"
	filesJournal    = "journal.db"
	postgresJournal = postgres.JournalFile
)

// ErrInUse means that another Ladder is running on the data directory.
var ErrInUse = errors.New("another Ladder is using the data directory")

// State is what a data directory remembers of its last start.
type State struct {
	Stage string `json:"stage"`
	// Database identifies the PostgreSQL database that holds the truth. It is empty while the files do.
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

// InUse reports whether a Ladder is running on a directory.
func InUse(dir string) bool {
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_RDONLY)) // which creates nothing
	defer lock.Close()
	locked, err := lock.TryLock()
	return err == nil && !locked
}

// KeptAdminToken returns the admin token that was generated for a directory, if any was.
func KeptAdminToken(dir string) (string, error) {
	var secrets auth.Secrets
	err := disk.LoadJSON(filepath.Join(dir, secretsFile), &secrets)
	return secrets[auth.AdminToken], err
}

// dataDir is a data directory that this process has locked.
type dataDir struct {
	path  string
	state State
	// starting is held during a start, so that instances which share the directory take turns at it.
	starting *flock.Flock
	updating sync.Mutex
}

func (d *dataDir) file(name string) string { return filepath.Join(d.path, name) }

func (d *dataDir) generation() int64 {
	d.updating.Lock()
	defer d.updating.Unlock()
	return d.state.Generation
}

func (d *dataDir) update(change func(*State)) error {
	d.updating.Lock()
	defer d.updating.Unlock()
	if !d.starting.Locked() {
		if err := d.starting.Lock(); err != nil {
			return err
		}
		defer d.starting.Close()
	}
	change(&d.state)
	return disk.SaveJSON(d.file(stateFile), d.state)
}

func dataDirectory(_ context.Context, app *App) (err error) {
	dir := &dataDir{path: app.config.Data}
	if err := os.MkdirAll(dir.path, 0o700); err != nil {
		return fmt.Errorf("cannot create the data directory; choose another with --data: %w", err)
	}
	lock := flock.New(dir.file(lockFile))
	tryLock := lock.TryLock
	if app.plan.has(backend.CanFanOut) && app.config.Postgres.URL != "" && app.config.Redis.Main() != "" {
		tryLock = lock.TryRLock // such an instance keeps nothing here
	}
	if locked, err := tryLock(); err != nil {
		return fmt.Errorf("cannot write to the data directory; choose another with --data: %w", err)
	} else if !locked {
		return fmt.Errorf("%w %s; stop it, or give this one its own with --data", ErrInUse, dir.path)
	}
	app.onClose(lock.Close)
	dir.starting = flock.New(dir.file(startLockFile))
	app.onClose(dir.starting.Close)
	if err := dir.starting.Lock(); err != nil {
		return err
	}
	if dir.state, err = ReadState(dir.path); err != nil {
		return err
	}
	app.dir = dir
	var players *auth.PlayerOptions
	if app.plan.has(backend.CanKnowUsers) {
		players = &auth.PlayerOptions{Lifetime: app.config.Auth.TokenLifetime, Clock: app.Clock}
	}
	app.keys, err = auth.Open(dir.file(secretsFile), auth.Secrets{
		auth.AdminToken: app.config.Auth.AdminToken, auth.ServerKey: app.config.Auth.ServerKey,
	}, players)
	app.can.Auth = app.keys
	return err
}

// Listening records in the data directory where the server can be reached.
func (app *App) Listening(url string) error {
	if app.dir == nil {
		return nil
	}
	return app.dir.update(func(state *State) {
		state.Stage, state.URL, state.PrivatePostgres, state.PrivateRedis = app.config.Stage, url, "", ""
		if app.config.Postgres.URL == "" {
			state.PrivatePostgres = app.postgresURL
		}
		if app.config.Redis.Main() == "" {
			state.PrivateRedis = app.redisURL
		}
	})
}
