package backendtest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// Ranks checks an empty store against the guarantees of backend.Ranks.
func Ranks(t *testing.T, ranks backend.Ranks) {
	for _, order := range []backend.Order{backend.Descending, backend.Ascending} {
		for _, ties := range []backend.Ties{backend.EarliestWins, backend.SharedRank} {
			t.Run(fmt.Sprintf("windows %s %s", order, ties), func(t *testing.T) {
				s := newRanksModel(t, ranks, fmt.Sprintf("%s-%s", order, ties))
				s.game.Order, s.game.Ties = order, ties
				ranksGiveEveryWindow(s)
				ranksReachDeepWindows(s)
			})
		}
	}
	for name, test := range map[string]func(*ranksModel){
		"empty": ranksStartEmpty, "players": ranksKeepPlayersWhole, "cursor": ranksApplyOnlyAtTheCursor,
		"race": ranksLetOneRacerWin, "clear": ranksClearOneGame, "moment": ranksReadOneMoment, "large": ranksTakeLargeUpdates,
		"scan": ranksScanEveryone, "departments": ranksTallyDepartments, "parts": ranksKeepParts,
		"groups-desc": ranksOrderGroupsDownwards, "groups-asc": ranksOrderGroupsUpwards,
	} {
		t.Run(name, func(t *testing.T) { test(newRanksModel(t, ranks, name)) })
	}
}

func ranksStartEmpty(s *ranksModel) {
	mark, players, err := s.ranks.Load(s.Context(), s.game, []string{"nobody"})
	require.NoError(s, err)
	assert.Zero(s, mark.Cursor)
	assert.Equal(s, []*backend.Player{nil}, players)
	reading := s.read()
	assert.Zero(s, reading.Cursor)
	assert.Empty(s, s.departments(everyone))
	s.checkEveryWindow(calendar.Forever)
}

