package scores

import (
	"context"
	"errors"
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// leadersOnly stands for the board that has the best player of each region.
const leadersOnly = ""

// filteredBoard returns a region's board, on which no correction is missing.
func (l *lane) filteredBoard(ctx context.Context, span ranking.Span, region string) (*filtered, error) {
	var board *filtered
	for first := true; ; first = false {
		game, reading, err := l.read(ctx, backend.Request{})
		if err != nil {
			return nil, err
		}
		if board != nil && board.cursor.Corrected >= reading.Corrected {
			return board, nil
		}
		fill := func(board *filtered) int { return l.fill(l.work, board, game, span, region) }
		var cached bool
		board, cached, err = l.filtered.get(filteredKey{l.series, span.Period, region}, reading.Cursor, l.Clock(), fill)
		if err != nil {
			return nil, err
		}
		if first {
			l.filtered.count(region, span.Dimension, func(use *backend.RegionUse) { use.Note(cached) })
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
func (l *lane) fill(ctx context.Context, board *filtered, game *backend.Game, span ranking.Span, region string) int {
	var kept map[string]ranking.Placed // by user id, or by region for the leaders
	visit := func(player *backend.Player) {
		entry := player.Entry(span.Period)
		if entry == nil || player.Hidden || player.Region == "" || region != leadersOnly && player.Region != region {
			return
		}
		placed, slot := ranking.Placed{Key: ranking.KeyOf(game.Order, player.UserID, entry), Player: player}, player.UserID
		if region == leadersOnly {
			slot = player.Region
			board.totals[slot]++
			if best, ok := kept[slot]; ok && ranking.Compare(game.Order, best.Key, placed.Key) < 0 {
				return
			}
		}
		kept[slot] = placed
	}
	for board.err = errRehomed; errors.Is(board.err, errRehomed); {
		kept, board.totals = map[string]ranking.Placed{}, map[string]int{}
		board.err = l.eachPlayer(ctx, span, visit)
	}
	if board.err != nil {
		return 0
	}
	update := backend.Update{Boards: map[backend.Board]*backend.BoardChange{}}
	for _, placed := range kept {
		name := backend.Board{Scope: ranking.RegionScope(placed.Player.Region), Period: span.Period}
		if update.Boards[name] == nil {
			update.Boards[name] = &backend.BoardChange{}
		}
		update.Players, update.Boards[name].Add = append(update.Players, placed.Player), append(update.Boards[name].Add, placed.Key)
	}
	board.ranks = l.Scratch()
	board.err = board.ranks.Apply(ctx, game, update)
	return len(kept)
}

// eachPlayer visits everyone who may be on a period's global board, a few hundred at a time.
func (l *lane) eachPlayer(ctx context.Context, span ranking.Span, visit func(*backend.Player)) error {
	for offset := 0; l.hasExpired(span); offset += 5 * stepSize {
		windows, err := l.archived(ctx, span, []backend.Query{{Offset: offset, Size: 5 * stepSize}})
		if err != nil || len(windows[0].Players) == 0 {
			return err
		}
		for _, player := range windows[0].Players {
			visit(player)
		}
	}
	global := backend.Board{Scope: backend.Global, Period: span.Period}
	_, reading, err := l.read(ctx, backend.Request{Queries: []backend.Query{{Board: global}}})
	if err != nil || reading.Windows[0].Total == 0 { // as on any date still to come
		return err
	}
	for _, f := range l.now().followers {
		if err := f.scan(ctx, visit); err != nil {
			return err
		}
	}
	return nil
}

func (f *follower) scan(ctx context.Context, visit func(*backend.Player)) error {
	var began backend.Mark
	for token := uint64(0); ; {
		var mark backend.Mark
		var players []*backend.Player
		var next uint64
		_, err := f.guarded(ctx, func(game *backend.Game) (_ backend.Mark, err error) {
			mark, players, next, err = f.ranks.Scan(ctx, game, token)
			return mark, err
		})
		if token == 0 {
			began = mark
		}
		if err != nil || mark.Epoch != began.Epoch || mark.Since != began.Since { // a token means nothing to rebuilt ranks
			return backend.ErrCatchingUp.Because(err)
		}
		for _, player := range players {
			visit(player)
		}
		if token = next; token == 0 {
			return nil
		}
	}
}

// Leaders implements backend.Regional.
func (s *Service) Leaders(ctx context.Context, view backend.View) (backend.RegionLeaders, error) {
	return onLane(ctx, s, view.GameID, func(l *lane) (backend.RegionLeaders, error) {
		game := l.now().head.Game
		span, err := l.spanOf(game, view)
		if err != nil {
			return backend.RegionLeaders{}, err
		}
		request := backend.Request{Queries: make([]backend.Query, len(s.Regions.IDs))}
		for i, region := range s.Regions.IDs {
			request.Queries[i] = backend.Query{Board: backend.Board{Scope: ranking.RegionScope(region), Period: span.Period}, Size: 1}
		}
		var kept, computed backend.Reading
		var board *filtered
		if slices.ContainsFunc(s.Regions.IDs, func(region string) bool { return !l.keeps(region, span) }) {
			if board, err = l.filteredBoard(ctx, span, leadersOnly); err == nil {
				computed, err = board.ranks.Read(ctx, game, request)
			}
		}
		if err == nil && !l.hasExpired(span) {
			game, kept, err = l.read(ctx, request)
		}
		if err != nil {
			return backend.RegionLeaders{}, err
		}
		leaders := backend.RegionLeaders{PeriodInfo: span.Info(), Regions: make([]backend.RegionLeader, len(s.Regions.IDs))}
		for i, region := range s.Regions.IDs {
			leader := backend.RegionLeader{Region: region}
			var window backend.Window
			if board == nil || l.keeps(region, span) {
				window, leader.Total = kept.Windows[i], kept.Windows[i].Total
			} else {
				window, leader.Total, leader.AsOf = computed.Windows[i], board.totals[region], board.asOf
			}
			if rows := ranking.Rows(game, span.Period, window); len(rows) > 0 {
				leader.Leader = &rows[0]
			}
			leaders.Regions[i] = leader
		}
		return leaders, nil
	})
}

// keeps reports whether the ranks have a region's board for a period.
func (l *lane) keeps(region string, span ranking.Span) bool {
	return l.Regions.Hot(region, span.Dimension) && !l.hasExpired(span)
}
