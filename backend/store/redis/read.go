package redis

import (
	"cmp"
	"context"
	"fmt"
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
	// windowValues is how many values ranks_read.lua returns for each query.
	windowValues = 7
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
	mark    backend.Mark
	windows []any
	err     error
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
	return &read{source: source{game, s.keysOf(game), request.Parts}, request: request, done: make(chan struct{})}
}

func (s *Store) decode(ctx context.Context, r *read) (backend.Reading, error) {
	if r.err != nil {
		return backend.Reading{}, unavailable(r.err)
	}
	reading := backend.Reading{Mark: r.mark, Windows: make([]backend.Window, len(r.request.Queries))}
	if r.mark.Cursor == (backend.Cursor{}) {
		return reading, nil // whatever is there is not to be believed
	}
	for i := range reading.Windows {
		window, err := decodeWindow(r.source, r.request.Queries[i], r.windows[i*windowValues:])
		if err != nil {
			return backend.Reading{}, s.distrust(ctx, r.game, err)
		}
		reading.Windows[i] = window
	}
	return reading, nil
}

// readGroup is the reads of one game that share one run of ranks_read.lua.
type readGroup struct {
	keys  gameKeys
	reads []*read
	rows  int
	args  []any
	reply *redis.Cmd
}

// newReadGroup makes room for about that many queries.
func newReadGroup(from source, queries int) *readGroup {
	parts := from.partKeys()
	args := make([]any, 0, 3+len(parts)+6*queries)
	args = append(args, from.game.Order == backend.Descending, from.game.Ties == backend.SharedRank, len(parts))
	return &readGroup{keys: from.keys, args: appendStrings(args, parts)}
}

func (g *readGroup) add(r *read) {
	g.reads = append(g.reads, r)
	for _, query := range r.request.Queries {
		var argument any = query.Offset
		switch query.Anchor {
		case backend.AtPlayer:
			argument = query.UserID
		case backend.AtKey:
			argument = fmt.Sprint(query.Offset, " ", query.Key.Score, " ", query.Key.Member)
		}
		g.args = append(g.args, g.keys.board(query.Board), int(query.Anchor), argument, query.Size,
			marker(query.Board.Period), query.Board.Scope.HoldsGroups())
		g.rows += query.Size + 1
	}
}

func (g *readGroup) send(run runner) { g.reply = run(readScript, g.keys.forScripts(), g.args...) }

// readAll answers the reads that have gathered, in one round trip.
func (s *Store) readAll(reads []*read) {
	var groups []*readGroup
	open := map[source]*readGroup{}
	for _, r := range reads {
		group := open[r.source]
		if group == nil || group.rows >= scriptRows {
			group = newReadGroup(r.source, len(reads)/(len(open)+1))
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
	if err != nil {
		for _, r := range group.reads {
			r.err = cmp.Or(group.reply.Err(), pipelineErr, err)
			close(r.done)
		}
		return
	}
	mark, windows := s.markOf(values[0]), values[1:]
	for _, r := range group.reads {
		r.mark, r.windows = mark, windows
		windows = windows[len(r.request.Queries)*windowValues:]
		close(r.done)
	}
}

func decodeWindow(from source, query backend.Query, values []any) (backend.Window, error) {
	number := func(i int) int {
		n, _ := values[i].(int64)
		return int(n)
	}
	window := backend.Window{Total: number(0), Start: number(1), TieStart: number(2), TieEnd: number(3), Ahead: number(6)}
	users, listed := values[4].(string)
	encoded, found := values[5].(string)
	if !listed && !found {
		return window, nil
	} else if !listed {
		users = query.UserID // the script does not send back the one id that it was asked for
	}
	r := reader{rest: encoded}
	var err error
	if query.Board.Scope.HoldsGroups() {
		window.Tallies, err = r.groupRows(query.Board.Period, users)
	} else {
		window.Players, err = r.playerRows(from, query.Board.Period, users)
	}
	return window, err
}

// playerRows reads the player of each id in a list of lines, and then the parts of each.
func (r *reader) playerRows(from source, period calendar.Period, userIDs string) ([]*backend.Player, error) {
	players := make([]backend.Player, 1+strings.Count(userIDs, "\n"))
	rows := make([]*backend.Player, len(players))
	for i := range players {
		rows[i] = &players[i]
		rows[i].UserID, userIDs, _ = strings.Cut(userIDs, "\n")
		r.player(from.game.Order, rows[i])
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
	case r.failed:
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
