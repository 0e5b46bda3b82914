package redis

import (
	"strconv"

	"github.com/redis/go-redis/v9"

	"ladder/backend"
)

// readGroup is the reads of one game that share one run of ranks_read.lua.
type readGroup struct {
	source
	reads   []*read
	rows    int
	series  []*series
	byShape map[shape]*series
	reply   *redis.Cmd
}

// shape is all of a query but its anchor's argument.
type shape struct {
	board  backend.Board
	anchor backend.Anchor
	size   int
}

// series is the queries of one shape, which the script is then told only once.
type series struct {
	shape
	queries []pendingQuery
}

// pendingQuery is a query, and where its answer goes.
type pendingQuery struct {
	*backend.Query
	window *backend.Window
	rows   *encodedRows
}

func (g *readGroup) add(r *read) {
	if g.byShape == nil {
		g.byShape = map[shape]*series{}
	}
	g.reads = append(g.reads, r)
	for i := range r.request.Queries {
		query := &r.request.Queries[i]
		shape := shape{query.Board, query.Anchor, query.Size}
		s := g.byShape[shape]
		if s == nil {
			s = &series{shape: shape}
			g.byShape[shape] = s
			g.series = append(g.series, s)
		}
		s.queries = append(s.queries, pendingQuery{query, &r.reading.Windows[i], &r.rows[i]})
		g.rows += query.Size + 1
	}
}

func (g *readGroup) sharesRanks() bool { return g.game.Ties == backend.SharedRank }

func (g *readGroup) send(run runner) {
	parts := g.partKeys()
	args := make([]any, 0, 3+len(parts)+6*len(g.series)+len(g.reads))
	args = append(args, g.game.Order == backend.Descending, g.sharesRanks(), len(parts))
	args = appendStrings(args, parts)
	for _, s := range g.series {
		args = append(args, g.keys.board(s.board), string(s.board.Period), s.board.Scope.HoldsGroups(), int(s.anchor), s.size, len(s.queries))
		for _, query := range s.queries {
			args = append(args, argumentOf(query.Query))
		}
	}
	g.reply = run(readScript, g.keys.forScripts(), args...)
}

func argumentOf(query *backend.Query) any {
	switch query.Anchor {
	case backend.AtPlayer:
		return query.UserID
	case backend.AtKey:
		return strconv.Itoa(query.Offset) + " " + strconv.FormatInt(query.Key.Score, 10) + " " + query.Key.Member
	default:
		return query.Offset
	}
}

// fillWindows takes the values that follow the cursor in the script's reply.
func (g *readGroup) fillWindows(values replyValues) {
	for _, s := range g.series {
		total, _ := values.number()
		hasTies := g.sharesRanks() && !s.board.Scope.HoldsGroups()
		for _, query := range s.queries {
			query.window.Total = total
			query.fill(&values, hasTies)
		}
	}
}

func (q pendingQuery) fill(values *replyValues, hasTies bool) {
	if q.Anchor == backend.AtKey {
		q.window.Ahead, _ = values.number()
	}
	start, hasRows := values.number()
	if !hasRows {
		return
	}
	q.window.Start, q.window.TieStart, q.window.TieEnd = start, start, start+1
	if hasTies {
		q.window.TieStart, _ = values.number()
		q.window.TieEnd, _ = values.number()
	}
	ids, listed := values.next().(string)
	if !listed {
		ids = q.UserID
	}
	encoded, _ := values.next().(string)
	*q.rows = encodedRows{found: true, ids: ids, values: encoded}
}

// replyValues is what is left of a script's reply.
type replyValues []any

func (v *replyValues) next() any {
	value := (*v)[0]
	*v = (*v)[1:]
	return value
}

func (v *replyValues) number() (_ int, found bool) {
	n, found := v.next().(int64)
	return int(n), found
}
