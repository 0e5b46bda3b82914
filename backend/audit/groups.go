package audit

import (
	"slices"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// count notes what players from the log add to the tables of groups, and which groups and periods they are in.
func (r *run) count(players []*backend.Player) {
	r.overall = r.overall.Plus(r.updateFor(players, r.horizon()).To.Overall)
	for _, player := range players {
		if len(player.Entries) > 0 {
			r.players++
		}
		for _, entry := range player.Entries {
			r.periods[entry.Period] = true
			for _, kind := range backend.GroupKinds {
				r.tallier(kind, entry.Period).Add(player)
				r.groups[player.Group(kind)] = true
			}
		}
	}
}

func (r *run) tallier(kind backend.GroupKind, period calendar.Period) *ranking.Tallier {
	table := ranking.TableOf(kind, period)
	if r.talliers[table] == nil {
		r.talliers[table] = ranking.NewTallier(r.game, r.auditor.Layout, kind, period)
	}
	return r.talliers[table]
}

// checkTallies compares what awaitHead has read with what count has found.
func (r *run) checkTallies(start backend.Reading) error {
	if start.Overall != r.overall {
		return wrong("the count or sum of all players")
	}
	for i, kind := range backend.GroupKinds {
		stored := start.Windows[i].Tallies
		for period := range r.periods {
			if r.hasExpired(period, r.horizon()) {
				continue
			}
			if err := checkTable(kind, period, ranking.SortGroups(r.game, period, stored), r.tallier(kind, period).Table()); err != nil {
				return err
			}
		}
		if err := checkTable(kind, calendar.Forever, stored, r.tallier(kind, calendar.Forever).Table()); err != nil {
			return err
		}
	}
	return nil
}

func checkTable(kind backend.GroupKind, period calendar.Period, stored, logged []*backend.Tally) error {
	if len(stored) != len(logged) {
		return wrong("a %s is missing from its %s table, or should not be there", kind, period)
	}
	for i, tally := range stored {
		speltAlike := period != calendar.Forever || slices.Equal(tally.Spellings, logged[i].Spellings)
		if tally.ID != logged[i].ID || *tally.Total(period) != *logged[i].Total(period) || !speltAlike {
			return wrong("the %s count, sum or place of the %s %q", period, kind, tally.Name())
		}
	}
	return nil
}
