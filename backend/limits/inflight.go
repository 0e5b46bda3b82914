package limits

import (
	"context"
	"sync"

	"ladder/backend"
)

// Large bodies and replies take memory while they travel, and a slow peer holds it for long.
const (
	// maxInFlight is how much of it strangers may take together.
	maxInFlight = 128 << 20
	// inFlightShares gives each party at most a quarter of what the others have left. Those who take all that they
	// can therefore leave room for the next.
	inFlightShares = 4
)

// maxLongReads is how many long tables and histories are read at once.
const maxLongReads = 8

// AwaitTurn returns once a long table or history may be read. The turn lasts until release is called.
func (s *Service) AwaitTurn(ctx context.Context) (release func(), err error) {
	if err := s.longReads.Acquire(ctx, 1); err != nil {
		return nil, backend.ErrCatchingUp.Because(err)
	}
	return func() { s.longReads.Release(1) }, nil
}

type inFlight struct {
	mu      sync.Mutex
	total   int64
	byParty map[Party]int64
}

// Hold sets memory aside for a body or a reply until release is called, or refuses it.
func (s *Service) Hold(party Party, size int) (release func(), err error) {
	f, bytes := &s.inFlight, int64(size)
	f.mu.Lock()
	defer f.mu.Unlock()
	held := f.byParty[party]
	heldByOthers := f.total - held
	share := (party.ceiling(maxInFlight) - heldByOthers) / inFlightShares
	if held+bytes > share {
		return nil, errBusy
	}
	f.total += bytes
	f.byParty[party] += bytes
	return func() { f.release(party, bytes) }, nil
}

func (f *inFlight) release(party Party, bytes int64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.total -= bytes
	f.byParty[party] -= bytes
	if f.byParty[party] == 0 {
		delete(f.byParty, party)
	}
}
