package people

import (
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// IsStaff reports whether a player, or the one they were merged into, has played with a work account. It knows
// that only where players go by name, and for as long as they are in the register.
func (r *Register) IsStaff(userID string) bool {
	isStaff := func(userID string) bool {
		member := r.Member(userID)
		return member != nil && member.isStaff
	}
	return isStaff(userID) || slices.ContainsFunc(r.Owners(userID), isStaff)
}

// StaffFacts returns the facts that must follow a reset, one for each member of staff whom the register keeps and
// has no such fact about. An instance that starts later does not read the scores that showed their work account.
func (r *Register) StaffFacts() (facts []backend.Record) {
	for member := range r.All() {
		if member.isStaff && member.isLasting() && !member.hasStaffFact {
			facts = append(facts, member.About(backend.KindStaff, &backend.Detail{Cause: backend.CarriedOver}))
		}
	}
	return facts
}

// AccountsOf returns, sorted, the ids that other games may have for a player who is shown under an id made from their
// name: the one that a sheet gave them, and those of any work accounts that were merged into them.
func (r *Register) AccountsOf(userID string) []string {
	accounts := slices.DeleteFunc(r.MergedInto(userID), func(merged string) bool {
		member := r.Member(merged)
		return member == nil || ranking.IsIDOfName(merged) || !member.isAlias && !member.isStaff
	})
	slices.Sort(accounts)
	return accounts
}

// OnRoster returns the person on the roster whom an id stands for, or nil.
func (r *Register) OnRoster(userID string) *Member {
	for _, each := range append([]string{userID}, r.Owners(userID)...) {
		if member := r.Member(each); member != nil && member.OnRoster {
			return member
		}
	}
	return nil
}
