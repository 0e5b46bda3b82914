package trail

import (
	"context"
	"fmt"

	"ladder/backend/auth"
)

// scanChunk is how many entries are read at a time.
const scanChunk = 1000

// Held is what the trail holds on one user, newest first.
type Held struct {
	DoneToThem []Entry `json:"done_to_them"`
	DoneByThem []Entry `json:"done_by_them"`
}

// ExportFrom returns what reads a user's part of the trail for their export. The export is for the user, so
// whoever asks for it, it names nobody else.
func ExportFrom(store Store) func(ctx context.Context, _ auth.Caller, userID string) (any, error) {
	return func(ctx context.Context, _ auth.Caller, userID string) (any, error) {
		held := Held{DoneToThem: []Entry{}, DoneByThem: []Entry{}}
		err := Scan(ctx, store, Filter{UserID: userID}, func(e Entry) {
			e.Actor, e.KeyID, e.ActorID, e.MergeInto = "", "", "", ""
			held.DoneToThem = append(held.DoneToThem, e)
		})
		if err != nil {
			return nil, err
		}
		err = Scan(ctx, store, Filter{ActorID: userID}, func(e Entry) {
			e.UserID, e.UserName, e.MergeInto, e.Details = "", "", "", nil
			held.DoneByThem = append(held.DoneByThem, e)
		})
		return held, err
	}
}

// NamesIn returns a function that reports whether an act has been done to a user. One that is still under way
// does not count, as it may be the request that asks.
func NamesIn(store Store) func(ctx context.Context, userID string) (bool, error) {
	return func(ctx context.Context, userID string) (found bool, err error) {
		err = Scan(ctx, store, Filter{UserID: userID}, func(e Entry) { found = found || e.Outcome == Done })
		return found, err
	}
}

// Scan visits all the entries that a filter picks, newest first.
func Scan(ctx context.Context, store Store, filter Filter, visit func(Entry)) error {
	filter.Limit = scanChunk
	for {
		entries, err := store.List(ctx, filter)
		if err != nil {
			return fmt.Errorf("read the audit trail: %w", err)
		}
		for _, entry := range entries {
			visit(entry)
		}
		if len(entries) < filter.Limit {
			return nil
		}
		filter.Before = entries[len(entries)-1].ID
	}
}
