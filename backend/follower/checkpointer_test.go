package follower_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
)

// calm is the simulation with one instance, in which nothing goes wrong by itself.
type calm struct {
	*simulation
	in *instance
}

func inCalm(t *testing.T, test func(calm)) {
	synctest.Test(t, func(t *testing.T) {
		s := newSimulation(t, 0)
		s.lossRate = 0
		test(calm{s, s.instances[0]})
		s.finish()
	})
}

// grow appends scores, as another instance would, and has this one rank them.
func (c calm) grow(scores int) {
	batch := backend.NewBatch(c.db.head(), time.Now())
	for range scores {
		batch.Add(backend.Record{Kind: backend.KindScore, UserID: "ann", Score: 1})
	}
	log := c.db.current()
	log.records = append(log.records, batch.Records...)
	log.commits = append(log.commits, len(log.records))
	c.settle(func() { c.survey(c.in) })
}

// sweepNow returns the position of the checkpoint after a sweep.
func (c calm) sweepNow() int64 {
	c.settle(func() { c.sweep(c.in) })
	require.NotNil(c.t, c.db.checkpoint)
	return c.db.checkpoint.Seq
}

func TestCheckpointsWaitForTheEndOfAFlood(t *testing.T) {
	t.Parallel()
	inCalm(t, func(c calm) {
		c.grow(5)
		before := c.sweepNow()
		c.grow(2000) // in a few milliseconds
		assert.Equal(c.t, before, c.sweepNow())
		assert.Greater(c.t, c.sweepNow(), before)
	})
}

func TestCheckpointsFallOnlySoFarBehindInAFlood(t *testing.T) {
	t.Parallel()
	inCalm(t, func(c calm) {
		c.grow(5)
		before := c.sweepNow()
		c.grow(2000)
		require.Equal(c.t, before, c.sweepNow())
		c.grow(2000) // the flood goes on, past MaxLag
		assert.Greater(c.t, c.sweepNow(), before)
	})
}

func TestRanksThatAreFarBehindSkipToTheCheckpoint(t *testing.T) {
	t.Parallel()
	inCalm(t, func(c calm) {
		shard := c.shards[shardIDs[0]]
		c.grow(1)
		dump := len(shard.updates)
		c.grow(5)
		c.sweepNow()
		shard.restore(dump)
		c.settle(func() { c.read(c.in) })
		assert.Equal(c.t, c.db.checkpoint.ID, shard.updates[dump].update.To.Checkpoint)
	})
}
