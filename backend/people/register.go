// Package people knows who a game's players are: which of them a name stands for, who was merged into
// whom, and who is on the roster. It is a fold of the log, so every instance gives the same answers.
package people

import (
	"encoding/binary"
	"hash/maphash"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"ladder/backend"
	"ladder/backend/lib/packed"
	"ladder/backend/ranking"
)

// Member is one person in a register. It is a copy, which later changes leave as it is.
type Member struct {
	backend.Person
	MergedInto string
	Link       string // see backend.Detail
	OnRoster   bool

	alias        string // the id that a sheet has for them
	isEdited     bool   // there is a fact about them
	hasPlayed    bool   // in this round
	isStaff      bool   // they have played with a work account
	hasStaffFact bool   // a fact says so, and not only this round's scores
	isBanned     bool   // the log has them so
	isAlias      bool   // their id is only a sheet's for the one they were merged into
	hasAlias     bool   // someone was merged into them
	renames      int32  // by the organiser, less those that were undone
	mergedAt     int64  // the position at which their merge was last logged
	former       *former
}

// former lists what a member has been called, and what their department was called before it was renamed.
type former struct{ names, departments []string }

// flags lists the fields that are packed in that form.
func (m *Member) flags() []*bool {
	return []*bool{&m.OnRoster, &m.isEdited, &m.hasPlayed, &m.isStaff, &m.hasStaffFact, &m.isBanned, &m.isAlias, &m.hasAlias}
}

// pack appends all but a member's id. unpack reads it back in the same order.
func (m *Member) pack(to []byte) []byte {
	to = packed.AppendPerson(to, m.Person)
	to = packed.AppendFlags(to, m.flags()...)
	for _, text := range [...]string{m.MergedInto, m.Link, m.alias} {
		to = packed.AppendText(to, text)
	}
	to = packed.AppendNumber(to, m.renames)
	to = packed.AppendNumber(to, m.mergedAt)
	if m.former != nil {
		to = packed.AppendTexts(to, m.former.names)
		to = packed.AppendTexts(to, m.former.departments)
	}
	return to
}

func (m *Member) unpack(userID string, item packed.Reader) {
	m.Person = item.Person(userID)
	item.Flags(m.flags()...)
	m.MergedInto, m.Link, m.alias = item.Text(), item.Text(), item.Text()
	m.renames, m.mergedAt = int32(item.Number()), item.Number()
	if item != "" {
		m.former = &former{names: item.Texts(), departments: item.Texts()}
	}
}

// IsRenamed reports whether a member has their name from the organiser, whose choice outlasts those that
// scores bring.
func (m *Member) IsRenamed() bool { return m.renames > 0 }

// HasBeenCalled reports whether a name is or was a member's. Their own device may remember an old one.
func (m *Member) HasBeenCalled(name string) bool {
	return ranking.SameName(m.Name, name) || m.former != nil && isAmong(m.former.names, name)
}

func (m *Member) wasIn(department string) bool {
	return m.former != nil && isAmong(m.former.departments, department)
}

func isAmong(names []string, name string) bool {
	_, found := ranking.AsListed(names, name)
	return found
}

// isUnneeded reports whether nothing keeps a member in the register.
func (m *Member) isUnneeded() bool { return !m.isLasting() && !m.hasPlayed }

// isLasting reports whether a member is known by more than this round's scores.
func (m *Member) isLasting() bool { return m.OnRoster || m.isEdited || m.isBanned }

// Register holds everyone on a game's roster, and everyone whom the organiser has changed. Where players go by
// name it also holds everyone who has a score in the round, or is banned. It is safe for concurrent use.
type Register struct {
	identity backend.Identity
	base     *Register // of a draft

	mu     sync.RWMutex
	byID   packed.Map
	byName packed.Map // lists of user ids, by the digest of a name
	// merged repeats each MergedInto that is set, since every score asks for it and few members have one.
	merged map[string]string
	bans   map[string]int64 // where each was last logged. A banned player need not be a member.
	roster []string         // never modified

	linksMu sync.Mutex
	links   map[string]string // user ids by token; nil until one is asked for
}

// NewRegister returns the register of a game that has no records yet.
func NewRegister(identity backend.Identity) *Register { return &Register{identity: identity} }

// Draft returns a register that starts as this one is, and can be told of players who are not in the log yet.
func (r *Register) Draft() *Register { return &Register{identity: r.identity, base: r} }

// Member returns one person, or nil. It is short enough to be inlined, so that most callers allocate nothing.
func (r *Register) Member(userID string) *Member {
	var member Member
	if !r.load(userID, &member) {
		return nil
	}
	return &member
}

func (r *Register) load(userID string, member *Member) bool {
	r.mu.RLock()
	item, found := r.byID.Get(userID)
	r.mu.RUnlock()
	if !found {
		return r.base != nil && r.base.load(userID, member)
	}
	member.unpack(userID, item)
	return true
}

