package boards_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/calendar"
)

var north = viewOf("north", calendar.AllTime)

func latestCounts(game *backend.Game) { game.ScoreType = backend.Latest }

func byNumber(player int) int { return player }

func (r *rig) table(view boards.View) boards.Table {
	table, err := r.boards.Table(r.t.Context(), view, boards.Page{Size: 1})
	require.NoError(r.t, err)
	return table
}

func TestAFilteredBoardIsScannedAgainOnlyIfThatIsNeededOrQuicker(t *testing.T) {
	r := newRig(t, 1, latestCounts)
	r.add(crowd(3300, byNumber)...)
	const boardCount = 3 // two cold regions and the map
	scansAfter := func(change func()) int {
		before := r.router.scans.Load()
		change()
		r.check(calendar.AllTime)
		return int(r.router.scans.Load() - before)
	}
	assert.Equal(t, boardCount, scansAfter(func() {}))
	assert.Zero(t, scansAfter(func() { r.add(score("p3299", "north", -1), score("new", "south", 5)) }), "a leader falls")
	assert.Zero(t, scansAfter(func() { r.add(backend.Record{Kind: backend.KindHide, UserID: "p3298"}) }))
	assert.Zero(t, scansAfter(func() {
		r.freeze(true)
		r.add(score("p1", "north", 5000))
	}))
	assert.Zero(t, scansAfter(func() { r.freeze(false) }))
	assert.Zero(t, scansAfter(func() { r.add(crowd(1050, byNumber)...) }), "fewer than a third have played")
	assert.Equal(t, boardCount, scansAfter(func() { r.add(crowd(1200, byNumber)...) }), "more have")
	assert.Equal(t, 1, scansAfter(func() { r.add(crowd(3300, func(int) int { return 0 })[3200:]...) }), "all whom the map knows fall")
	assert.Equal(t, boardCount, scansAfter(func() { r.add(backend.Record{Kind: backend.KindErase, UserID: "p3199"}) }))
	assert.Equal(t, boardCount, scansAfter(func() {
		r.log.down.Store(true)
		r.add(score("p2", "north", 6000))
	}))
}

func TestReadersWhoWaitTogetherShareOneUpdate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, 1, latestCounts)
		r.add(score("al", "north", 1))
		synctest.Wait()
		finish := make(chan struct{})
		r.router.interruptRead(func() { <-finish })
		var readers sync.WaitGroup
		impatient, leave := context.WithCancel(t.Context())
		readers.Go(func() { _, _ = r.boards.Table(impatient, north, wholeBoard) })
		synctest.Wait()
		leave()

		r.add(score("bo", "north", 2))
		for range 20 {
			readers.Go(func() { assert.Equal(t, 2, r.table(north).Total, "the scan began before the score") })
		}
		synctest.Wait()
		close(finish)
		readers.Wait()
		assert.EqualValues(t, 1, r.router.scans.Load())
		assert.EqualValues(t, 1, r.log.reads.Load())
	})
}

func TestAnImportShowsWholeOnABoardThatWasCatchingUp(t *testing.T) {
	r := newRig(t, 2, latestCounts)
	r.add(crowd(10, byNumber)...)
	r.table(north)
	r.add(crowd(8, byNumber)...)
	r.router.interruptRead(func() { // between the two partitions
		imported := crowd(10, func(int) int { return 100 })
		r.add(slices.Insert(imported, 0, backend.Record{Kind: backend.KindImport, Detail: &backend.Detail{Spans: 10}})...)
	})
	table, err := r.boards.Table(t.Context(), north, wholeBoard)
	require.NoError(t, err)
	assert.Equal(t, table.Entries[0].Score, table.Entries[9].Score)
}

func TestAGameThatIsDeletedDuringAScanIsUnknown(t *testing.T) {
	r := newRig(t, 1, latestCounts)
	r.add(score("al", "north", 1))
	game := r.table(viewOf("", calendar.AllTime)).Game
	r.router.interruptRead(func() {
		r.log.deleted.Store(true)
		r.followers.Forget(t.Context(), game)
	})
	_, err := r.boards.Table(t.Context(), north, wholeBoard)
	assert.ErrorIs(t, err, backend.ErrUnknownGame)
	assert.NotErrorIs(t, err, backend.ErrCatchingUp)
}

// shrinkingArchive has one period, which loses its first rows after the first read.
type shrinkingArchive struct {
	rows []*backend.Player
	lost int
}

func (a *shrinkingArchive) Read(_ context.Context, _ backend.GameKey, _ boards.PeriodSelection, queries []backend.Query) ([]boards.ArchivedPeriod, error) {
	start := min(queries[0].Offset, len(a.rows))
	page := a.rows[start:min(start+queries[0].Size, len(a.rows))]
	a.rows, a.lost = a.rows[a.lost:], 0
	return []boards.ArchivedPeriod{{Windows: []backend.Window{{Players: page}}}}, nil
}

func TestAScanOfTheArchiveMissesNobodyWhenItsRowsMoveUp(t *testing.T) {
	r := newRig(t, 1, latestCounts)
	r.add(score("al", "north", 1))
	archive := &shrinkingArchive{lost: 3}
	for i := range 5010 {
		archive.rows = append(archive.rows, &backend.Player{
			Person:  backend.Person{UserID: fmt.Sprint("p", i), Groups: backend.Groups{Region: "north"}},
			Entries: []backend.Entry{{Period: "daily:2027-01-15", Score: int64(-i)}},
		})
	}
	r.useArchive(archive)
	r.core.Clock.Advance(72 * time.Hour)
	past := viewOf("north", calendar.Daily)
	past.Date = "2027-01-15"
	assert.Equal(t, 5010, r.table(past).Total)
}
