package ranking

import (
	"cmp"
	"maps"
	"slices"

	"ladder/backend"
	"ladder/backend/calendar"
)

// countEntry adds a member's entry to a tally, in place. With a sign of -1 it takes the entry away.
func countEntry(tally *backend.Tally, entry *backend.Entry, sign int64) {
	addTotal(tally, backend.GroupTotal{Period: entry.Period, Sample: backend.SampleOf(entry.Score, sign)})
}

// countSpelling is countEntry for the way that the member spells the group.
func countSpelling(tally *backend.Tally, name string, entry *backend.Entry, sign int64) {
	addSpelling(tally, backend.Spelling{Name: name, Members: sign, Seqs: sign * entry.Seq})
}

func addTotal(tally *backend.Tally, more backend.GroupTotal) {
	if total := tally.Total(more.Period); total != nil {
		total.Sample = total.Plus(more.Sample)
	} else {
		tally.Totals = append(tally.Totals, more)
	}
}

func addSpelling(tally *backend.Tally, more backend.Spelling) {
	i := slices.IndexFunc(tally.Spellings, func(s backend.Spelling) bool { return s.Name == more.Name })
	if i < 0 {
		tally.Spellings = append(tally.Spellings, more)
		return
	}
	tally.Spellings[i].Members += more.Members
	tally.Spellings[i].Seqs += more.Seqs
}

// AddTallies returns the sum of two tallies of one group. The first may be nil, and gives each total its Best.
func AddTallies(tally, more *backend.Tally) *backend.Tally {
	sum := &backend.Tally{ID: more.ID}
	if tally != nil {
		sum.Spellings, sum.Totals = slices.Clone(tally.Spellings), slices.Clone(tally.Totals)
	}
	for _, spelling := range more.Spellings {
		addSpelling(sum, spelling)
	}
	for _, total := range more.Totals {
		addTotal(sum, total)
	}
	sum.Spellings = slices.DeleteFunc(sum.Spellings, func(s backend.Spelling) bool { return s.Members <= 0 })
	sum.Totals = slices.DeleteFunc(sum.Totals, func(t backend.GroupTotal) bool { return t.Count <= 0 })
	slices.SortFunc(sum.Spellings, func(a, b backend.Spelling) int {
		return cmp.Or(cmp.Compare(b.Members, a.Members), cmp.Compare(a.Seqs, b.Seqs), cmp.Compare(a.Name, b.Name))
	})
	return sum
}

// best returns as many of some scores as count for a group, best first. It reorders the list.
func best(game *backend.Game, scores []int64) []int64 {
	slices.Sort(scores)
	if game.Order == backend.Descending {
		slices.Reverse(scores)
	}
	return scores[:min(len(scores), game.GroupScore.Count)]
}

func sumOf(scores []int64) (sum backend.Sum) {
	for _, score := range scores {
		sum = sum.Plus(backend.SumOf(score))
	}
	return sum
}

// Tallier makes one table of groups from all of the players, where the ranks do not have it.
type Tallier struct {
	game    *backend.Game
	layout  Layout
	kind    backend.GroupKind
	period  calendar.Period
	tallies map[string]*backend.Tally
	scores  map[string][]int64 // by tally, among them the best
}

// NewTallier returns a tallier for the groups of one kind in one period.
func NewTallier(game *backend.Game, layout Layout, kind backend.GroupKind, period calendar.Period) *Tallier {
	return &Tallier{game, layout, kind, period, map[string]*backend.Tally{}, map[string][]int64{}}
}

// Add counts a player, who must not be added again.
func (t *Tallier) Add(player *backend.Player) {
	group, entry := player.Group(t.kind), player.Entry(t.period)
	if player.Hidden || entry == nil || !t.layout.Ranks(group) {
		return
	}
	id := TallyID(t.game.Order, group)
	if t.tallies[id] == nil {
		t.tallies[id] = &backend.Tally{ID: id}
	}
	countEntry(t.tallies[id], entry, joins)
	countSpelling(t.tallies[id], group.Name, entry, joins)
	t.scores[id] = append(t.scores[id], entry.Score)
	if len(t.scores[id]) > 2*t.game.GroupScore.Count {
		t.scores[id] = best(t.game, t.scores[id])
	}
}

// Table returns the groups, best first.
func (t *Tallier) Table() []*backend.Tally {
	tallies := slices.Collect(maps.Values(t.tallies))
	for i, tally := range tallies {
		tallies[i] = AddTallies(nil, tally)
		tallies[i].Totals[0].Best = sumOf(best(t.game, t.scores[tally.ID]))
	}
	return SortGroups(t.game, t.period, tallies)
}
