package people

import (
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Note takes in the next record of the log. Only one goroutine may call it at a time.
func (r *Register) Note(record *backend.Record) {
	switch record.Kind {
	case backend.KindScore, backend.KindPending:
		r.noteScore(record)
	case backend.KindRoster:
		r.noteRoster(record.Detail.Roster)
		r.noteRosterOrder(record.Detail.Roster)
		r.forgetLinks()
	case backend.KindLink:
		r.noteFact(record)
		r.forgetLinks()
	case backend.KindEdit, backend.KindMerge, backend.KindAbsorb, backend.KindStaff:
		r.noteFact(record)
	case backend.KindRestore:
		if member := r.Member(record.UserID); member == nil || !member.hasPlayed { // their import had been undone
			r.noteScore(record)
		}
	case backend.KindWithdraw:
		r.noteWithdrawal(record)
	case backend.KindReset:
		r.changeEach(func(member *Member) { member.hasPlayed = false })
	case backend.KindBan:
		r.noteBan(record)
	case backend.KindUnban:
		r.noteUnban(record)
	case backend.KindErase:
		r.setBannedAt(record.UserID, 0)
		if member := r.Member(record.UserID); member != nil {
			r.remove(member)
		}
	}
}

// memberOr returns a copy of a member, or a new one who is that person.
func (r *Register) memberOr(person backend.Person) Member {
	if member := r.Member(person.UserID); member != nil {
		return *member
	}
	person.Region = "" // which is a user's, and not the game's to know
	if r.identity == backend.ByID {
		person.Groups = backend.Groups{} // which their scores gave them, and may change unseen
	}
	return Member{Person: person}
}

func (r *Register) noteScore(score *backend.Record) {
	if r.identity != backend.ByName {
		return
	}
	member := r.memberOr(score.Person())
	before := member
	member.hasPlayed = true
	if score.Details().ByStaff {
		member.isStaff = true
		if !member.isLasting() { // or an instance that reads only this round's scores would know them by another name
			member.Name = score.Name
		}
	}
	ranking.JoinGroups(&member.Person, score, backend.NamedKinds)
	if member != before {
		r.put(member)
	}
}

// noteBan keeps a player who goes by name in the register, or in a later round their name could lead to a new id.
func (r *Register) noteBan(fact *backend.Record) {
	r.setBannedAt(fact.UserID, fact.Seq)
	member := r.memberOr(fact.Person())
	if r.identity == backend.ByName && member.Name != "" {
		member.isBanned = true
		r.put(member)
	}
}

func (r *Register) noteUnban(fact *backend.Record) {
	r.setBannedAt(fact.UserID, 0)
	stored := r.Member(fact.UserID)
	if stored == nil {
		return
	}
	member := *stored
	member.isBanned = false
	r.store(&member)
	if member.isUnneeded() {
		r.remove(&member)
	}
}

// noteWithdrawal forgets that someone has played, or else that a sheet's id stood for the other player.
func (r *Register) noteWithdrawal(fact *backend.Record) {
	stored := r.Member(fact.UserID)
	if stored == nil {
		return
	}
	member, owner := *stored, r.Member(fact.Details().Other)
	member.hasPlayed = false
	r.store(&member)
	if owner != nil {
		without := *owner
		without.hasAlias = false
		r.store(&without)
	}
	if owner != nil || !member.isLasting() {
		r.remove(&member)
	}
}

// dropAlias takes a member's id from the player whom a sheet gave it to, if there is one.
func (r *Register) dropAlias(member *Member) {
	if owner := r.Member(member.MergedInto); owner != nil && owner.alias == member.UserID {
		without := *owner
		without.alias = ""
		r.store(&without)
	}
}

func (r *Register) noteRoster(roster []backend.Invitee) {
	isListed := make(map[string]bool, len(roster))
	for _, invitee := range roster {
		member := r.memberOr(invitee.Person)
		member.Person, member.OnRoster = invitee.Person, true
		r.put(member)
		isListed[member.UserID] = true
	}
	r.changeEach(func(member *Member) { member.OnRoster = isListed[member.UserID] })
}

func (r *Register) noteFact(fact *backend.Record) {
	detail := fact.Details()
	if detail.Cause == backend.GroupRenamed && r.Member(fact.UserID) == nil {
		return // a large group must not fill the register of a game that knows its players by id
	}
	member := r.memberOr(fact.Person())
	member.isEdited = true
	switch fact.Kind {
	case backend.KindEdit:
		noteEdit(&member, fact)
	case backend.KindMerge:
		r.dropAlias(&member)
		member.MergedInto, member.mergedAt, member.isAlias = detail.Other, fact.Seq, detail.Cause == backend.SheetRead
	case backend.KindAbsorb:
		member.hasAlias = true
		if detail.Cause == backend.SheetRead {
			member.alias = detail.Other
		}
	case backend.KindLink:
		member.Link = detail.Link
	case backend.KindStaff:
		member.isStaff, member.hasStaffFact = true, true
	}
	r.put(member)
}

func noteEdit(member *Member, edit *backend.Record) {
	detail, before := edit.Detail, member.Person
	ranking.ApplyPlayerEdit(&member.Person, edit)
	var was former
	if member.former != nil {
		was = former{slices.Clip(member.former.names), slices.Clip(member.former.departments)}
	}
	if slices.Contains(detail.Fields, ranking.NameField) {
		was.names = append(was.names, detail.Was.Name)
		switch {
		case detail.Cause != "":
		case detail.Undoes != "":
			member.renames--
		default:
			member.renames++
		}
	}
	switch {
	case member.Department == before.Department:
	case detail.Cause == backend.GroupRenamed:
		was.departments = append(was.departments, before.Department)
	default:
		was.departments = nil
	}
	member.former = &was
}

// changeEach makes a change, which must leave the name as it is, to every member. It drops those whom nothing
// keeps in the register after that.
func (r *Register) changeEach(change func(*Member)) {
	var member Member
	for old := range r.All() {
		member = old
		change(&member)
		if member.isUnneeded() {
			r.remove(&member)
		} else if member != old {
			r.store(&member)
		}
	}
}
