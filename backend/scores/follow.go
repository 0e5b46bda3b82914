package scores

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sort"
	"time"

	"ladder/backend"
	"ladder/backend/lib/batch"
)

const (
	// stepSize bounds one update of the ranks, so that Redis is never blocked for long.
	stepSize = 1000
	// maxFresh bounds the records that wait in memory for the ranks. The rest are read back from the log.
	maxFresh = 50_000
)

// errRehomed stops a follower whose partition has moved to another shard.
var errRehomed = errors.New("the game has moved")

// follower keeps the ranks in one home level with a game's log. The same catching up serves new scores,
// crash recovery, a Redis that was flushed or rolled back, a change of stage and a move between shards.
// Followers on several instances may race: each update names the cursor it starts from, so only one
// of them applies.
type follower struct {
	*lane
	home    backend.Home
	ranks   backend.Ranks
	lineage string
	passes  *batch.Queue[struct{}]
	// copying is set on a follower that fills a home which nobody reads yet. It is told of each step.
	copying func(done, of int64)

	// Guarded by the lane's lock.
	status followerStatus
	fresh  []backend.Record // appended here and not yet ranked, in order

	// Touched only during a pass.
	mark     backend.Mark // where the ranks stood when last seen
	reported time.Time    // when a long catch-up last logged its progress
	// Those whose places the last step has read. They are told once every reader would see the same.
	placed []*awaiting
	places *backend.Reading
	// vacated is where the partition has just moved from. An instance that has missed the news would go
	// on reading there, so it is cleared before anything newer is ranked here.
	vacated *backend.Home
}

// followerStatus is what a reader needs to know of a follower.
type followerStatus struct {
	ranked, floor int64
	// The ranks have been compared with the log in this epoch of theirs.
	checked    bool
	ranksEpoch uint64
	failure    error // of the last pass
}

func newFollower(l *lane, home backend.Home) *follower {
	f := &follower{lane: l, home: home, ranks: l.Router.Ranks(home), lineage: backend.Lineage(l.key, l.Periods, l.Regions, home)}
	f.passes = batch.NewQueue(1, func([]struct{}) { f.pass(l.work) })
	return f
}

func (f *follower) wake() { f.passes.Add(struct{}{}) }

// hold keeps records for the next pass. The lane's lock is held.
func (f *follower) hold(records []backend.Record) {
	if len(f.fresh) == 0 {
		f.fresh = slices.Clip(records)
	} else if len(f.fresh) < maxFresh {
		f.fresh = append(f.fresh, records...)
	}
}

func (f *follower) snapshot() (laneState, followerStatus) {
	f.mu.Lock()
	defer f.mu.Unlock()
	status := f.status
	status.floor = max(status.floor, f.state.floor)
	return f.state, status
}

func (f *follower) rehomed() bool { return f.copying == nil && !slices.Contains(f.now().followers, f) }

func (f *follower) pass(ctx context.Context) {
	if f.vacated != nil && !f.rehomed() {
		_ = f.Evict(ctx, f.now().head.Game, *f.vacated) // what cannot be reached cannot be read either
		f.vacated = nil
	}
	err := f.catchUp(ctx)
	f.placed, f.places = nil, nil
	f.finishPass(ctx, err)
}

// finishPass tells the readers how a pass has ended, and the streams and the operator if that is news.
func (f *follower) finishPass(ctx context.Context, err error) {
	state, before := f.snapshot()
	failed := err != nil && !errors.Is(err, errRehomed) && !errors.Is(err, errReplaced) && ctx.Err() == nil
	if failed {
		f.makeDue(state.head.Seq)
	}
	f.announce(func(*laneState) { f.status.failure = err })
	switch {
	case errors.Is(err, backend.ErrUnknownGame):
		f.retire(f.lane)
	case failed && before.failure == nil:
		slog.Warn("the ranks cannot follow the log; scores are still kept", "game", f.id, "error", err)
		f.Changed(f.id)
	case err == nil && before.failure != nil:
		slog.Info("the ranks follow the log again", "game", f.id)
		f.Changed(f.id)
	}
}

func (f *follower) catchUp(ctx context.Context) error {
	// With new records in hand, the first step looks at the cursor anyway.
	state, status := f.snapshot()
	err := backend.ErrCursorMoved
	if status.checked && status.failure == nil && state.head.Seq > f.mark.Seq {
		err = nil
	}
	for located := false; ctx.Err() == nil; {
		switch {
		case f.rehomed():
			return errRehomed
		case errors.Is(err, backend.ErrCursorMoved):
			err, located = f.locate(ctx), true
			continue
		case err != nil:
			return err
		}
		head, fresh := f.progress()
		if f.mark.Seq >= head.Seq || f.copying != nil && f.mark.Seq >= max(state.head.Seq, f.mark.Owed) {
			return nil
		}
		if len(fresh) == 0 && !located && f.mark.Seq >= f.mark.Owed {
			err = backend.ErrCursorMoved // the gap is likely another instance's, which has ranked it by now
			continue
		}
		err, located = f.step(ctx, head, fresh), false
	}
	return ctx.Err()
}

// progress publishes how far the ranks have got. It returns the log's head, and the next records if
// they are still in memory.
func (f *follower) progress() (backend.Head, []backend.Record) {
	seq := f.mark.Seq
	if state, status := f.snapshot(); f.copying != nil {
		f.copying(seq, state.head.Seq)
	} else if seq >= f.mark.Owed && seq > status.ranked {
		f.announce(func(state *laneState) {
			f.status.ranked, f.status.floor = seq, max(f.status.floor, seq)
			all := seq
			for _, other := range state.followers {
				all = min(all, other.status.ranked)
			}
			state.ranked, state.floor = max(state.ranked, all), max(state.floor, all)
		})
		f.Changed(f.id)
	}
	if f.places != nil {
		releasePlaced(f.placed, f.places)
		f.placed, f.places = nil, nil
	}
	f.releaseRanked()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.fresh = f.fresh[sort.Search(len(f.fresh), func(i int) bool { return f.fresh[i].Seq > seq }):]
	if len(f.fresh) == 0 {
		f.fresh = nil
	}
	unbroken := sort.Search(min(len(f.fresh), stepSize), func(i int) bool { return f.fresh[i].Seq > seq+1+int64(i) })
	return f.state.head, f.fresh[:unbroken]
}

func (f *follower) logProgress(head backend.Head) {
	switch behind := head.Seq - f.mark.Seq; {
	case behind > 20*stepSize && time.Since(f.reported) > 2*time.Second:
		slog.Info("ranking the log", "game", f.id, "done", f.mark.Seq, "of", head.Seq)
		f.reported = time.Now()
	case behind <= 0 && !f.reported.IsZero():
		slog.Info("ranked the log", "game", f.id, "records", head.Seq)
		f.reported = time.Time{}
	}
}
