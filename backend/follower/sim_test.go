package follower_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/calendar"
	"ladder/backend/follower"
	"ladder/backend/intake"
	"ladder/backend/organiser"
	"ladder/backend/ranking"
	"ladder/backend/shards"
	"ladder/backend/store/memory"
)

// The simulation runs the real intake, follower and reads of a few instances on one game, with time and
// the network under its control. A seed picks which packet arrives next, what clients do, and what breaks.
// Every table that is served must be the fold of a prefix of the log. It must hold all that its instance has
// confirmed, and all that was in the log two of its surveys ago.

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	m.Run()
}

func TestSimulatedFaultsNeverShowAWrongTable(t *testing.T) {
	t.Parallel()
	var total tally
	for seed := range uint64(300) {
		total.add(simulate(t, seed, 1500))
	}
	t.Logf("%+v", total)
	assert.Greater(t, min(total.tables, total.outages, total.confirmed), 100, "the simulation has stopped exercising something")
	assert.Greater(t, total.rollbacksNoticed, 10)
	assert.Greater(t, total.checkpointsLoaded, 50)
}

// tally counts what a run has seen.
type tally struct{ tables, outages, confirmed, rollbacksNoticed, checkpointsLoaded int }

func (t *tally) add(other tally) {
	t.tables += other.tables
	t.outages += other.outages
	t.confirmed += other.confirmed
	t.rollbacksNoticed += other.rollbacksNoticed
	t.checkpointsLoaded += other.checkpointsLoaded
}

func simulate(t *testing.T, seed uint64, steps int) (seen tally) {
	t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			s := newSimulation(t, seed)
			for step := 0; step < steps && !t.Failed(); step++ {
				s.step()
			}
			if t.Failed() {
				t.Log(s.lastEvents())
			}
			s.finish()
			seen = s.seen
		})
	})
	return seen
}

const gameID = "sim"

var shardIDs = []string{"s1", "s2"}

type simulation struct {
	t         *testing.T
	random    *rand.Rand
	network   network
	db        database
	shards    map[string]*redis
	instances []*instance
	meters    backend.Meters
	// lossRate is the share of packets that are lost, and also of those that are repeated.
	lossRate float64
	started  int // instances and submissions, to name them
	trace    []string

	clients      int // still under way
	retries      []ranking.Draft
	acknowledged []position
	seen         tally
}

type instance struct {
	name      string
	followers *follower.Service
	intake    *intake.Service
	boards    *boards.Service
	rehomer   shards.Rehomer
	organiser *organiser.Service
	links     []*link

	log          remoteLog
	checkpointer *follower.Checkpointer
	sweeping     bool

	known     []position // what its tables must hold
	surveyed  position   // where the log ended when its last survey began
	surveying bool
	requests  int // under way
}

func newSimulation(t *testing.T, seed uint64) *simulation {
	s := &simulation{t: t, random: rand.New(rand.NewPCG(seed, 0)), shards: map[string]*redis{}}
	s.lossRate = pick(s, []float64{0, 0.005, 0.03})
	game := ranking.NewGame(gameID, "UTC", time.Now())
	game.ScoreType, game.Shards = backend.Cumulative, shardIDs[:1]
	s.db.timelines = []*timeline{{records: []backend.Record{ranking.FirstRecord(game)}, commits: []int{1}}}
	for _, id := range shardIDs {
		s.shards[id] = &redis{store: memory.New()}
	}
	for range 1 + s.random.IntN(3) {
		s.instances = append(s.instances, s.startInstance())
	}
	return s
}

func pick[T any](s *simulation, items []T) T { return items[s.random.IntN(len(items))] }

