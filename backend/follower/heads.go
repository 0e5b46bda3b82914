package follower

import "ladder/backend"

// KnownHeads is KnownHead for every game, in no order.
func (s *Service) KnownHeads() []backend.Head {
	trackers := s.allTrackers()
	heads := make([]backend.Head, len(trackers))
	for i, t := range trackers {
		heads[i] = t.Head()
	}
	return heads
}
