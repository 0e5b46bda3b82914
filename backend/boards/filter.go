package boards

import (
	"context"
	"errors"

	"ladder/backend"
	"ladder/backend/follower"
	"ladder/backend/ranking"
)

// archivePage is how many players a pass over an archived period reads at a time.
const archivePage = 5000

// filter picks players from everyone's board: a group's members, or else the leader of each group of its kind.
type filter struct {
	group   backend.Group
	leaders bool
}

// filteredBoard returns a filtered board on which no correction is missing.
func (r *reader) filteredBoard(ctx context.Context, wanted filter) (*filtered, error) {
	key := filteredKey{r.tracker.Series(), r.span.Period, wanted, r.game.Order, r.game.Timezone}
	var board *filtered
	for first := true; ; first = false {
		reading, err := r.tracker.Read(ctx, backend.Request{})
		if err != nil {
			return nil, err
		}
		if board != nil && board.cursor.Corrected >= reading.Corrected {
			return board, nil
		}
		var cached bool
		board, cached, err = r.service.filtered.get(key, reading.Cursor, r.service.options.Clock(), func(board *filtered) int {
			return r.fill(r.tracker.Context(), board, wanted)
		})
		if err != nil {
			return nil, err
		}
		if first && !wanted.leaders {
			r.service.filtered.count(wanted.group, r.span.Dimension, func(use *RegionUse) { use.note(cached) })
		}
		select {
		case <-board.ready:
		case <-ctx.Done():
			return nil, backend.ErrCatchingUp.Because(ctx.Err())
		}
		if board.err != nil {
			return nil, board.err
		}
	}
}

// fill returns how many players it has put on the board.
func (r *reader) fill(ctx context.Context, board *filtered, wanted filter) int {
	players, totals, err := r.pick(ctx, wanted)
	for errors.Is(err, follower.ErrMoved) {
		players, totals, err = r.pick(ctx, wanted)
	}
	if err != nil {
		board.err = err
		return 0
	}
	update := backend.Update{Boards: map[backend.Board]*backend.BoardChange{}}
	for _, player := range players {
		name := ranking.BoardOf(player.Group(wanted.group.Kind), r.span.Period)
		if update.Boards[name] == nil {
			update.Boards[name] = &backend.BoardChange{}
		}
		update.Players = append(update.Players, player)
		update.Boards[name].Add = append(update.Boards[name].Add, r.keyOf(player))
	}
	board.ranks, board.totals = r.service.options.Scratch(), totals
	board.err = board.ranks.Apply(ctx, r.game, update)
	return len(players)
}

// pick returns a filter's players by id, or else its leaders by group together with each group's size.
func (r *reader) pick(ctx context.Context, wanted filter) (map[string]*backend.Player, map[string]int, error) {
	players, totals := map[string]*backend.Player{}, map[string]int{}
	err := r.eachPlayer(ctx, func(player *backend.Player) {
		group := player.Group(wanted.group.Kind)
		switch {
		case player.Hidden || player.Entry(r.span.Period) == nil:
		case wanted.leaders:
			totals[group.Name]++
			if best := players[group.Name]; best == nil || ranking.Compare(r.game.Order, r.keyOf(player), r.keyOf(best)) < 0 {
				players[group.Name] = player
			}
		case ranking.SameGroup(group, wanted.group):
			players[player.UserID] = player
		}
	})
	return players, totals, err
}

func (r *reader) keyOf(player *backend.Player) backend.Key {
	return ranking.KeyOf(r.game.Order, player.UserID, player.Entry(r.span.Period))
}

// eachPlayer visits everyone who may be on the period's board.
func (r *reader) eachPlayer(ctx context.Context, visit func(*backend.Player)) error {
	for offset := 0; r.expired; offset += archivePage {
		windows, err := r.readArchived(ctx, []backend.Query{{Offset: offset, Size: archivePage}})
		if err != nil || len(windows[0].Players) == 0 {
			return err
		}
		for _, player := range windows[0].Players {
			visit(player)
		}
	}
	everyone := backend.Query{Board: ranking.BoardOf(backend.Everyone, r.span.Period)}
	reading, err := r.tracker.Read(ctx, backend.Request{Queries: []backend.Query{everyone}})
	if err != nil || reading.Windows[0].Total == 0 { // as on any date still to come
		return err
	}
	return r.tracker.EachPlayer(ctx, visit)
}
