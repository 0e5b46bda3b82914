package files

import (
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

func TestMorePlayersThanOneRunAreSortedThroughAFile(t *testing.T) {
	game := ranking.NewQuiz("UTC", backendtest.Epoch)
	players := make([]*backend.Player, 2*runPlayers+7)
	for i := range players {
		entry := backend.Entry{Period: calendar.Forever, Score: rand.Int64N(101), TimeSpent: rand.Int64N(3), Seq: int64(i)}
		players[i] = &backend.Player{Person: backend.Person{UserID: fmt.Sprint("u", i), Name: "选手"}, Entries: []backend.Entry{entry}}
	}
	endingIn := func(err error) iter.Seq2[*backend.Player, error] {
		return func(yield func(*backend.Player, error) bool) {
			for _, player := range players {
				if !yield(player, nil) {
					return
				}
			}
			if err != nil {
				yield(nil, err)
			}
		}
	}
	sort := func(dir string, input iter.Seq2[*backend.Player, error]) (sorted []*backend.Player, _ error) {
		for player, err := range newLog(dir, nil).Sort(t.Context(), game, calendar.Forever, input) {
			if err != nil {
				return sorted, err
			}
			sorted = append(sorted, player)
		}
		return sorted, nil
	}

	dir := t.TempDir()
	sorted, err := sort(dir, endingIn(nil))
	require.NoError(t, err)
	require.Equal(t, ranking.Sort(game, calendar.Forever, players), sorted)

	broken := errors.New("broken")
	sorted, err = sort(dir, endingIn(broken))
	require.ErrorIs(t, err, broken)
	assert.Empty(t, sorted)

	sorted, err = sort(filepath.Join(dir, "missing"), endingIn(nil))
	require.NoError(t, err)
	require.Equal(t, ranking.Sort(game, calendar.Forever, players), sorted, "when nothing can be written")

	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, left)
}
