package organiser

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// memberSearch collects everyone who may be in a group that is to be renamed. The ranks cannot say, as they
// lack those who are hidden, held back by a freeze or only on the roster.
type memberSearch struct {
	kind          backend.GroupKind
	group, target backend.Scope
	scopes        map[string]backend.Scope // of each spelling that has been met

	found        map[string]bool
	targetExists bool // someone has been in the group that has the new name
}

func newMemberSearch(group, target backend.Group) *memberSearch {
	return &memberSearch{
		kind: group.Kind, group: ranking.ScopeOf(group), target: ranking.ScopeOf(target),
		scopes: map[string]backend.Scope{"": ""}, found: map[string]bool{},
	}
}

func (m *memberSearch) note(person backend.Person) {
	group := person.Group(m.kind)
	if _, known := m.scopes[group.Name]; !known {
		m.scopes[group.Name] = ranking.ScopeOf(group)
	}
	switch m.scopes[group.Name] {
	case m.group:
		m.found[person.UserID] = true
	case m.target:
		m.targetExists = true
	}
}

func (m *memberSearch) candidates() []string { return slices.Sorted(maps.Keys(m.found)) }

// findMembers shows a search the register, and the log after a position.
func (s *Service) findMembers(ctx context.Context, head backend.Head, after int64, search *memberSearch) error {
	register, err := s.options.Followers.People(ctx, head)
	if err != nil {
		return err
	}
	for member := range register.All() {
		search.note(member.Person)
	}
	for record, err := range backend.Scan(ctx, s.options.Log, backend.Selection{Game: head.Game.Key, After: after, UpTo: head.Seq}) {
		if err != nil {
			return fmt.Errorf("look for the group's members: %w", err)
		}
		search.note(record.Person())
	}
	return nil
}
