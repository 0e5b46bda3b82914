package partition

import (
	"cmp"
	"container/heap"
	"context"

	"ladder/backend"
	"ladder/backend/ranking"
)

const (
	// nearby is how far a window may lie from a known key and still be fetched in one round.
	nearby = 200
	// slack allows for entries that arrive between finding a key's position and reading around it.
	slack      = 8
	maxGuesses = 12
	// noPartition leaves none out.
	noPartition = -1
)

func one(query backend.Query) backend.Request {
	return backend.Request{Queries: []backend.Query{query}}
}

func (a *attempt) answer(ctx context.Context, query backend.Query) (window backend.Window, err error) {
	switch {
	case query.Board.Scope.HoldsGroups():
		return a.groups(ctx, query)
	case query.Anchor == backend.AtPlayer:
		window, err = a.atPlayer(ctx, query)
	case query.Anchor == backend.AtOffset && query.Offset <= nearby:
		window, err = a.around(ctx, query.Board, ranking.Top(a.game.Order), 0, query.Offset+query.Size)
		window.Ahead = 0
		window = cut(window, query.Offset, query.Size)
	case query.Anchor == backend.AtKey && query.Offset <= nearby:
		window, err = a.around(ctx, query.Board, query.Key, max(0, -query.Offset), max(0, query.Offset)+query.Size)
		window = cut(window, query.Start(window.Total, window.Ahead), query.Size)
	default:
		window, err = a.deep(ctx, query)
	}
	if err != nil || len(window.Players) == 0 {
		return window, err
	}
	window.TieStart, window.TieEnd = window.Start, window.Start+1
	if a.game.Ties == backend.SharedRank {
		err = a.findTies(ctx, query.Board, &window)
	}
	return window, err
}

// cut keeps the part of a window from a position on.
func cut(window backend.Window, start, size int) backend.Window {
	from := min(max(0, start-window.Start), len(window.Players))
	window.Start, window.Players = start, window.Players[from:min(from+size, len(window.Players))]
	if len(window.Players) == 0 {
		window.Start, window.Players = 0, nil
	}
	return window
}

func (a *attempt) keyOf(board backend.Board, player *backend.Player) backend.Key {
	return ranking.KeyOf(a.game.Order, player.UserID, player.Entry(board.Period))
}

// around returns, in one round, the entries on either side of a key, with their true position.
func (a *attempt) around(ctx context.Context, board backend.Board, key backend.Key, before, after int) (backend.Window, error) {
	readings, err := a.scatter(ctx, one(backend.Query{Board: board, Anchor: backend.AtKey, Key: key, Offset: -before, Size: before + after}))
	if err != nil {
		return backend.Window{}, err
	}
	var merged backend.Window
	var runs [][]*backend.Player
	fetchedAhead := 0
	for _, reading := range readings {
		part := reading.Windows[0]
		merged.Total += part.Total
		merged.Ahead += part.Ahead
		runs = append(runs, part.Players)
		fetchedAhead += min(part.Ahead, before, len(part.Players))
	}
	// Further from the key than this, some partition's entries may not have been fetched.
	first := max(0, fetchedAhead-before)
	merged.Start = merged.Ahead - (fetchedAhead - first)
	merged.Players = a.merge(board, runs, fetchedAhead+after)[first:]
	return merged, nil
}

// merge returns the first entries of several sorted runs, through a heap of each one's next.
func (a *attempt) merge(board backend.Board, runs [][]*backend.Player, limit int) []*backend.Player {
	fronts := &frontier{order: a.game.Order}
	for _, run := range runs {
		if len(run) > 0 {
			fronts.runs = append(fronts.runs, front{a.keyOf(board, run[0]), run})
		}
	}
	heap.Init(fronts)
	var players []*backend.Player
	for len(players) < limit && fronts.Len() > 0 {
		best := &fronts.runs[0]
		players = append(players, best.rest[0])
		best.rest = best.rest[1:]
		if len(best.rest) == 0 {
			heap.Pop(fronts)
		} else {
			best.key = a.keyOf(board, best.rest[0])
			heap.Fix(fronts, 0)
		}
	}
	return players
}

// count returns how many entries are ahead of each key, and the board's size, leaving one partition out.
func (a *attempt) count(ctx context.Context, skipped int, board backend.Board, keys ...backend.Key) (ahead []int, total int, err error) {
	var request backend.Request
	for _, key := range keys {
		request.Queries = append(request.Queries, backend.Query{Board: board, Anchor: backend.AtKey, Key: key})
	}
	readings, err := a.scatterExcept(ctx, skipped, request)
	ahead = make([]int, len(keys))
	for _, reading := range readings {
		for i, window := range reading.Windows {
			ahead[i] += window.Ahead
			if i == 0 {
				total += window.Total
			}
		}
	}
	return ahead, total, err
}

