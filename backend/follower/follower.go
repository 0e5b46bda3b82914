package follower

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sort"
	"sync"
	"time"

	"ladder/backend"
	"ladder/backend/lib/batch"
)

const (
	// StepSize bounds the players of one call to the ranks, so that Redis is never blocked for long.
	StepSize = 1000
	// maxFresh bounds the records that wait in memory for the ranks. The rest are read back from the log.
	maxFresh = 50_000
)

// ErrMoved stops a follower whose partition has moved to another shard.
var ErrMoved = errors.New("the game has moved")

// follower keeps the ranks in one home level with a game's log. The same catching up serves new scores,
// crash recovery, a Redis that was flushed or rolled back, a change of stage and a move between shards.
// Followers on several instances may race: each update names the cursor it starts from, so only one
// of them applies.
type follower struct {
	tracker *Tracker
	options *Options
	home    Home
	ranks   backend.Ranks
	lineage string
	passes  *batch.Queue[struct{}]
	// copying is set on a follower that fills a home which nobody reads yet. It is told of each step.
	copying func(done, of int64)
	// edition is set on a copy that fills the next edition of the ranks.
	edition int

	mu     sync.Mutex
	status followerStatus
	fresh  []backend.Record // appended here and not yet ranked, in order

	// The rest is touched only during a pass.
	mark     backend.Mark // where the ranks stood when last seen
	reported time.Time    // when a long catch-up last logged its progress
	answered answered     // by the last step; they are told once every reader would see the same
	// vacated is where the partition has just moved from. An instance that has missed the news would go
	// on reading there, so it is cleared before anything newer is ranked here.
	vacated *Home
	tidied  int // the editions before this one have been cleared
}

// followerStatus is what a reader needs to know of a follower.
type followerStatus struct {
	ranked, floor int64
	// The ranks have been compared with the log in this epoch of theirs.
	checked    bool
	ranksEpoch uint64
	failure    error // of the last pass
}

func newFollower(t *Tracker, home Home) *follower {
	options := &t.service.options
	f := &follower{
		tracker: t, options: options, home: home, ranks: options.Router.Ranks(home), lineage: Lineage(t.key, options.Layout, home),
	}
	f.passes = batch.NewQueue(1, func([]struct{}) { f.pass(t.service.work) })
	return f
}

func (f *follower) wake() { f.passes.Add(struct{}{}) }

func (f *follower) lastStatus() followerStatus {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.status
}

func (f *follower) changeStatus(change func(*followerStatus)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change(&f.status)
}

// snapshot reads the tracker first. Any later change of the status then closes the state's channel.
func (f *follower) snapshot() (trackerState, followerStatus) {
	state := f.tracker.snapshot()
	status := f.lastStatus()
	status.floor = max(status.floor, state.floor)
	return state, status
}

// addFresh keeps records for the next pass. Any that a later one has overtaken are left to be read from the log.
func (f *follower) addFresh(records []backend.Record) {
	if len(records) == 0 {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.fresh) == 0 {
		f.fresh = slices.Clip(records)
	} else if len(f.fresh) < maxFresh && records[0].Seq > f.fresh[len(f.fresh)-1].Seq {
		f.fresh = append(f.fresh, records...)
	}
}

// freshAfter drops the fresh records up to seq. It returns those that follow it without a gap, up to a head.
func (f *follower) freshAfter(seq int64, head backend.Head) []backend.Record {
	f.mu.Lock()
	defer f.mu.Unlock()
	ranked := sort.Search(len(f.fresh), func(i int) bool { return f.fresh[i].Seq > seq })
	f.fresh = f.fresh[ranked:]
	if len(f.fresh) == 0 {
		f.fresh = nil
	}
	limit := min(len(f.fresh), StepSize, int(max(0, head.Seq-seq)))
	unbroken := sort.Search(limit, func(i int) bool { return f.fresh[i].Seq > seq+1+int64(i) })
	return f.fresh[:unbroken]
}

func (f *follower) hasMoved() bool {
	return f.copying == nil && !slices.Contains(f.tracker.snapshot().followers, f)
}

