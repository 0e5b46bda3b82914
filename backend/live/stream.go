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
	// tryWrite writes as much of a message as it can without waiting, which may be nothing, and returns
	// the rest. If the connection has failed, writing the rest says so.
	tryWrite(m *message) (rest []byte)
	// write waits, and fails once the peer has read nothing for that long.
	write(data []byte, timeout time.Duration) error
	// hasLeft does not wait. It may always be false for a peer that is being read, as the goroutine that
	// reads closes the stream.
	hasLeft() bool
	close()
}

type streamState int

const (
	streamOpen   streamState = iota
	streamEnding             // it takes no more messages, and closes once its queue is empty
	streamClosed
)

// stream writes to one peer. It has a goroutine and a queue only while the peer is behind.
type stream struct {
	hub      *Hub
	peer     peer
	language string

	mu          sync.Mutex
	state       streamState
	subscriber  *subscriber
	queue       []*message
	queuedBytes int
	draining    bool // drain is running
}

// setSubscriber reports false if the stream is no longer open.
func (s *stream) setSubscriber(sub *subscriber) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state != streamOpen {
		return false
	}
	s.subscriber = sub
	return true
}

// unsubscribe drops the stream's subscriber, if it has one.
func (s *stream) unsubscribe() {
	s.mu.Lock()
	sub := s.subscriber
	s.subscriber = nil
	s.mu.Unlock()
	if sub != nil {
		sub.unsubscribe()
	}
}

// ifCurrent calls do under the lock, if the stream is open and sub is still its subscriber.
func (s *stream) ifCurrent(sub *subscriber, do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state == streamOpen && s.subscriber == sub {
		do()
	}
}

func (s *stream) send(m *message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state == streamOpen {
		s.enqueue(m)
	}
}

func (s *stream) ping() {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.state != streamOpen || s.draining:
	case s.subscriber != nil && s.subscriber.changes:
		s.enqueue(visiblePing)
	default:
		s.enqueue(commentPing)
	}
}

// end says why there is nothing more for a subscriber, and then closes.
func (s *stream) end(sub *subscriber, problem *backend.Error) {
	s.ifCurrent(sub, func() {
		s.state = streamEnding
		m := problemMessage(errorType, problem, s.language)
		if s.draining {
			s.push(m)
		} else {
			s.startDraining(m, s.peer.tryWrite(m))
		}
	})
}

// enqueue never waits for the peer. The lock must be held.
func (s *stream) enqueue(m *message) {
	switch {
	case !s.draining:
		rest := s.peer.tryWrite(m)
		if len(rest) > 0 {
			s.startDraining(m, rest)
		} else {
			s.countDelivery(m)
		}
	case len(s.queue) < maxQueued && s.queuedBytes < maxQueuedBytes:
		s.push(m)
	default:
		s.hub.options.Meters.Dropped.Add(int64(len(s.queue)))
		s.dropQueue()
		if s.subscriber != nil {
			for _, m := range s.subscriber.currentState() {
				s.push(m)
			}
		}
	}
	s.closeIfCostly(m)
}

func (s *stream) dropQueue() {
	s.hub.backlog.release(s.queue...)
	s.queue, s.queuedBytes = nil, 0
}

func (s *stream) push(m *message) {
	s.hub.backlog.hold(m)
	s.queue = append(s.queue, m)
	s.queuedBytes += len(m.data)
}

func (s *stream) countDelivery(m *message) {
	if m != visiblePing && m != commentPing {
		s.hub.options.Meters.Deliveries.Add(1)
	}
}

func (s *stream) startDraining(m *message, rest []byte) {
	s.draining = true
	s.hub.backlog.hold(m)
	go s.drain(m, rest)
}

// drain writes the rest of a message, and then the queue.
func (s *stream) drain(m *message, rest []byte) {
	for {
		err := s.peer.write(rest, s.hub.options.Timing.WriteTimeout)
		s.hub.backlog.release(m)
		if err != nil {
			s.close()
			return
		}
		s.countDelivery(m)
		var state streamState
		m, state = s.next()
		if m == nil {
			if state == streamEnding {
				s.close()
			}
			return
		}
		rest = s.peer.tryWrite(m)
	}
}

// next takes a message from the queue. If there is none, the draining is over.
func (s *stream) next() (*message, streamState) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.queue) == 0 {
		s.queue = nil
		s.draining = false
		return nil, s.state
	}
	m := pop(&s.queue)
	s.queuedBytes -= len(m.data)
	return m, s.state
}

// pop takes the first item of a queue, and clears its place so that it can be collected.
func pop[T any](queue *[]*T) *T {
	first := (*queue)[0]
	(*queue)[0] = nil
	*queue = (*queue)[1:]
	return first
}

func (s *stream) closeIfDisconnected() {
	if s.peer.hasLeft() {
		s.close()
	}
}

// close may be called more than once.
func (s *stream) close() {
	s.mu.Lock()
	already := s.state == streamClosed
	s.state = streamClosed
	s.dropQueue()
	s.mu.Unlock()
	if already {
		return
	}
	s.unsubscribe()
	s.hub.slots.Release(1)
	s.peer.close()
	s.hub.options.Meters.Watchers.Add(-1)
}