func (a *attempt) atPlayer(ctx context.Context, query backend.Query) (backend.Window, error) {
	home, alone := Of(query.UserID, len(a.readers)), query
	alone.Size = 1
	reading, err := a.ask(ctx, home, one(alone))
	if err != nil {
		return backend.Window{}, err
	}
	window, key := reading.Windows[0], ranking.Top(a.game.Order)
	if len(window.Players) > 0 {
		key = a.keyOf(query.Board, window.Players[0])
	}
	if len(window.Players) == 0 || query.Size <= 1 {
		ahead, total, err := a.count(ctx, home, query.Board, key)
		merged := backend.Window{Total: window.Total + total, Start: window.Start + ahead[0], Players: window.Players}
		return cut(merged, merged.Start, query.Size), err
	}
	if window, err = a.around(ctx, query.Board, key, query.Size, query.Size); err != nil {
		return window, err
	}
	if at := window.Ahead - window.Start; at >= len(window.Players) || window.Players[at].UserID != query.UserID {
		return window, errShifted
	}
	window = cut(window, query.Start(window.Total, window.Ahead), query.Size)
	window.Ahead = 0
	return window, nil
}

// deep finds a window far down the board without reading all that is above it.
func (a *attempt) deep(ctx context.Context, query backend.Query) (backend.Window, error) {
	readings, err := a.scatter(ctx, one(backend.Query{Board: query.Board, Anchor: backend.AtKey, Key: query.Key}))
	if err != nil {
		return backend.Window{}, err
	}
	var sums backend.Window
	largest := 0
	for i, reading := range readings {
		sums.Total += reading.Windows[0].Total
		sums.Ahead += reading.Windows[0].Ahead
		if reading.Windows[0].Total > readings[largest].Windows[0].Total {
			largest = i
		}
	}
	if query.Anchor != backend.AtKey {
		sums.Ahead = 0
	}
	start := query.Start(sums.Total, sums.Ahead)
	if start >= sums.Total || query.Size == 0 {
		return sums, nil
	}
	key, position, err := a.keyNear(ctx, query.Board, start, sums.Total, largest, readings[largest].Windows[0].Total)
	if err != nil {
		return backend.Window{}, err
	}
	for margin := slack; margin <= slack<<12; margin *= 4 {
		window, err := a.around(ctx, query.Board, key, max(0, position-start)+margin, max(0, start-position)+query.Size+margin)
		if err != nil {
			return backend.Window{}, err
		}
		start, position = query.Start(window.Total, sums.Ahead), window.Ahead
		end := min(start+query.Size, window.Total)
		if window.Start <= start && window.Start+len(window.Players) >= end {
			window.Ahead = sums.Ahead
			return cut(window, start, query.Size), nil
		}
	}
	return backend.Window{}, errShifted
}

// keyNear returns a key that is close to a position on the whole board, and where that key really is. It
// looks in one partition, of the given size. Players are spread at random, so the entry a tenth of the way
// down one partition is about a tenth of the way down them all. Each guess corrects the one before.
func (a *attempt) keyNear(ctx context.Context, board backend.Board, wanted, total, partition, size int) (key backend.Key, position int, _ error) {
	guess := 0
	for range maxGuesses {
		guess = min(max(0, guess+(wanted-position)*size/total), size-1)
		reading, err := a.ask(ctx, partition, one(backend.Query{Board: board, Offset: guess, Size: 1}))
		if err != nil || len(reading.Windows[0].Players) == 0 {
			return key, 0, cmp.Or(err, errShifted)
		}
		key = a.keyOf(board, reading.Windows[0].Players[0])
		ahead, _, err := a.count(ctx, partition, board, key)
		if err != nil {
			return key, 0, err
		}
		position = guess + ahead[0]
		if max(wanted-position, position-wanted) <= nearby {
			break
		}
	}
	return key, position, nil
}

func (a *attempt) findTies(ctx context.Context, board backend.Board, window *backend.Window) error {
	first, last := ranking.TieBounds(a.game.Order, a.keyOf(board, window.Players[0]))
	ahead, _, err := a.count(ctx, noPartition, board, first, last)
	window.TieStart, window.TieEnd = min(ahead[0], window.Start), min(max(ahead[1], window.Start+1), window.Total)
	return err
}