// All yields the members as they were when it began, in no order. It does not see a draft's base.
func (r *Register) All() iter.Seq[Member] {
	return func(yield func(Member) bool) {
		r.mu.RLock()
		members := r.byID.Clone()
		r.mu.RUnlock()
		for userID, item := range members.In(0, members.Buckets()) {
			var member Member
			member.unpack(userID, item)
			if !yield(member) {
				return
			}
		}
	}
}

// Owners returns the player that one was merged into, then the one that they were merged into, and so on. It
// knows the merges of every round, where ranking.Corrections knows those that one round's records mention.
func (r *Register) Owners(userID string) (owners []string) {
	for owner := r.nextOwner(userID); owner != ""; owner = r.nextOwner(owner) {
		if slices.Contains(owners, owner) {
			break // a restore of two logs has made a circle
		}
		owners = append(owners, owner)
	}
	return owners
}

// nextOwner returns a member's MergedInto.
func (r *Register) nextOwner(userID string) string {
	r.mu.RLock()
	owner, found := r.merged[userID]
	r.mu.RUnlock()
	if !found && r.base != nil {
		return r.base.nextOwner(userID)
	}
	return owner
}

// Owner returns the id that a player's scores now count for: their own, unless they were merged.
func (r *Register) Owner(userID string) string {
	if owners := r.Owners(userID); len(owners) > 0 {
		return owners[len(owners)-1]
	}
	return userID
}

// Unalias returns the id of the player whom a sheet's id was found to stand for, or else the id as it is.
func (r *Register) Unalias(userID string) string {
	if r.nextOwner(userID) == "" {
		return userID
	}
	if member := r.Member(userID); member != nil && member.isAlias {
		return member.MergedInto
	}
	return userID
}

// MergedInto returns everyone whose scores now count for one of some players.
func (r *Register) MergedInto(userIDs ...string) (merged []string) {
	r.mu.RLock()
	candidates := slices.Collect(maps.Keys(r.merged))
	r.mu.RUnlock()
	for _, userID := range candidates {
		if slices.ContainsFunc(r.Owners(userID), func(owner string) bool { return slices.Contains(userIDs, owner) }) {
			merged = append(merged, userID)
		}
	}
	return merged
}

// ByOldName returns those whom the organiser has renamed or moved, by each comparable name that they have had.
func (r *Register) ByOldName() map[string][]string {
	userIDs := map[string][]string{}
	for member := range r.All() {
		if member.former == nil {
			continue
		}
		for _, name := range append([]string{member.Name}, member.former.names...) {
			key := ranking.Comparable(name)
			userIDs[key] = append(userIDs[key], r.Owner(member.UserID))
		}
	}
	return userIDs
}

var seed = maphash.MakeSeed()

// digestOf is shorter than most names. A few of them share one, which costs only a look at each member.
func digestOf(name string) string {
	return string(binary.LittleEndian.AppendUint32(nil, uint32(maphash.String(seed, ranking.Comparable(name)))))
}

// filed returns the ids under a name's digest.
func (r *Register) filed(key string) []string {
	r.mu.RLock()
	ids, found := r.byName.Get(key)
	r.mu.RUnlock()
	switch {
	case found:
		return ids.Texts()
	case r.base != nil:
		return r.base.filed(key)
	default:
		return nil
	}
}

// called returns the members who have a name, whether or not they were merged.
func (r *Register) called(name string) (members []*Member) {
	for _, userID := range r.filed(digestOf(name)) {
		if member := r.Member(userID); member != nil && ranking.SameName(member.Name, name) {
			members = append(members, member)
		}
	}
	return members
}

// put stores a member in place of the one with that id.
func (r *Register) put(member Member) {
	old := r.Member(member.UserID)
	r.store(&member)
	if r.identity != backend.ByName || old != nil && old.Name == member.Name {
		return
	}
	if old != nil {
		r.unfile(old)
	}
	key := digestOf(member.Name)
	r.file(key, append(r.filed(key), member.UserID))
}

func (r *Register) store(member *Member) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.byID.Set(member.UserID, member.pack(make([]byte, 0, 256)))
	undoesMerge := r.base != nil && r.base.nextOwner(member.UserID) != ""
	if member.MergedInto == "" && !undoesMerge {
		delete(r.merged, member.UserID)
		return
	}
	if r.merged == nil {
		r.merged = map[string]string{}
	}
	r.merged[strings.Clone(member.UserID)] = strings.Clone(member.MergedInto)
}

func (r *Register) remove(member *Member) {
	r.unfile(member)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.byID.Delete(member.UserID)
	delete(r.merged, member.UserID)
}

func (r *Register) unfile(member *Member) {
	key := digestOf(member.Name)
	r.file(key, slices.DeleteFunc(r.filed(key), func(userID string) bool { return userID == member.UserID }))
}

func (r *Register) file(key string, ids []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(ids) == 0 && r.base == nil {
		r.byName.Delete(key)
	} else {
		r.byName.Set(key, packed.AppendTexts(make([]byte, 0, 64), ids))
	}
}
