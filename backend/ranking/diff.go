package ranking

import (
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
)

// Differ collects what the ranks must do for players to go from one state to another.
type Differ struct {
	game    *backend.Game
	layout  Layout
	now     time.Time
	update  *backend.Update
	spans   map[calendar.Period]calendar.Span
	tallies map[backend.Group]int // index into update.Tallies
}

// NewDiffer returns a differ that adds to update.
func NewDiffer(game *backend.Game, layout Layout, now time.Time, update *backend.Update) *Differ {
	update.Boards = map[backend.Board]*backend.BoardChange{}
	return &Differ{game, layout, now, update, map[calendar.Period]calendar.Span{}, map[backend.Group]int{}}
}

// The two things that can happen to an entry.
const (
	leaves = -1
	joins  = +1
)

// Change records that a player has become after. before is nil for a newcomer. It drops from after
// the entries whose periods have expired.
func (d *Differ) Change(before, after *backend.Player) {
	if before == nil {
		before = &backend.Player{}
	}
	after.Entries = slices.DeleteFunc(after.Entries, func(e backend.Entry) bool { return d.expired(e.Period) })
	if before.Person == after.Person && before.Hidden == after.Hidden && slices.Equal(before.Entries, after.Entries) {
		return
	}
	d.update.Players = append(d.update.Players, after)
	d.place(before, after, leaves)
	d.place(after, before, joins)
}

// place moves each of a player's entries off or onto its boards, unless the other state has it there too.
func (d *Differ) place(player, other *backend.Player, sign int64) {
	if player.Hidden {
		return
	}
	for i := range player.Entries {
		entry := &player.Entries[i]
		twin := other.Entry(entry.Period)
		changed := twin == nil || other.Hidden || *twin != *entry
		if d.expired(entry.Period) || !changed && player.Groups == other.Groups {
			continue
		}
		key := KeyOf(d.game.Order, player.UserID, entry)
		if changed {
			d.move(backend.Everyone, entry, key, sign)
		}
		for _, kind := range backend.GroupKinds {
			if group := player.Group(kind); changed || group != other.Group(kind) {
				d.move(group, entry, key, sign)
				d.count(group, entry, sign)
			}
		}
	}
}

// move changes a group's board, if the ranks keep it.
func (d *Differ) move(group backend.Group, entry *backend.Entry, key backend.Key, sign int64) {
	if !d.layout.Keeps(d.game, group, entry.Period.Dimension()) {
		return
	}
	board := BoardOf(group, entry.Period)
	change := d.update.Boards[board]
	if change == nil {
		change = &backend.BoardChange{}
		if board.Period != calendar.Forever {
			change.Lifetime = d.span(board.Period).Expires().Sub(d.now)
		}
		d.update.Boards[board] = change
	}
	if sign == leaves {
		change.Remove = append(change.Remove, key)
	} else {
		change.Add = append(change.Add, key)
	}
}

// count changes a group's tally, if the game ranks the groups of its kind.
func (d *Differ) count(group backend.Group, entry *backend.Entry, sign int64) {
	if entry.Period != calendar.Forever || !d.game.Uses(group.Kind) {
		return
	}
	change := backend.Tally{Group: group, Players: sign, Sum: backend.SumOf(sign * entry.Score), Seqs: sign * entry.Seq}
	if i, found := d.tallies[group]; found {
		d.update.Tallies[i] = d.update.Tallies[i].Plus(change)
		return
	}
	d.tallies[group] = len(d.update.Tallies)
	d.update.Tallies = append(d.update.Tallies, change)
}

func (d *Differ) span(period calendar.Period) calendar.Span {
	span, found := d.spans[period]
	if !found {
		span = d.game.Calendar.SpanOf(period)
		d.spans[period] = span
	}
	return span
}

func (d *Differ) expired(period calendar.Period) bool {
	return period != calendar.Forever && d.span(period).ExpiredAt(d.now)
}
