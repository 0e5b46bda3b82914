package boards_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

func TestFilteredBoardsAgreeWithTheGlobalBoardAfterEveryChange(t *testing.T) {
	for seed := range 6 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			rig := newRig(t, 1+seed/2, func(game *backend.Game) {
				game.ScoreType = []backend.ScoreType{backend.Latest, backend.Cumulative, backend.Highest}[seed%3]
				game.Ties = []backend.Ties{backend.EarliestWins, backend.SharedRank}[seed%2]
			})
			m := &model{rig: rig, random: rand.New(rand.NewPCG(uint64(seed), 1))}
			m.play(modelPlayers)
			for range 120 {
				m.change()
				// Each board is read only now and then, so that several changes gather.
				m.rig.check(oneOf(m, calendar.Daily, calendar.Monthly, calendar.AllTime))
			}
			var hits, misses int64
			for _, use := range rig.boards.RegionUse() {
				hits, misses = hits+use.Hits, misses+use.Misses
			}
			require.Greater(t, hits, 2*misses, "most of the reads must have caught up, and not scanned")
		})
	}
}

// modelPlayers gives the north more players than the map keeps of a region.
const modelPlayers = 250

type model struct {
	rig    *rig
	random *rand.Rand
	scores []backend.Record // of this round
}

func oneOf[T any](m *model, items ...T) T { return items[m.random.IntN(len(items))] }

func (m *model) anyRegion() string { return oneOf(m, "north", "north", "north", "south", "hot", "") }

// anyPlayer is often a region's leader, since changes to the others seldom show on the map.
func (m *model) anyPlayer() string {
	top := m.rig.core.Top(viewOf("", calendar.AllTime))
	userID := fmt.Sprint("p", m.random.IntN(modelPlayers))
	if len(top) > 3 && m.random.IntN(2) == 0 {
		_, err := fmt.Sscan(oneOf(m, top[:3]...), new(int), &userID)
		require.NoError(m.rig.t, err)
	}
	return userID
}

func (m *model) play(count int) {
	first := m.anyPlayer()
	m.rig.commit(func(batch *backend.Batch) {
		for userID := first; count > 0; count-- {
			record := score(userID, m.anyRegion(), m.random.IntN(41)-20)
			record.TimeSpent = oneOf[int64](m, 0, 1000)
			m.scores = append(m.scores, batch.Add(record))
			userID = fmt.Sprint("p", m.random.IntN(modelPlayers))
		}
	})
}

func (m *model) change() {
	switch roll := m.random.IntN(100); {
	case roll < 45:
		m.play(oneOf(m, 1, 2, 50))
	case roll < 58:
		target := oneOf(m, m.scores...)
		m.rig.add(ranking.About(oneOf(m, backend.KindVoid, backend.KindVoid, backend.KindRestore), &target))
	case roll < 68:
		m.rig.add(backend.Record{Kind: oneOf(m, backend.KindHide, backend.KindUnhide), UserID: m.anyPlayer()})
	case roll < 78:
		m.rig.add(backend.Record{Kind: backend.KindProfile, UserID: m.anyPlayer(), Groups: backend.Groups{Region: m.anyRegion()}})
	case roll < 95:
		m.rig.freeze(roll%2 == 0)
	case roll < 97:
		m.rig.add(backend.Record{Kind: backend.KindErase, UserID: m.anyPlayer()})
	case roll < 99:
		m.rig.core.Clock.Advance(oneOf(m, 3*time.Minute, 24*time.Hour))
	default:
		m.startRound()
	}
}

func (m *model) startRound() {
	ctx, organiser := m.rig.t.Context(), m.rig.core.Organiser
	_, err := organiser.Reset(ctx, compared.GameID)
	require.NoError(m.rig.t, err)
	m.rig.follow()
	m.rig.check(calendar.Monthly) // so that an empty board is cached under the rules that are about to change
	_, err = organiser.Configure(ctx, compared.GameID, ranking.Edit{Order: new(oneOf(m, backend.Ascending, backend.Descending))})
	require.NoError(m.rig.t, err)
	m.scores = nil
	m.play(modelPlayers)
}
