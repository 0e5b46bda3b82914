package scores

import (
	"context"
	"errors"
	"log/slog"
	"sort"
	"time"

	"ladder/backend"
)

// stepSize bounds one update of the ranks, so that Redis is never blocked for long.
const stepSize = 1000

// follower keeps one game's ranks level with its log. The same catching up serves new scores, crash
// recovery, a Redis that was flushed or rolled back, and a change of stage. Followers on several
// instances may race: each update names the cursor it starts from, so only one of them applies.
type follower struct {
	*lane
	mark     backend.Mark // where the ranks stood when last seen
	reported time.Time    // when a long catch-up last logged its progress
}

func (f *follower) pass(ctx context.Context) {
	err := f.catchUp(ctx)
	if errors.Is(err, backend.ErrUnknownGame) {
		f.retire(f.lane)
	} else if before := f.now().failure; ctx.Err() == nil && (err == nil) != (before == nil) {
		if err != nil {
			slog.Warn("the ranks cannot follow the log; scores are still kept", "game", f.id, "error", err)
		} else {
			slog.Info("the ranks follow the log again", "game", f.id)
		}
	}
	f.announce(func(state *laneState) { state.failure = err })
}

func (f *follower) catchUp(ctx context.Context) error {
	// With new records in hand, the first step looks at the cursor anyway.
	state := f.now()
	err := backend.ErrCursorMoved
	if state.checked && state.failure == nil && state.head.Seq > f.mark.Seq {
		err = nil
	}
	for ctx.Err() == nil {
		if errors.Is(err, backend.ErrCursorMoved) {
			err = f.locate(ctx)
			continue
		}
		if err != nil {
			return err
		}
		head, fresh := f.progress()
		if f.mark.Seq >= head.Seq {
			return nil
		}
		err = f.step(ctx, head, fresh)
	}
	return ctx.Err()
}

// locate finds where the ranks stand, and starts them afresh unless that is a point on this log.
func (f *follower) locate(ctx context.Context) error {
	state := f.now()
	mark, _, err := f.Ranks.Load(ctx, state.head.Game, nil)
	if err != nil {
		return err
	}
	head := state.head
	doubtful := !state.checked || mark.Epoch != state.epoch || mark.Lineage != f.lineage || mark.Seq < state.floor
	if doubtful || mark.Revision > head.Game.Revision || mark.Owed > head.Seq {
		if head, err = f.refresh(ctx); err != nil {
			return err
		}
	}
	if doubtful {
		sound, err := f.onThisLog(ctx, mark.Cursor, head)
		if err != nil {
			return err
		}
		if !sound {
			if mark.Cursor, err = f.startAfresh(ctx, mark.Cursor, head); err != nil {
				return err
			}
		}
		f.mu.Lock()
		f.state.checked, f.state.epoch, f.state.floor = true, mark.Epoch, max(f.state.floor, head.Seq)
		f.mu.Unlock()
	}
	f.mark = mark
	return nil
}

// startAfresh clears the game's ranks, and leaves them unreadable until they have reached the head.
func (f *follower) startAfresh(ctx context.Context, from backend.Cursor, head backend.Head) (backend.Cursor, error) {
	start := backend.Cursor{Lineage: f.lineage, Seq: head.Game.RoundStart - 1, Owed: head.Seq, Since: head.Seq}
	return start, f.Ranks.Apply(ctx, head.Game, backend.Update{From: from, To: start, Clear: true})
}

// onThisLog reports whether ranks at that cursor can be carried on from there.
func (f *follower) onThisLog(ctx context.Context, cursor backend.Cursor, head backend.Head) (bool, error) {
	switch {
	case cursor.Lineage != f.lineage, max(cursor.Seq, cursor.Owed) > head.Seq, cursor.Seq < head.Game.RoundStart-1:
		return false, nil
	case cursor == f.mark.Cursor, cursor.RecordID == "":
		return true, nil
	}
	records, err := f.Log.Read(ctx, backend.Selection{Game: f.key, After: cursor.Seq - 1, UpTo: cursor.Seq})
	return len(records) == 1 && records[0].ID == cursor.RecordID, err
}

// progress publishes how far the ranks have got. It returns the log's head, and the next records if
// they are still in memory.
func (f *follower) progress() (backend.Head, []backend.Record) {
	seq := f.mark.Seq
	if seq >= f.mark.Owed && seq > f.now().ranked {
		f.announce(func(state *laneState) { state.ranked, state.floor = seq, max(state.floor, seq) })
		f.Changed(f.id)
	}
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
