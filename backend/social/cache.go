package social

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"ladder/backend"
	"ladder/backend/boards"
)

const (
	boardLifetime = 30 * time.Second
	// maxCachedRows bounds the cache to some tens of megabytes. A board counts as a few rows by itself.
	maxCachedRows = 200_000
	boardOverhead = 4
	// maxTailRead is how many records are worth reading rather than computing boards again.
	maxTailRead = 2000
	// maxTailPlayers bounds what is remembered of one game's latest records.
	maxTailPlayers = 100_000
)

type boardKey struct {
	userID string
	view   boards.View
}

// boardCache holds the boards of the last half minute, and the tails of their games' logs.
type boardCache struct {
	mu     sync.Mutex
	boards map[boardKey]*board
	rows   int
	swept  time.Time
	tails  map[uint64]*tail // by the series of their games' versions
}

func (c *boardCache) get(key boardKey) *board {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.boards[key]
}

func (c *boardCache) put(key boardKey, b *board) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.boards[key]; old != nil {
		c.rows -= old.size()
	}
	c.boards[key] = b
	c.rows += b.size()
	if c.rows > maxCachedRows || b.made.Sub(c.swept).Abs() >= boardLifetime {
		c.sweep(b.made)
	}
}

// sweep drops the boards that have expired, any others that leave too little room, and unused tails.
func (c *boardCache) sweep(now time.Time) {
	c.swept = now
	c.rows = 0
	used := map[uint64]bool{}
	for key, b := range c.boards {
		if now.Before(b.until) && c.rows+b.size() <= maxCachedRows*3/4 {
			c.rows += b.size()
			used[b.series] = true
		} else {
			delete(c.boards, key)
		}
	}
	maps.DeleteFunc(c.tails, func(series uint64, _ *tail) bool { return !used[series] })
}

func (c *boardCache) tailOf(series uint64) *tail {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.tails[series] == nil {
		c.tails[series] = &tail{}
	}
	return c.tails[series]
}

// tail knows whom the latest records of a game's log are about. It is read only when a cached board is
// asked for, and then once for all of them.
type tail struct {
	mu          sync.Mutex
	after, upTo int64            // the stretch that it covers, in which every record is about one player
	latest      map[string]int64 // each player's last record
}

// leavesUnchanged reports whether none of the records that the log has gained can have changed a board.
func (t *tail) leavesUnchanged(ctx context.Context, log backend.Log, b *board, head backend.Head) (bool, error) {
	checked := b.checked.Load()
	if checked >= head.Seq {
		return true, nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.latest == nil || head.Seq-t.upTo > maxTailRead || len(t.latest) > maxTailPlayers {
		if head.Seq-checked > maxTailRead {
			return false, nil
		}
		t.restart(checked)
	}
	if err := t.extend(ctx, log, head); err != nil {
		return false, err
	}
	hasNews := func(userID string) bool { return t.latest[userID] > checked }
	if checked < t.after || hasNews(b.userID) || slices.ContainsFunc(b.userIDs, hasNews) {
		return false, nil
	}
	b.checked.Store(head.Seq)
	return true, nil
}

func (t *tail) restart(after int64) {
	t.after, t.upTo = after, after
	t.latest = map[string]int64{}
}

func (t *tail) extend(ctx context.Context, log backend.Log, head backend.Head) error {
	if t.upTo >= head.Seq {
		return nil
	}
	for record, err := range backend.Scan(ctx, log, backend.Selection{Game: head.Game.Key, After: t.upTo, UpTo: head.Seq}) {
		if err != nil {
			return fmt.Errorf("read the latest records: %w", err)
		}
		if record.UserID == "" { // an erasure, or a fact about the whole game such as a new round or new rules
			t.restart(record.Seq)
		}
		t.upTo = record.Seq
		t.latest[record.UserID] = record.Seq
	}
	return nil
}
