package ranking

import (
	"slices"

	"ladder/backend"
	"ladder/backend/calendar"
)

// groupChange is what an update's players add to one group's tally.
type groupChange struct {
	kind  backend.GroupKind
	scope backend.Scope
	added backend.Tally // its figures are negative where they take away
}

func (d *Differ) count(group backend.Group, entry *backend.Entry, sign int64) {
	scope := d.scopeOf(group)
	change := d.groups[scope]
	if change == nil {
		change = &groupChange{kind: group.Kind, scope: scope, added: backend.Tally{ID: TallyID(d.game.Order, group)}}
		d.groups[scope] = change
		d.order = append(d.order, change)
	}
	countEntry(&change.added, entry, sign)
	if entry.Period == calendar.Forever {
		countSpelling(&change.added, group.Name, entry, sign)
	}
}

// GroupsNeed returns what UpdateGroups must be given from the ranks as they are before the update: the tallies
// that change and, where only the best members count, the tops of those groups' boards.
func (d *Differ) GroupsNeed() (tallyIDs []string, tops []backend.Query) {
	for _, change := range d.order {
		tallyIDs = append(tallyIDs, change.added.ID)
		if d.game.GroupScore.Count == 0 {
			continue
		}
		for _, total := range change.added.Totals {
			board := backend.Board{Scope: change.scope, Period: total.Period}
			leaving := len(d.update.Boards[board].Remove) // each of whom may let another in
			tops = append(tops, backend.Query{Board: board, Size: d.game.GroupScore.Count + leaving})
		}
	}
	return tallyIDs, tops
}

// UpdateGroups adds the groups' new tallies and places to the update, given what GroupsNeed has asked for.
func (d *Differ) UpdateGroups(tallies []*backend.Tally, tops []backend.Window) {
	for i, change := range d.order {
		after := AddTallies(tallies[i], &change.added)
		for _, added := range change.added.Totals {
			if d.game.GroupScore.Count > 0 {
				d.findBest(after, backend.Board{Scope: change.scope, Period: added.Period}, tops[0])
				tops = tops[1:]
			}
			table := TableOf(change.kind, added.Period)
			d.placeGroup(table, tallies[i], leaves)
			d.placeGroup(table, after, joins)
		}
		after.Totals = slices.DeleteFunc(after.Totals, func(t backend.GroupTotal) bool { return d.expired(t.Period) })
		d.update.Tallies = append(d.update.Tallies, after)
	}
}

// findBest sums up the best entries that a group's board will have, given its top before the update.
func (d *Differ) findBest(tally *backend.Tally, board backend.Board, top backend.Window) {
	total, change := tally.Total(board.Period), d.update.Boards[board]
	if total == nil {
		return
	}
	leaving := make(map[string]bool, len(change.Remove))
	for _, key := range change.Remove {
		leaving[UserOf(key)] = true
	}
	var scores []int64
	for _, player := range top.Players {
		if !leaving[player.UserID] {
			scores = append(scores, player.Entry(board.Period).Score)
		}
	}
	for _, key := range change.Add {
		scores = append(scores, key.Score)
	}
	total.Best = sumOf(best(d.game, scores))
}

// placeGroup moves a group off or onto a table, if it has a result in that period. The tally may be nil.
func (d *Differ) placeGroup(table backend.Board, tally *backend.Tally, sign int64) {
	if tally == nil {
		return
	}
	if total := tally.Total(table.Period); total != nil {
		d.move(table, GroupKey(d.game, tally.ID, total), sign)
	}
}
