package boards

import (
	"context"

	"ladder/backend"
	"ladder/backend/ranking"
)

// archivePage is how many players a pass over an archived period reads at a time.
const archivePage = 5000

// filter picks players from everyone's board: a group's members, the leaders of the regions, or everyone
// who counts for the tables of groups. The zero filter picks everyone, and puts them on their groups' boards too.
type filter struct {
	group   backend.Group
	leaders bool
	tables  bool
}

// selection holds what a filter has picked. It is not safe for concurrent use.
type selection interface {
	// put takes in any player's present state, in place of an earlier one.
	put(player *backend.Player)
	remove(userID string)
	// isWhole is false once it needs players that it has not kept.
	isWhole() bool
	// size is the memory that it takes, counted in players.
	size() int
	read(ctx context.Context, game *backend.Game, queries []backend.Query) ([]backend.Window, error)
}

func (r *reader) newSelection(wanted filter) selection {
	if wanted.leaders {
		return newLeaders(r)
	}
	if wanted.tables {
		return newGroupTables(r)
	}
	return &members{reader: r, group: wanted.group, ranks: r.service.options.Scratch()}
}

// members is the whole board of one group.
type members struct {
	reader *reader
	group  backend.Group
	ranks  backend.Ranks
	count  int
	err    error // of the first change that the ranks refused
}

func (m *members) put(player *backend.Player) {
	m.remove(player.UserID)
	isMember := m.group == backend.Everyone || ranking.SameGroup(player.Group(m.group.Kind), m.group)
	if isMember && m.reader.isRanked(player) {
		m.count++
		m.apply(player, m.changeBoards(player, &backend.BoardChange{Add: []backend.Key{m.reader.keyOf(player)}}))
	}
}

func (m *members) remove(userID string) {
	_, stored, err := m.ranks.Load(m.reader.tracker.Context(), m.reader.game, []string{userID})
	if err != nil {
		m.err = err
		return
	}
	if old := stored[0]; old != nil {
		m.count--
		blank := &backend.Player{Person: backend.Person{UserID: userID}}
		m.apply(blank, m.changeBoards(old, &backend.BoardChange{Remove: []backend.Key{m.reader.keyOf(old)}}))
	}
}

// changeBoards makes the same change to each board that a member is on.
func (m *members) changeBoards(player *backend.Player, change *backend.BoardChange) map[backend.Board]*backend.BoardChange {
	r := m.reader
	changes := map[backend.Board]*backend.BoardChange{ranking.BoardOf(m.group, r.span.Period): change}
	if m.group != backend.Everyone {
		return changes
	}
	for _, kind := range backend.GroupKinds {
		group := player.Group(kind)
		if group.Name != "" || r.service.layout.Keeps(r.game, group, r.span.Dimension) {
			changes[ranking.BoardOf(group, r.span.Period)] = change
		}
	}
	return changes
}

func (m *members) apply(player *backend.Player, changes map[backend.Board]*backend.BoardChange) {
	if m.err == nil {
		m.err = m.ranks.Apply(m.reader.tracker.Context(), m.reader.game, backend.Update{Players: []*backend.Player{player}, Boards: changes})
	}
}

func (m *members) isWhole() bool { return true }

func (m *members) size() int { return m.count }

func (m *members) read(ctx context.Context, game *backend.Game, queries []backend.Query) ([]backend.Window, error) {
	if m.err != nil {
		return nil, m.err
	}
	reading, err := m.ranks.Read(ctx, game, backend.Request{Queries: queries})
	return reading.Windows, err
}

func (r *reader) isRanked(player *backend.Player) bool {
	return !player.Hidden && player.Entry(r.span.Period) != nil
}

func (r *reader) keyOf(player *backend.Player) backend.Key {
	return ranking.KeyOf(r.game.Order, player.UserID, player.Entry(r.span.Period))
}

func (r *reader) isAhead(a, b backend.Key) bool { return ranking.Compare(r.game.Order, a, b) < 0 }

// eachPlayer visits everyone who may be on the period's board. It may visit a player twice, and may miss one
// who changes meanwhile.
func (r *reader) eachPlayer(ctx context.Context, visit func(*backend.Player)) error {
	if r.past != nil {
		return r.eachPastPlayer(ctx, visit)
	}
	if r.leftRanks {
		return r.eachArchivedPlayer(ctx, visit)
	}
	everyone := backend.Query{Board: ranking.BoardOf(backend.Everyone, r.span.Period)}
	reading, err := r.tracker.Read(ctx, backend.Request{Queries: []backend.Query{everyone}})
	if err != nil || reading.Windows[0].Total == 0 { // as on any date still to come
		return err
	}
	return r.tracker.EachPlayer(ctx, visit)
}

// eachArchivedPlayer starts each page with the last row of the one before. If that row is not there, a
// correction has moved the rows up, and it goes back for those that have slipped past.
func (r *reader) eachArchivedPlayer(ctx context.Context, visit func(*backend.Player)) error {
	var last backend.Key
	for offset := 0; ; {
		windows, err := r.readArchived(ctx, []backend.Query{{Offset: offset, Size: archivePage}})
		if err != nil {
			return err
		}
		page := windows[0].Players
		if offset > 0 && (len(page) == 0 || r.isAhead(last, r.keyOf(page[0]))) {
			offset = max(0, offset-archivePage)
			continue
		}
		for _, player := range page {
			visit(player)
		}
		if len(page) < archivePage {
			return nil
		}
		last = r.keyOf(page[len(page)-1])
		offset += len(page) - 1
	}
}
