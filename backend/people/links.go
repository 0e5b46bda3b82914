package people

import (
	"strings"

	"ladder/backend"
)

// Invitee returns the person on the roster whose personal link has a token, or nil.
func (r *Register) Invitee(game *backend.Game, token string) *Member {
	r.linksMu.Lock()
	defer r.linksMu.Unlock()
	if r.links == nil {
		r.links = map[string]string{}
		for member := range r.All() {
			if member.OnRoster {
				r.links[game.InvitationToken(member.UserID, member.Link)] = strings.Clone(member.UserID)
			}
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
