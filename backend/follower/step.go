package follower

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"ladder/backend"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

// step applies the next records to the ranks, reading them from the log if none are given.
func (f *follower) step(ctx context.Context, head backend.Head, records []backend.Record) (err error) {
	fromLog := len(records) == 0
	if fromLog {
		if records, err = f.readNext(ctx, head); err != nil {
			return err
		}
	}
	if isInEndedRound(f.mark.Cursor, head) || f.missedErasure(records) {
		if _, err := f.startAfresh(ctx, f.mark.Cursor, head); err != nil {
			return err
		}
		return backend.ErrCursorMoved
	}
	p := &plan{
		home: f.home, game: head.Game, to: f.mark.Cursor, fromLog: fromLog,
		scores: make(map[string][]*backend.Record, len(records)), replay: map[string]bool{},
	}
	switch first := &records[0]; first.Kind {
	case backend.KindReset:
		p.clear, p.to.Day = true, backend.Day{}
		p.moveOver(first)
	case backend.KindUnfreeze:
		if err := f.planUnfreeze(ctx, p, first); err != nil {
			return err
		}
	default:
		p.addRecords(records)
	}
	update, err := f.compute(ctx, p)
	if err != nil {
		return err
	}
	if err := f.apply(ctx, head.Game, update); err != nil {
		return err
	}
	f.logProgress(head)
	return nil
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

// isInEndedRound reports whether the next records belong to a round that is over. They are never folded,
// since the game's rules may no longer be theirs.
func isInEndedRound(cursor backend.Cursor, head backend.Head) bool {
	return cursor.Seq < head.Game.RoundStart-1
}

// missedErasure reports whether the ranks may hold a player whom the log no longer names.
func (f *follower) missedErasure(records []backend.Record) bool {
	return slices.ContainsFunc(records, func(r backend.Record) bool {
		return r.Kind == backend.KindErase && r.UserID == "" && r.Seq > f.mark.Since
	})
}

// planUnfreeze recomputes the players whose scores a freeze held back. If there are too many for one
// step, the cursor keeps the place, and the boards stay unreadable until the last.
func (f *follower) planUnfreeze(ctx context.Context, p *plan, unfreeze *backend.Record) error {
	p.fromLog = true
	held, err := f.options.Log.Read(ctx, backend.Selection{
		Game: f.tracker.key, After: max(p.to.FrozenAt, p.to.UnfrozenTo), UpTo: unfreeze.Seq, Only: backend.Scores, Limit: StepSize,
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

// compute loads a plan's players, folds its records into them, and returns the difference.
func (f *follower) compute(ctx context.Context, p *plan) (backend.Update, error) {
	mark, before, err := f.ranks.Load(ctx, p.game, p.users)
	if err != nil {
		return backend.Update{}, fmt.Errorf("load players: %w", err)
	}
	if mark != f.mark {
		return backend.Update{}, backend.ErrCursorMoved
	}
	replayed := backend.Selection{Game: p.game.Key, Users: slices.Collect(maps.Keys(p.replay)), After: p.to.RoundStart, UpTo: p.upTo}
	records, err := lookup.ByUser(ctx, f.options.Log, replayed)
	if err != nil {
		return backend.Update{}, err
	}
	// Had the log been swapped meanwhile, this update would mix the records of two.
	if p.fromLog || len(p.replay) > 0 {
		if _, err := f.tracker.Refresh(ctx); err != nil {
			return backend.Update{}, err
		}
	}
	now, layout := f.options.Clock(), f.options.Layout
	update := backend.Update{From: mark.Cursor, To: p.to, Clear: p.clear}
	folder := ranking.CurrentFolder(p.game, layout.Dimensions(p.game), now)
	differ := ranking.NewDiffer(p.game, layout, now, &update)
	for i, userID := range p.users {
		if p.replay[userID] {
			differ.Change(before[i], folder.Replay(userID, records[userID], p.frozenAt))
		} else {
			differ.Change(before[i], p.addScores(folder, userID, before[i]))
		}
	}
	return update, nil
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
