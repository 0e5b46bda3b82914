package boards

import (
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"ladder/backend"
	"ladder/backend/calendar"
)

func TestRegionalScansAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue, finish := newScanQueue(), make(chan error)
		var scans atomic.Int64
		scan := func() error {
			scans.Add(1)
			return <-finish
		}
		for range maxPendingScans {
			go func() { assert.NoError(t, queue.run(scan)) }()
		}
		synctest.Wait()
		assert.EqualValues(t, maxScans, scans.Load())
		assert.ErrorIs(t, queue.run(scan), errTooManyScans)

		close(finish)
		synctest.Wait()
		assert.EqualValues(t, maxPendingScans, scans.Load())
		assert.NoError(t, queue.run(scan))
	})
}

type selectionOfSize struct {
	selection
	players int
}

func (s selectionOfSize) size() int { return s.players }

func TestABoardThatGrowsDisplacesTheOldest(t *testing.T) {
	cache, r := filteredCache{entries: map[filteredKey]*cacheEntry{}}, &reader{game: &backend.Game{}}
	now := time.Now()
	update := func(region, players int) *filtered {
		now = now.Add(time.Second)
		board := cache.get(filteredKey{filter: filter{group: backend.Group{Name: fmt.Sprint(region)}}}, r, now)
		board.selection = selectionOfSize{players: players}
		cache.noteUpdate(board, now)
		return board
	}
	oldest, newer := update(1, maxFilteredPlayers/4), update(2, maxFilteredPlayers/4)
	update(3, 1)
	update(3, maxFilteredPlayers/2)
	assert.NotContains(t, cache.entries, oldest.key)
	assert.Contains(t, cache.entries, newer.key)

	update(2, 2*maxFilteredPlayers)
	assert.Len(t, cache.entries, 1, "one that is too large is kept alone")
	now = now.Add(filteredLifetime)
	update(4, 0)
	assert.Equal(t, boardOverhead, cache.size)
}

func TestTheBoardsOfALargePastRoundDoNotDisplaceEachOther(t *testing.T) {
	game := &backend.Game{}
	cache, r := filteredCache{entries: map[filteredKey]*cacheEntry{}}, &reader{game: game, past: &pastRound{present: game}}
	now, folds := time.Now(), 0
	read := func(period string) {
		now = now.Add(filteredLifetime / 10)
		board := cache.get(filteredKey{period: calendar.Period(period)}, r, now)
		if board.selection == nil {
			board.selection = selectionOfSize{players: maxFilteredPlayers}
			folds++
		}
		cache.noteUpdate(board, now)
	}
	for range 10 {
		for _, dimension := range calendar.Dimensions {
			read(string(dimension))
		}
	}
	assert.Equal(t, len(calendar.Dimensions), folds)

	read("another")
	assert.Len(t, cache.entries, len(calendar.Dimensions), "but no more of them are kept")
}