func (f *follower) pass(ctx context.Context) {
	if f.vacated != nil && !f.hasMoved() {
		_ = f.tracker.service.Evict(ctx, f.tracker.Game(), *f.vacated) // what cannot be reached cannot be read either
		f.vacated = nil
	}
	f.clearOldEdition(ctx)
	err := f.catchUp(ctx)
	f.answered = answered{}
	f.finishPass(ctx, err)
}

// finishPass tells the readers how a pass has ended, and the streams and the operator if that is news.
func (f *follower) finishPass(ctx context.Context, err error) {
	t := f.tracker
	wasFailing := f.lastStatus().failure != nil
	stopped := errors.Is(err, ErrMoved) || errors.Is(err, ErrReplaced) || ctx.Err() != nil
	failed := err != nil && !stopped
	if failed {
		t.makeDue(t.Head().Seq)
	}
	t.announce(func(*trackerState) {
		f.changeStatus(func(status *followerStatus) { status.failure = err })
	})
	switch {
	case errors.Is(err, backend.ErrUnknownGame):
		t.service.retire(t)
	case failed && !wasFailing:
		slog.Warn("the ranks cannot follow the log; scores are still kept", "game", t.id, "error", err)
		t.service.changed.tell(t.id)
	case err == nil && wasFailing:
		slog.Info("the ranks follow the log again", "game", t.id)
		t.service.changed.tell(t.id)
	}
}

// phase is what a catch-up knows of the cursor in the ranks.
type phase int

const (
	unknown phase = iota // it must be read
	located              // it has just been read
	assumed              // it is where this follower left it, unless another instance has moved it
	level                // it has reached the head
)

func (f *follower) catchUp(ctx context.Context) error {
	state, status := f.snapshot()
	next := unknown
	if status.checked && status.failure == nil && state.head.Seq > f.mark.Seq {
		next = assumed // the first step looks at the cursor anyway
	}
	var err error
	for next != level {
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case f.hasMoved():
			return ErrMoved
		case errors.Is(err, backend.ErrCursorMoved):
			next = unknown
		case err != nil:
			return err
		}
		next, err = f.advance(ctx, next, state.head.Seq)
	}
	return nil
}

// advance does the one thing that a phase calls for. began is where the log ended as the catch-up started.
func (f *follower) advance(ctx context.Context, current phase, began int64) (phase, error) {
	if current == unknown {
		return located, f.locate(ctx)
	}
	f.publishProgress()
	head := f.own(f.tracker.Head())
	fresh := f.freshAfter(f.mark.Seq, head)
	switch {
	case f.mark.Seq >= head.Seq:
		return level, nil
	case f.copying != nil && f.mark.Covers(began):
		return level, nil // under load a copy would never reach the head
	case len(fresh) == 0 && current == assumed && f.mark.Seq >= f.mark.ReadableAt:
		return unknown, nil // the gap is likely another instance's, which has ranked it by now
	default:
		return assumed, f.step(ctx, head, fresh)
	}
}

// publishProgress tells the readers how far the ranks have got, and then those who wait for that.
func (f *follower) publishProgress() {
	t, seq := f.tracker, f.mark.Seq
	if f.copying != nil {
		f.copying(seq, t.Head().Seq)
		return
	}
	if seq >= f.mark.ReadableAt && seq > f.lastStatus().ranked {
		f.changeStatus(func(status *followerStatus) {
			status.ranked = seq
			status.floor = max(status.floor, seq)
		})
		t.noteRanked(seq)
	}
	f.answered.release()
	f.answered = answered{}
	t.waiters.releaseUpTo(t.Ranked())
}

func (f *follower) logProgress(head backend.Head) {
	switch behind := head.Seq - f.mark.Seq; {
	case behind > 20*StepSize && time.Since(f.reported) > 2*time.Second:
		slog.Info("ranking the log", "game", f.tracker.id, "done", f.mark.Seq, "of", head.Seq)
		f.reported = time.Now()
	case behind <= 0 && !f.reported.IsZero():
		slog.Info("ranked the log", "game", f.tracker.id, "records", head.Seq)
		f.reported = time.Time{}
	}
}
