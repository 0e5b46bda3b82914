package ranking

import (
	"slices"
	"strings"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
)

// Differ collects what the ranks must do for players to go from one state to another. Once it has been told
// of all the players, UpdateGroups adds what follows for the tables of groups.
type Differ struct {
	game    *backend.Game
	layout  Layout
	now     time.Time
	update  *backend.Update
	periods map[calendar.Period]*periodState
	scopes  map[backend.Group]backend.Scope
	groups  map[backend.Scope]*groupChange
	order   []*groupChange // as they first appeared

	keepsNameless bool // those who are in no group of some kind have a board too
}

// periodState is what a Differ has worked out about one period.
type periodState struct {
	expired  bool
	lifetime time.Duration        // 0 is for ever
	global   *backend.BoardChange // nil until that board changes
}

// NewDiffer returns a differ that adds to update.
func NewDiffer(game *backend.Game, layout Layout, now time.Time, update *backend.Update) *Differ {
	update.Boards = map[backend.Board]*backend.BoardChange{}
	return &Differ{
		game: game, layout: layout, now: now, update: update,
		keepsNameless: slices.ContainsFunc(backend.GroupKinds, func(kind backend.GroupKind) bool {
			return layout.Keeps(game, backend.Group{Kind: kind}, calendar.AllTime)
		}),
		periods: map[calendar.Period]*periodState{}, scopes: map[backend.Group]backend.Scope{}, groups: map[backend.Scope]*groupChange{},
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
	var key backend.Key
	hasGroups := player.Groups != (backend.Groups{}) || d.keepsNameless
	for i := range player.Entries {
		entry := &player.Entries[i]
		twin := other.Entry(entry.Period)
		changed := twin == nil || other.Hidden || *twin != *entry
		period := d.period(entry.Period)
		if period.expired || !changed && player.Groups == other.Groups {
			continue
		}
		key = d.keyOf(player.UserID, entry, key)
		if changed {
			d.placeOverall(period, entry, key, sign)
		}
		if !hasGroups {
			continue
		}
		for _, kind := range backend.GroupKinds {
			if group := player.Group(kind); changed || group != other.Group(kind) {
				d.placeInGroup(group, entry, key, sign)
			}
		}
	}
}

// keyOf is KeyOf, but saves making a member that the player's last key has. One attempt is often their entry in
// every period.
func (d *Differ) keyOf(userID string, entry *backend.Entry, last backend.Key) backend.Key {
	var buffer [TieBreakLength]byte
	if strings.HasPrefix(last.Member, string(AppendTieBreak(buffer[:0], d.game.Order, entry))) {
		return backend.Key{Score: entry.Score, Member: last.Member}
	}
	return KeyOf(d.game.Order, userID, entry)
}

func (d *Differ) placeOverall(period *periodState, entry *backend.Entry, key backend.Key, sign int64) {
	if period.global == nil {
		period.global = d.changeOf(backend.Board{Scope: backend.Global, Period: entry.Period})
	}
	moveKey(period.global, key, sign)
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
	moveKey(d.changeOf(board), key, sign)
}

func moveKey(change *backend.BoardChange, key backend.Key, sign int64) {
	if sign == leaves {
		change.Remove = append(change.Remove, key)
	} else {
		change.Add = append(change.Add, key)
	}
}

func (d *Differ) changeOf(board backend.Board) *backend.BoardChange {
	change := d.update.Boards[board]
	if change == nil {
		change = &backend.BoardChange{Lifetime: d.period(board.Period).lifetime}
		d.update.Boards[board] = change
	}
	return change
}

func (d *Differ) period(period calendar.Period) *periodState {
	state := d.periods[period]
	if state == nil {
		state = &periodState{}
		if period != calendar.Forever {
			span := d.game.Calendar.SpanOf(period)
			state.expired, state.lifetime = span.ExpiredAt(d.now), span.Expires().Sub(d.now)
		}
		d.periods[period] = state
	}
	return state
}

func (d *Differ) expired(period calendar.Period) bool { return d.period(period).expired }
