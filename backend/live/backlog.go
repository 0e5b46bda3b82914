package live

import (
	"cmp"
	"sync/atomic"
)

const (
	// usualMaxBacklog is the default of Options.MaxBacklog.
	usualMaxBacklog = 64 << 20
	// smallBacklog is what any stream may have waiting, however much the others have.
	smallBacklog = 16 << 10
)

// backlog counts the bytes of the messages that wait for slow peers. One that waits for several counts once.
type backlog struct{ bytes atomic.Int64 }

func (b *backlog) hold(m *message) {
	if m.waitingFor.Add(1) == 1 {
		b.bytes.Add(int64(len(m.event)))
	}
}

func (b *backlog) release(messages ...*message) {
	for _, m := range messages {
		if m.waitingFor.Add(-1) == 0 {
			b.bytes.Add(-int64(len(m.event)))
		}
	}
}

// closeIfCostly keeps peers who ask for long tables, and do not read them, from filling the memory between them.
// It takes the message that has just been given to the stream. The lock must be held.
func (s *stream) closeIfCostly(m *message) {
	isFarBehind := s.draining && max(s.queuedBytes, len(m.data)) > smallBacklog
	if isFarBehind && s.hub.backlog.bytes.Load() > cmp.Or(s.hub.options.MaxBacklog, usualMaxBacklog) {
		s.state = streamEnding
		// The write then fails, which frees its message and closes the stream. Closing the stream first would keep
		// the message while it waited for the topic, behind all who are joining that.
		go s.peer.close()
	}
}
