package users

import (
	"context"
	"fmt"
	"sync"
	"time"

	"ladder/backend"
	"ladder/backend/auth"
)

const (
	// lookupLimit is how long a request waits for a database that hangs.
	lookupLimit = time.Second
	// idleLimit is how long the guard remembers a token that is not used.
	idleLimit = 5 * time.Minute
)

// ErasureGuard is an authenticator that refuses an erased user's token, if that token opens a private game.
// Any other token is of use only on routes that look its user up.
//
// A user is looked up at their first request. After that Recheck reads all of them in one query, so
// neither requests nor streams wait for the database.
type ErasureGuard struct {
	Next      auth.Authenticator
	Directory backend.Directory
	Clock     backend.Clock
	// OnErased is called when a token that was in use has stopped working.
	OnErased func()

	mu      sync.Mutex
	holders map[holder]*holderState
}

// holder is whom a token was made for.
type holder struct{ userID, incarnation string }

type holderState struct {
	isErased bool
	lastUsed time.Time
}

func (h holder) isAmong(users map[string]backend.User) bool {
	user, registered := users[h.userID]
	return registered && user.Incarnation == h.incarnation
}

// Identify is that of auth.Authenticator.
func (g *ErasureGuard) Identify(ctx context.Context, credential string) (auth.Caller, error) {
	caller, err := g.Next.Identify(ctx, credential)
	opensPrivateGames := caller.IsStaff || caller.Games != nil
	if err != nil || caller.UserID == "" || !opensPrivateGames {
		return caller, err
	}
	if g.isErased(ctx, holder{caller.UserID, caller.Incarnation}) {
		return auth.Caller{}, backend.ErrUnauthorized
	}
	return caller, nil
}

// isErased gives the benefit of the doubt while the database is down, because boards can be read through an outage.
func (g *ErasureGuard) isErased(ctx context.Context, who holder) bool {
	if isErased, isKnown := g.recall(who); isKnown {
		return isErased
	}
	// A caller who hangs up must not be able to pass for an outage.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookupLimit)
	defer cancel()
	users, err := g.Directory.Lookup(ctx, []string{who.userID})
	isErased := err == nil && !who.isAmong(users)

	g.mu.Lock()
	defer g.mu.Unlock()
	if g.holders == nil {
		g.holders = map[holder]*holderState{}
	}
	g.holders[who] = &holderState{isErased: isErased, lastUsed: g.Clock()}
	return isErased
}

func (g *ErasureGuard) recall(who holder) (isErased, isKnown bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	state, isKnown := g.holders[who]
	if !isKnown {
		return false, false
	}
	state.lastUsed = g.Clock()
	return state.isErased, true
}

// Recheck finds out which of the holders have been erased, on this instance or on another.
func (g *ErasureGuard) Recheck(ctx context.Context) error {
	inUse := g.dropIdle()
	if len(inUse) == 0 {
		return nil
	}
	userIDs := make([]string, 0, len(inUse))
	for who := range inUse {
		userIDs = append(userIDs, who.userID)
	}
	users, err := g.Directory.Lookup(ctx, userIDs)
	if err != nil {
		return fmt.Errorf("look up the holders of tokens: %w", err)
	}
	if g.markErased(inUse, users) {
		g.OnErased()
	}
	return nil
}

// dropIdle returns the holders who are left, less those who are known to be erased.
func (g *ErasureGuard) dropIdle() map[holder]*holderState {
	g.mu.Lock()
	defer g.mu.Unlock()
	now := g.Clock()
	inUse := map[holder]*holderState{}
	for who, state := range g.holders {
		if now.Sub(state.lastUsed) > idleLimit {
			delete(g.holders, who)
		} else if !state.isErased {
			inUse[who] = state
		}
	}
	return inUse
}

// markErased reports whether any of the holders is not among the users.
func (g *ErasureGuard) markErased(holders map[holder]*holderState, users map[string]backend.User) (found bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for who, state := range holders {
		if !who.isAmong(users) {
			state.isErased = true
			found = true
		}
	}
	return found
}
