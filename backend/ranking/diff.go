package ranking

import (
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
)

// Differ collects what the ranks must do for players to go from one state to another. Once it has been told
// of all the players, UpdateGroups adds what follows for the tables of groups.
type Differ struct {
	game   *backend.Game
	layout Layout
	now    time.Time
	update *backend.Update
	spans  map[calendar.Period]calendar.Span
	scopes map[backend.Group]backend.Scope
	groups map[backend.Scope]*groupChange
	order  []*groupChange // as they first appeared
}

// NewDiffer returns a differ that adds to update.
func NewDiffer(game *backend.Game, layout Layout, now time.Time, update *backend.Update) *Differ {
	update.Boards = map[backend.Board]*backend.BoardChange{}
	return &Differ{
		game: game, layout: layout, now: now, update: update,
		spans: map[calendar.Period]calendar.Span{}, scopes: map[backend.Group]backend.Scope{}, groups: map[backend.Scope]*groupChange{},
	}
}

// The two things that can happen to an entry.
const (
	leaves = -1
	joins  = +1
)

// Change records that a player has become after. before is nil for a newcomer. It drops from after
// the entries whose periods have expired, and moves its parts to the update.
func (d *Differ) Change(before, after *backend.Player) {
	if before == nil {
		before = &backend.Player{}
	}
	d.takeParts(after)
	after.Entries = slices.DeleteFunc(after.Entries, func(e backend.Entry) bool { return d.expired(e.Period) })
	sameState := before.Hidden == after.Hidden && before.Introduced == after.Introduced
	if before.Person == after.Person && sameState && slices.Equal(before.Entries, after.Entries) {
		return
	}
	d.update.Players = append(d.update.Players, after)
	d.place(before, after, leaves)
	d.place(after, before, joins)
}

func (d *Differ) takeParts(player *backend.Player) {
	for key, part := range player.Parts {
		if d.update.Parts == nil {
			d.update.Parts = map[backend.PartID]backend.Part{}
		}
		current := slices.DeleteFunc(part, func(s backend.PartScore) bool { return d.expired(s.Period) })
		d.update.Parts[backend.PartID{UserID: player.UserID, Key: key}] = current
	}
	player.Parts = nil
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
			d.placeOverall(entry, key, sign)
		}
		for _, kind := range backend.GroupKinds {
			if group := player.Group(kind); changed || group != other.Group(kind) {
				d.placeInGroup(group, entry, key, sign)
			}
		}
	}
}

func (d *Differ) placeOverall(entry *backend.Entry, key backend.Key, sign int64) {
	d.move(backend.Board{Scope: backend.Global, Period: entry.Period}, key, sign)
	if entry.Period == calendar.Forever {
		d.update.To.Overall = d.update.To.Overall.Plus(backend.SampleOf(entry.Score, sign))
	}
}

func (d *Differ) placeInGroup(group backend.Group, entry *backend.Entry, key backend.Key, sign int64) {
	if d.layout.Keeps(d.game, group, entry.Period.Dimension()) {
		d.move(backend.Board{Scope: d.scopeOf(group), Period: entry.Period}, key, sign)
	}
	if d.layout.Ranks(group) {
		d.count(group, entry, sign)
	}
}

// scopeOf is ScopeOf, which is slow enough to be worth remembering.
func (d *Differ) scopeOf(group backend.Group) backend.Scope {
	scope, found := d.scopes[group]
	if !found {
		scope = ScopeOf(group)
		d.scopes[group] = scope
	}
	return scope
}

// move takes a key off a board, or puts it on.
func (d *Differ) move(board backend.Board, key backend.Key, sign int64) {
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
