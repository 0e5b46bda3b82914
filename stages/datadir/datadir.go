// Package datadir manages the data directory: its locks, its secrets, the private servers that run in it,
// and its record of where the scores are. It also moves the scores when the stage changes.
package datadir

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
	"ladder/backend/store/local"
	"ladder/configs"
	"ladder/stages/lifecycle"
)

// The data directory's own files. The stores name theirs.
const (
	lockFile      = "ladder.lock"
	startLockFile = "starting.lock"
	secretsFile   = "secrets.json"
	keysFile      = "api-keys.json"
	stateFile     = "store.json"
	// FilesJournal is the journal of v2.
	FilesJournal = "journal.db"
)

// Options say how a stage uses the directory.
type Options struct {
	Config configs.Config
	// HasPeers is set at the stages where several instances may use one database.
	HasPeers bool
	// HasUsers is set at the stages with a server key and players' tokens.
	HasUsers bool
	Clock    backend.Clock
}

// Dir is a data directory that this process has locked.
type Dir struct {
	// Keys are the credentials, which the directory keeps a copy of.
	Keys *auth.Keys

	config   configs.Config
	hasPeers bool
	// The URLs of the private servers that this instance runs, if any.
	privatePostgres, privateRedis string

	mu    sync.Mutex // guards the two below, once the start is over
	state State
	// starting is held during a start, so that instances which share the directory start one at a time.
	starting *flock.Flock
}

// Open creates the directory if need be, and locks it until life is closed. Call Started afterwards.
func Open(life *lifecycle.Group, options Options) (*Dir, error) {
	d := &Dir{config: options.Config, hasPeers: options.HasPeers}
	if err := d.lock(life); err != nil {
		return nil, err
	}
	var err error
	d.state, err = ReadState(d.config.Data)
	if err != nil {
		return nil, err
	}
	d.Keys, err = auth.Open(auth.Options{
		SecretsPath: d.File(secretsFile), KeysPath: d.File(keysFile),
		Configured: auth.Secrets{auth.AdminToken: d.config.Auth.AdminToken, auth.ServerKey: d.config.Auth.ServerKey},
		HasUsers:   options.HasUsers, TokenLifetime: d.config.Auth.TokenLifetime, Clock: options.Clock,
	})
	return d, err
}

func (d *Dir) lock(life *lifecycle.Group) error {
	if err := os.MkdirAll(d.config.Data, 0o700); err != nil {
		return fmt.Errorf("cannot create the data directory; choose another with --data: %w", err)
	}
	lock := flock.New(d.File(lockFile))
	tryLock := lock.TryLock
	if d.hasPeers && d.config.Postgres.URL != "" && d.config.Redis.Main() != "" {
		tryLock = lock.TryRLock // such an instance keeps nothing here
	}
	locked, err := tryLock()
	if err != nil {
		return fmt.Errorf("cannot write to the data directory; choose another with --data: %w", err)
	}
	if !locked {
		return fmt.Errorf("another Ladder is using the data directory %s; stop it, or give this one its own with --data", d.config.Data)
	}
	life.OnClose(lock.Close)
	d.starting = flock.New(d.File(startLockFile))
	life.OnClose(d.starting.Close)
	return d.starting.Lock()
}

// Started lets the next instance that shares the directory start.
func (d *Dir) Started() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.starting.Close()
}

// File returns the path of a file in the directory.
func (d *Dir) File(name string) string { return filepath.Join(d.config.Data, name) }

// Listening records where the server can be reached, and the stage that it runs.
func (d *Dir) Listening(url string) error {
	return d.update(func(state *State) {
		state.Stage = d.config.Stage
		state.URL = url
		state.PrivatePostgres = d.privatePostgres
		state.PrivateRedis = d.privateRedis
	})
}

func (d *Dir) update(change func(*State)) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.starting.Locked() {
		if err := d.starting.Lock(); err != nil {
			return fmt.Errorf("lock the data directory: %w", err)
		}
		defer d.starting.Close()
	}
	change(&d.state)
	return disk.SaveJSON(d.File(stateFile), d.state)
}

// RedisURL returns where the main Redis is. If none is configured, it starts a private one.
func (d *Dir) RedisURL(ctx context.Context, life *lifecycle.Group) (url string, err error) {
	if url := d.config.Redis.Main(); url != "" {
		return url, nil
	}
	d.privateRedis, err = d.startPrivate(ctx, life, "Redis", local.StartRedis)
	return d.privateRedis, err
}

// startPrivate runs a server in the directory until life is closed, and returns its URL.
func (d *Dir) startPrivate(ctx context.Context, life *lifecycle.Group, name string, start func(context.Context, string) (*local.Service, error)) (string, error) {
	service, err := start(ctx, d.config.Data)
	if err != nil {
		return "", err
	}
	life.BeforeClose(service.StopIfHung) // or each part in turn would wait for it
	life.OnClose(service.Stop)
	life.Go(service.Run)
	life.Note(name + " is private: Ladder runs it in the data directory, and stops it too. " + service.URL())
	return service.URL(), nil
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

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, os.ErrNotExist)
}
