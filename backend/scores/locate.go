package scores

import (
	"context"
	"log/slog"

	"ladder/backend"
)

// locate finds where the ranks stand, and starts them afresh unless that is a point on this log.
func (f *follower) locate(ctx context.Context) error {
	state, status := f.snapshot()
	mark, _, err := f.ranks.Load(ctx, state.head.Game, nil)
	if err != nil {
		return err
	}
	head := state.head
	doubtful := !f.vouchesFor(mark, status) || mark.Seq < status.floor
	if doubtful || mark.Revision > head.Game.Revision || mark.Owed > head.Seq {
		if head, err = f.refresh(ctx); err != nil {
			return err
		}
	}
	if doubtful {
		if mark.Cursor, err = f.adopt(ctx, mark.Cursor, head); err != nil {
			return err
		}
		f.mu.Lock()
		f.status.checked, f.status.ranksEpoch, f.status.floor = true, mark.Epoch, max(f.status.floor, head.Seq)
		f.mu.Unlock()
	}
	f.mark = mark
	return nil
}

// vouchesFor reports whether a mark is known to be on this log without a look at it. That holds once the
// follower has looked, for as long as neither store can have been swapped.
func (f *follower) vouchesFor(mark backend.Mark, status followerStatus) bool {
	return status.checked && mark.Epoch == status.ranksEpoch && mark.Lineage == f.lineage && mark.LogEpoch == f.logEpoch
}

// adopt compares a cursor with the log, and returns the one to go on from. That bears this lane's epoch,
// so an instance that still holds records of an older log can no longer apply them.
func (f *follower) adopt(ctx context.Context, cursor backend.Cursor, head backend.Head) (backend.Cursor, error) {
	usable, err := f.canGoOnFrom(ctx, cursor, head)
	switch {
	case err != nil:
		return cursor, err
	case f.rehomed():
		return cursor, errRehomed
	case !usable:
		return f.startAfresh(ctx, cursor, head)
	case cursor.LogEpoch == f.logEpoch:
		return cursor, nil
	}
	adopted := cursor
	adopted.LogEpoch = f.logEpoch
	return adopted, f.ranks.Apply(ctx, head.Game, backend.Update{From: cursor, To: adopted})
}

// canGoOnFrom reports whether the ranks at that cursor are the fold of a part of this round.
func (f *follower) canGoOnFrom(ctx context.Context, cursor backend.Cursor, head backend.Head) (bool, error) {
	switch {
	case cursor.Lineage != f.lineage, cursor.Seq < head.Game.RoundStart-1:
		return false, nil
	case cursor.LogEpoch != f.logEpoch && !cursor.Covers(1):
		return false, nil // a change that is half made rests on later records, which may be gone
	case cursor == f.mark.Cursor, cursor.RecordID == "":
		return cursor.Owed <= head.Seq, nil
	}
	records, err := f.Log.Read(ctx, backend.Selection{Game: f.key, After: cursor.Seq - 1, UpTo: cursor.Seq})
	if err != nil {
		return false, err
	}
	// The answer counts only if it came from this lane's log.
	if head, err = f.refresh(ctx); err != nil {
		return false, err
	}
	if len(records) == 0 || !cursor.IsAt(&records[0]) {
		slog.Error("the ranks hold records that the log has lost; they are rebuilt from it", "game", f.id, "ranked", cursor.Seq, "logged", head.Seq)
		return false, nil
	}
	return cursor.Owed <= head.Seq, nil
}

// startAfresh clears the game's ranks, and leaves them unreadable until they have reached the head.
func (f *follower) startAfresh(ctx context.Context, from backend.Cursor, head backend.Head) (backend.Cursor, error) {
	start := backend.Cursor{Lineage: f.lineage, LogEpoch: f.logEpoch, Seq: head.Game.RoundStart - 1, Owed: head.Seq, Since: head.Seq}
	return start, f.ranks.Apply(ctx, head.Game, backend.Update{From: from, To: start, Clear: true})
}
