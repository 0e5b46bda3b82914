package limits

// Party is whom writes and memory are counted for: one person who is vouched for, or all strangers at one address.
type Party struct {
	address Address
	person  string
}

// PartyOf returns the party of a caller at an address.
//
// person names someone whom the organiser, the company or a game's server vouches for, and is empty for a
// stranger. Such a person is counted apart from their address, so that a flood from their network does not stop them.
func PartyOf(address Address, person string) Party {
	if person == "" {
		return Party{address: address}
	}
	return Party{person: person}
}

func (p Party) isStranger() bool { return p.person == "" }

// ceiling takes a ceiling on bytes for strangers, and returns the party's. People who are vouched for get half as
// much again, which no flood of strangers can use up.
func (p Party) ceiling(forStrangers int64) int64 {
	if p.isStranger() {
		return forStrangers
	}
	return forStrangers + forStrangers/2
}
