package boards_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/backendtest/coretest"
	"ladder/backend/boards"
	"ladder/backend/calendar"
	"ladder/backend/follower"
	"ladder/backend/ranking"
	"ladder/backend/store/memory"
)

var regions = ranking.Regions{IDs: []string{"hot", "north", "south"}, Cold: []string{"north", "south"}}

// rig is an instance with regions and partitions. It follows the log of a core, which does the writing and
// whose global boards are the measure.
type rig struct {
	t         *testing.T
	core      *coretest.Core
	log       *faultyLog
	router    *router
	followers *follower.Service
	boards    *boards.Service
}

func newRig(t *testing.T, partitions int, change func(*backend.Game)) *rig {
	r := &rig{t: t, router: &router{}}
	r.core = withDepartments(t, func(game *backend.Game) {
		game.Dimensions = []calendar.Dimension{calendar.Daily, calendar.Monthly, calendar.AllTime}
		change(game)
	})
	r.log = &faultyLog{Log: r.core.Log}
	for range partitions {
		r.router.stores = append(r.router.stores, watchedRanks{memory.New(), r.router})
	}
	r.followers = follower.New(follower.Options{
		Log: deletableLog{r.core.Log, &r.log.deleted}, Router: r.router, Layout: ranking.Layout{Periods: true, Regions: regions},
		Clock: r.core.Clock.Now, Meters: &r.core.Meters, ReadWait: backendtest.Patience, RankWait: backendtest.Patience,
	})
	t.Cleanup(func() { require.NoError(t, r.followers.Close()) })
	r.useArchive(nil)
	return r
}

func (r *rig) useArchive(archive boards.Archive) {
	r.boards = boards.New(boards.Options{
		Log: r.log, Followers: r.followers, Clock: r.core.Clock.Now, Archive: archive, Scratch: func() backend.Ranks { return memory.New() },
	})
}

// commit returns once the rig has ranked what it adds to the log.
func (r *rig) commit(add func(*backend.Batch)) {
	_, err := r.core.Intake.Commit(r.t.Context(), compared.GameID, func(batch *backend.Batch) error {
		add(batch)
		return nil
	})
	require.NoError(r.t, err)
	r.follow()
}

func (r *rig) follow() {
	ctx := r.t.Context()
	ranked, err := follower.With(ctx, r.followers, compared.GameID, func(tracker *follower.Tracker) (bool, error) {
		head, err := tracker.Refresh(ctx)
		r.followers.Wake(ctx, compared.GameID)
		return tracker.AwaitRank(ctx, head.Seq), err
	})
	require.NoError(r.t, err)
	require.True(r.t, ranked)
}

func (r *rig) add(records ...backend.Record) {
	r.commit(func(batch *backend.Batch) {
		for _, record := range records {
			batch.Add(record)
		}
	})
}

func (r *rig) freeze(on bool) {
	_, err := r.core.Organiser.SetState(r.t.Context(), compared.GameID, &on, nil)
	require.NoError(r.t, err)
	r.follow()
}

func score(userID, region string, points int) backend.Record {
	return backend.Record{Kind: backend.KindScore, UserID: userID, Groups: backend.Groups{Region: region}, Score: int64(points)}
}

// crowd gives the players p0, p1 and so on a score each in the north.
func crowd(players int, points func(player int) int) (scores []backend.Record) {
	for i := range players {
		scores = append(scores, score(fmt.Sprint("p", i), "north", points(i)))
	}
	return scores
}

func viewOf(region string, dimension calendar.Dimension) boards.View {
	view := boards.View{GameID: compared.GameID, Dimension: dimension}
	if region != "" {
		view.Group = backend.Group{Kind: backend.Region, Name: region}
	}
	return view
}

var wholeBoard = boards.Page{Size: 100_000}

