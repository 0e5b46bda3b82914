package people

// IsStaff reports whether a player, or the one they were merged into, has played this round with a work account.
// It knows that only where players go by name.
func (r *Register) IsStaff(userID string) bool {
	return r.findAmongOwners(userID, func(member *Member) bool { return member.isStaff }) != nil
}

// OnRoster returns the person on the roster whom an id stands for, or nil.
func (r *Register) OnRoster(userID string) *Member {
	return r.findAmongOwners(userID, func(member *Member) bool { return member.OnRoster })
}

// findAmongOwners returns the first whom a test picks, of a player and those they were merged into.
func (r *Register) findAmongOwners(userID string, picks func(*Member) bool) *Member {
	for _, each := range append([]string{userID}, r.Owners(userID)...) {
		if member := r.Member(each); member != nil && picks(member) {
			return member
		}
	}
	return nil
}
