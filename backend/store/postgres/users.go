package postgres

import (
	"context"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
)

const (
	userColumns       = "user_id, name, region_id, incarnation, work_account"
	selectUsersByID   = "SELECT " + userColumns + " FROM users WHERE user_id = ANY($1)"
	selectNewestUsers = "SELECT " + userColumns + " FROM users ORDER BY created_at DESC LIMIT $1"
)

func (s *Store) selectUsers(ctx context.Context, limit time.Duration, sql string, arg any) (map[string]backend.User, error) {
	found, err := selectAll(ctx, s, limit, pgx.RowToStructByPos[backend.User], sql, arg)
	return usersByID(found), err
}

func usersByID(list []backend.User) map[string]backend.User {
	users := make(map[string]backend.User, len(list))
	for _, user := range list {
		users[user.UserID] = user
	}
	return users
}

// Lookup returns those of the users who are registered.
func (s *Store) Lookup(ctx context.Context, userIDs []string) (map[string]backend.User, error) {
	return s.selectUsers(ctx, callTimeout, selectUsersByID, userIDs)
}

// Save makes an edit, to a new user with the given incarnation if there is none yet.
func (s *Store) Save(ctx context.Context, userID, incarnation string, edit backend.UserEdit) (user backend.User, err error) {
	var batch pgx.Batch
	batch.Queue(`
		INSERT INTO users (`+userColumns+`) VALUES ($1, coalesce($2, ''), coalesce($3, ''), $4, $5)
		ON CONFLICT (user_id) DO UPDATE
		SET name = coalesce($2, users.name), region_id = coalesce($3, users.region_id), work_account = users.work_account OR $5
		RETURNING `+userColumns, userID, edit.Name, edit.Region, incarnation, edit.MakesWorkAccount,
	).QueryRow(into(&user.UserID, &user.Name, &user.Region, &user.Incarnation, &user.IsWorkAccount))
	err = s.execBatch(ctx, callTimeout, &batch)
	return user, err
}

// Remove reports whether there was such a user.
func (s *Store) Remove(ctx context.Context, userID string) (removed bool, err error) {
	var batch pgx.Batch
	queueEraseFriends(&batch, userID) // also at a stage that has no friends, as a later one would show them again
	batch.Queue("WITH gone AS (DELETE FROM users WHERE user_id = $1 RETURNING 1) SELECT count(*) > 0 FROM gone", userID).QueryRow(into(&removed))
	err = s.execBatch(ctx, longTimeout, &batch)
	return removed, err
}

// maxCachedUsers bounds a LocalDirectory's memory to some tens of megabytes.
const maxCachedUsers = 200_000

// LocalDirectory is the backend.Directory of a lone instance. As nobody else writes, it can tell who is
// not registered, and who is new or was seen lately, while the database is down.
type LocalDirectory struct {
	store *Store

	writing    sync.RWMutex // keeps a look-up from caching what a write has just replaced
	mu         sync.Mutex
	registered *filter // replaced under both locks
	recent     map[string]backend.User
}

// NewLocalDirectory reads which users exist, and who is banned.
func NewLocalDirectory(ctx context.Context, store *Store) (*LocalDirectory, error) {
	d := &LocalDirectory{store: store}
	return d, d.Reload(ctx)
}

// Reload replaces all that is remembered with what the database now holds.
func (d *LocalDirectory) Reload(ctx context.Context) error {
	d.writing.Lock()
	defer d.writing.Unlock()
	registered, err := d.store.loadFilter(ctx, "SELECT user_id FROM users")
	if err != nil {
		return err
	}
	recent, err := d.store.selectUsers(ctx, longTimeout, selectNewestUsers, maxCachedUsers/2)
	if err != nil {
		return err
	}
	if err := d.store.loadBans(ctx); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.registered, d.recent = registered, recent
	return nil
}

// Lookup asks the database only about users who may be registered and were not seen lately.
func (d *LocalDirectory) Lookup(ctx context.Context, userIDs []string) (map[string]backend.User, error) {
	users := map[string]backend.User{}
	var unknown []string
	d.mu.Lock()
	for _, userID := range userIDs {
		if user, ok := d.recent[userID]; ok {
			users[userID] = user
		} else if d.registered.mayHave(userID) {
			unknown = append(unknown, userID)
		}
	}
	d.mu.Unlock()
	if len(unknown) == 0 {
		return users, nil
	}
	d.writing.RLock()
	defer d.writing.RUnlock()
	found, err := d.store.Lookup(ctx, unknown)
	for userID, user := range found {
		users[userID] = user
		d.remember(user)
	}
	return users, err
}

func (d *LocalDirectory) remember(user backend.User) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.recent) >= maxCachedUsers {
		clear(d.recent)
	}
	d.recent[user.UserID] = user
}

func (d *LocalDirectory) forget(userID string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.recent, userID)
}

// Save is Store.Save. It forgets the user first, since a write that fails may still have been committed.
func (d *LocalDirectory) Save(ctx context.Context, userID, incarnation string, edit backend.UserEdit) (backend.User, error) {
	defer d.lockToSave(userID)()
	d.forget(userID)
	user, err := d.store.Save(ctx, userID, incarnation, edit)
	if err == nil {
		d.remember(user)
	}
	return user, err
}

// lockToSave lets new users be saved side by side, as a look-up can cache nothing older of them. One at a time,
// a crowd that signs up would wait for a commit each.
func (d *LocalDirectory) lockToSave(userID string) (unlock func()) {
	d.writing.RLock()
	if d.registered.addIfNew(userID) {
		return d.writing.RUnlock
	}
	d.writing.RUnlock()
	d.writing.Lock()
	d.registered.add(userID) // the filter may have been loaded again meanwhile
	return d.writing.Unlock
}

// Remove is Store.Remove.
func (d *LocalDirectory) Remove(ctx context.Context, userID string) (bool, error) {
	d.writing.Lock()
	defer d.writing.Unlock()
	d.forget(userID)
	return d.store.Remove(ctx, userID)
}
