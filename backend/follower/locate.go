package follower

import (
	"context"
	"fmt"
	"log/slog"

	"ladder/backend"
)

// locate finds where the ranks stand, and starts them afresh unless that is a point on this log.
func (f *follower) locate(ctx context.Context) error {
	state, status := f.snapshot()
	head := f.own(state.head)
	mark, _, err := f.ranks.Load(ctx, head.Game, nil)
	if err != nil {
		return fmt.Errorf("read the cursor: %w", err)
	}
	doubtful := !f.isKnownToBeOnLog(mark, status) || mark.Seq < status.floor
	if doubtful || mark.Revision > head.Game.Revision || mark.ReadableAt > head.Seq {
		loaded := head.Game.Edition
		if head, err = f.tracker.Refresh(ctx); err != nil {
			return err
		}
		if head = f.own(head); head.Game.Edition != loaded {
			return backend.ErrCursorMoved
		}
	}
	if doubtful {
		if mark.Cursor, err = f.adopt(ctx, mark.Cursor, head); err != nil {
			return err
		}
		f.changeStatus(func(status *followerStatus) {
			status.checked, status.ranksEpoch = true, mark.Epoch
			status.floor = max(status.floor, head.Seq)
		})
	}
	f.mark = mark
	return nil
}

// isKnownToBeOnLog reports whether a mark needs no look at the log. That holds once the follower has
// looked, for as long as neither store can have been swapped.
func (f *follower) isKnownToBeOnLog(mark backend.Mark, status followerStatus) bool {
	return status.checked && mark.Epoch == status.ranksEpoch && mark.Lineage == f.lineage && mark.LogEpoch == f.tracker.logEpoch
}

// adopt compares a cursor with the log, and returns the one to go on from. That bears this tracker's epoch,
// so an instance that still holds records of an older log can no longer apply them.
func (f *follower) adopt(ctx context.Context, cursor backend.Cursor, head backend.Head) (backend.Cursor, error) {
	usable, err := f.canGoOnFrom(ctx, cursor, head)
	if usable && err == nil {
		usable, err = f.isNearEnough(ctx, cursor, head)
	}
	switch {
	case err != nil:
		return cursor, err
	case f.hasMoved():
		return cursor, ErrMoved
	case !usable:
		return f.startAfresh(ctx, cursor, head)
	case cursor.LogEpoch == f.tracker.logEpoch:
		return cursor, nil
	}
	adopted := cursor
	adopted.LogEpoch = f.tracker.logEpoch
	return adopted, f.ranks.Apply(ctx, head.Game, backend.Update{From: cursor, To: adopted})
}

// canGoOnFrom reports whether the ranks at that cursor are the fold of a part of this round.
func (f *follower) canGoOnFrom(ctx context.Context, cursor backend.Cursor, head backend.Head) (bool, error) {
	switch {
	case cursor.Lineage != f.lineage, isOutdated(cursor, head):
		return false, nil
	case cursor.LogEpoch != f.tracker.logEpoch && !cursor.Covers(1):
		return false, nil // a change that is half made rests on later records, which may be gone
	case cursor == f.mark.Cursor, cursor.RecordID == "":
		return cursor.ReadableAt <= head.Seq, nil
	}
	records, err := f.options.Log.Read(ctx, backend.Position(f.tracker.key, cursor.Seq))
	if err != nil {
		return false, fmt.Errorf("look up the cursor's record: %w", err)
	}
	// The answer counts only if it came from this tracker's log.
	if head, err = f.tracker.Refresh(ctx); err != nil {
		return false, err
	}
	if len(records) == 0 || !cursor.IsAt(&records[0]) {
		slog.Error("the ranks hold records that the log has lost; they are rebuilt from it", "game", f.tracker.id, "ranked", cursor.Seq, "logged", head.Seq)
		return false, nil
	}
	return cursor.ReadableAt <= head.Seq, nil
}

// startAfresh clears the game's ranks, and leaves them unreadable until they have reached the head.
func (f *follower) startAfresh(ctx context.Context, from backend.Cursor, head backend.Head) (backend.Cursor, error) {
	start := backend.Cursor{Lineage: f.lineage, LogEpoch: f.tracker.logEpoch, Seq: head.Game.RoundStart - 1, ReadableAt: head.Seq, Since: head.Seq}
	checkpoint, err := f.findCheckpoint(ctx, head)
	if err != nil {
		return from, err
	}
	if checkpoint != nil {
		start = checkpoint.begin(start, head.Game)
	}
	return start, f.ranks.Apply(ctx, head.Game, backend.Update{From: from, To: start, Clear: true})
}
