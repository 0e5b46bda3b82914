package backendtest

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

var everyone = backend.Query{Board: backend.Overall, Size: math.MaxInt32}

// ranksModel feeds one game's updates to a store, and remembers what the store should then hold.
type ranksModel struct {
	*testing.T
	ranks   backend.Ranks
	game    *backend.Game
	cursor  backend.Cursor
	players map[string]*backend.Player
	entries int64
}

func newRanksModel(t *testing.T, ranks backend.Ranks, gameID string) *ranksModel {
	return &ranksModel{T: t, ranks: ranks, game: ranking.NewGame(gameID, "UTC", Epoch), players: map[string]*backend.Player{}}
}

func (s *ranksModel) entry(score, timeSpent int64) backend.Entry {
	s.entries++
	return backend.Entry{Period: calendar.Forever, Score: score, TimeSpent: timeSpent, ReachedAt: backend.MillisOf(Epoch), Seq: s.entries}
}

func (s *ranksModel) player(id string, score int64) *backend.Player {
	return &backend.Player{Person: backend.Person{UserID: id}, Entries: []backend.Entry{s.entry(score, 0)}}
}

func (s *ranksModel) update(players ...*backend.Player) backend.Update {
	update := backend.Update{From: s.cursor, To: backend.Cursor{Lineage: "model", Seq: s.cursor.Seq + 1, Overall: s.cursor.Overall}}
	differ := ranking.NewDiffer(s.game, ranking.Layout{}, Epoch, &update)
	for _, player := range players {
		differ.Change(s.players[player.UserID], player)
	}
	if tallyIDs, _ := differ.GroupsNeed(); len(tallyIDs) > 0 {
		found, err := s.ranks.Lookup(s.Context(), s.game, nil, tallyIDs)
		require.NoError(s, err)
		differ.UpdateGroups(found.Tallies, nil)
	}
	return update
}

func (s *ranksModel) apply(update backend.Update) {
	require.NoError(s, s.ranks.Apply(s.Context(), s.game, update))
	s.cursor = update.To
	for _, player := range update.Players {
		s.players[player.UserID] = player
	}
}

func (s *ranksModel) put(players ...*backend.Player) { s.apply(s.update(players...)) }

// clear forgets the game, and puts players in in the same step.
func (s *ranksModel) clear(players ...*backend.Player) {
	clear(s.players)
	from := s.cursor
	s.cursor.Overall = backend.Sample{}
	update := s.update(players...)
	update.From, update.Clear = from, true
	s.apply(update)
}

func (s *ranksModel) read(queries ...backend.Query) backend.Reading {
	reading, err := s.ranks.Read(s.Context(), s.game, backend.Request{Queries: queries})
	require.NoError(s, err)
	require.Len(s, reading.Windows, len(queries))
	return reading
}

// sorted is a period's board by a plain sort, which shares nothing with the stores' keys.
func (s *ranksModel) sorted(period calendar.Period) (board []*backend.Player) {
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

// checkEveryWindow asks for windows of several sizes at every anchor, offset, player and key.
func (s *ranksModel) checkEveryWindow(period calendar.Period) { s.checkWindows(period, 1) }

// placedQuery is a query with the position that its window must start at, and the count ahead of its key.
type placedQuery struct {
	backend.Query
	start, ahead int
}

// queriesOf returns queries of one size, for one in every so many of a board's positions and players.
func (s *ranksModel) queriesOf(board []*backend.Player, period calendar.Period, size, stride int) []placedQuery {
	total := len(board) // which as a start stands for an empty window
	var queries []placedQuery
	ask := func(query backend.Query, start, ahead int) {
		query.Board, query.Size = backend.Board{Scope: backend.Global, Period: period}, size
		queries = append(queries, placedQuery{query, min(max(start, 0), total), ahead})
	}
	askAround := func(key backend.Key, ahead int) {
		for _, offset := range []int{-total / 2, -2, 0, 3, total / 2} {
			ask(backend.Query{Anchor: backend.AtKey, Key: key, Offset: offset}, ahead+offset, ahead)
		}
	}
	ask(backend.Query{Anchor: backend.AtMiddle}, (total-1)/2, 0)
	ask(backend.Query{Anchor: backend.AtBottom}, total-size, 0)
	ask(backend.Query{Anchor: backend.AtPlayer, UserID: "a stranger"}, total, 0)
	ask(backend.Query{Offset: math.MaxInt32}, total, 0)
	ask(backend.Query{Offset: total}, total, 0)
	askAround(ranking.Top(s.game.Order), 0)
	for position := total - 1; position >= 0; position -= stride {
		player, entry := board[position], board[position].Entry(period)
		ask(backend.Query{Offset: position}, position, 0)
		ask(backend.Query{Anchor: backend.AtPlayer, UserID: player.UserID}, min(position-size/2, total-size), 0)
		askAround(ranking.KeyOf(s.game.Order, player.UserID, entry), position)
		// A bare score lies just below the entries that have it.
		askAround(backend.Key{Score: entry.Score}, sort.Search(total, func(i int) bool {
			return board[i].Entry(period).Score < entry.Score == (s.game.Order == backend.Descending)
		}))
	}
	for id, player := range s.players {
		if player.Hidden || player.Entry(period) == nil {
			ask(backend.Query{Anchor: backend.AtPlayer, UserID: id}, total, 0)
		}
	}
	return queries
}

func (s *ranksModel) checkWindows(period calendar.Period, stride int) {
	board := s.sorted(period)
	total := len(board)
	for _, size := range []int{0, 1, 4, min(total+3, 50)} {
		placed := s.queriesOf(board, period, size, stride)
		queries := make([]backend.Query, len(placed))
		for i := range placed {
			queries[i] = placed[i].Query
		}
		for i, window := range s.read(queries...).Windows {
			query := placed[i]
			want := board[query.start:min(query.start+size, total)]
			require.Equal(s, [2]int{total, query.ahead}, [2]int{window.Total, window.Ahead}, "total and count ahead of %+v", query)
			require.Equal(s, userIDs(want), userIDs(window.Players), "%+v", query)
			if len(want) > 0 {
				tieStart, tieEnd := s.tieAround(board, period, query.start)
				require.Equal(s, want[0], window.Players[0])
				require.Equal(s, []int{query.start, tieStart, tieEnd}, []int{window.Start, window.TieStart, window.TieEnd}, "positions of %+v", query)
			}
		}
	}
}

// scan returns everyone whom a whole scan finds. It calls between after each step.
func (s *ranksModel) scan(between func()) map[string]*backend.Player {
	found := map[string]*backend.Player{}
	for token := uint64(0); ; between() {
		mark, players, next, err := s.ranks.Scan(s.Context(), s.game, token)
		require.NoError(s, err)
		require.Equal(s, s.cursor, mark.Cursor)
		for _, player := range players {
			found[player.UserID] = player
		}
		if next == 0 {
			return found
		}
		token = next
	}
}

func (s *ranksModel) tieAround(board []*backend.Player, period calendar.Period, position int) (start, end int) {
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