func (s *simulation) startInstance() *instance {
	s.started++
	in := &instance{name: fmt.Sprint("instance ", s.started)}
	connect := func(store string) *link {
		in.links = append(in.links, &link{network: &s.network, name: in.name + " " + store})
		return in.links[len(in.links)-1]
	}
	log, ranks := remoteLog{db: &s.db, link: connect("log")}, router{}
	for _, id := range shardIDs {
		ranks[id] = remoteRanks{redis: s.shards[id], link: connect(id)}
	}
	checkpoints := follower.Checkpoints{Store: remoteCheckpoints{log}, Log: log, MinTail: 3, MaxTail: 3, MaxLag: 3000, ChunkSize: 2}
	in.followers = follower.New(follower.Options{Log: log, Router: ranks, Clock: time.Now, Meters: &s.meters, Checkpoints: checkpoints})
	in.log, in.checkpointer = log, follower.NewCheckpointer(in.followers)
	in.intake = intake.New(intake.Options{Log: log, Followers: in.followers, Clock: time.Now, Meters: &s.meters})
	in.boards = boards.New(boards.Options{Log: log, Followers: in.followers, Clock: time.Now})
	in.rehomer = shards.Rehomer{Router: ranks, Followers: in.followers, Intake: in.intake}
	in.organiser = organiser.New(organiser.Options{Log: log, Followers: in.followers, Intake: in.intake, Boards: in.boards, Clock: time.Now})
	return in
}

// step does one thing, and lets every goroutine get as far as it then can.
func (s *simulation) step() {
	pause := time.Millisecond
	s.locked(func() {
		in := pick(s, s.instances)
		switch roll := s.random.IntN(1000); {
		case roll < 12:
			s.inflictFault(in)
		case roll < 18:
			s.mend()
		case roll < 22:
			pause += time.Duration(s.random.IntN(2000)) * time.Millisecond
		case roll >= 200 && s.deliver():
		case in.requests < 6:
			s.act(in)
		}
	})
	time.Sleep(pause)
	synctest.Wait()
	for _, id := range shardIDs {
		s.checkShard(id)
	}
}

// checkShard finds wrong ranks at the step that made them so, whether or not anyone reads them.
func (s *simulation) checkShard(id string) {
	shard := s.shards[id]
	if len(shard.updates) == 0 || shard.checked == len(shard.updates) {
		return
	}
	shard.checked = len(shard.updates)
	last := shard.updates[len(shard.updates)-1]
	if last.update.From.Checkpoint != "" && last.update.To.RecordID != "" {
		s.seen.checkpointsLoaded++
	}
	if cursor := last.update.To; cursor.Covers(1) {
		reading, err := shard.store.Read(s.t.Context(), last.game, backend.Request{Queries: []backend.Query{{Board: backend.Overall, Size: 100}}})
		require.NoError(s.t, err)
		window := reading.Windows[0]
		table := boards.Table{Entries: ranking.Rows(last.game, calendar.Forever, window), Total: window.Total, Frozen: cursor.FrozenAt != 0}
		assert.True(s.t, s.db.isFoldAt(describe(table), cursor), "%s has %q at %+v", id, describe(table), cursor)
	}
}

// deliver decides the fate of one packet, if there is any.
func (s *simulation) deliver() bool {
	p, found := s.network.take(s.random.IntN)
	if !found {
		return false
	}
	outcome := delivered
	if roll := s.random.Float64(); p.link.cut || roll < s.lossRate {
		outcome = lost
	} else if roll < 2*s.lossRate {
		outcome = repeated
	}
	s.trace = append(s.trace, p.label+": "+string(outcome))
	p.fate <- outcome
	return true
}

