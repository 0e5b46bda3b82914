package trail

import (
	"context"
	"fmt"
)

// Database is a Store from which people can be erased.
type Database interface {
	Store
	// Forget takes a user's id and name out of a game's entries, or out of all if gameID is empty. It
	// reports whether any had them.
	Forget(ctx context.Context, gameID, userID string) (bool, error)
}

// Spool holds entries on the instance's own disk until a database has them.
type Spool interface {
	// Put is that of Store.
	Put(ctx context.Context, entries []Entry) error
	// MoveTo puts its entries in another store, and then drops them.
	MoveTo(ctx context.Context, store Store) error
}

// Forwarder is a Database that still takes entries while its database is down.
type Forwarder struct {
	Spool    Spool
	Database Database
}

// Put returns once the spool has the entries.
func (f Forwarder) Put(ctx context.Context, entries []Entry) error { return f.Spool.Put(ctx, entries) }

// Flush returns once the database has every entry that was put before the call.
func (f Forwarder) Flush(ctx context.Context) error {
	if err := f.Spool.MoveTo(ctx, f.Database); err != nil {
		return fmt.Errorf("forward the audit trail: %w", err)
	}
	return nil
}

// List fails while the database is down, since the spool alone would pass for the whole trail.
func (f Forwarder) List(ctx context.Context, filter Filter) ([]Entry, error) {
	if err := f.Flush(ctx); err != nil {
		return nil, err
	}
	return f.Database.List(ctx, filter)
}

// Forget also reaches what was still in the spool.
func (f Forwarder) Forget(ctx context.Context, gameID, userID string) (bool, error) {
	if err := f.Flush(ctx); err != nil {
		return false, err
	}
	return f.Database.Forget(ctx, gameID, userID)
}
