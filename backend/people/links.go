package people

import "ladder/backend"

// Invitee returns the person on the roster whose personal link has a token, or nil.
func (r *Register) Invitee(game *backend.Game, token string) *Member {
	r.linksMu.Lock()
	defer r.linksMu.Unlock()
	if r.links == nil {
		r.links = map[string]string{}
		for _, member := range r.Members(func(m *Member) bool { return m.OnRoster }) {
			r.links[game.InvitationToken(member.UserID, member.Link)] = member.UserID
		}
	}
	return r.Member(r.links[token])
}

// forgetLinks has the tokens made again when one is next needed.
func (r *Register) forgetLinks() {
	r.linksMu.Lock()
	defer r.linksMu.Unlock()
	r.links = nil
}
