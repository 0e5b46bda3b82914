package auth

import "sync"

// listeners are told of changes to the secrets and to the named keys alike.
type listeners struct {
	published signal
	changed   signal
}

type signal struct {
	mu  sync.Mutex
	all []func()
}

func (s *signal) add(listener func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.all = append(s.all, listener)
}

func (s *signal) tell() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, listener := range s.all {
		listener()
	}
}

// OnPublish adds a listener for when this instance has stored a change that the others should read.
// It must not block.
func (k *Keys) OnPublish(listener func()) { k.listeners.published.add(listener) }

// OnChange adds a listener for when a credential may have stopped working here. It must not block.
func (k *Keys) OnChange(listener func()) { k.listeners.changed.add(listener) }
