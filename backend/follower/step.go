package follower

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ladder/backend"
)

// step applies the next records to the ranks, reading them from the log if none are given.
func (f *follower) step(ctx context.Context, head backend.Head, records []backend.Record) (err error) {
	if f.mark.Checkpoint != "" && !isOutdated(f.mark.Cursor, head) {
		return f.restoreChunk(ctx, head)
	}
	fromLog := len(records) == 0
	if fromLog {
		if records, err = f.readNext(ctx, head); err != nil {
			return err
		}
	}
	if isOutdated(f.mark.Cursor, head) || f.missedErasure(records) {
		return f.rebuild(ctx, head)
	}
	p := &plan{
		home: f.home, game: head.Game, to: f.mark.Cursor, fromLog: fromLog,
		scores: make(map[string][]*backend.Record, len(records)), replay: map[string]bool{},
	}
	switch first := &records[0]; first.Kind {
	case backend.KindReset:
		p.clear, p.to.Day, p.to.Overall = true, backend.Day{}, backend.Sample{}
		p.moveOver(first)
	case backend.KindUnfreeze:
		if err := f.planUnfreeze(ctx, p, first); err != nil {
			return err
		}
	default:
		p.addRecords(records)
	}
	update, err := f.compute(ctx, p)
	if errors.Is(err, errPartsUnknown) {
		return f.rebuild(ctx, head)
	} else if err != nil {
		return err
	}
	if err := f.apply(ctx, head.Game, update); err != nil {
		return err
	}
	f.logProgress(head)
	return nil
}

// rebuild starts the ranks afresh, and has the catch-up look for the cursor again.
func (f *follower) rebuild(ctx context.Context, head backend.Head) error {
	if _, err := f.startAfresh(ctx, f.mark.Cursor, head); err != nil {
		return err
	}
	return backend.ErrCursorMoved
}

func (f *follower) readNext(ctx context.Context, head backend.Head) ([]backend.Record, error) {
	next := backend.Selection{Game: f.tracker.key, After: f.mark.Seq, UpTo: min(head.Seq, f.mark.Seq+StepSize)}
	records, err := f.options.Log.Read(ctx, next)
	if err != nil {
		return nil, fmt.Errorf("read the next records: %w", err)
	}
	if int64(len(records)) == next.UpTo-next.After {
		return records, nil
	}
	if _, err := f.tracker.Refresh(ctx); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("the log lacks records between %d and %d", next.After, next.UpTo)
}

// isOutdated reports whether the ranks were made under rules that may no longer be the game's: they are in a
// round that is over, or were begun before groups got another way of scoring.
func isOutdated(cursor backend.Cursor, head backend.Head) bool {
	return cursor.Seq < head.Game.RoundStart-1 || cursor.Since < head.Game.RegroupedAt
}

// missedErasure reports whether the ranks may hold a player whom the log no longer names.
func (f *follower) missedErasure(records []backend.Record) bool {
	return slices.ContainsFunc(records, func(r backend.Record) bool {
		return r.Kind == backend.KindErase && r.UserID == "" && r.Seq > f.mark.Since
	})
}

// planUnfreeze recomputes everyone whom the log has named since the freeze, which takes in those who own a
// held-back score through a merge. If there are too many for one step, the cursor keeps the place, and the
// boards stay unreadable until the last.
func (f *follower) planUnfreeze(ctx context.Context, p *plan, unfreeze *backend.Record) error {
	if p.to.FrozenAt == 0 { // the freeze began before a checkpoint, which holds nothing back
		p.moveOver(unfreeze)
		return nil
	}
	p.fromLog = true
	held, err := f.options.Log.Read(ctx, backend.Selection{
		Game: f.tracker.key, After: max(p.to.FrozenAt, p.to.UnfrozenTo), UpTo: unfreeze.Seq, Limit: StepSize,
	})
	if err != nil {
		return fmt.Errorf("read the scores that were held back: %w", err)
	}
	for i := range held {
		p.recompute(held[i].UserID)
	}
	if len(held) < StepSize {
		p.moveOver(unfreeze)
		return nil
	}
	p.to.UnfrozenTo = held[len(held)-1].Seq
	p.to.ReadableAt = max(p.to.ReadableAt, unfreeze.Seq)
	p.upTo = unfreeze.Seq
	return nil
}

// apply makes an update, and in the same round trip reads the places of those who wait for it.
func (f *follower) apply(ctx context.Context, game *backend.Game, update backend.Update) error {
	var waiting []*waiter
	_, status := f.snapshot()
	if f.home.Of == 1 && f.copying == nil && update.To.Covers(status.floor) {
		waiting = f.tracker.waiters.upTo(update.To.Seq)
		update.Then = followUpFor(waiting)
	}
	if err := f.ranks.Apply(ctx, game, update); err != nil {
		return fmt.Errorf("update the ranks: %w", err)
	}
	if then := update.Then; then != nil && then.Answer != nil && then.Answer.Cursor == update.To {
		f.answered = answered{waiting, then.Answer}
	}
	f.mark.Cursor = update.To
	if f.copying == nil {
		f.tracker.steps.Add(1)
		f.tracker.service.applied.tell(game.ID)
	}
	return nil
}
