package backendtest

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/ranking"
)

var everyone = backend.Query{Board: backend.Overall, Size: math.MaxInt32}

// shelf feeds one game's updates to a store, and remembers what the store should then hold.
type shelf struct {
	*testing.T
	ranks   backend.Ranks
	game    *backend.Game
	cursor  backend.Cursor
	players map[string]*backend.Player
	entries int64
}

func newShelf(t *testing.T, ranks backend.Ranks, gameID string) *shelf {
	return &shelf{T: t, ranks: ranks, game: ranking.NewGame(gameID, "UTC", Epoch), players: map[string]*backend.Player{}}
}

func (s *shelf) entry(score, timeSpent int64) backend.Entry {
	s.entries++
	return backend.Entry{Period: backend.Forever, Score: score, TimeSpent: timeSpent, ReachedAt: backend.MillisOf(Epoch), Seq: s.entries}
}

func (s *shelf) player(id string, score int64) *backend.Player {
	return &backend.Player{Person: backend.Person{UserID: id}, Entries: []backend.Entry{s.entry(score, 0)}}
}

func (s *shelf) update(players ...*backend.Player) backend.Update {
	update := backend.Update{From: s.cursor, To: backend.Cursor{Lineage: "shelf", Seq: s.cursor.Seq + 1}}
	differ := ranking.NewDiffer(s.game, backend.Regions{}, Epoch, &update)
	for _, player := range players {
		differ.Change(s.players[player.UserID], player)
	}
	return update
}

func (s *shelf) apply(update backend.Update) {
	require.NoError(s, s.ranks.Apply(s.Context(), s.game, update))
	s.cursor = update.To
	for _, player := range update.Players {
		s.players[player.UserID] = player
	}
}

func (s *shelf) put(players ...*backend.Player) { s.apply(s.update(players...)) }

// clear forgets the game, and puts players in in the same step.
func (s *shelf) clear(players ...*backend.Player) {
	clear(s.players)
	update := s.update(players...)
	update.Clear = true
	s.apply(update)
}

func (s *shelf) read(queries ...backend.Query) backend.Reading {
	reading, err := s.ranks.Read(s.Context(), s.game, backend.Request{Queries: queries, Tallies: true})
	require.NoError(s, err)
	require.Len(s, reading.Windows, len(queries))
	return reading
}

// sorted is a period's board by a plain sort, which shares nothing with the stores' keys.
func (s *shelf) sorted(period backend.Period) (board []*backend.Player) {
	for _, player := range s.players {
		if !player.Hidden && player.Entry(period) != nil {
			board = append(board, player)
		}
	}
	slices.SortFunc(board, func(p, q *backend.Player) int {
		x, y := p.Entry(period), q.Entry(period)
		byScore := cmp.Compare(x.Score, y.Score)
		if s.game.Order == backend.Descending {
			byScore = -byScore
		}
		return cmp.Or(byScore, cmp.Compare(cmp.Or(x.TimeSpent, math.MaxInt64), cmp.Or(y.TimeSpent, math.MaxInt64)),
			cmp.Compare(x.ReachedAt, y.ReachedAt), cmp.Compare(x.Seq, y.Seq))
	})
	return board
}

// checkEveryWindow asks for windows of several sizes at every anchor, offset and player.
func (s *shelf) checkEveryWindow(period backend.Period) {
	board := s.sorted(period)
	total := len(board)
	var queries []backend.Query
	var starts []int // total stands for an empty window
	for _, size := range []int{0, 1, 4, total + 3} {
		ask := func(query backend.Query, start int) {
			query.Board, query.Size = backend.Board{Scope: backend.Global, Period: period}, size
			queries, starts = append(queries, query), append(starts, min(max(start, 0), total))
		}
		ask(backend.Query{Anchor: backend.AtMiddle}, (total-1)/2)
		ask(backend.Query{Anchor: backend.AtBottom}, total-size)
		ask(backend.Query{Anchor: backend.AtPlayer, UserID: "a stranger"}, total)
		ask(backend.Query{Offset: math.MaxInt32}, total)
		for offset := range total + 1 {
			ask(backend.Query{Offset: offset}, offset)
		}
		for id, player := range s.players {
			start := total
			if position := slices.Index(board, player); position >= 0 {
				start = min(position-size/2, total-size)
			}
			ask(backend.Query{Anchor: backend.AtPlayer, UserID: id}, start)
		}
	}
	for i, window := range s.read(queries...).Windows {
		start, query := starts[i], queries[i]
		want := board[start:min(start+query.Size, total)]
		require.Equal(s, total, window.Total, "total of %+v", query)
		require.Equal(s, userIDs(want), userIDs(window.Players), "%+v", query)
		if len(want) > 0 {
			tieStart, tieEnd := s.tieAround(board, period, start)
			require.Equal(s, want[0], window.Players[0])
			require.Equal(s, []int{start, tieStart, tieEnd}, []int{window.Start, window.TieStart, window.TieEnd}, "positions of %+v", query)
		}
	}
}

func (s *shelf) tieAround(board []*backend.Player, period backend.Period, position int) (start, end int) {
	tied := func(i int) bool {
		x, y := board[i].Entry(period), board[position].Entry(period)
		return s.game.Ties == backend.SharedRank && x.Score == y.Score && x.TimeSpent == y.TimeSpent
	}
	for start = position; start > 0 && tied(start-1); {
		start--
	}
	for end = position + 1; end < len(board) && tied(end); {
		end++
	}
	return start, end
}

func userIDs(players []*backend.Player) []string {
	ids := make([]string, len(players))
	for i, player := range players {
		ids[i] = player.UserID
	}
	return ids
}
