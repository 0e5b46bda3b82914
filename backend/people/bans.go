package people

import (
	"slices"

	"ladder/backend"
)

// BanList reports whether the server bans an id. It is nil at a stage without users, where each game goes on with
// the bans that its log has.
type BanList func(userID string) bool

// bannedAt returns the position at which a player's ban was last logged, or 0 if the log has them not banned.
func (r *Register) bannedAt(userID string) int64 {
	r.mu.RLock()
	seq, found := r.bans[userID]
	r.mu.RUnlock()
	if !found && r.base != nil {
		return r.base.bannedAt(userID)
	}
	return seq
}

func (r *Register) setBannedAt(userID string, seq int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.bans == nil {
		r.bans = map[string]int64{}
	}
	if seq == 0 && r.base == nil {
		delete(r.bans, userID)
	} else {
		r.bans[userID] = seq
	}
}

// IsBanned reports whether the log has a player banned, from whichever round.
func (r *Register) IsBanned(userID string) bool { return r.bannedAt(userID) != 0 }

// mustBan reports whether a player is banned under their own id, or under the one that a sheet has for them.
func (r *Register) mustBan(list BanList, userID string) bool {
	if list == nil {
		return r.IsBanned(userID)
	}
	member := r.Member(userID)
	return list(userID) || member != nil && member.alias != "" && list(member.alias)
}

// IsBarred reports whether a ban keeps a player's scores off the boards: their own, or that of someone whom they
// were merged into.
func (r *Register) IsBarred(list BanList, userID string) bool {
	mustBan := func(userID string) bool { return r.mustBan(list, userID) }
	return mustBan(userID) || slices.ContainsFunc(r.Owners(userID), mustBan)
}

// IsBannedAlias reports whether an id is a sheet's for another player, and bans them. Taking it from them would lift
// their ban. Without a list, any ban of theirs may be for that id.
func (r *Register) IsBannedAlias(list BanList, userID string) bool {
	player := r.Unalias(userID)
	switch {
	case player == userID:
		return false
	case list == nil:
		return r.IsBanned(player)
	default:
		return list(userID)
	}
}

// AddBans adds the facts that make the log agree with the list about a player, and about those whom they were
// merged into. The register must be a draft, and learns of those facts.
func (r *Register) AddBans(batch *backend.Batch, list BanList, player backend.Person) {
	player.UserID = r.Unalias(player.UserID)
	if member := r.Member(player.UserID); member != nil {
		player = member.Person
	}
	r.addBan(batch, list, player)
	for _, userID := range r.Owners(player.UserID) {
		if owner := r.Member(userID); owner != nil {
			r.addBan(batch, list, owner.Person)
		}
	}
}

func (r *Register) addBan(batch *backend.Batch, list BanList, player backend.Person) {
	mustBan := r.mustBan(list, player.UserID)
	loggedAt := r.bannedAt(player.UserID)
	var fact backend.Record
	switch {
	case mustBan && loggedAt == 0:
		fact = player.About(backend.KindBan, nil)
	case mustBan && loggedAt < batch.Game.RoundStart: // the fold sees only one round
		fact = player.About(backend.KindBan, &backend.Detail{Cause: backend.CarriedOver})
	case !mustBan && loggedAt != 0:
		fact = player.About(backend.KindUnban, nil)
	default:
		return
	}
	batch.ChangePeople(fact)
	r.Note(&batch.Records[len(batch.Records)-1])
}
