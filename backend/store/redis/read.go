package redis

import (
	"context"
	"fmt"
	"slices"
	"strconv"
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
	// windowValues is how many values read.lua returns for each query.
	windowValues = 7
)

// source is what the reads that share a script have in common.
type source struct {
	game   *backend.Game
	prefix string
}

// read is one caller's request. Concurrent ones share a script and a round trip.
type read struct {
	source
	request backend.Request

	done    chan struct{}
	mark    backend.Mark
	tallies any
	windows []any
	err     error
}

// Read implements backend.Ranks.
func (s *Store) Read(ctx context.Context, game *backend.Game, request backend.Request) (backend.Reading, error) {
	r := s.newRead(game, request)
	if !s.reads.Add(r) {
		return backend.Reading{}, backend.ErrOverloaded
	}
	<-r.done // within two calls' timeouts
	return s.decode(ctx, r)
}

func (s *Store) newRead(game *backend.Game, request backend.Request) *read {
	return &read{source: source{game, s.prefix(game)}, request: request, done: make(chan struct{})}
}

func (s *Store) decode(ctx context.Context, r *read) (backend.Reading, error) {
	game, request := r.game, r.request
	if r.err != nil {
		return backend.Reading{}, unavailable(r.err)
	}
	reading := backend.Reading{Mark: r.mark, Windows: make([]backend.Window, len(request.Queries))}
	if r.mark.Cursor == (backend.Cursor{}) {
		return reading, nil // whatever is there is not to be believed
	}
	for i := range reading.Windows {
		var err error
		if reading.Windows[i], err = decodeWindow(game, request.Queries[i], r.windows[i*windowValues:]); err != nil {
			return backend.Reading{}, s.distrust(ctx, game, err)
		}
	}
	if request.Tallies {
		reading.Tallies = decodeTallies(r.tallies)
	}
	return reading, nil
}

// script is one run of read.lua, for reads of one game.
type script struct {
	reads []*read
	rows  int
	args  []any
	reply *redis.Cmd
}

func newScript(game *backend.Game, queries int) *script {
	return &script{args: append(make([]any, 0, 3+5*queries), game.Order == backend.Descending, game.Ties == backend.SharedRank, false)}
}

func (sc *script) add(r *read) {
	sc.reads = append(sc.reads, r)
	if r.request.Tallies {
		sc.args[2] = true
	}
	for _, query := range r.request.Queries {
		var argument any = query.Offset
		switch query.Anchor {
		case backend.AtPlayer:
			argument = query.UserID
		case backend.AtKey:
			argument = fmt.Sprint(query.Offset, " ", query.Key.Score, " ", query.Key.Member)
		}
		sc.args = append(sc.args, boardKey(r.prefix, query.Board), int(query.Anchor), argument, query.Size, marker(query.Board.Period))
		sc.rows += query.Size + 1
	}
}

func (s *Store) readAll(reads []*read) {
	var scripts []*script
	open := map[source]*script{}
	for _, r := range reads {
		sc := open[r.source]
		if sc == nil || sc.rows >= scriptRows {
			sc = newScript(r.game, len(reads)/(len(open)+1))
			open[r.source], scripts = sc, append(scripts, sc)
		}
		sc.add(r)
	}
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	started := time.Now()
	err := s.pipeline(ctx, func(run runner) {
		for _, sc := range scripts {
			sc.reply = run(readScript, gameKeys(sc.reads[0].prefix), sc.args)
		}
	})
	if err == nil {
		s.meters.RankCalls.Observe(len(reads), time.Since(started))
	}
	for _, sc := range scripts {
		s.share(sc, err)
	}
}

// share hands each reader its part of a script's reply, to be decoded on its own goroutine.
func (s *Store) share(sc *script, pipelineErr error) {
	values, err := sc.reply.Slice()
	var mark backend.Mark
	var tallies any
	if err == nil {
		mark, tallies, values = s.markOf(values[0]), values[1], values[2:]
	} else if sc.reply.Err() == nil && pipelineErr != nil {
		err = pipelineErr
	}
	for _, r := range sc.reads {
		if r.err = err; err == nil {
			r.mark, r.tallies, r.windows = mark, tallies, values
			values = values[len(r.request.Queries)*windowValues:]
		}
		close(r.done)
	}
}

func decodeWindow(game *backend.Game, query backend.Query, values []any) (backend.Window, error) {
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
		users = query.UserID
	}
	players, r := make([]backend.Player, 1+strings.Count(users, "\n")), reader{rest: encoded}
	window.Players = make([]*backend.Player, len(players))
	for i := range players {
		player := &players[i]
		player.UserID, users, _ = strings.Cut(users, "\n")
		if r.player(game.Order, player); r.failed || player.Entry(query.Board.Period) == nil {
			return window, errUnreadable
		}
		window.Players[i] = player
	}
	if !isInOrder(game.Order, query.Board.Period, window.Players) {
		return window, errOutOfOrder
	}
	return window, nil
}

// isInOrder exposes most edits of a sorted set's scores. It leaves ties to the audit, so as to cost little.
func isInOrder(order backend.Order, period calendar.Period, players []*backend.Player) bool {
	return slices.IsSortedFunc(players, func(a, b *backend.Player) int {
		return ranking.Compare(order, backend.Key{Score: a.Entry(period).Score}, backend.Key{Score: b.Entry(period).Score})
	})
}

func decodeTallies(value any) []backend.Tally {
	pairs, _ := value.([]any)
	fields := make(map[string]string, len(pairs)/2)
	for i := 0; i+1 < len(pairs); i += 2 {
		field, _ := pairs[i].(string)
		fields[field], _ = pairs[i+1].(string)
	}
	number := func(field string) int64 {
		n, _ := strconv.ParseInt(fields[field], 10, 64)
		return n
	}
	var tallies []backend.Tally
	for field := range fields {
		if group, ok := strings.CutPrefix(field, tallyPlayers); ok {
			kind, name, _ := strings.Cut(group, ":")
			tallies = append(tallies, backend.Tally{
				Group: backend.Group{Kind: backend.GroupKind(kind), Name: name}, Players: number(field),
				Sum: backend.Sum{High: number(tallyHigh + group), Low: number(tallyLow + group)}, Seqs: number(tallySeqs + group),
			})
		}
	}
	return tallies
}
