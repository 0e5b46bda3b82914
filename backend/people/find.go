package people

import (
	"slices"
	"strconv"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Namesakes returns everyone who has a name now, where players go by name. Someone who was merged stands
// for their owner.
func (r *Register) Namesakes(name string) []*Member {
	return r.named(name, func(*Member) bool { return true })
}

func (r *Register) named(name string, picks func(*Member) bool) (owners []*Member) {
	for _, member := range r.called(name) {
		owner := member
		if member.MergedInto != "" {
			owner = r.Member(r.Owner(member.UserID))
		}
		isOwner := func(m *Member) bool { return m.UserID == owner.UserID }
		if owner != nil && picks(member) && !slices.ContainsFunc(owners, isOwner) {
			owners = append(owners, owner)
		}
	}
	return owners
}

// Within returns those who have a name within a department.
func (r *Register) Within(name, department string) []*Member {
	return r.named(name, func(m *Member) bool { return ranking.SameName(m.Department, department) })
}

// Candidates returns those whom a name and a department may stand for. If nobody has both, a department that
// is missing on either side matches any, and one that was renamed still answers to its old name.
func (r *Register) Candidates(name, department string) []*Member {
	if exact := r.Within(name, department); len(exact) > 0 {
		return exact
	}
	return r.named(name, func(m *Member) bool {
		return department == "" || m.Department == "" || m.wasIn(department)
	})
}

// Find returns the id of the player whom a name and a department stand for, or else the id that a new player
// with them would get. It fails with ErrAmbiguousPlayer if they fit several people.
func (r *Register) Find(person backend.Person) (string, *backend.Error) {
	return r.Choose(person, r.Candidates(person.Name, person.Department))
}

// Choose is Find among candidates that the caller has narrowed down.
func (r *Register) Choose(person backend.Person, candidates []*Member) (string, *backend.Error) {
	switch len(candidates) {
	case 0:
		return r.newID(person), nil
	case 1:
		return candidates[0].UserID, nil
	}
	differs := func(m *Member) bool { return !ranking.SameName(m.Department, candidates[0].Department) }
	field := "user_id"
	if person.Department == "" && slices.ContainsFunc(candidates, differs) {
		field = string(backend.Department)
	}
	return "", backend.ErrAmbiguousPlayer.On(field, len(candidates), person.Name)
}

// newID passes over the ids of those who once had the name, and have since been renamed or moved.
func (r *Register) newID(person backend.Person) string {
	userID := ranking.IDOfName(person.Name, person.Department)
	for n := 2; r.Member(userID) != nil; n++ {
		userID = ranking.IDOfName(person.Name, person.Department+"\x00"+strconv.Itoa(n))
	}
	return userID
}

// hasOwnID reports whether a member has an id that someone gave them, such as an employee number.
func (m *Member) hasOwnID() bool { return m.hasAlias || !ranking.IsIDOfName(m.UserID) }

// NeedsIDs reports whether a list of the game's players must show their ids: because some were given one, or
// because a name and a department do not tell all of them apart.
func (r *Register) NeedsIDs() bool {
	if r.identity == backend.ByID {
		return true
	}
	for member := range r.All() {
		if member.MergedInto != "" {
			continue
		}
		if !ranking.IsIDOfName(member.UserID) || member.isLasting() && len(r.Within(member.Name, member.Department)) > 1 {
			return true
		}
	}
	return false
}

// Complete makes a score that has its player's id that of the player as they are now: it fills in what the
// score leaves out. A merged player's score stays theirs, so that undoing the merge gives it back. A group that
// the score names moves the player.
func (r *Register) Complete(score *backend.Record) {
	score.UserID = r.Unalias(score.UserID)
	member := r.Member(score.UserID)
	if member == nil {
		return
	}
	isTypedSpelling := !member.isLasting() && ranking.SameName(score.Name, member.Name)
	bringsName := r.identity == backend.ByID || isTypedSpelling || score.Details().ByStaff
	if member.IsRenamed() || score.Name == "" || !bringsName {
		score.Name = member.Name
	}
	switch {
	case r.identity == backend.ByName:
		score.Groups = score.Or(member.Groups)
	case member.Groups != backend.Groups{}: // a register of ids does not see the scores that have moved them since
		score.Detail = new(score.Details())
		score.Detail.Listed = member.Groups
	}
}

// Assign gives a score the player whom its name was found to stand for, or the one merged into them whose name it
// is. That player stays in their department, since the score's served only to find them.
func (r *Register) Assign(score *backend.Record, owner string) {
	score.UserID = owner
	for _, member := range r.called(score.Name) {
		if r.Owner(member.UserID) == owner && ranking.SameName(member.Department, score.Department) {
			score.UserID = r.Unalias(member.UserID)
			break
		}
	}
	r.keepDepartment(score, score.UserID)
}

func (r *Register) keepDepartment(score *backend.Record, userID string) {
	if member := r.Member(userID); member != nil && member.Department != "" && !ranking.SameName(member.Department, score.Department) {
		score.Department = member.Department
	}
}

// Present returns a roster with its people as they are now, and without one of them.
func (r *Register) Present(roster backend.Roster, without string) backend.Roster {
	present := backend.Roster{Columns: roster.Columns}
	for _, invitee := range roster.People {
		if member := r.Member(invitee.UserID); member != nil && member.UserID != without {
			invitee.Person = member.Person
			present.People = append(present.People, invitee)
		}
	}
	return present
}
