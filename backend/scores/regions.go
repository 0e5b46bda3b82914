package scores

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"ladder/backend"
	"ladder/backend/ranking"
)

const (
	// filteredLifetime is how long a board that was filtered from the global one is served.
	filteredLifetime = 5 * time.Minute
	// maxFilteredPlayers bounds the memory of all such boards together; the oldest go first.
	maxFilteredPlayers = 500_000
	// leadersOnly stands for the board that has the best player of each region.
	leadersOnly = ""
)

// filtered is a regional board that is not kept on every write, as of one pass over the global board.
type filtered struct {
	asOf   time.Time
	cursor backend.Cursor // when the pass began
	ready  chan struct{}

	ranks  backend.Ranks
	totals map[string]int // by region
	size   int
	err    error
}

type filteredKey struct {
	game   backend.GameKey
	period backend.Period
	region string
}

type useKey struct {
	region    string
	dimension backend.Dimension
}

// filteredBoards caches them, and counts how well that works.
type filteredBoards struct {
	mu     sync.Mutex
	boards map[filteredKey]*filtered
	use    map[useKey]*backend.RegionUse
}

func (c *filteredBoards) count(region string, dimension backend.Dimension, count func(*backend.RegionUse)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := useKey{region, dimension}
	if c.use[key] == nil {
		c.use[key] = &backend.RegionUse{Region: region, Dimension: dimension}
	}
	count(c.use[key])
}

// RegionUse implements backend.Regional.
func (s *Service) RegionUse() []backend.RegionUse {
	s.filtered.mu.Lock()
	defer s.filtered.mu.Unlock()
	uses := []backend.RegionUse{}
	for key, use := range s.filtered.use {
		if key.region != leadersOnly {
			uses = append(uses, *use)
		}
	}
	slices.SortFunc(uses, func(a, b backend.RegionUse) int {
		return cmp.Or(cmp.Compare(a.Region, b.Region), cmp.Compare(a.Dimension, b.Dimension))
	})
	return uses
}

// claim returns the cached board if it is still good, or else a new one for the caller to fill.
func (c *filteredBoards) claim(key filteredKey, cursor backend.Cursor, now time.Time) (board *filtered, mine bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.boards[key]; old != nil && now.Sub(old.asOf).Abs() < filteredLifetime &&
		old.cursor.Corrected >= cursor.Corrected && old.cursor.Profiled >= cursor.Profiled {
		return old, false
	}
	board = &filtered{asOf: backend.MillisOf(now).Time(), cursor: cursor, ready: make(chan struct{})}
	c.boards[key] = board
	return board, true
}

func (c *filteredBoards) finish(key filteredKey, board *filtered, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer close(board.ready)
	if board.size = size; board.err != nil && c.boards[key] == board {
		delete(c.boards, key)
	}
	keys := slices.SortedFunc(maps.Keys(c.boards), func(a, b filteredKey) int { return c.boards[b].asOf.Compare(c.boards[a].asOf) })
	held := 0
	for _, other := range keys {
		held += c.boards[other].size + 100 // so that empty boards count too
		if other != key && (held > maxFilteredPlayers || board.asOf.Sub(c.boards[other].asOf) >= filteredLifetime) {
			delete(c.boards, other)
		}
	}
}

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
		key := filteredKey{l.key, span.Period, region}
		var mine bool
		if board, mine = l.filtered.claim(key, reading.Cursor, l.Clock()); mine {
			go func(board *filtered) { l.filtered.finish(key, board, l.fill(l.work, board, game, span, region)) }(board)
		}
		if first {
			l.filtered.count(region, span.Dimension, func(use *backend.RegionUse) { use.Note(!mine) })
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
