package live

import (
	"sync"
	"time"

	"ladder/backend"
)

// A stream that has this much waiting drops it all, and starts again from a snapshot.
const (
	maxQueued      = 100
	maxQueuedBytes = 4 << 20
)

// peer is the far end of a stream.
type peer interface {
	// greeting returns what must be sent before anything else, if anything must.
	greeting() *message
	bytesOf(m *message) []byte
	// tryWrite writes as much as it can without waiting, which may be nothing. It leaves errors to write.
	tryWrite(data []byte) int
	// write waits, and fails once the peer has read nothing for that long.
	write(data []byte, patience time.Duration) error
	// hasLeft does not wait. A peer that is being read need not know, as its reader closes the stream.
	hasLeft() bool
	close()
}

// stream is the way out to one peer. It has a goroutine and a queue only while the peer is behind.
type stream struct {
	hub      *Hub
	peer     peer
	language string

	mu          sync.Mutex
	watcher     *watcher
	queue       []*message
	queuedBytes int
	draining    bool
	ending      bool // close once the queue is empty
	closed      bool
}

func (s *stream) adopt(w *watcher) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || s.ending {
		return false
	}
	s.watcher = w
	return true
}

// detach returns the watcher, if there is one, for the caller to make it leave.
func (s *stream) detach() *watcher {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.watcher
	s.watcher = nil
	return w
}

// ifWatching calls do under the lock, unless w is no longer what the stream carries.
func (s *stream) ifWatching(w *watcher, do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watcher == w && !s.ending && !s.closed {
		do()
	}
}

func (s *stream) send(m *message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if m != nil && !s.closed && !s.ending {
		s.enqueue(m)
	}
}

func (s *stream) ping() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.draining && !s.closed {
		s.enqueue(pingMessage)
	}
}

// end says why there is nothing more for a watcher, and then closes.
func (s *stream) end(w *watcher, problem *backend.Error) {
	s.ifWatching(w, func() {
		s.ending = true
		s.hold(problemMessage(errorType, problem, s.language))
		if !s.draining {
			s.draining = true
			go s.drain(nil, nil)
		}
	})
}

// enqueue never waits for the peer. The lock must be held.
func (s *stream) enqueue(m *message) {
	if !s.draining {
		data := s.peer.bytesOf(m)
		if n := s.peer.tryWrite(data); n < len(data) {
			s.draining = true
			go s.drain(m, data[n:])
		} else {
			s.count(m)
		}
		return
	}
	if len(s.queue) < maxQueued && s.queuedBytes < maxQueuedBytes {
		s.hold(m)
		return
	}
	s.hub.Meters.Dropped.Add(int64(len(s.queue)))
	s.queue, s.queuedBytes = nil, 0
	if s.watcher != nil {
		for _, m := range s.watcher.recap() {
			s.hold(m)
		}
	}
}

func (s *stream) hold(m *message) {
	s.queue, s.queuedBytes = append(s.queue, m), s.queuedBytes+len(m.data)
}

func (s *stream) count(m *message) {
	if !m.filler {
		s.hub.Meters.Deliveries.Add(1)
	}
}

// drain writes the rest of a message, if one was begun, and then the queue.
func (s *stream) drain(m *message, rest []byte) {
	for {
		if m != nil {
			if s.peer.write(rest, s.hub.Patience) != nil {
				s.close()
				return
			}
			s.count(m)
		}
		var ending bool
		if m, ending = s.next(); m == nil {
			if ending {
				s.close()
			}
			return
		}
		rest = s.peer.bytesOf(m)
	}
}

// next takes a message from the queue. If there is none, the draining is over.
func (s *stream) next() (m *message, ending bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.queue) == 0 {
		s.queue, s.draining = nil, false
		return nil, s.ending
	}
	m, s.queue[0] = s.queue[0], nil
	s.queue, s.queuedBytes = s.queue[1:], s.queuedBytes-len(m.data)
	return m, s.ending
}

func (s *stream) isClosed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.closed
}

func (s *stream) close() {
	s.mu.Lock()
	already := s.closed
	s.closed, s.queue = true, nil
	s.mu.Unlock()
	if already {
		return
	}
	if w := s.detach(); w != nil {
		w.leave()
	}
	s.hub.freePlace(s)
	s.peer.close()
	s.hub.Meters.Watchers.Add(-1)
}
