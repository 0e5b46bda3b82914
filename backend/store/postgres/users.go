package postgres

import (
	"context"
	"sync"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
)

const userColumns = "user_id, name, region_id, incarnation"

// Lookup implements backend.Directory.
func (s *Store) Lookup(ctx context.Context, userIDs []string) (map[string]backend.User, error) {
	found, err := selectAll(ctx, s, pgx.RowToStructByPos[backend.User], "SELECT "+userColumns+" FROM users WHERE user_id = ANY($1)", userIDs)
	users := make(map[string]backend.User, len(found))
	for _, user := range found {
		users[user.UserID] = user
	}
	return users, err
}

// Save implements backend.Directory.
func (s *Store) Save(ctx context.Context, userID, incarnation string, edit backend.UserEdit) (backend.User, error) {
	var user backend.User
	err := s.transact(ctx, callTimeout, func(ctx context.Context, tx pgx.Tx) error {
		return tx.QueryRow(ctx, `
			INSERT INTO users VALUES ($1, coalesce($2, ''), coalesce($3, ''), $4)
			ON CONFLICT (user_id) DO UPDATE SET name = coalesce($2, users.name), region_id = coalesce($3, users.region_id)
			RETURNING `+userColumns, userID, edit.Name, edit.Region, incarnation,
		).Scan(&user.UserID, &user.Name, &user.Region, &user.Incarnation)
	})
	return user, err
}

// Remove implements backend.Directory.
func (s *Store) Remove(ctx context.Context, userID string) (removed bool, err error) {
	err = s.transact(ctx, longTimeout, func(ctx context.Context, tx pgx.Tx) error {
		// Also at a stage that has no friends, as a later one would show them again.
		if _, err := eraseFriends(ctx, tx, userID); err != nil {
			return err
		}
		deleted, err := tx.Exec(ctx, "DELETE FROM users WHERE user_id = $1", userID)
		removed = deleted.RowsAffected() > 0
		return err
	})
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

// NewLocalDirectory reads which users exist.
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
	newest, err := selectWithin(ctx, d.store, longTimeout, pgx.RowToStructByPos[backend.User],
		"SELECT "+userColumns+" FROM users ORDER BY created_at DESC LIMIT $1", maxCachedUsers/2)
	if err != nil {
		return err
	}
	recent := make(map[string]backend.User, len(newest))
	for _, user := range newest {
		recent[user.UserID] = user
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.registered, d.recent = registered, recent
	return nil
}

// Lookup implements backend.Directory.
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
		d.remember(userID, &user)
	}
	return users, err
}

// remember forgets the user if given nil.
func (d *LocalDirectory) remember(userID string, user *backend.User) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.recent) >= maxCachedUsers {
		clear(d.recent)
	}
	if delete(d.recent, userID); user != nil {
		d.recent[userID] = *user
	}
}

// Save implements backend.Directory.
func (d *LocalDirectory) Save(ctx context.Context, userID, incarnation string, edit backend.UserEdit) (backend.User, error) {
	d.writing.Lock()
	defer d.writing.Unlock()
	d.registered.add(userID)
	d.remember(userID, nil)
	user, err := d.store.Save(ctx, userID, incarnation, edit)
	if err == nil {
		d.remember(userID, &user)
	}
	return user, err
}

// Remove implements backend.Directory.
func (d *LocalDirectory) Remove(ctx context.Context, userID string) (bool, error) {
	d.writing.Lock()
	defer d.writing.Unlock()
	d.remember(userID, nil)
	return d.store.Remove(ctx, userID)
}