func (s *simulation) inflictFault(in *instance) {
	shard, appends := s.shards[s.db.head().Game.Shards[0]], len(s.db.current().commits)
	someUpdates := max(0, len(shard.updates)-s.random.IntN(20))
	failOver := func() { s.db.restore(max(1, appends-s.random.IntN(5))) }
	fault := pick(s, []struct {
		name    string
		inflict func()
	}{
		{"PostgreSQL restarts", func() { s.db.restore(appends) }},
		{"PostgreSQL fails over to a copy that lags", failOver},
		{"PostgreSQL fails over to a copy that lags", failOver},
		{"PostgreSQL is restored from any backup", func() { s.db.restore(1 + s.random.IntN(appends)) }},
		{"Redis restarts from a dump", func() {
			shard.restore(someUpdates)
			shard.epoch++
		}},
		{"Redis goes back without a restart", func() { shard.restore(someUpdates) }},
		{"Redis is flushed", func() { shard.restore(0) }},
		{"the checkpoint is deleted or damaged", func() { s.db.damageCheckpoint(s.random.IntN(3)) }},
		{"Redis refuses writes", func() { shard.readOnly = true }},
		{"a link is cut", func() { pick(s, in.links).cut = true }},
		{"a link hangs", func() { pick(s, in.links).hung = true }},
		{in.name + " hangs through a failover", func() {
			for _, l := range in.links {
				l.hung = true
			}
			failOver()
		}},
		{in.name + " is killed", func() {
			s.stop(in)
			s.instances[slices.Index(s.instances, in)] = s.startInstance()
		}},
	})
	fault.inflict()
	s.trace = append(s.trace, fmt.Sprint("FAULT: ", fault.name, "; the log is at ", s.db.end()))
}

func (s *simulation) stop(in *instance) {
	for _, l := range in.links {
		l.cut, l.hung = true, false
	}
	s.client(in, func() { assert.NoError(s.t, errors.Join(in.intake.Close(), in.followers.Close())) })
}

func (s *simulation) mend() {
	for _, shard := range s.shards {
		shard.readOnly = false
	}
	for _, in := range s.instances {
		for _, l := range in.links {
			l.cut, l.hung = false, false
		}
	}
}

// client runs a request to an instance beside the simulation. The lock must be held.
func (s *simulation) client(in *instance, request func()) {
	s.clients, in.requests = s.clients+1, in.requests+1
	go func() {
		request()
		s.locked(func() { s.clients, in.requests = s.clients-1, in.requests-1 })
	}()
}

func (s *simulation) locked(do func()) { s.network.locked(do) }

// settle starts something, and then delivers everything until no client waits and no follower is at work.
func (s *simulation) settle(start func()) {
	s.locked(start)
	for range 100_000 {
		synctest.Wait()
		var pause time.Duration
		s.locked(func() {
			if s.deliver() {
				pause = time.Millisecond
			} else if s.clients > 0 {
				pause = time.Second
			}
		})
		if pause == 0 {
			return
		}
		time.Sleep(pause)
	}
	panic(s.t.Name() + " does not come to rest; " + s.lastEvents()) // failing would leave its goroutines blocked
}

func (s *simulation) lastEvents() string {
	return "the last events:\n" + strings.Join(s.trace[max(0, len(s.trace)-300):], "\n")
}

// finish mends everything. Each instance must then serve the whole log, which has each acknowledged score once.
func (s *simulation) finish() {
	s.lossRate = 0
	s.settle(s.mend)
	for range 3 { // an instance may yet make a lost round again, which the others then need two surveys for
		for _, in := range s.instances {
			s.settle(func() { s.survey(in) })
		}
	}
	records := s.db.current().records
	for _, in := range s.instances {
		readAll := func() {
			table, err := in.table()
			assert.NoError(s.t, err, in.name)
			assert.Equal(s.t, fold(records), table, in.name)
			assert.NoError(s.t, in.followers.Ready(context.Background()), in.name)
		}
		s.settle(func() { s.client(in, readAll) })
		s.settle(func() { s.stop(in) })
	}
	ids := map[string]bool{}
	for _, record := range records {
		require.False(s.t, ids[record.ID], "record %d is in the log twice", record.Seq)
		ids[record.ID] = true
	}
	for _, at := range s.acknowledged {
		require.NotZero(s.t, at.seq, "a score was acknowledged, but never written")
	}
	s.seen.rollbacksNoticed = int(s.meters.Rollbacks.Load())
}
