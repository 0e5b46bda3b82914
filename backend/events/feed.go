// Package events reads the events of all games as one feed, which a client resumes by cursor.
package events

import (
	"context"
	"fmt"
	"time"

	"ladder/backend"
)

// Index gives the events of many games one order.
type Index interface {
	// After returns the events beyond a position, in order. It sees every append that has returned, and no
	// event ever gets a position below one that has been returned. Each game's keep the order of its log.
	// A position is at least the time at which it was given, in microseconds, so none is used twice even
	// if the store goes back to an older copy.
	After(ctx context.Context, position int64, limit int) ([]Listed, error)
	// Last returns the position of the latest event, or 0.
	Last(ctx context.Context) (int64, error)
}

// Listed is an event's record with its place in an Index.
type Listed struct {
	Position int64
	Record   backend.Record
}

// Feed reads the events of every game.
type Feed struct {
	Log backend.Log
	// Index is nil where the log holds only the portable game, whose own order is then the feed's.
	Index Index
	// PortableGame is the id of the game that moves between logs when the stage changes.
	PortableGame string
}

// Covers reports whether the log can hold a game's events. If not, they may be there at another stage.
func (f *Feed) Covers(gameID string) bool { return f.Index != nil || gameID == f.PortableGame }

// Page is a part of the feed. Next is the cursor to go on from, also when there are no events.
type Page struct {
	Events []backend.Event `json:"events"`
	Next   string          `json:"next"`
}

// After returns up to limit events that follow a cursor. The empty cursor is the start of the feed.
func (f *Feed) After(ctx context.Context, after string, limit int) (Page, error) {
	at, err := parseCursor(after)
	if err != nil {
		return Page{}, err
	}
	page := Page{Events: []backend.Event{}}
	for len(page.Events) == 0 {
		listed, err := f.list(ctx, at, limit)
		if err != nil {
			return Page{}, fmt.Errorf("read the events: %w", err)
		}
		for _, each := range listed {
			at.position = each.Position
			event := each.Record.Detail.Event
			if event.GameID != f.PortableGame || at.passPortable(&each.Record) {
				page.Events = append(page.Events, *event)
			}
		}
		if len(listed) < limit {
			break
		}
	}
	page.Next = at.String()
	return page, nil
}

func (f *Feed) list(ctx context.Context, at cursor, limit int) ([]Listed, error) {
	if f.Index != nil {
		return f.Index.After(ctx, at.position, limit)
	}
	head, err := f.Log.Head(ctx, f.PortableGame)
	if err != nil {
		return nil, err
	}
	records, err := f.Log.Read(ctx, backend.Selection{Game: head.Game.Key, Only: backend.Events})
	var listed []Listed
	for i := range records {
		if !at.hasPassed(&records[i]) && len(listed) < limit {
			listed = append(listed, Listed{Position: at.position, Record: records[i]})
		}
	}
	return listed, err
}

// End returns the cursor after which come only the events that have yet to happen.
func (f *Feed) End(ctx context.Context) (string, error) {
	head, err := f.Log.Head(ctx, f.PortableGame)
	if err != nil {
		return "", fmt.Errorf("find the end of the feed: %w", err)
	}
	end := cursor{position: time.Now().UnixMicro(), seq: head.Seq, at: head.At}
	if f.Index != nil {
		end.position, err = f.Index.Last(ctx)
	}
	return end.String(), err
}

// Find returns, by id, those of some events that the log has. A deleted game's are gone with it.
func (f *Feed) Find(ctx context.Context, ids ...string) (map[string]backend.Event, error) {
	found := map[string]backend.Event{}
	if len(ids) == 0 {
		return found, nil
	}
	records, err := f.Log.Read(ctx, backend.Selection{IDs: ids, Only: backend.Events})
	if err != nil {
		return nil, fmt.Errorf("find the events: %w", err)
	}
	for i := range records {
		found[records[i].ID] = *records[i].Detail.Event
	}
	return found, nil
}
