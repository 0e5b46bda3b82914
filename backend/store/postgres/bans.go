package postgres

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
)

const selectBansStamp = "SELECT stamp FROM bans_stamp WHERE only_row"

// banList is the bans table as of one stamp. It is never modified.
type banList struct {
	stamp   string
	userIDs map[string]bool
}

// banCache keeps the bans in memory, so that a score costs no look-up.
type banCache struct {
	loading sync.Mutex // so that an older list cannot replace a newer one
	list    atomic.Pointer[banList]
}

func (c *banCache) hasStamp(stamp string) bool {
	list := c.list.Load()
	return list != nil && list.stamp == stamp
}

// catchUp reads the bans, unless it has those of a stamp that the database has just given.
func (c *banCache) catchUp(ctx context.Context, db querier, stamp string) error {
	if c.hasStamp(stamp) {
		return nil
	}
	c.loading.Lock()
	defer c.loading.Unlock()
	if c.hasStamp(stamp) {
		return nil
	}
	var list banList
	var userIDs []string
	rows, _ := db.Query(ctx, "SELECT ("+selectBansStamp+"), ARRAY(SELECT user_id FROM bans ORDER BY user_id)")
	if _, err := pgx.ForEachRow(rows, []any{&list.stamp, &userIDs}, func() error { return nil }); err != nil {
		return err
	}
	list.userIDs = make(map[string]bool, len(userIDs))
	for _, userID := range userIDs {
		list.userIDs[userID] = true
	}
	c.list.Store(&list)
	return nil
}

// loadBans is for a lone instance, whose appends do not go through the database.
func (s *Store) loadBans(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, longTimeout)
	defer cancel()
	return unavailable(s.bans.catchUp(ctx, s.reads, ""))
}

// KnownBanned answers from memory. During an append it knows of every ban that was stored before the game was locked.
func (s *Store) KnownBanned(userID string) bool {
	list := s.bans.list.Load()
	return list != nil && list.userIDs[userID]
}

// IsBanned asks the database.
func (s *Store) IsBanned(ctx context.Context, userID string) (bool, error) {
	return selectOne(ctx, s, callTimeout, pgx.RowTo[bool], "SELECT EXISTS (SELECT FROM bans WHERE user_id = $1)", userID)
}

// SetBanned stores a ban or lifts it, and reports whether that changed anything.
func (s *Store) SetBanned(ctx context.Context, userID string, banned bool) (changed bool, err error) {
	change := "DELETE FROM bans WHERE user_id = $1"
	if banned {
		change = "INSERT INTO bans VALUES ($1) ON CONFLICT DO NOTHING"
	}
	var batch pgx.Batch
	batch.Queue(`
		WITH changed AS (`+change+` RETURNING 1),
			stamped AS (UPDATE bans_stamp SET stamp = DEFAULT WHERE EXISTS (TABLE changed))
		SELECT EXISTS (TABLE changed)`, userID).QueryRow(into(&changed))
	err = s.execBatch(ctx, callTimeout, &batch)
	return changed, err
}

// IsBanned answers while the database is down.
func (d *LocalDirectory) IsBanned(_ context.Context, userID string) (bool, error) {
	return d.store.KnownBanned(userID), nil
}

// SetBanned is Store.SetBanned. It reads the bans even if nothing has changed, since an earlier call may have
// failed after its commit.
func (d *LocalDirectory) SetBanned(ctx context.Context, userID string, banned bool) (bool, error) {
	changed, err := d.store.SetBanned(ctx, userID, banned)
	if err != nil {
		return false, err
	}
	return changed, d.store.loadBans(ctx)
}
