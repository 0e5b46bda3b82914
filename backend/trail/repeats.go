package trail

import (
	"fmt"
	"maps"
	"time"
)

// repeatWindow is how long one entry stands for the repeats of a read. A console that shows the roster
// or the server key reads it again every few seconds, which would bury everything else.
const repeatWindow = 10 * time.Minute

// repeats holds when each recent read was recorded.
type repeats map[string]time.Time

// repeatKey is the same for two entries of one actor that read the same thing.
func repeatKey(e Entry) string {
	return fmt.Sprintf("%q %q %q %q %q %q %q", e.Role, e.KeyID, e.ActorID, e.Action, e.GameID, e.UserID, e.Details)
}

// IsRepeat reports whether Remember was lately given an entry like this one.
func (s *Service) IsRepeat(entry Entry) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	at, found := s.repeats[repeatKey(entry)]
	return found && s.clock().Sub(at) < repeatWindow
}

// Remember notes a read that has been recorded, so that its repeats need not be.
func (s *Service) Remember(entry Entry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.repeats, func(_ string, at time.Time) bool { return entry.At.Sub(at) >= repeatWindow })
	s.repeats[repeatKey(entry)] = entry.At
}
