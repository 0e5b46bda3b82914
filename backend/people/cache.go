package people

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"ladder/backend"
)

// Cache keeps one game's register level with its log. It reads only what it has not been handed, so a lone
// instance reads the log once, and a game whose players go by id and were never changed not at all.
type Cache struct {
	log      backend.Log
	register atomic.Pointer[Register]
	upTo     atomic.Int64 // the register lacks nothing up to here

	writing sync.Mutex
}

// NewCache returns a cache that has read nothing yet.
func NewCache(log backend.Log, game *backend.Game) *Cache {
	c := &Cache{log: log}
	c.register.Store(NewRegister(game.IdentifyBy))
	return c
}

// lastFact returns a position that is in the same append as the last fact about the game's people.
func lastFact(game *backend.Game) int64 { return max(game.PeopleAt, game.RosterAt) }

// Add takes in records that this instance has appended, if they are the next ones.
func (c *Cache) Add(records []backend.Record) {
	c.writing.Lock()
	defer c.writing.Unlock()
	if len(records) == 0 || records[0].Seq != c.upTo.Load()+1 {
		return
	}
	register := c.register.Load()
	for i := range records {
		register.Note(&records[i])
	}
	c.upTo.Store(records[len(records)-1].Seq)
}

// WithFacts returns a register that has the roster and the organiser's changes up to a head. It may lack the
// latest of those who are known only by their scores, and so seldom needs the log.
func (c *Cache) WithFacts(ctx context.Context, head backend.Head) (*Register, error) {
	if c.upTo.Load() >= lastFact(head.Game) {
		return c.register.Load(), nil
	}
	return c.At(ctx, head)
}

// At returns a register that lacks nothing up to a head. It may know of later records too.
func (c *Cache) At(ctx context.Context, head backend.Head) (*Register, error) {
	if c.upTo.Load() >= head.Seq {
		return c.register.Load(), nil
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	register, after := c.register.Load(), c.upTo.Load()
	err := c.read(ctx, register, head, after)
	if errors.Is(err, errMissedErasure) {
		register = NewRegister(head.Game.IdentifyBy)
		err = c.read(ctx, register, head, 0)
	}
	if err != nil {
		return nil, fmt.Errorf("read who the players are: %w", err)
	}
	c.register.Store(register)
	c.upTo.Store(max(after, head.Seq))
	return register, nil
}

// errMissedErasure means that the register may hold someone whom the log no longer names.
var errMissedErasure = errors.New("a player has been erased")

// read tells a register of the records that concern it. If it fails, it may be repeated from the same place.
func (c *Cache) read(ctx context.Context, register *Register, head backend.Head, after int64) error {
	game := head.Game
	scoresAfter := head.Seq // no score concerns it before this
	if game.IdentifyBy == backend.ByName && head.RoundHasScores() {
		scoresAfter = max(after, game.RoundStart)
	}
	var selections []backend.Selection
	if lastFact(game) > after || after > 0 && game.IdentifyBy == backend.ByName {
		selections = append(selections, backend.Selection{Game: game.Key, After: after, UpTo: scoresAfter, Only: backend.Facts})
	}
	selections = append(selections, backend.Selection{Game: game.Key, After: scoresAfter, UpTo: head.Seq})
	for _, selection := range selections {
		if selection.After >= selection.UpTo {
			continue
		}
		for record, err := range backend.Scan(ctx, c.log, selection) {
			if err != nil {
				return err
			}
			if record.Kind == backend.KindErase && record.UserID == "" && after > 0 {
				return errMissedErasure
			}
			register.Note(record)
		}
	}
	return nil
}
