package postgres_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/backendtest"
	"ladder/backend/boards"
	"ladder/backend/follower"
	"ladder/backend/intake"
	"ladder/backend/organiser"
	"ladder/backend/ranking"
	"ladder/backend/store/memory"
	"ladder/backend/store/postgres"
)

func TestRanksFromACheckpointAreThoseFromTheWholeLog(t *testing.T) {
	t.Parallel()
	store := open(t, backendtest.NewDatabase(t))
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			c := newContest(t, store, seed)
			var saved int64
			for range 8 {
				for range 5 {
					c.play()
					c.meddle()
				}
				require.NoError(t, c.checkpointer.Sweep(t.Context()))
				c.play()
				c.meddle()
				saved += c.compareRebuilds()
			}
			assert.Greater(t, saved, int64(300), "the checkpoints have spared the rebuilds little")
		})
	}
}

// contest is a game to which everything happens that can change a player.
type contest struct {
	t      *testing.T
	random *rand.Rand
	store  *postgres.Store
	game   *backend.Game
	clock  backendtest.Clock

	intake       *intake.Service
	organiser    *organiser.Service
	checkpointer *follower.Checkpointer
	scoreIDs     []string
	hasErased    bool
}

func newContest(t *testing.T, store *postgres.Store, seed uint64) *contest {
	c := &contest{t: t, random: rand.New(rand.NewPCG(seed, 1)), store: store}
	c.game = ranking.NewGame(fmt.Sprint("g", seed), "UTC", c.clock.Now())
	c.game.ScoreType = []backend.ScoreType{backend.Cumulative, backend.Highest, backend.Latest}[seed%3]
	c.game.GroupScore.Count = int(seed % 3)
	require.NoError(t, store.Create(t.Context(), ranking.FirstRecord(c.game)))
	followers := c.follow(store, memory.New(), c.checkpoints())
	c.checkpointer = follower.NewCheckpointer(followers)
	c.intake = intake.New(intake.Options{Log: store, Followers: followers, Clock: c.clock.Now, Meters: new(backend.Meters)})
	t.Cleanup(func() { assert.NoError(t, c.intake.Close()) })
	reads := boards.New(boards.Options{Log: store, Sorter: store, Followers: followers, Clock: c.clock.Now})
	c.organiser = organiser.New(organiser.Options{Log: store, Sorter: store, Followers: followers, Intake: c.intake, Boards: reads, Clock: c.clock.Now})
	return c
}

// checkpoints are so small that a pass has several chunks, and may end anywhere in the log.
func (c *contest) checkpoints() follower.Checkpoints {
	return follower.Checkpoints{Store: postgres.Checkpoints{Store: c.store}, Log: c.store, MinTail: 10, MaxTail: 70, ChunkSize: 4}
}

func (c *contest) follow(log backend.Log, ranks backend.Ranks, checkpoints follower.Checkpoints) *follower.Service {
	followers := follower.New(follower.Options{
		Log: log, Router: follower.OneHome{Store: ranks}, Layout: ranking.Layout{Periods: true}, Checkpoints: checkpoints,
		Clock: c.clock.Now, Meters: new(backend.Meters), ReadWait: backendtest.Patience, RankWait: backendtest.Patience,
	})
	c.t.Cleanup(func() { assert.NoError(c.t, followers.Close()) })
	return followers
}

func (c *contest) any(prefix string, count int) string {
	return fmt.Sprint(prefix, c.random.IntN(count))
}

func (c *contest) play() {
	drafts := make([]ranking.Draft, 8)
	for i := range drafts {
		drafts[i] = ranking.Draft{
			UserID: c.any("p", 9), Name: c.any("name ", 99), Groups: backend.Groups{Team: c.any("team ", 3)},
			Score: c.any("", 50), TimeSpent: c.any("1", 9), Metadata: c.any(`{"n":`, 9) + "}",
		}
		if c.game.ScoreType == backend.Cumulative && i > 0 {
			drafts[i].Part = c.any("level ", 3)
		}
	}
	receipts, err := c.intake.Submit(c.t.Context(), intake.Submission{GameID: c.game.ID, Drafts: drafts, Caller: auth.Caller{Role: auth.RoleServer}, Wait: true})
	require.NoError(c.t, err)
	c.scoreIDs = append(c.scoreIDs, receipts[0].ID, receipts[1].ID)
}

// meddle makes one change, which may be refused.
func (c *contest) meddle() {
	ctx, tools, gameID := c.t.Context(), c.organiser, c.game.ID
	scoreID, userID, on := c.scoreIDs[c.random.IntN(len(c.scoreIDs))], c.any("p", 9), c.random.IntN(3) == 0
	edit := func(edit organiser.PlayerEdit) { _, _ = tools.EditPlayer(ctx, gameID, userID, edit) }
	changes := []func(){
		func() { _, _ = tools.SetVoided(ctx, scoreID, !on) },
		func() { _, _ = tools.Amend(ctx, scoreID, organiser.Amendment{Score: c.any("", 50)}) },
		func() { _, _ = tools.SetState(ctx, gameID, &on, nil) },
		func() { _, _ = tools.SetState(ctx, gameID, &on, nil) },
		func() {
			_, _ = tools.RenameGroup(ctx, gameID, backend.Group{Kind: backend.Team, Name: "team 0"}, "team 1")
		},
		func() { edit(organiser.PlayerEdit{Hidden: &on}) },
		func() { edit(organiser.PlayerEdit{Name: new(c.any("renamed ", 9))}) },
		func() { edit(organiser.PlayerEdit{MergeInto: new(c.any("p", 2))}) },
		func() { c.clock.Advance(time.Duration(c.random.IntN(100)) * time.Hour) },
		func() { c.importStep(userID, !on) },
	}
	if len(c.scoreIDs) > 50 {
		changes = append(changes, func() { c.erase(fmt.Sprint("p", 2+c.random.IntN(7))) })
	}
	changes[c.random.IntN(len(changes))]()
}

