package follower

// AwaitIdle returns once the passes that have been asked for have ended.
func (s *Service) AwaitIdle() {
	for _, t := range s.allTrackers() {
		t.awaitIdle()
	}
}