// ranksGiveEveryWindow draws from few values, so that every level of the tie-break decides somewhere.
func ranksGiveEveryWindow(s *ranksModel) {
	random := rand.New(rand.NewPCG(1, 2))
	scores := []int64{-backend.MaxScore, 1 - backend.MaxScore, -1, 0, 0, 7, 7, 7, backend.MaxScore - 1, backend.MaxScore}
	times := []int64{0, 1, 256, 256, ranking.MaxTimeSpent}
	ids := []string{"a", "A", "a:b", "a b", " a", "0", "00", "-1", "1e3", "{x}", "*", `"\`, "%s", "李娜", "🙂", "cursor", strings.Repeat("𠮷", 128)}
	for i := range 13 {
		ids = append(ids, fmt.Sprint("player-", i))
	}
	today := s.game.Calendar.SpanAt(calendar.Daily, Epoch).Period
	for round := range 3 {
		var changed []*backend.Player
		for _, i := range random.Perm(len(ids))[:len(ids)-5*round] {
			player := &backend.Player{Person: backend.Person{UserID: ids[i]}, Hidden: random.IntN(10) == 0}
			for _, period := range []calendar.Period{calendar.Forever, today}[:min(2, random.IntN(6))] {
				entry := s.entry(scores[random.IntN(len(scores))], times[random.IntN(len(times))])
				entry.Period, entry.ReachedAt = period, entry.ReachedAt-backend.Millis(random.IntN(2))
				player.Entries = append(player.Entries, entry)
			}
			changed = append(changed, player)
		}
		s.put(changed...)
		s.checkEveryWindow(calendar.Forever)
		s.checkEveryWindow(today)
	}
}

// ranksReachDeepWindows has long runs of ties, and more entries than any store would read from the top.
func ranksReachDeepWindows(s *ranksModel) {
	random := rand.New(rand.NewPCG(3, 4))
	players := make([]*backend.Player, 1200)
	for i := range players {
		players[i] = s.player(fmt.Sprint("deep-", i), random.Int64N(12)*random.Int64N(12))
		players[i].Entries[0].TimeSpent = random.Int64N(3)
	}
	s.clear(players...)
	s.checkWindows(calendar.Forever, 239)
}

func ranksScanEveryone(s *ranksModel) {
	assert.Empty(s, s.scan(func() {}))
	players := make([]*backend.Player, 2500)
	for i := range players {
		players[i] = s.player(fmt.Sprint(i), int64(i))
		players[i].Region, players[i].Hidden = "tibet", i == 0
	}
	s.put(append(players, s.player("gone", 1))...)
	s.put(&backend.Player{Person: backend.Person{UserID: "gone"}})
	found := s.scan(func() { s.put(s.player(fmt.Sprint("late-", s.entries), 1)) })
	maps.DeleteFunc(found, func(id string, _ *backend.Player) bool { return strings.HasPrefix(id, "late-") })
	require.Len(s, found, len(players))
	for _, player := range players {
		require.Equal(s, player, found[player.UserID])
	}
}

func ranksKeepPlayersWhole(s *ranksModel) {
	full, hidden, onlyHidden := s.player("full", -backend.MaxScore), s.player("hidden", 5), &backend.Player{Hidden: true}
	full.Name = `Zoë "|:,\ 李`
	joinEveryKind(&full.Groups)
	full.Entries[0].Metadata, full.Entries[0].Moved, full.Entries[0].ImprovedBy = `{"level":"9|9","n":9007199254740993}`, true, 1<<40
	hidden.Hidden, onlyHidden.UserID = true, "only hidden"
	s.put(full, hidden, onlyHidden, s.player("gone", 1))
	s.put(&backend.Player{Person: backend.Person{UserID: "gone"}})

	mark, players, err := s.ranks.Load(s.Context(), s.game, []string{"hidden", "gone", "full", "never", "full", "only hidden"})
	require.NoError(s, err)
	assert.Equal(s, s.cursor, mark.Cursor)
	require.Len(s, players, 6)
	assert.Equal(s, []*backend.Player{hidden, nil, full, nil, full}, players[:5])
	assert.True(s, players[5].Hidden)
	assert.Empty(s, players[5].Entries)
	assert.Equal(s, []*backend.Player{full}, s.read(everyone).Windows[0].Players)
}

func ranksApplyOnlyAtTheCursor(s *ranksModel) {
	first := s.update(s.player("a", 1))
	first.To = backend.Cursor{Lineage: "9/x", Seq: 1<<53 + 1, RecordID: "r", Revision: 2, RoundStart: 3, FrozenAt: 4, ReadableAt: 5, UnfrozenTo: 6}
	first.To.Checkpoint, first.To.Chunks = "c", 7
	first.To.Overall = backend.SampleOf(1, 1)
	s.apply(first)
	require.ErrorIs(s, s.ranks.Apply(s.Context(), s.game, first), backend.ErrCursorMoved, "a retry")
	for _, spoil := range []func(*backend.Cursor){
		func(c *backend.Cursor) { c.Lineage = "8/x" }, func(c *backend.Cursor) { c.Seq-- },
		func(c *backend.Cursor) { c.RecordID = "s" }, func(c *backend.Cursor) { c.Revision++ },
		func(c *backend.Cursor) { c.RoundStart++ }, func(c *backend.Cursor) { c.FrozenAt++ },
		func(c *backend.Cursor) { c.ReadableAt++ }, func(c *backend.Cursor) { c.UnfrozenTo++ },
	} {
		update := s.update(s.player("b", 2))
		update.Clear = true
		spoil(&update.From)
		require.ErrorIs(s, s.ranks.Apply(s.Context(), s.game, update), backend.ErrCursorMoved, "from %+v", update.From)
	}
	assert.Equal(s, first.To, s.read().Cursor)
	s.checkEveryWindow(calendar.Forever)
}

func ranksLetOneRacerWin(s *ranksModel) {
	var group errgroup.Group
	var winners atomic.Int64
	for i := range 8 {
		update := s.update(s.player(fmt.Sprint(i), 1))
		group.Go(func() error {
			err := s.ranks.Apply(s.Context(), s.game, update)
			if err == nil {
				winners.Add(1)
			}
			return err
		})
	}
	require.ErrorIs(s, group.Wait(), backend.ErrCursorMoved)
	assert.EqualValues(s, 1, winners.Load())
	assert.Equal(s, 1, s.read(everyone).Windows[0].Total)
}

func ranksClearOneGame(s *ranksModel) {
	neighbour := newRanksModel(s.T, s.ranks, s.game.ID+"-2")
	neighbour.put(neighbour.player("old", 9))
	today := s.game.Calendar.SpanAt(calendar.Daily, Epoch).Period
	old := s.player("old", 1)
	old.Entries = append(old.Entries, old.Entries[0])
	old.Entries[1].Period = today
	s.put(old)

	s.clear(s.player("new", 2))
	s.checkEveryWindow(calendar.Forever)
	s.checkEveryWindow(today)
	_, players, err := s.ranks.Load(s.Context(), s.game, []string{"old"})
	require.NoError(s, err)
	assert.Equal(s, []*backend.Player{nil}, players)
	neighbour.checkEveryWindow(calendar.Forever)
}

func ranksReadOneMoment(s *ranksModel) {
	const updates = 100
	var reader errgroup.Group
	reader.Go(func() error {
		for seq := int64(0); seq < updates; {
			reading, err := s.ranks.Read(s.Context(), s.game, backend.Request{Queries: []backend.Query{everyone, everyone}})
			if err != nil {
				return err
			}
			seq = reading.Seq
			for _, window := range reading.Windows {
				if window.Total != 2*int(seq) || len(window.Players) != window.Total {
					return fmt.Errorf("%d of %d players after %d updates of two", len(window.Players), window.Total, seq)
				}
			}
		}
		return nil
	})
	for i := range int64(updates) {
		s.put(s.player(fmt.Sprint("a", i), i), s.player(fmt.Sprint("b", i), i))
	}
	require.NoError(s, reader.Wait())
}

// ranksTakeLargeUpdates passes the 8,000 values that one call within a Redis script can take.
func ranksTakeLargeUpdates(s *ranksModel) {
	const count = 8100
	players, ids := make([]*backend.Player, count), make([]string, count)
	for i := range players {
		ids[i] = fmt.Sprint(i)
		players[i] = s.player(ids[i], int64(-i))
	}
	s.put(players...)
	_, loaded, err := s.ranks.Load(s.Context(), s.game, ids)
	require.NoError(s, err)
	assert.Equal(s, ids, userIDs(loaded))
	assert.Equal(s, ids, userIDs(s.read(everyone).Windows[0].Players))
}