// check compares the map and each region's board with the core's global board.
func (r *rig) check(dimension calendar.Dimension) {
	r.t.Helper()
	ctx := r.t.Context()
	global, err := r.core.Boards.Table(ctx, viewOf("", dimension), wholeBoard)
	require.NoError(r.t, err)
	totals := map[string]int{}
	for _, region := range regions.IDs {
		want := rerank(global, func(row ranking.Row) bool { return row.Region == region })
		table, err := r.boards.Table(ctx, viewOf(region, dimension), wholeBoard)
		require.NoError(r.t, err)
		require.Equal(r.t, want, table.Entries, "%s, %s", region, dimension)
		require.Equal(r.t, global.Frozen, table.Frozen)
		totals[region] = len(want)
	}

	var want, got []string
	seen := map[string]bool{"": true}
	leaders := rerank(global, func(row ranking.Row) bool {
		first := !seen[row.Region]
		seen[row.Region] = true
		return first
	})
	for _, row := range leaders {
		want = append(want, fmt.Sprintln(row.Rank, row.Region, totals[row.Region], row.UserID, row.Name, row.Score))
	}
	atlas, err := r.boards.Leaders(ctx, viewOf("", dimension), true)
	require.NoError(r.t, err)
	for _, line := range atlas.Regions {
		if line.Total > 0 {
			got = append(got, fmt.Sprintln(line.Rank, line.Region, line.Total, line.Leader.UserID, line.Leader.Name, line.Leader.Score))
		}
	}
	require.Equal(r.t, want, got, "the map, %s", dimension)
}

// rerank numbers some of a table's rows from 1. Those that shared a rank still do.
func rerank(table boards.Table, keep func(ranking.Row) bool) []ranking.Row {
	rows, newRanks := []ranking.Row{}, map[int]int{}
	for _, row := range table.Entries {
		if keep(row) {
			newRanks[row.Rank] = cmp.Or(newRanks[row.Rank], len(rows)+1)
			row.Rank = newRanks[row.Rank]
			rows = append(rows, row)
		}
	}
	return rows
}

// router has a store for each partition, and watches what is asked of them.
type router struct {
	stores []backend.Ranks
	scans  atomic.Int64
	reads  atomic.Int64
	// afterRead, if set, is called once: after the next scan or look-up has found its players.
	afterRead atomic.Pointer[func()]
}

func (r *router) Homes(*backend.Game) (homes []follower.Home) {
	for i := range r.stores {
		homes = append(homes, follower.Home{Partition: i, Of: len(r.stores)})
	}
	return homes
}

func (r *router) Ranks(home follower.Home) backend.Ranks { return r.stores[home.Partition] }

func (r *router) interruptRead(do func()) { r.afterRead.Store(&do) }

func (r *router) noteRead() {
	if do := r.afterRead.Swap(nil); do != nil {
		(*do)()
	}
}

type watchedRanks struct {
	backend.Ranks
	router *router
}

func (w watchedRanks) Scan(ctx context.Context, game *backend.Game, token uint64) (backend.Mark, []*backend.Player, uint64, error) {
	w.router.scans.Add(1)
	mark, players, next, err := w.Ranks.Scan(ctx, game, token)
	w.router.noteRead()
	return mark, players, next, cmp.Or(err, ctx.Err())
}

func (w watchedRanks) Read(ctx context.Context, game *backend.Game, request backend.Request) (backend.Reading, error) {
	w.router.reads.Add(1)
	return w.Ranks.Read(ctx, game, request)
}

func (w watchedRanks) Load(ctx context.Context, game *backend.Game, userIDs []string) (backend.Mark, []*backend.Player, error) {
	mark, players, err := w.Ranks.Load(ctx, game, userIDs)
	if len(userIDs) > 0 {
		w.router.noteRead()
	}
	return mark, players, err
}

// faultyLog is the log as the boards see it. It has lost the ids of erased players, and can be out of reach.
type faultyLog struct {
	backend.Log
	reads         atomic.Int64
	down, deleted atomic.Bool
}

func (l *faultyLog) Read(ctx context.Context, selection backend.Selection) ([]backend.Record, error) {
	l.reads.Add(1)
	if l.down.Load() {
		return nil, errors.New("the log is down")
	}
	records, err := l.Log.Read(ctx, selection)
	records = slices.Clone(records)
	for i := range records {
		if records[i].Kind == backend.KindErase {
			records[i].UserID = ""
		}
	}
	return records, err
}

type deletableLog struct {
	backend.Log
	deleted *atomic.Bool
}

func (l deletableLog) Head(ctx context.Context, gameID string) (backend.Head, error) {
	if l.deleted.Load() {
		return backend.Head{}, backend.ErrUnknownGame
	}
	return l.Log.Head(ctx, gameID)
}
