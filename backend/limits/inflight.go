package limits

import (
	"context"
	"sync"

	"ladder/backend"
)

// The memory that large bodies and replies may take while they travel. A slow peer holds it for long.
const (
	maxInFlight           = 128 << 20
	maxInFlightPerAddress = 32 << 20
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
	mu        sync.Mutex
	total     int
	byAddress map[Address]int
}

// Hold sets memory aside for a body or a reply until release is called, or refuses it.
func (s *Service) Hold(address Address, bytes int) (release func(), err error) {
	f := &s.inFlight
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.total >= maxInFlight || f.byAddress[address] >= maxInFlightPerAddress {
		return nil, errBusy
	}
	f.total += bytes
	f.byAddress[address] += bytes
	return func() { f.release(address, bytes) }, nil
}

func (f *inFlight) release(address Address, bytes int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.total -= bytes
	f.byAddress[address] -= bytes
	if f.byAddress[address] == 0 {
		delete(f.byAddress, address)
	}
}
