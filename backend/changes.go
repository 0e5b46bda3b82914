package backend

import "context"

// HeadWatch tells one caller, one call at a time, which of a log's heads have moved. It spares a chore the
// reading of every head, so that games in which nothing happens cost nothing.
type HeadWatch interface {
	// Next returns what has changed since the last call that succeeded. It adds the heads of the games that
	// the caller names. Name those that were seen to move in another way since then: a log that has grown
	// and gone back between two calls looks unchanged. A change is told only once, so a caller who fails to
	// deal with it must start a new watch.
	Next(ctx context.Context, also []GameKey) (Changes, error)
}

// Changes is what a HeadWatch has found.
type Changes struct {
	// All says that anything may have changed, so the caller must read every head. That is so at the first
	// call, in a new epoch, and when a game has gone. Heads is then empty.
	All   bool
	Heads []Head
}

// IsEmpty reports whether nothing has changed.
func (c Changes) IsEmpty() bool { return !c.All && len(c.Heads) == 0 }

// KeysOf returns the key of each head's game.
func KeysOf(heads []Head) []GameKey {
	keys := make([]GameKey, len(heads))
	for i, head := range heads {
		keys[i] = head.Game.Key
	}
	return keys
}
