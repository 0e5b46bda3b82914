package redis

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

const (
	maxWaitingReads = 50_000
	// scriptRows is how many rows one script gathers for different readers, so that it stays short.
	scriptRows = 2000
)

// source is what the reads that share a script have in common.
type source struct {
	game      *backend.Game
	keys      gameKeys
	withParts bool
}

// partKeys returns the parts that each player is read with.
func (s source) partKeys() []string {
	if !s.withParts {
		return nil
	}
	return ranking.PartKeys(s.game)
}

// read is one caller's request. Concurrent ones share a script and a round trip.
type read struct {
	source
	request backend.Request

	done    chan struct{}
	reading backend.Reading // without its rows until it is decoded
	rows    []encodedRows   // for each window
	err     error
}

// encodedRows are a window's ids, on a line each, and what the hashes hold for them.
type encodedRows struct {
	found       bool // the window is not empty
	ids, values string
}

// Read answers all of a request from one moment.
func (s *Store) Read(ctx context.Context, game *backend.Game, request backend.Request) (backend.Reading, error) {
	r := s.newRead(game, request)
	if !s.reads.Add(r) {
		return backend.Reading{}, backend.ErrOverloaded
	}
	<-r.done // after at most two round trips, each with its timeout
	return s.decode(ctx, r)
}

func (s *Store) newRead(game *backend.Game, request backend.Request) *read {
	return &read{
		source: source{game, s.keysOf(game), request.Parts}, request: request, done: make(chan struct{}),
		reading: backend.Reading{Windows: make([]backend.Window, len(request.Queries))},
		rows:    make([]encodedRows, len(request.Queries)),
	}
}

func (s *Store) decode(ctx context.Context, r *read) (backend.Reading, error) {
	if r.err != nil {
		return backend.Reading{}, unavailable(r.err)
	}
	for i, rows := range r.rows {
		if !rows.found {
			continue
		}
		window, board := &r.reading.Windows[i], r.request.Queries[i].Board
		values := reader{order: r.game.Order, rest: rows.values}
		var err error
		if board.Scope.HoldsGroups() {
			window.Tallies, err = values.groupRows(board.Period, rows.ids)
		} else {
			window.Players, err = values.playerRows(r.source, board.Period, rows.ids)
		}
		if err != nil {
			return backend.Reading{}, s.distrust(ctx, r.game, err)
		}
	}
	return r.reading, nil
}

// readAll answers the reads that have gathered, in one round trip.
func (s *Store) readAll(reads []*read) {
	var groups []*readGroup
	open := map[source]*readGroup{}
	for _, r := range reads {
		group := open[r.source]
		if group == nil || group.rows >= scriptRows {
			group = &readGroup{source: r.source}
			open[r.source] = group
			groups = append(groups, group)
		}
		group.add(r)
	}
	started := time.Now()
	err := s.server.pipeline(context.Background(), func(_ redis.Pipeliner, run runner) {
		for _, group := range groups {
			group.send(run)
		}
	})
	if err == nil {
		s.meters.RankCalls.Observe(len(reads), time.Since(started))
	}
	for _, group := range groups {
		s.handOut(group, err)
	}
}

// handOut gives each reader its part of a script's reply, to be decoded on its own goroutine.
func (s *Store) handOut(group *readGroup, pipelineErr error) {
	values, err := group.reply.Slice()
	var mark backend.Mark
	if err != nil {
		err = cmp.Or(group.reply.Err(), pipelineErr, err)
	} else {
		mark = s.markOf(group.keys, values[0])
	}
	if isReadable(mark.Cursor) { // otherwise whatever is there is not to be believed
		group.fillWindows(values[1:])
	}
	for _, r := range group.reads {
		r.reading.Mark, r.err = mark, err
		close(r.done)
	}
}

// playerRows reads the player of each id in a list of lines, and then the parts of each.
func (r *reader) playerRows(from source, period calendar.Period, userIDs string) ([]*backend.Player, error) {
	players := make([]backend.Player, 1+strings.Count(userIDs, "\n"))
	rows := make([]*backend.Player, len(players))
	entries := make([]backend.Entry, 0, len(players)*len(from.game.Dimensions))
	for i := range players {
		rows[i] = &players[i]
		rows[i].UserID, userIDs, _ = strings.Cut(userIDs, "\n")
		first := len(entries)
		entries = r.player(rows[i], entries)
		rows[i].Entries = slices.Clip(entries[first:])
		if r.failed || rows[i].Entry(period) == nil {
			return nil, errUnreadable
		}
	}
	if keys := from.partKeys(); keys != nil {
		for _, player := range rows {
			player.Parts = make(map[string]backend.Part, len(keys))
			for _, key := range keys {
				player.Parts[key] = r.part()
			}
		}
	}
	switch {
	case !r.isDone():
		return nil, errUnreadable
	case !isInOrder(from.game.Order, period, rows):
		return nil, errOutOfOrder
	default:
		return rows, nil
	}
}

// groupRows reads the tally of each id in a list of lines.
func (r *reader) groupRows(period calendar.Period, ids string) (rows []*backend.Tally, _ error) {
	for id := range strings.SplitSeq(ids, "\n") {
		tally := r.tally(id)
		if r.failed || tally.Total(period) == nil || tally.Total(period).Count <= 0 {
			return nil, errUnreadable
		}
		rows = append(rows, tally)
	}
	return rows, nil
}

// isInOrder exposes most edits of a sorted set's scores. It leaves ties to the audit, so as to cost little.
func isInOrder(order backend.Order, period calendar.Period, players []*backend.Player) bool {
	return slices.IsSortedFunc(players, func(a, b *backend.Player) int {
		return ranking.Compare(order, backend.Key{Score: a.Entry(period).Score}, backend.Key{Score: b.Entry(period).Score})
	})
}