// importStep adds a score under the lease of a large import, and may end that.
func (c *contest) importStep(userID string, isLast bool) {
	_, err := c.intake.Commit(c.t.Context(), c.game.ID, func(batch *backend.Batch) error {
		batch.Change(backend.KindImporting, func(game *backend.Game) { game.SetImporter(&backend.Lease{}) })
		batch.Add(backend.Record{Kind: backend.KindScore, UserID: userID, Score: 60, Source: backend.FromImport})
		if isLast {
			batch.Change(backend.KindImporting, func(game *backend.Game) {
				game.SetImporter(nil)
				game.Edition++
			})
		}
		c.game = batch.Game
		return nil
	})
	require.NoError(c.t, err)
}

func (c *contest) erase(userID string) {
	c.hasErased = true
	for _, keptFacts := range []int64{1, 0} {
		var fact backend.Record
		_, err := c.intake.Commit(c.t.Context(), c.game.ID, func(batch *backend.Batch) error {
			fact = batch.Add(backend.Record{Kind: backend.KindErase, UserID: userID})
			return nil
		})
		require.NoError(c.t, err)
		scrub(c.t, c.store, c.game.Key, userID, fact.Seq-keptFacts)
	}
}

// compareRebuilds builds the ranks with and without the checkpoint, and returns how many records that has saved reading.
func (c *contest) compareRebuilds() int64 {
	whole, restored := c.rebuild(follower.Checkpoints{}), c.rebuild(c.checkpoints())
	assert.Equal(c.t, whole.contents(c), restored.contents(c))
	return whole.log.records.Load() - restored.log.records.Load()
}

// countedLog counts the records that are read in order.
type countedLog struct {
	backend.Log
	records atomic.Int64
}

func (l *countedLog) Read(ctx context.Context, selection backend.Selection) ([]backend.Record, error) {
	records, err := l.Log.Read(ctx, selection)
	if len(selection.Users) == 0 {
		l.records.Add(int64(len(records)))
	}
	return records, err
}

// rebuilt is ranks that remember which boards and parts they were given.
type rebuilt struct {
	*memory.Store
	log    countedLog
	boards map[backend.Board]bool
	parts  map[backend.PartID]backend.Part
}

func (r *rebuilt) Apply(ctx context.Context, game *backend.Game, update backend.Update) error {
	for board := range update.Boards {
		r.boards[board] = true
	}
	maps.Copy(r.parts, update.Parts)
	return r.Store.Apply(ctx, game, update)
}

func (c *contest) rebuild(checkpoints follower.Checkpoints) *rebuilt {
	r := &rebuilt{Store: memory.New(), log: countedLog{Log: c.store}, boards: map[backend.Board]bool{}, parts: map[backend.PartID]backend.Part{}}
	followers := c.follow(&r.log, r, checkpoints)
	_, err := follower.With(c.t.Context(), followers, c.game.ID, func(t *follower.Tracker) (backend.Reading, error) {
		return t.Read(c.t.Context(), backend.Request{})
	})
	require.NoError(c.t, err)
	require.NoError(c.t, followers.Close())
	return r
}

// contents returns all that the ranks hold, by a name for each thing.
func (r *rebuilt) contents(c *contest) map[string]any {
	mark, players, _, err := r.Scan(c.t.Context(), c.game, 0)
	require.NoError(c.t, err)
	mark.Corrected = 0 // which says nothing below ReadableAt
	if c.hasErased {
		mark.Day = backend.Day{} // a checkpoint, like ranks that were never lost, goes on counting their scores
	}
	all := map[string]any{"sum": fmt.Sprint(mark.Overall.Count, mark.Overall.Sum.Int())}
	mark.Overall = backend.Sample{} // one sum can be split in many ways
	all["cursor"] = mark
	for _, player := range players {
		all[player.UserID] = player.Person
		all[player.UserID+" is hidden"] = player.Hidden
		for _, entry := range player.Entries {
			all[fmt.Sprint(player.UserID, entry.Period)] = entry
		}
	}
	for id, part := range r.parts {
		for _, score := range part {
			all[fmt.Sprint(id, score.Period)] = score
		}
	}
	for board := range r.boards {
		reading, err := r.Read(c.t.Context(), c.game, backend.Request{Queries: []backend.Query{{Board: board, Size: 100}}})
		require.NoError(c.t, err)
		for i, player := range reading.Windows[0].Players {
			all[fmt.Sprint(board, i)] = player.UserID
		}
		for i, tally := range reading.Windows[0].Tallies {
			total := tally.Total(board.Period)
			all[fmt.Sprint(board, i)] = fmt.Sprint(tally.Name(), total.Count, total.Sum.Int(), total.Best.Int())
		}
	}
	return all
}
