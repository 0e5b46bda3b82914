package people

import "ladder/backend"

// Roster returns the ids of those on the roster, in its order. It does not see a draft's base.
func (r *Register) Roster() []string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.roster
}

// noteRosterOrder spares each list of players the decoding of the whole roster from the log.
func (r *Register) noteRosterOrder(roster []backend.Invitee) {
	userIDs := make([]string, len(roster))
	for i := range roster {
		userIDs[i] = roster[i].UserID
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.roster = userIDs
}
