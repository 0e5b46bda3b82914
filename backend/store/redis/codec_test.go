package redis_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

func pick[T any](random *rand.Rand, values ...T) T { return values[random.IntN(len(values))] }

// edgyPlayer takes each value from either side of a limit at which its encoding changes.
func edgyPlayer(random *rand.Rand, userID string, periods []calendar.Period) *backend.Player {
	player := &backend.Player{Person: backend.Person{UserID: userID, Name: pick(random, "", "", "Zoë")}, Introduced: random.IntN(5) == 0}
	var entry backend.Entry
	for n, i := range random.Perm(len(periods))[:1+random.IntN(len(periods))] {
		if n == 0 || random.IntN(2) == 0 {
			entry.TimeSpent = pick[int64](random, 0, 0, 1, 1<<48-2)
			entry.ReachedAt = pick[backend.Millis](random, 0, 1, 0x0a0a0a0a0a, 1<<48-1)
			entry.Seq = pick[int64](random, 0, 10, 1<<24-1, 1<<24, 1<<48-1)
		}
		if n == 0 || random.IntN(2) == 0 {
			entry.Score = pick[int64](random, 0, -1, math.MaxInt32, math.MaxInt32+1, math.MinInt32, math.MinInt32-1, backend.MaxScore)
			entry.Change, entry.Moved = pick(random, entry.Score, entry.Score, 3), pick(random, entry.Score != 0, true)
			entry.ImprovedBy, entry.Metadata = pick(random, entry.Seq, entry.Seq, 5), pick(random, "", "", `{"a":1}`)
		}
		entry.Period = periods[i]
		player.Entries = append(player.Entries, entry)
	}
	return player
}

func TestEveryFormOfAPlayerIsReadBackAndFoundOnItsBoards(t *testing.T) {
	t.Parallel()
	r, random := newRig(t), rand.New(rand.NewPCG(1, 2))
	periods := []calendar.Period{calendar.Forever, "daily:2027-01-15", "daily:2027-01-14", "weekly:2027-W02"}
	for _, r.game.Order = range []backend.Order{backend.Ascending, backend.Descending} {
		r.game.Ties = backend.SharedRank
		update := backend.Update{From: r.cursor(), To: filled, Clear: true}
		differ := ranking.NewDiffer(r.game, ranking.Layout{}, backendtest.Epoch, &update)
		for i := range 400 {
			differ.Change(nil, edgyPlayer(random, fmt.Sprint(pick(random, "a", "𠮷"), i), periods))
		}
		require.NoError(t, r.apply(update))

		for _, period := range periods {
			sorted := ranking.Sort(r.game, period, update.Players)
			require.NotEmpty(t, sorted)
			var request backend.Request
			for _, player := range sorted {
				request.Queries = append(request.Queries, backend.PlayerQuery(backend.Board{Scope: backend.Global, Period: period}, player.UserID))
			}
			reading, err := r.store.Read(t.Context(), r.game, request)
			require.NoError(t, err)
			for i, window := range reading.Windows {
				entry := sorted[i].Entry(period)
				ties := func(other *backend.Player) bool {
					return other.Entry(period).Score == entry.Score && other.Entry(period).TimeSpent == entry.TimeSpent
				}
				want := backend.Window{Total: len(sorted), Start: i, Players: sorted[i : i+1], TieStart: slices.IndexFunc(sorted, ties), TieEnd: i}
				for want.TieEnd < len(sorted) && ties(sorted[want.TieEnd]) {
					want.TieEnd++
				}
				require.Equal(t, want, window)
			}
		}
	}
}

// Redis adds two bytes to a short string, and allocates in steps of 16.
func TestAPlayerWithJustAScoreTakesTheSmallestAllocation(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	score := backend.Record{Kind: backend.KindScore, Seq: 10_000_000, UserID: "p", Score: 1e9, SubmittedAt: backend.MillisOf(backendtest.Epoch)}
	player := &backend.Player{Person: backend.Person{UserID: "p"}}
	ranking.FolderFor(r.game, calendar.Always).Add(player, &score)
	require.NoError(t, r.apply(backend.Update{From: filled, To: filled, Players: []*backend.Player{player}}))
	assert.LessOrEqual(t, len(r.client.HGet(t.Context(), "leaderboard:quiz:players", "p").Val()), 14)
}
