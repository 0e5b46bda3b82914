package signin

import (
	"context"
	"errors"
	"sync"
	"time"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/users"
)

// enrol makes a person a user, and returns that user's incarnation. A recovery code would let them back in after they
// have left the company, so they can have none.
func (s *Service) enrol(ctx context.Context, person auth.Caller) (string, error) {
	incarnation, err := s.saveUser(ctx, person)
	if err != nil {
		return "", err
	}
	return incarnation, s.options.Recovery.MarkWorkAccount(ctx, person.UserID)
}

func (s *Service) saveUser(ctx context.Context, person auth.Caller) (string, error) {
	user, err := s.options.Users.User(ctx, person.UserID)
	if err == nil && user.Name == person.Name { // a save would add a record to each of their games
		return user.Incarnation, nil
	}
	if err != nil && !errors.Is(err, backend.ErrUnknownUser) {
		return "", err
	}
	edit := users.Edit{UserEdit: backend.UserEdit{Name: &person.Name}}
	profile, err := s.options.Users.SetUser(ctx, person, person.UserID, edit)
	if err == nil && !profile.Registered { // erased meanwhile, and a token with no incarnation would outlive erasures
		return "", backend.ErrUnknownUser
	}
	return profile.Incarnation, err
}

const (
	// recheckAfter is how long another instance may go on accepting the token of someone who has been erased.
	recheckAfter = 30 * time.Second
	// lookupLimit is how long a request waits for a database that hangs.
	lookupLimit = time.Second
)

// ErasureGuard is an authenticator that refuses the tokens of staff who have been erased. A player's token needs
// none, as it is checked wherever it is of use. A work account's also reads private games, and may administer.
type ErasureGuard struct {
	Next      auth.Authenticator
	Directory backend.Directory
	Clock     backend.Clock

	mu      sync.Mutex
	since   time.Time
	isAlive map[incarnation]bool // as looked up since then
}

type incarnation struct{ userID, id string }

// Identify lets a token pass that was signed at a stage without users, since there is nobody to compare it with.
func (g *ErasureGuard) Identify(ctx context.Context, credential string) (auth.Caller, error) {
	caller, err := g.Next.Identify(ctx, credential)
	if err != nil || !caller.IsStaff || caller.Incarnation == "" {
		return caller, err
	}
	if !g.exists(ctx, incarnation{caller.UserID, caller.Incarnation}) {
		return auth.Caller{}, backend.ErrUnauthorized
	}
	return caller, nil
}

// exists gives the benefit of the doubt while the database is down, because boards can be read through an outage.
func (g *ErasureGuard) exists(ctx context.Context, who incarnation) bool {
	g.mu.Lock()
	if now := g.Clock(); g.isAlive == nil || now.Sub(g.since).Abs() >= recheckAfter {
		g.since = now
		g.isAlive = map[incarnation]bool{}
	}
	answers := g.isAlive // an answer that an erasure overtakes goes into the map that it has dropped
	isAlive, isKnown := answers[who]
	g.mu.Unlock()
	if isKnown {
		return isAlive
	}

	// A caller who hangs up must not be able to pass for an outage.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookupLimit)
	defer cancel()
	found, err := g.Directory.Lookup(ctx, []string{who.userID})
	isAlive = err != nil || found[who.userID].Incarnation == who.id

	g.mu.Lock()
	defer g.mu.Unlock()
	answers[who] = isAlive
	return isAlive
}

// Forget is told of each erasure on this instance, which then holds at once.
func (g *ErasureGuard) Forget(context.Context, string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.isAlive = nil
	return nil
}
