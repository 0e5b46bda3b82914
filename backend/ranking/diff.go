package ranking

import (
	"slices"
	"time"

	"ladder/backend"
)

// Differ collects what the ranks must do for players to go from one state to another.
type Differ struct {
	game    *backend.Game
	regions backend.Regions
	now     time.Time
	update  *backend.Update
	spans   map[backend.Period]Span
	tallies map[string]int // index into update.Tallies
}

// NewDiffer returns a differ that adds to update.
func NewDiffer(game *backend.Game, regions backend.Regions, now time.Time, update *backend.Update) *Differ {
	update.Boards = map[backend.Board]*backend.BoardChange{}
	return &Differ{game, regions, now, update, map[backend.Period]Span{}, map[string]int{}}
}

// Change records that a player has become after. before is nil for a newcomer. It drops from after
// the entries whose periods have expired.
func (d *Differ) Change(before, after *backend.Player) {
	if before == nil {
		before = &backend.Player{}
	}
	after.Entries = slices.DeleteFunc(after.Entries, func(e backend.Entry) bool { return d.expired(e.Period) })
	if before.Person == after.Person && before.Region == after.Region && before.Hidden == after.Hidden && slices.Equal(before.Entries, after.Entries) {
		return
	}
	d.update.Players = append(d.update.Players, after)
	d.place(before, after, -1)
	d.place(after, before, +1)
}

// place takes off the boards (sign -1), or puts on them (+1), each of a player's entries that the
// other state does not have too.
func (d *Differ) place(player, other *backend.Player, sign int64) {
	if player.Hidden {
		return
	}
	for i := range player.Entries {
		entry := &player.Entries[i]
		if d.expired(entry.Period) {
			continue
		}
		twin := other.Entry(entry.Period)
		changed := twin == nil || other.Hidden || *twin != *entry
		otherRegion := changed || player.Region != other.Region
		otherDepartment := changed || player.Department != other.Department
		if !otherRegion && !otherDepartment {
			continue
		}
		key := KeyOf(d.game.Order, player.UserID, entry)
		if changed {
			d.move(backend.Board{Scope: backend.Global, Period: entry.Period}, key, sign)
		}
		if otherRegion && player.Region != "" && d.regions.Hot(player.Region, d.span(entry.Period).Dimension) {
			d.move(backend.Board{Scope: RegionScope(player.Region), Period: entry.Period}, key, sign)
		}
		if otherDepartment && d.game.IsQuiz() && entry.Period == backend.Forever {
			d.move(backend.Board{Scope: DepartmentScope(player.Department), Period: backend.Forever}, key, sign)
			d.count(player.Department, sign, entry)
		}
	}
}

func (d *Differ) move(board backend.Board, key backend.Key, sign int64) {
	change := d.update.Boards[board]
	if change == nil {
		change = &backend.BoardChange{}
		if board.Period != backend.Forever {
			change.Lifetime = d.span(board.Period).Expires().Sub(d.now)
		}
		d.update.Boards[board] = change
	}
	if sign < 0 {
		change.Remove = append(change.Remove, key)
	} else {
		change.Add = append(change.Add, key)
	}
}

func (d *Differ) count(department string, sign int64, entry *backend.Entry) {
	i, ok := d.tallies[department]
	if !ok {
		i = len(d.update.Tallies)
		d.tallies[department] = i
		d.update.Tallies = append(d.update.Tallies, backend.Tally{Department: department})
	}
	d.update.Tallies[i].Players += sign
	d.update.Tallies[i].Sum += sign * entry.Score
	d.update.Tallies[i].Seqs += sign * entry.Seq
}

func (d *Differ) span(period backend.Period) Span {
	span, ok := d.spans[period]
	if !ok {
		span = SpanOf(period, ZoneOf(d.game))
		d.spans[period] = span
	}
	return span
}

func (d *Differ) expired(period backend.Period) bool {
	return period != backend.Forever && d.span(period).ExpiredAt(d.now)
}
